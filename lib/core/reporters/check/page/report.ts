/** The page for `check` and `run`: totals and charts over every case, then the cases, failures first. */

import { plural, roundUsd } from "../../../../base/text/wording.ts";
import { isFailing, isFlaky } from "../../../results/report.ts";
import type { CaseResult, Report, SuiteResult } from "../../../results/report.ts";
import { isWrong } from "../../../results/scores.ts";
import { suiteNotes } from "../../page/evidence.ts";
import {
  type Entry,
  Facet,
  type Filter,
  filterButton,
  filtersOf,
  type Kinds,
  listPieces,
  MOST_LISTED,
  omission,
  tagsOf,
  unsearchedPhrase,
} from "../../page/list.ts";
import { tag } from "../../page/markup.ts";
import { page } from "../../page/page.ts";
import { budgetTable, figureTable, roundMs, statusBadge } from "../../page/parts.ts";
import type { RenderOptions } from "../../reporter.ts";
import { type Grade, gradeOf, markPhrases } from "../marks.ts";
import { modelTables, suitesPhrase } from "../models.ts";
import { casePhrases, summaryPhrases, trialPhrases, unforgivenPhrase } from "../phrases.ts";
import { runTotalPhrases } from "../runs.ts";
import { isOnlyScored, tagTable } from "../scores.ts";
import { Answers } from "./_answers.ts";
import { Measure } from "./_measures.ts";
import { firstCards, suiteTable } from "./_totals.ts";
import { caseBody } from "./case.ts";
import { ReasonFilters } from "./reasons.ts";
import { scoreLimitTable, scoreSections } from "./scores.ts";

const RANKS = [0, 1, 2, 3, 4];

const isRouted = ({ runs }: CaseResult) => runs?.some((run) => run.routed_to_human) ?? false;

/** A case, and what the list says of it. */
type Graded = CaseResult & { readonly grade: Grade };

const KINDS: Kinds<Graded> = {
  Failed: ({ status }) => status === "failed",
  Errored: ({ status }) => status === "errored",
  Flaky: isFlaky,
  Warned: ({ problems }) => problems.some(({ severity }) => severity === "warning"),
  Routed: isRouted,
  Wrong: ({ grade }) => grade === "wrong",
  Right: ({ grade }) => grade === "right",
  Passed: ({ grade }) => grade === "passed",
  Skipped: ({ status }) => status === "skipped",
};

/** Where a case goes in the list: failing, wrong, passed with something to see, passed, skipped. */
function rankOf(result: CaseResult): number {
  if (isFailing(result)) return 0;
  if (result.marks?.some(isWrong)) return 1;
  if (result.problems.length > 0 || isRouted(result)) return 2;
  return result.status === "passed" ? 3 : 4;
}

function rulesOf({ problems }: CaseResult): string[] {
  return problems.length === 0 ? [] : [...new Set(problems.map(({ rule }) => rule))];
}

/** The cases of one suite that have one rank. */
interface Group {
  cases: number;
  /** How many of them have a sample of every trial, or have no trial. */
  whole: number;
  /** How many of the first are listed. */
  listed: number;
  /** Where the examples of the suite's reasons are among them. Those are always listed. */
  readonly examples: number[];
}

/** What one pass over all the cases finds. */
class CaseIndex {
  readonly latency: Measure;
  readonly cost: Measure;
  readonly kinds: readonly Filter[];
  readonly suites = new Facet("s");
  readonly rules = new Facet("r");
  readonly reasons: ReasonFilters;
  readonly answers: Answers;
  /** The ids in the table of the cases on which models differ. */
  readonly differing = new Facet("d");
  /** By rank, and then by suite. */
  readonly groups: Group[][] = RANKS.map(() => []);
  listed = 0;
  /** How many of the listed cases lack the sample of some trial. */
  partial = 0;

  constructor({ summary, suites }: Report, room: number, differing: readonly string[]) {
    for (const id of differing) this.differing.add(id, suites.length);
    this.answers = new Answers(suites);
    this.latency = new Measure("Latency", "latency_ms", roundMs, summary.cases);
    this.cost = new Measure("Cost per trial", "cost_usd", roundUsd, summary.cases);
    this.kinds = filtersOf(KINDS, this.#visit(suites));
    this.reasons = new ReasonFilters(
      suites.map(({ suite, reasons }) => ({
        suite: suites.length > 1 ? suite : undefined,
        reasons,
      })),
    );
    for (const group of this.groups.flat()) {
      room -= group.listed = Math.min(room, group.cases);
      const listed = group.listed + group.examples.filter((at) => at >= group.listed).length;
      this.listed += listed;
      // Samples are taken of the first cases and of the examples, which are also those listed.
      this.partial += Math.max(0, listed - group.whole);
    }
  }

  *#visit(suites: readonly SuiteResult[]): Generator<Graded> {
    for (const each of suites) {
      const [{ suite, summary, reasons, cases }, isScored] = [each, isOnlyScored(each)];
      for (const rank of this.groups) rank.push({ cases: 0, whole: 0, listed: 0, examples: [] });
      const examples = new Set(reasons.flatMap(({ examples }) => examples));
      this.suites.add(suite, summary.cases);
      for (const result of cases) {
        const group = this.groups[rankOf(result)].at(-1)!;
        if (isFailing(result) && examples.has(result.id)) group.examples.push(group.cases);
        group.cases++;
        if ((result.samples?.length ?? 0) === result.trials) group.whole++;
        this.latency.add(result);
        this.cost.add(result);
        for (const rule of rulesOf(result)) this.rules.add(rule);
        this.answers.add(result, suites.length > 1 ? suite : undefined);
        yield { ...result, grade: gradeOf(result, isScored) };
      }
    }
  }
}

