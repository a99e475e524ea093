/** The words and tables of the history, which all its formats share. */

import {
  capitalised,
  formatCount,
  formatMs,
  formatPercent,
  formatUsd,
  plural,
} from "../../../base/text/wording.ts";
import { firstFew, type Table } from "../../../core/reporters/blocks.ts";
import { formatScore, scoreFigure } from "../../../core/reporters/check/scores.ts";
import type { History, ReviewTotals, RunTotals, ScoreMean } from "../results.ts";
import type { AnyPeriod } from "../time.ts";

/** In a heading, and as columns. */
export const MOST_SCORES = 3;

/** `2026-01-31 09:00 UTC`. */
export function formatTime(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

/** Runs that only feed a score all pass, and 100% beside an accuracy of 70% would mislead. */
export function isOnlyScored({ scores = [], runs, failed }: RunTotals): boolean {
  return failed === 0 && scores.some((score) => score.runs === runs);
}

/** `accuracy 70%`, for each score. */
export function scoreFigures({ scores = [] }: RunTotals): string[] {
  return scores.map(({ name, measure, value }) =>
    scoreFigure(name, measure, value, scores.length > 1)
  );
}

/** What some runs came to in one of the history's scores, if they have it. */
export function scoreIn({ scores }: RunTotals, { name, measure }: ScoreMean): number | undefined {
  return scores?.find((each) => each.name === name && each.measure === measure)?.value;
}

export function headlinePhrases({ summary, damaged }: History): string[] {
  return [
    plural(summary.runs, "run"),
    ...scoreFigures(summary).slice(0, MOST_SCORES),
    ...isOnlyScored(summary) ? [] : [`${formatPercent(summary.pass_rate)} passed`],
    `${formatPercent(summary.handoff_rate)} routed to a human`,
    ...damaged.length > 0 ? [plural(damaged.length, "damaged file")] : [],
  ];
}

/** `2 pending · 5 approved · 1 rejected`. */
export function reviewPhrase({ pending, approved, rejected, corrected }: ReviewTotals): string {
  const states = Object.entries({ pending, approved, rejected })
    .map(([state, count]) => `${formatCount(count)} ${state}`).join(" · ");
  return corrected > 0 ? `${states} (${plural(corrected, "correction")})` : states;
}

/** The overall figures, each with its label. */
export function overview(history: History): [label: string, text: string][] {
  const { since, first_run_at, last_run_at, summary, reviews } = history;
  const { runs, passed, failed, errored, routed_to_human, latency_ms, cost_usd } = summary;
  const { runs_with_cost, input_tokens, output_tokens } = summary;
  const share = (count: number) => `${formatCount(count)} (${formatPercent(count / runs)})`;
  const hasRate = !isOnlyScored(summary);
  const facts: [string, string | false | null][] = [
    ["Since", since && formatTime(since)],
    ["Runs", `${formatTime(first_run_at)} to ${formatTime(last_run_at)}`],
    ["Scores", summary.scores !== undefined && scoreFigures(summary).join(" · ")],
    ["Passed", hasRate && share(passed)],
    [
      "Failed",
      hasRate && share(failed) + (errored > 0 ? `, ${formatCount(errored)} with no answer` : ""),
    ],
    ["Routed", share(routed_to_human)],
    ["Review", reviews.items > 0 && `${plural(reviews.items, "item")} · ${reviewPhrase(reviews)}`],
    [
      "Latency",
      latency_ms &&
      Object.entries(latency_ms).map(([name, value]) => `${name} ${formatMs(value)}`).join(" · "),
    ],
    [
      "Tokens",
      input_tokens + output_tokens > 0 &&
      `${formatCount(input_tokens)} in · ${formatCount(output_tokens)} out`,
    ],
    [
      "Cost",
      cost_usd === null ? "not recorded" : formatUsd(cost_usd) +
        (runs_with_cost < runs ? ` for the ${plural(runs_with_cost, "run")} with a cost` : ""),
    ],
  ];
  return facts.filter((fact): fact is [string, string] => typeof fact[1] === "string");
}

/** Rows are in the order of what matters most, so a long table loses the least by being cut. */
const MOST_ROWS = 40;

export function tables(history: History, verbose: boolean | undefined): Table[] {
  const { summary, rules, cases, models, period, trend } = history;
  const table = <T>(noun: string, head: string[], all: readonly T[], row: (one: T) => string[]) => {
    const { shown, omission } = firstFew(
      all,
      MOST_ROWS,
      `more ${noun}`,
      verbose || noun === period,
    );
    return {
      title: `By ${noun}`,
      columns: [capitalised(noun), ...head],
      rows: shown.map(row),
      omission,
    };
  };
  const costs = summary.cost_usd !== null;
  const [scores, hasRate] = [summary.scores?.slice(0, MOST_SCORES) ?? [], !isOnlyScored(summary)];
  const head = [
    "Runs",
    ...scores.map(({ name, measure }) => `${name} ${measure}`),
    ...hasRate ? ["Failed", "Pass rate"] : [],
    ...["Routed", "p50", "p95"],
    ...costs ? ["Cost"] : [],
  ];
  const cells = (totals: RunTotals) => {
    const { runs, failed, pass_rate, routed_to_human, latency_ms, cost_usd } = totals;
    return [
      formatCount(runs),
      ...scores.map((score) => {
        const value = scoreIn(totals, score);
        return value === undefined ? "-" : formatScore(value, score.measure);
      }),
      ...hasRate ? [formatCount(failed), formatPercent(pass_rate)] : [],
      formatCount(routed_to_human),
      latency_ms ? formatMs(Math.round(latency_ms.p50)) : "-",
      latency_ms ? formatMs(Math.round(latency_ms.p95)) : "-",
      ...costs ? [cost_usd === null ? "-" : formatUsd(cost_usd)] : [],
    ];
  };
  const oneSuite = cases.every(({ suite }) => suite === cases[0].suite);
  return [
    table("rule", ["Severity", "Runs", "Failed", "Pass rate"], rules, (rule) => [
      rule.rule,
      rule.severity,
      formatCount(rule.runs),
      formatCount(rule.failed),
      formatPercent(rule.pass_rate),
    ]),
    table("case", head, cases, (one) => [
      oneSuite ? one.case : `${one.suite} / ${one.case}`,
      ...cells(one),
    ]),
    table("model", head, models.some(({ model }) => model !== null) ? models : [], (one) => [
      one.model ?? "no model",
      ...cells(one),
    ]),
    table(period, head, trend, (one) => [periodName(period, one.start), ...cells(one)]),
  ].filter(({ rows }) => rows.length > 0);
}

export function periodName(period: AnyPeriod, start: string): string {
  if (period === "minute" || period === "second") {
    return `${start.slice(11, period === "minute" ? 16 : 19)} UTC`;
  }
  return period === "hour" ? formatTime(start) : start.slice(0, period === "month" ? 7 : 10);
}
