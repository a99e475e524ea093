/** The report for a pull request or a job summary: totals, reasons, limits, failures, then every case. */

import { formatCount } from "../../../base/text/wording.ts";
import { isFailing, type Reason, type Report, type SuiteResult } from "../../results/report.ts";
import type { ScoreResult } from "../../results/scores.ts";
import { formatMeasure } from "../../results/units.ts";
import { painter } from "../color.ts";
import { drawDiagnostic } from "../diagnostic.ts";
import { codeBlock, inlineText, tableHead, tableRow } from "../markdown.ts";
import type { RenderOptions } from "../reporter.ts";
import type { Table } from "../table.ts";
import { budgetName, failedFirst } from "./gates.ts";
import { modelTables, suitesPhrase } from "./models.ts";
import {
  casePhrases,
  casesToList,
  contributorsPhrase,
  diagnosticsOf,
  STATUS_WORDS,
  summaryPhrases,
  trialPhrases,
  unforgivenPhrase,
  waivedPhrase,
} from "./phrases.ts";
import { examplesPhrase, reasonPhrase, reasonsToList, SCREENFUL } from "./reasons.ts";
import { drawRuns, runTotalPhrases, soleRunPhrases } from "./runs.ts";
import {
  classTable,
  confusionPhrases,
  limitFigures,
  measureName,
  passRatePhrases,
  scorePhrases,
  tagTable,
} from "./scores.ts";

/** Each piece is whole Markdown, so that a reader with a size limit may stop after any. */
export function* markdownReport(report: Report, { verbose }: RenderOptions): Generator<string> {
  const several = report.suites.length > 1;
  if (several) yield `# ${headline(suitesPhrase(report), report)}\n`;
  for (const table of modelTables(report, verbose)) {
    if (table.rows.length > 0) yield `\n## ${table.title}\n`;
    yield* figureTable(table);
  }
  for (const suite of report.suites) {
    yield `${several ? "\n" : ""}## ${headline(inlineText(suite.suite), suite)}\n`;
    if (suite.skip) {
      yield `\n${inlineText(suite.file)}: ${suite.skip}.\n`;
      continue;
    }
    const totals = [
      passRatePhrases(suite),
      trialPhrases(suite),
      runTotalPhrases(suite),
    ];
    const remarks = [...totals.map((phrases) => phrases.join(" · ")), unforgivenPhrase(suite)];
    for (const remark of remarks) if (remark) yield `\n${remark}\n`;
    if (report.summary.cases > SCREENFUL) yield* reasonTable(suite.reasons, verbose);
    yield* suiteNotes(suite);
    yield* budgetTable(suite);
    yield* scoreLimitTable(suite);
    for (const score of suite.scores) yield* scoreSection(score, verbose);
    yield* figureTable(tagTable(suite, verbose));
    yield* caseSections(suite, verbose);
  }
}

function headline(name: string, result: Report | SuiteResult): string {
  return [`AgentProof ${name}`, STATUS_WORDS[result.status], ...summaryPhrases(result)].join(" · ");
}

/** Why cases failed, as a table; nothing if none did. */
export function* reasonTable(reasons: readonly Reason[], verbose?: boolean): Generator<string> {
  const { shown, omission } = reasonsToList(reasons, verbose);
  if (shown.length > 0) yield `\n${tableHead(["Cases", "Check", "Reason", "Examples"])}`;
  for (const reason of shown) {
    const cause = [reason.rule, reasonPhrase(reason)].map(inlineText);
    yield tableRow([formatCount(reason.cases), ...cause, examplesPhrase(reason, inlineText)]);
  }
  if (omission) yield `\n${omission}\n`;
}

/** What a suite waives, and its probable slips. */
export function* suiteNotes(suite: Pick<SuiteResult, "warnings" | "waived">): Generator<string> {
  const waived = waivedPhrase(suite.waived);
  if (waived) yield `\n${inlineText(waived)}\n`;
  for (const warning of suite.warnings) yield `\n${codeBlock(drawDiagnostic(warning))}`;
}

