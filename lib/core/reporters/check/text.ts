/**
 * The report for a terminal:
 *
 * ```text
 * AgentProof support-triage-v1 · PASS · 1/1 cases passed
 * PASS  billing-refund
 * ```
 */

import { printable } from "../../../base/text/printable.ts";
import { listed, plural } from "../../../base/text/wording.ts";
import {
  type CaseResult,
  type CaseStatus,
  isFailing,
  type Report,
  type SuiteResult,
} from "../../results/report.ts";
import { type Paint, painter, type Style } from "../color.ts";
import { drawDiagnostic, drawEvidence } from "../diagnostic.ts";
import type { RenderOptions } from "../reporter.ts";
import { tableLines } from "../table.ts";
import { gatesOf } from "./gates.ts";
import { modelTables, suitesPhrase } from "./models.ts";
import {
  casePhrases,
  casesToList,
  diagnosticsOf,
  STATUS_WORDS,
  summaryPhrases,
  trialPhrases,
  unforgivenPhrase,
  waivedPhrase,
} from "./phrases.ts";
import { drawReasons, SCREENFUL } from "./reasons.ts";
import { drawRuns, runTotalPhrases, soleRunPhrases } from "./runs.ts";
import {
  classTable,
  confusionPhrases,
  isSmall,
  passRatePhrases,
  scoreLine,
  tagTable,
} from "./scores.ts";

const STATUS_STYLES: Record<CaseStatus, Style> = {
  passed: "green",
  failed: "red",
  errored: "red",
  skipped: "dim",
};

/** A blank line, which is printed only between other lines, and never twice running. */
const GAP = "\n";

export function* textReport(report: Report, options: RenderOptions): Generator<string> {
  let pendingGap = false;
  for (const piece of pieces(report, painter(options.color), options.verbose)) {
    if (piece !== GAP) yield pendingGap ? GAP + piece : piece;
    pendingGap = piece === GAP;
  }
}

function* pieces(report: Report, paint: Paint, verbose?: boolean): Generator<string> {
  for (const suite of report.suites) {
    yield headline(suite.suite, suite, paint);
    if (suite.skip) yield `${printable(suite.file)}: ${suite.skip}\n`;
    else yield* suitePieces(suite, paint, verbose);
    yield GAP;
  }
  yield* closingPieces(report, paint, verbose);
}

/** The end of a long report is what stays in view, so the reasons and the verdict come there. */
function* closingPieces(report: Report, paint: Paint, verbose?: boolean): Generator<string> {
  const { suites } = report;
  const isLong = report.summary.cases > SCREENFUL;
  for (const { suite, summary, reasons } of isLong ? suites : []) {
    if (reasons.length === 0) continue;
    const count = plural(summary.failed + summary.errored, "case");
    const title = `Why ${count}${suites.length > 1 ? ` of ${suite}` : ""} did not pass:`;
    yield* [drawReasons(title, reasons, paint, verbose), GAP];
  }
  // The limits of a sole suite are just above.
  for (const suite of isLong && suites.length > 1 ? suites : []) {
    const broken = gatesOf(suite).filter(({ status }) => status === "failed");
    if (broken.length === 0) continue;
    const titles = listed(broken.map(({ title }) => title), "and", 5);
    yield* [statusLine("failed", [suite.suite, titles], paint), GAP];
  }
  for (const table of modelTables(report, verbose)) {
    const lines = table.rows.length > 0
      ? [paint("bold", table.title), ...tableLines(table)]
      : [table.omission];
    yield* [`${lines.join("\n")}\n`, GAP];
  }
  if (suites.length > 1) yield headline(suitesPhrase(report), report, paint);
  else if (isLong) yield headline(suites[0].suite, suites[0], paint);
}

function headline(name: string, result: Report | SuiteResult, paint: Paint): string {
  const { status } = result;
  const title = paint("bold", `AgentProof ${printable(name)}`);
  const verdict = paint(STATUS_STYLES[status], STATUS_WORDS[status]);
  return `${[title, verdict, ...summaryPhrases(result)].join(" · ")}\n`;
}

