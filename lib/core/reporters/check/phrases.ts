/** The wording that the formats of a report share, so that they cannot drift apart. */

import { formatCount, listed, plural } from "../../../base/text/wording.ts";
import type { Diagnostic, Evidence } from "../../results/diagnostic.ts";
import {
  type BudgetResult,
  type CaseResult,
  isFailing,
  isFlaky,
  type Problem,
  type Report,
  type SuiteResult,
  type Waiver,
} from "../../results/report.ts";
import { formatMeasure } from "../../results/units.ts";
import { type CostSource, PRICE_LIST_DAY } from "../../results/usage.ts";
import { type Badge, notListed } from "../blocks.ts";
import type { Grade } from "./marks.ts";
import { exampleCases, FEW_FAILURES, SCREENFUL } from "./reasons.ts";
import { isOnlyScored, leadingScores } from "./scores.ts";

export const STATUS_WORDS: Readonly<Record<Grade, string>> = {
  passed: "PASS",
  failed: "FAIL",
  errored: "ERROR",
  skipped: "SKIP",
  right: "RIGHT",
  wrong: "WRONG",
  scored: "SCORE",
};

const STYLES: Readonly<Record<Grade, Badge["style"]>> = {
  passed: "green",
  failed: "red",
  errored: "red",
  skipped: "dim",
  right: "green",
  wrong: "yellow",
  scored: "dim",
};

export function badgeOf(grade: Grade): Badge {
  return { text: STATUS_WORDS[grade], style: STYLES[grade] };
}

/** The scores, `11/12 cases passed` or `12 cases scored`, and whatever else is out of the ordinary. */
export function summaryPhrases(result: Report | SuiteResult): string[] {
  const { cases, passed, errored, skipped, flaky, warnings } = result.summary;
  const count = isOnlyScored(result)
    ? `${plural(passed, "case")} scored`
    : `${passed}/${cases - skipped} cases passed`;
  return [
    ...leadingScores(result),
    (cases > skipped || cases === 0) && count,
    errored > 0 && `${errored} errored`,
    skipped > 0 && `${skipped} skipped`,
    flaky > 0 && `${flaky} flaky`,
    warnings > 0 && plural(warnings, "warning"),
    "from_cassettes" in result && FROM_CASSETTES,
  ].filter((phrase) => phrase !== false);
}

export const FROM_CASSETTES = "from cassettes; the agent was not run";

/** The trials passed and pass^k, where some case has several trials. */
export function trialPhrases(result: Report | SuiteResult): string[] {
  const { cases, skipped, trials, trials_passed, pass_hat_k } = result.summary;
  if (trials <= cases - skipped || (trials_passed === trials && isOnlyScored(result))) return [];
  const all = Object.entries(pass_hat_k);
  const shown = all.length > 8 ? [...all.slice(0, 7), all.at(-1)!] : all;
  return [
    `${trials_passed}/${trials} trials passed`,
    ...shown.map(([k, chance]) => `pass^${k} ${chance.toFixed(3)}`),
  ];
}

/** What there is to say of a case beyond its status. */
export function casePhrases(result: CaseResult): string[] {
  const { skip, trials, trials_passed, trials_required, unforgivable } = result;
  if (skip !== undefined) return [skip];
  const waived = result.waived ? [`waives ${listed(result.waived)}`] : [];
  if (trials < 2 && (isFailing(result) || trials_passed === trials)) return waived;
  // Beside its wrong answers, that every trial passed would mislead.
  if (result.marks && trials_passed === trials) return waived;
  const phrases = [`${trials_passed}/${trials} trials passed, ${trials_required} required`];
  if (isFlaky(result)) phrases.push("flaky");
  if (unforgivable && trials_passed >= trials_required) phrases.push("a security check failed");
  return [...phrases, ...waived];
}

/** Which default checks were not made, and how often; nothing if all were. */
export function waivedPhrase(waived: readonly Waiver[]): string | undefined {
  const each = waived.map(({ rule, cases }) => `${rule} in ${plural(cases, "case")}`);
  return each.length === 0 ? undefined : `Waived: ${listed(each)}.`;
}