/** A suite's budgets as a table; nothing if it has none. */
export function* budgetTable({ budgets }: Pick<SuiteResult, "budgets">): Generator<string> {
  if (budgets.length > 0) {
    yield `\n${tableHead(["Result", "Budget", "Measured", "Limit", "Cases that weigh most"])}`;
  }
  for (const budget of budgets) {
    const { status, value, limit, unit, message } = budget;
    const measured = value === null ? message : formatMeasure(value, unit);
    const cells = [
      budgetName(budget),
      measured,
      formatMeasure(limit, unit),
      contributorsPhrase(budget),
    ];
    yield tableRow([STATUS_WORDS[status], ...cells.map(inlineText)]);
  }
}

/** The minimums of a suite's scores as a table, the broken ones first; nothing if it has none. */
export function* scoreLimitTable({ scores }: Pick<SuiteResult, "scores">): Generator<string> {
  const limits = scores.flatMap(({ name, limits }) => limits.map((limit) => ({ ...limit, name })));
  if (limits.length > 0) {
    yield `\n${tableHead(["Result", "Score", "Measure", "Measured", "Minimum"])}`;
  }
  for (const limit of failedFirst(limits)) {
    const { status, name, value, message } = limit;
    const [measured, least] = limitFigures(limit);
    const names = [name, measureName(limit)].map(inlineText);
    yield tableRow([
      STATUS_WORDS[status],
      ...names,
      value === null ? inlineText(message) : measured,
      least,
    ]);
  }
}

/** What a score came to, as a paragraph. */
export function scoreSummary(score: ScoreResult): string {
  return `\n${[`Score ${inlineText(score.name)}`, ...scorePhrases(score)].join(" · ")}\n`;
}

function* scoreSection(score: ScoreResult, verbose?: boolean): Generator<string> {
  yield scoreSummary(score);
  yield* figureTable(classTable(score, verbose));
  const confusions = confusionPhrases(score.confusions, verbose, inlineText);
  if (confusions.length > 0) yield `\nCommonest confusions: ${confusions.join("; ")}.\n`;
}

/** Nothing if the table has no rows. */
export function* figureTable({ columns, rows, omission }: Table): Generator<string> {
  if (rows.length > 0) yield `\n${tableHead(columns.map(inlineText))}`;
  for (const [name, ...figures] of rows) yield tableRow([inlineText(name), ...figures]);
  if (omission) yield `\n${omission}\n`;
}

function* caseSections(suite: SuiteResult, verbose?: boolean): Generator<string> {
  const { listed, omission } = casesToList(suite, verbose);
  for (const failing of [true, false]) {
    for (const result of listed) {
      if (result.problems.length === 0 || isFailing(result) !== failing) continue;
      const title = [
        `${STATUS_WORDS[result.status]} ${inlineText(result.id)}`,
        ...casePhrases(result).map(inlineText),
      ];
      const drawn = diagnosticsOf(result).map((diagnostic) => drawDiagnostic(diagnostic));
      yield `\n### ${title.join(" · ")}\n\n${codeBlock(drawn.join("\n"))}`;
    }
  }
  if (omission) return yield `\n${omission}\n`;
  yield `\n${tableHead(["Result", "Case", "Notes"])}`;
  for (const result of listed) {
    const rules = [...new Set(result.problems.map(({ rule }) => rule))];
    const notes = [...casePhrases(result), ...soleRunPhrases(result), ...rules].map(inlineText)
      .join(" · ");
    yield tableRow([STATUS_WORDS[result.status], inlineText(result.id), notes]);
  }
  for (const result of listed) {
    if (!result.runs?.length) continue;
    const drawn = drawRuns(result, painter(false), verbose, "");
    yield `\n#### ${inlineText(result.id)}\n\n${codeBlock(drawn)}`;
  }
}