export function* htmlReport(report: Report, { verbose }: RenderOptions): Generator<string> {
  const { status, summary, suites } = report;
  const [models, differences] = modelTables(report, verbose);
  const differing = differences?.rows.map(([id]) => id) ?? [];
  const caseIndex = new CaseIndex(report, verbose ? Infinity : MOST_LISTED, differing);
  const several = suites.length > 1;
  const heading = {
    kind: "report",
    name: suites.length === 1 ? suites[0].suite : suitesPhrase(report),
    status,
    phrases: [
      ...summaryPhrases(report),
      ...trialPhrases(report),
      ...runTotalPhrases(...suites),
    ],
  };
  const budgets = suites.flatMap(({ suite, budgets }) =>
    budgets.map((budget) => ({ ...budget, suite: several ? suite : undefined }))
  );
  const scores = suites.flatMap(({ suite, scores }) =>
    scores.map((score) => ({ ...score, suite: several ? suite : undefined }))
  );
  const unforgiven = suites.map(unforgivenPhrase).find(Boolean);
  const overview = [
    tag(
      "div.cards",
      firstCards(report, caseIndex.rules.filters),
      caseIndex.latency.card(),
      caseIndex.cost.card(),
    ),
    models && figureTable(models),
    differences && figureTable({
      ...differences,
      rows: differences.rows.map((
        [id, ...verdicts],
      ) => [filterButton(caseIndex.differing.tagOf(id), id), ...verdicts]),
    }),
    caseIndex.reasons.table("Why cases failed", verbose),
    several && !models && suiteTable(suites),
    budgetTable(budgets),
    scoreLimitTable(scores),
    unforgiven && tag("p.note", unforgiven),
    ...suites.map(suiteNotes),
    ...scores.map((score) => scoreSections(score, verbose, caseIndex.answers)),
    ...suites.map((suite) =>
      figureTable({
        title: several ? `Tags of ${suite.suite}` : "Tags",
        ...tagTable(suite, verbose),
      })
    ),
  ];

  const { listed, partial } = caseIndex;
  const list = listPieces({
    title: "Cases",
    total: summary.cases,
    kinds: caseIndex.kinds,
    menus: [
      { name: "suite", all: "All suites", filters: caseIndex.suites.filters },
      { name: "check", all: "All checks", filters: caseIndex.rules.filters },
      caseIndex.reasons.menu,
      caseIndex.answers.menu,
      { name: "differs", all: "All cases", filters: caseIndex.differing.filters, fewest: 1 },
    ],
    notes: [
      omission(summary.cases, summary.failed + summary.errored, listed),
      partial > 0
        ? `The outputs of ${
          plural(partial, "listed case")
        } were not all kept. To see one, check it with --case.`
        : undefined,
    ],
    unsearched: unsearchedPhrase(summary.cases - listed, partial),
    entries: entries(report, caseIndex),
  });
  yield* page(heading, overview, list);
}

/** A pass for each rank, so that no case has to be held for later. Each stops as soon as it can. */
function* entries({ suites }: Report, caseIndex: CaseIndex): Generator<Entry> {
  for (const rank of RANKS) {
    for (const [index, { listed, examples }] of caseIndex.groups[rank].entries()) {
      const [wanted, end] = [new Set(examples), Math.max(listed, (examples.at(-1) ?? -1) + 1)];
      let at = 0;
      for (const result of suites[index].cases) {
        if (at === end) break;
        if (rankOf(result) !== rank) continue;
        if (at < listed || wanted.has(at)) yield entryOf(result, suites, index, caseIndex);
        at++;
      }
    }
  }
}

function entryOf(
  result: CaseResult,
  suites: readonly SuiteResult[],
  index: number,
  caseIndex: CaseIndex,
): Entry {
  const [{ suite }, several] = [suites[index], suites.length > 1];
  const [rules, grade] = [rulesOf(result), gradeOf(result, isOnlyScored(suites[index]))];
  return {
    tags: [
      ...tagsOf(KINDS, { ...result, grade }),
      ...caseIndex.answers.tagsOf(result, several ? suite : undefined),
      ...caseIndex.differing.has(result.id) ? [caseIndex.differing.tagOf(result.id)] : [],
      caseIndex.suites.tagOf(suite),
      ...rules.map((rule) => caseIndex.rules.tagOf(rule)),
      ...isFailing(result) ? caseIndex.reasons.tagsOf(result.problems, index) : [],
    ],
    badge: statusBadge(grade),
    name: result.id,
    address: several ? `${suite}/${result.id}` : undefined,
    note: [
      ...several ? [suite] : [],
      ...markPhrases(result),
      ...casePhrases(result),
      ...rules,
      ...isRouted(result) ? ["routed to a human"] : [],
    ].join(" · "),
    figures: [caseIndex.latency, caseIndex.cost].flatMap((measure) => measure.figure(result) ?? []),
    body: caseBody(result),
    pressing: rankOf(result) < 3,
    failing: isFailing(result),
  };
}
