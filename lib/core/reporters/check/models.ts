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
import { firstFew, MOST_ROWS, type Table } from "../blocks.ts";
import { gradeOf, markFigure } from "./marks.ts";
import { STATUS_WORDS } from "./phrases.ts";
import { formatScore, headlineOf, isOnlyScored, NO_FIGURE } from "./scores.ts";

/** `3 suites`, or `3 models`. */
export function suitesPhrase({ suites }: Report): string {
  return plural(suites.length, suites[0]?.model === undefined ? "suite" : "model");
}

/** The totals, and then the cases on which the models differ, each under its title. */
export function modelTables({ suites }: Report, verbose?: boolean): Table[] {
  if (suites[0]?.model === undefined) return [];
  const isScored = suites.some(isOnlyScored);
  return [
    { title: "Models", ...totalTable(suites, !suites.every(isOnlyScored)) },
    { title: "Cases on which the models differ", ...differenceTable(suites, isScored, verbose) },
  ];
}

/** The best in the first score comes first. */
function totalTable(suites: readonly SuiteResult[], hasRate: boolean): Table {
  const scores = suites[0].scores.map((score) => `${score.name} ${headlineOf(score)}`);
  const leadOf = ({ scores: [first] }: SuiteResult) => first?.values[headlineOf(first)] ?? 0;
  const rows = suites.toSorted((a, b) => leadOf(b) - leadOf(a)).map(
    ({ model, status, summary, scores, cases }) => {
      const judged = summary.cases - summary.skipped;
      const rate = [
        `${formatCount(summary.passed)}/${formatCount(judged)}`,
        judged === 0 ? NO_FIGURE : formatPercent(summary.passed / judged),
      ];
      const runs = [...cases].flatMap(({ runs = [] }) => runs);
      const latencies = runs.flatMap(({ metrics }) => metrics.latency_ms ?? []).sort((a, b) =>
        a - b
      );
      const costs = runs.flatMap(({ metrics }) => metrics.cost_usd ?? []);

      return [
        model!,
        ...scores.map((score) => formatScore(score.values[headlineOf(score)]!, headlineOf(score))),
        STATUS_WORDS[status],
        ...hasRate ? rate : [],
        costs.length === 0 ? NO_FIGURE : formatUsd(Sum.of(costs)),
        ...[50, 95].map((percent) =>
          latencies.length === 0 ? NO_FIGURE : formatMs(Math.round(percentile(latencies, percent)))
        ),
      ];
    },
  );
  return {
    columns: [
      "Model",
      ...scores,
      "Result",
      ...hasRate ? ["Passed", "Pass rate"] : [],
      "Cost",
      "Median latency",
      "p95 latency",
    ],
    rows,
  };
}

/** Every model has the same cases, in the same order. */
function differenceTable(
  suites: readonly SuiteResult[],
  isScored: boolean,
  verbose?: boolean,
): Table {
  const results = suites.map(({ cases }) => [...cases]);
  const rows = results[0].map((
    { id },
    index,
  ) => [id, ...results.map((each) => verdictOf(each[index], isScored))])
    .filter(([, first, ...others]) => others.some((verdict) => verdict !== first));
  const { shown, omission } = firstFew(rows, MOST_ROWS, "more case", verbose);
  const columns = ["Case", ...suites.map(({ model }) => model!)];
  const agreement = "The models have the same verdict on every case.";
  return { columns, rows: shown, omission: rows.length === 0 ? agreement : omission };
}

function verdictOf(result: CaseResult, isScored: boolean): string {
  const { trials, trials_passed } = result;
  const grade = gradeOf(result, isScored);
  const passes = trials > 1 ? `${trials_passed}/${trials}` : undefined;
  const figure = grade === result.status ? passes : markFigure(result);
  return figure === undefined ? STATUS_WORDS[grade] : `${STATUS_WORDS[grade]} ${figure}`;
}
