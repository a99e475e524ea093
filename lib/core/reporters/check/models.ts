/**
 * The results of one suite on several models, side by side.
 *
 * ```text
 * Model  Result  Passed  Pass rate   Cost  Median latency  p95 latency
 * small    FAIL   41/50        82%  $0.01          410 ms       690 ms
 * large    PASS   50/50       100%  $0.12        1,280 ms     2,100 ms
 * ```
 */

import {
  formatCount,
  formatMs,
  formatPercent,
  formatUsd,
  plural,
} from "../../../base/text/wording.ts";
import type { CaseResult, Report, SuiteResult } from "../../results/report.ts";
import { percentile, Sum } from "../../results/statistics.ts";
import { type Table, worstFew } from "../blocks.ts";
import { STATUS_WORDS } from "./phrases.ts";
import { formatScore, headlineOf, isOnlyScored, NO_FIGURE } from "./scores.ts";

/** `3 suites`, or `3 models`. */
export function suitesPhrase({ suites }: Report): string {
  return plural(suites.length, suites[0]?.model === undefined ? "suite" : "model");
}

/** The totals, and then the cases on which the models differ, each under its title. */
export function modelTables({ suites }: Report, verbose?: boolean): Table[] {
  if (suites[0]?.model === undefined) return [];
  if (suites.every(isOnlyScored)) return [{ title: "Models", ...totalTable(suites, false) }];
  return [
    { title: "Models", ...totalTable(suites, true) },
    { title: "Cases on which the models differ", ...differenceTable(suites, verbose) },
  ];
}

function totalTable(suites: readonly SuiteResult[], hasRate: boolean): Table {
  const scores = suites[0].scores.map((score) => `${score.name} ${headlineOf(score)}`);
  const rows = suites.map(({ model, status, summary, scores, cases }) => {
    const judged = summary.cases - summary.skipped;
    const rate = [
      `${formatCount(summary.passed)}/${formatCount(judged)}`,
      judged === 0 ? NO_FIGURE : formatPercent(summary.passed / judged),
    ];
    const runs = [...cases].flatMap(({ runs = [] }) => runs);
    const latencies = runs.flatMap(({ metrics }) => metrics.latency_ms ?? []).sort((a, b) => a - b);
    const costs = runs.flatMap(({ metrics }) => metrics.cost_usd ?? []);

    return [
      model!,
      STATUS_WORDS[status],
      ...hasRate ? rate : [],
      ...scores.map((score) => formatScore(score.values[headlineOf(score)]!, headlineOf(score))),
      costs.length === 0 ? NO_FIGURE : formatUsd(Sum.of(costs)),
      ...[50, 95].map((percent) =>
        latencies.length === 0 ? NO_FIGURE : formatMs(Math.round(percentile(latencies, percent)))
      ),
    ];
  });
  return {
    columns: [
      "Model",
      "Result",
      ...hasRate ? ["Passed", "Pass rate"] : [],
      ...scores,
      "Cost",
      "Median latency",
      "p95 latency",
    ],
    rows,
  };
}

/** Every model has the same cases, in the same order. */
function differenceTable(suites: readonly SuiteResult[], verbose?: boolean): Table {
  const results = suites.map(({ cases }) => [...cases]);
  const rows = results[0].map((
    { id },
    index,
  ) => [id, ...results.map((each) => verdictOf(each[index]))])
    .filter(([, first, ...others]) => others.some((verdict) => verdict !== first));
  const { shown, omission } = worstFew(rows, {
    noun: "more case",
    rank: () => 0,
    isLimited: () => false,
    verbose,
  });
  const columns = ["Case", ...suites.map(({ model }) => model!)];
  const agreement = "The models have the same verdict on every case.";
  return { columns, rows: shown, omission: rows.length === 0 ? agreement : omission };
}

function verdictOf({ status, trials, trials_passed }: CaseResult): string {
  return STATUS_WORDS[status] + (trials > 1 ? ` ${trials_passed}/${trials}` : "");
}