function statusLine(status: CaseStatus, words: readonly string[], paint: Paint): string {
  const word = STATUS_WORDS[status];
  return `${paint(STATUS_STYLES[status], word)}${" ".repeat(6 - word.length)}${
    printable(words.join(" · "))
  }\n`;
}

function* suitePieces(suite: SuiteResult, paint: Paint, verbose?: boolean): Generator<string> {
  const { listed: cases, omission } = casesToList(suite, verbose);
  const failing: string[] = [];
  const unsent: CaseResult[] = [];
  for (const result of cases) {
    // A run that stopped early may leave hundreds of these, all alike, which would bury the rest.
    if (result.runs?.length === 0 && !verbose) {
      unsent.push(result);
      continue;
    }
    const phrases = [result.id, ...casePhrases(result), ...soleRunPhrases(result)];
    yield statusLine(result.status, phrases, paint);
    if (result.runs?.length) yield* [drawRuns(result, paint, verbose), GAP];
    if (result.problems.length > 0) yield* problemPieces(result, paint, verbose);
    if (isFailing(result)) failing.push(result.id);
  }
  if (unsent.length > 0) {
    const ids = listed(unsent.map(({ id }) => id), "and", 5);
    yield statusLine("errored", [ids, unsent[0].problems[0].message], paint);
  }
  if (omission) yield `${omission}\n`;

  for (const totals of [passRatePhrases(suite), trialPhrases(suite), runTotalPhrases(suite)]) {
    if (totals.length > 0) yield* [GAP, `${totals.join(" · ")}\n`];
  }
  for (const lines of breakdowns(suite, verbose)) {
    if (lines.length > 0) yield* [GAP, `${lines.join("\n")}\n`];
  }
  const gates = gatesOf(suite);
  if (gates.length > 0) yield GAP;
  for (const { title, status, message, diagnostic } of gates) {
    if (status === "failed") {
      yield* [statusLine(status, [title], paint), GAP, drawDiagnostic(diagnostic, paint), GAP];
    } else {
      yield statusLine(status, [title, message], paint) + drawEvidence(diagnostic.evidence!, paint);
    }
  }
  for (const warning of suite.warnings) yield* [GAP, drawDiagnostic(warning, paint), GAP];
  for (const remark of [waivedPhrase(suite.waived), unforgivenPhrase(suite)]) {
    if (remark) yield* [GAP, `${printable(remark)}\n`];
  }
  // The headline has scrolled away by now.
  if (suite.summary.cases > 10 && failing.length > 0 && !omission) {
    const count = plural(failing.length, "case");
    yield* [
      GAP,
      `${paint("red", `${count} did not pass`)}: ${printable(listed(failing, "and", 10))}\n`,
    ];
  }
}

/** Paragraphs by tag and by score. In a small suite, a table of nothing but 100% is left out. */
function* breakdowns(suite: SuiteResult, verbose?: boolean): Generator<string[]> {
  const isFull = verbose || !isSmall(suite.summary);
  if (isFull || suite.tags.some(({ passed, cases }) => passed < cases)) {
    yield tableLines(tagTable(suite, verbose));
  }
  for (const score of suite.scores) {
    const confusions = confusionPhrases(score.confusions, verbose).map(printable);
    yield [printable(scoreLine(score))];
    if (isFull || confusions.length > 0) {
      yield* [tableLines(classTable(score, verbose)), confusions];
    }
  }
}

function* problemPieces(result: CaseResult, paint: Paint, verbose?: boolean): Generator<string> {
  // Failures that the pass rate allows for are expected, and would drown those that it does not.
  const problems = verbose || isFailing(result)
    ? result.problems
    : result.problems.filter(({ severity }) => severity === "warning");
  for (const diagnostic of diagnosticsOf({ ...result, problems })) {
    yield* [GAP, drawDiagnostic(diagnostic, paint), GAP];
  }
}
