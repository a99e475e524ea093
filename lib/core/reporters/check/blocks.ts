/** The report of `check` and `run`, for people. */

import { listed, plural } from "../../../base/text/wording.ts";
import { type CaseResult, isFailing, type Report, type SuiteResult } from "../../results/report.ts";
import { diagnosticBlocks, headline, paragraph, subheading, tableBlock } from "../blocks.ts";
import type { Block, Item, List, View } from "../blocks.ts";
import { gateBlocks, gatesOf } from "./gates.ts";
import { type Grade, gradeOf, markPhrases } from "./marks.ts";
import { modelTables, suitesPhrase } from "./models.ts";
import {
  badgeOf,
  casePhrases,
  casesToList,
  costSourcePhrase,
  diagnosticsOf,
  summaryPhrases,
  trialPhrases,
  unforgivenPhrase,
  waivedPhrase,
} from "./phrases.ts";
import { reasonList, SCREENFUL } from "./reasons.ts";
import { runLines, runTotalPhrases, soleRunPhrases } from "./runs.ts";
import {
  classTable,
  confusionPhrases,
  isOnlyScored,
  isSmall,
  passRatePhrases,
  scoreLine,
  tagTable,
} from "./scores.ts";

export function* reportBlocks(report: Report, view: View): Generator<Block> {
  const { suites } = report;
  const [several, isLong] = [suites.length > 1, report.summary.cases > SCREENFUL];
  // What matters most comes where the reader looks first: last on a terminal, and else at the top.
  const overall = several
    ? [{ ...verdictLine(suitesPhrase(report), report), level: 1 as const }]
    : [];
  if (!view.isTerminal) yield* [...overall, ...modelBlocks(report, view)];
  for (const suite of suites) {
    yield verdictLine(suite.suite, suite);
    if (suite.skip) {
      yield { ...paragraph(`${suite.file}: ${suite.skip}`), isAttached: true };
      continue;
    }
    const cases = caseList(suite, view);
    if (view.isTerminal) {
      yield* [cases, ...totalBlocks(suite), ...limitBlocks(suite, view), recap(suite, cases)];
    } else {
      yield* [...totalBlocks(suite), ...isLong ? reasonBlocks(suite, false, view) : []];
      yield* [...limitBlocks(suite, view), cases];
    }
  }
  if (!view.isTerminal) return;
  for (const suite of isLong ? suites : []) yield* reasonBlocks(suite, several, view);
  // The limits of a sole suite are just above.
  for (const suite of isLong && several ? suites : []) {
    const broken = gatesOf(suite).filter(({ status }) => status === "failed").map(({ title }) =>
      title
    );
    if (broken.length === 0) continue;
    yield {
      kind: "list",
      items: [{ badge: badgeOf("failed"), name: suite.suite, phrases: [listed(broken, "and", 5)] }],
    };
  }
  yield* [...modelBlocks(report, view), ...overall];
  if (isLong && !several) yield verdictLine(suites[0].suite, suites[0]);
}

function verdictLine(name: string, result: Report | SuiteResult): Block {
  return headline(name, summaryPhrases(result), badgeOf(result.status));
}

function reasonBlocks(
  { suite, summary, reasons }: SuiteResult,
  isNamed: boolean,
  view: View,
): Block[] {
  const count = plural(summary.failed + summary.errored, "case");
  return reasonList(
    `Why ${count}${isNamed ? ` of ${suite}` : ""} did not pass`,
    reasons,
    view,
  );
}

function modelBlocks(report: Report, { verbose }: View): Block[] {
  return modelTables(report, verbose).flatMap(({ title, ...table }): Block[] =>
    table.rows.length === 0
      ? [paragraph(table.omission)]
      : [subheading(title!), { ...tableBlock(table), isAttached: true }]
  );
}

function totalBlocks(suite: SuiteResult): Block[] {
  return [passRatePhrases(suite), trialPhrases(suite), runTotalPhrases(suite)]
    .map((phrases) => paragraph(phrases.join(" · ")));
}