const COST_SOURCES: Readonly<Record<CostSource, string>> = {
  recorded: "the records",
  billed: "what the provider billed",
  prices: "the suite's prices",
  list: `the built-in list prices of ${PRICE_LIST_DAY}`,
};

/** Where costs came from. It goes without saying if the records had them all. */
export function costSourcePhrase(sources: readonly CostSource[] = []): string | undefined {
  if (sources.every((source) => source === "recorded")) return undefined;
  return `Costs are from ${listed(sources.map((source) => COST_SOURCES[source]))}.`;
}

/** A case's problems as people should see them. Failures that its pass rate forgave only warn. */
export function diagnosticsOf(result: Pick<CaseResult, "status" | "problems">): Diagnostic[] {
  // Under `--strict`, warnings may be all that a case fails on.
  const hasErrors = result.problems.some(({ severity }) => severity === "error");
  return result.problems.map((problem) => ({
    ...problem,
    severity: !isFailing(result) ? "warning" : hasErrors ? problem.severity : "error",
    evidence: withTrials(problem),
  }));
}

function withTrials({ trial, trials = [], evidence = [] }: Problem): readonly Evidence[] {
  if (trial === undefined) return evidence;
  const others = trials.slice(1).map(String);
  const alike = others.length === 0
    ? ""
    : ` (${others.length > 1 ? "trials" : "trial"} ${
      listed(others, "and", 10)
    } failed the same way)`;
  if (!evidence.some(({ label }) => label === "calls")) {
    return [...evidence, { label: "trial", text: trial + alike }];
  }
  return evidence.map((item) =>
    item.label === "calls" ? { ...item, label: `calls in trial ${trial}${alike}` } : item
  );
}

/** The cases that weigh most on a budget; empty if there are none. */
export function contributorsPhrase({ contributors, unit }: BudgetResult): string {
  return contributors.map(({ id, value }) =>
    unit === "share" ? id : `${id} ${formatMeasure(value, unit)}`
  )
    .join(", ");
}

/** Why a suite failed although its pass rate is within `min_case_pass_rate`. */
export function unforgivenPhrase({ status, budgets, cases }: SuiteResult): string | undefined {
  const withinBudgets = budgets.every((budget) => budget.status === "passed");
  if (status !== "failed" || !withinBudgets || !budgets.some(({ unit }) => unit === "share")) {
    return;
  }
  for (const { unforgivable } of cases) {
    if (unforgivable) {
      return "No pass rate forgives a failed security check or a missing recording.";
    }
  }
}

/** Past this many cases a list of them all helps nobody. */
const LARGE_SUITE = 1000;
const MOST_WARNED = 100;

/** The cases that a format for people lists, and a sentence on those that it leaves out. */
export function casesToList(
  suite: SuiteResult,
  verbose: boolean | undefined,
): { readonly listed: Iterable<CaseResult>; readonly omission?: string } {
  const { cases, summary } = suite;
  const failing = summary.failed + summary.errored;
  const hasMany = summary.cases > SCREENFUL && failing > FEW_FAILURES;
  if (verbose || (!hasMany && summary.cases <= LARGE_SUITE)) return { listed: cases };
  const shown = hasMany ? exampleCases(suite) : troubledCases(suite, failing);
  const { size } = new Set(shown.map(({ id }) => id));
  const unseen = failing > size ? `, ${formatCount(failing - size)} of them failing` : "";
  const lead = hasMany ? "These are examples of each reason. " : "";
  const omission = notListed(summary.cases - size, size > 0 ? "more case" : "case", unseen);
  return { listed: shown, omission: lead + omission };
}

/** The cases that fail or, if none does, the first that have warnings. */
function troubledCases({ cases, summary }: SuiteResult, failing: number): CaseResult[] {
  const wanted = failing || Math.min(MOST_WARNED, summary.warnings);
  const shown: CaseResult[] = [];
  for (const result of cases) {
    if (shown.length === wanted) break;
    if (failing > 0 ? isFailing(result) : result.problems.length > 0) shown.push(result);
  }
  return shown;
}