/** Tags, scores, limits and warnings. In a small suite, a table of nothing but 100% is left out. */
function* limitBlocks(suite: SuiteResult, view: View): Generator<Block> {
  const { verbose, isTerminal } = view;
  if (!isTerminal) yield* gateBlocks(suite, view);
  const isFull = verbose || !isSmall(suite.summary);
  if (isFull || suite.tags.some(({ passed, cases }) => passed < cases)) {
    yield tableBlock(tagTable(suite, verbose));
  }
  for (const score of suite.scores) {
    const confusions = confusionPhrases(score.confusions, verbose);
    yield paragraph(scoreLine(score));
    if (isFull || confusions.length > 0) yield tableBlock(classTable(score, verbose));
    yield paragraph(!isTerminal && confusions.length > 0 && "Commonest confusions:", ...confusions);
  }
  if (isTerminal) yield* gateBlocks(suite, view);
  yield paragraph(costSourcePhrase(suite.cost_sources));
  yield* diagnosticBlocks(suite.warnings);
  yield* [waivedPhrase(suite.waived), unforgivenPhrase(suite)].map((remark) => paragraph(remark));
}

function caseList(suite: SuiteResult, { verbose, isTerminal }: View): Block & List {
  const { listed: cases, omission } = casesToList(suite, verbose);
  const isScored = isOnlyScored(suite);
  // The checks of many passing runs would be too long for a comment.
  const isBrief = !isTerminal && !verbose && suite.summary.cases > 20;
  function* items(): Generator<Item> {
    // A run that stopped early may leave hundreds of these, all alike, which would bury the rest.
    const unsent: CaseResult[] = [];
    const misses = new Map<string, string[]>();
    for (const result of cases) {
      const miss = verbose ? undefined : missOf(result);
      if (result.runs?.length === 0 && !verbose) unsent.push(result);
      else if (miss !== undefined && misses.has(miss)) misses.get(miss)!.push(result.id);
      else {
        if (miss !== undefined) misses.set(miss, [result.id]);
        const item = caseItem(result, gradeOf(result, isScored), { verbose, isTerminal });
        yield isBrief && item.isCalm ? { ...item, lines: undefined } : item;
      }
    }
    for (const [first, ...others] of misses.values()) {
      if (others.length === 0) continue;
      const phrases = [`the same miss as ${first}`, "leave out --case to record them all"];
      yield { badge: badgeOf("errored"), name: listed(others, "and", 10), phrases };
    }
    if (unsent.length === 0) return;
    const name = listed(unsent.map(({ id }) => id), "and", 5);
    yield { badge: badgeOf("errored"), name, phrases: [unsent[0].problems[0].message] };
  }
  const columns = omission ? undefined : ["Result", "Case", "Notes"] as const;
  return { kind: "list", items: { [Symbol.iterator]: items }, columns, omission, isAttached: true };
}

/** One changed line of a prompt makes every case miss its cassette, with the same changed lines. */
function missOf({ problems }: CaseResult): string | undefined {
  if (problems.length === 0 || problems.some(({ rule }) => rule !== "cassette")) return undefined;
  const each = problems.map(({ message, evidence }) =>
    [message, ...evidence?.[0].lines?.filter((line) => /^[-+]/.test(line)) ?? []].join("\n")
  );
  return [...new Set(each)].join("\n");
}

function caseItem(result: CaseResult, grade: Grade, { verbose, isTerminal }: View): Item {
  // Failures that the pass rate allows for are expected, and would drown those that it does not.
  const problems = verbose || !isTerminal || isFailing(result)
    ? result.problems
    : result.problems.filter(({ severity }) => severity === "warning");
  return {
    badge: badgeOf(grade),
    name: result.id,
    phrases: [...markPhrases(result), ...casePhrases(result), ...soleRunPhrases(result)],
    isCalm: !isFailing(result) && problems.length === 0,
    isApart: Boolean(result.runs?.length),
    lines: runLines(result, { verbose, isTerminal }),
    diagnostics: diagnosticsOf({ status: result.status, problems }),
  };
}

/** Names the cases that failed once more, since the first have scrolled away by now. */
function recap({ summary, cases }: SuiteResult, { omission }: List): Block {
  if (summary.cases <= 10 || omission || summary.failed + summary.errored === 0) return paragraph();
  const ids: string[] = [];
  for (const result of cases) {
    if (isFailing(result) && result.runs?.length !== 0) ids.push(result.id);
  }
  return paragraph(
    ids.length > 0 && `${plural(ids.length, "case")} did not pass: ${listed(ids, "and", 10)}`,
  );
}
