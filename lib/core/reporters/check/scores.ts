/** The wording and the rows that the formats share for scores, and for pass rates by tag. */

import { formatCount, formatPercent, listed, plural } from "../../../base/text/wording.ts";
import type { Evidence } from "../../results/diagnostic.ts";
import type { Report, SuiteResult, Summary } from "../../results/report.ts";
import type { ClassCounts, Confusion, ScoreLimit, ScoreResult } from "../../results/scores.ts";
import { rateInterval } from "../../results/statistics.ts";
import { type Shortlist, type Table, worstFew } from "../blocks.ts";

const MOST_CONFUSIONS = 5;
const MOST_LEADING = 3;
const INTERVAL = "95% interval";

/** Stands in a cell for a share of nothing. */
export const NO_FIGURE = "–";

/** The measures that are one figure for the whole score. */
export const OVERALL_MEASURES = ["accuracy", "mean", "macro_f1", "weighted_f1"] as const;

type Measure = ScoreLimit["measure"];

/** Whether a measure is a share of some trials, and so is shown in percent. */
export function isRate(measure: Measure): boolean {
  return measure === "accuracy" || measure === "precision" || measure === "recall";
}

export function formatScore(value: number, measure: Measure): string {
  if (isRate(measure)) return formatPercent(value);
  // A `value` may be of any size.
  return value !== 0 && Math.abs(value) < 0.001
    ? String(Number(value.toPrecision(3)))
    : formatCount(Number(value.toFixed(3)));
}

/** `accuracy`, `recall of joy`. */
export function measureName({ measure, label }: ScoreLimit): string {
  return label === undefined ? measure : `${measure} of ${label}`;
}

/** A limit's measured value and its minimum, with more digits where rounding would hide a gap. */
export function limitFigures({ measure, value, min }: ScoreLimit): [string, string] {
  const least = formatScore(min, measure);
  if (value === null) return ["unknown", least];
  const measured = formatScore(value, measure);
  return measured === least && value !== min ? [String(value), String(min)] : [measured, least];
}

function rangePhrase(interval: readonly number[], measure: Measure = "accuracy"): string {
  return interval.map((end) => formatScore(end, measure)).join(" to ");
}

/** A rate and its interval. */
function rateCells(hits: number, total: number): [string, string] {
  return total === 0
    ? [NO_FIGURE, NO_FIGURE]
    : [formatPercent(hits / total), rangePhrase(rateInterval(hits, total))];
}

/** `95% interval 59.6% to 98.2%`, for the share of cases that passed. */
export function passIntervalPhrase({ passed, cases, skipped }: Summary): string {
  return `${INTERVAL} ${rateCells(passed, cases - skipped)[1]}`;
}

/** Whether a suite has so few cases that their list says all that a rate would. */
export function isSmall({ cases, skipped }: Summary): boolean {
  return cases - skipped < 10;
}

/** Cases that only feed a score all pass, and 100% beside an accuracy of 70% would mislead. */
export function isOnlyScored(result: Report | SuiteResult): boolean {
  if ("suites" in result) {
    const judged = result.suites.filter(({ summary }) => summary.cases > summary.skipped);
    return judged.length > 0 && judged.every(isOnlyScored);
  }
  const { summary, scores } = result;
  return scores.length > 0 && summary.failed + summary.errored === 0;
}

/** `pass rate 90%` and its interval, unless the suite is small. */
export function passRatePhrases(suite: SuiteResult): string[] {
  const { summary } = suite;
  if (isSmall(summary) || isOnlyScored(suite)) return [];
  const rate = formatPercent(summary.passed / (summary.cases - summary.skipped));
  return [`pass rate ${rate}`, passIntervalPhrase(summary)];
}

/** The figure that stands for a whole score. */
export function headlineOf({ by }: Pick<ScoreResult, "by">): "accuracy" | "mean" {
  return by === "classification" ? "accuracy" : "mean";
}

/** `accuracy 65.6%`. A mean has the score's name in its place, and so has one of `several`. */
export function scoreFigure(
  name: string,
  measure: Measure,
  value: number,
  several: boolean,
): string {
  const label = measure === "mean" ? name : several ? `${name} ${measure}` : measure;
  return `${label} ${formatScore(value, measure)}`;
}

/** What heads a report: its suite's first scores or, of several models, the best in the first. */
export function leadingScores(result: Report | SuiteResult): string[] {
  const valueOf = (score: ScoreResult) => score.values[headlineOf(score)]!;
  if (!("suites" in result)) {
    return result.scores.slice(0, MOST_LEADING).map((score) =>
      scoreFigure(score.name, headlineOf(score), valueOf(score), result.scores.length > 1)
    );
  }
  if (result.suites.length === 1) return leadingScores(result.suites[0]);
  const models = result.suites.filter(({ model, scores }) => model !== undefined && scores[0]);
  const top = Math.max(...models.map(({ scores }) => valueOf(scores[0])));
  const best = models.filter(({ scores }) => valueOf(scores[0]) === top);
  if (best.length === 0) return [];
  return [`best ${leadingScores(best[0])[0]}, on ${listed(best.map(({ model }) => model!))}`];
}

/** What a score came to, its headline first. None of it is a user's text. */
export function scorePhrases(score: ScoreResult): string[] {
  const { values, interval, trials, unanswered, unlabelled } = score;
  const [headline, ...others] = OVERALL_MEASURES.flatMap((measure) =>
    values[measure] === undefined ? [] : `${measure} ${formatScore(values[measure], measure)}`
  );
  return [
    headline,
    interval !== undefined && `${INTERVAL} ${rangePhrase(interval, headlineOf(score))}`,
    ...others,
    plural(trials, "trial"),
    unanswered > 0 && `${formatCount(unanswered)} with no usable answer`,
    unlabelled > 0 && `${formatCount(unlabelled)} with no expected value`,
  ].filter((phrase) => phrase !== false);
}

/** The same after the score's name. */
export function scoreLine(score: ScoreResult): string {
  return [`score ${score.name}`, ...scorePhrases(score)].join(" · ");
}

/** `anger taken for joy, 19 times`, the commonest first. */
export function confusionPhrases(
  confusions: readonly Confusion[] = [],
  verbose?: boolean,
): string[] {
  return confusions.slice(0, verbose ? undefined : MOST_CONFUSIONS).map((confusion) => {
    const { expected, actual, trials } = confusion;
    const mistake = actual === null ? "got no usable answer" : `taken for ${actual}`;
    return `${expected} ${mistake}, ${trials === 1 ? "once" : plural(trials, "time")}`;
  });
}

/** The commonest mistake that bears on a limit, for the formats that have no room for a table. */
export function scoreEvidence(
  { confusions = [] }: ScoreResult,
  { measure, label }: ScoreLimit,
): Evidence[] {
  const bearing = confusions.filter(({ expected, actual }) =>
    label === undefined || (label === expected && measure !== "precision") ||
    (label === actual && measure !== "recall")
  );
  return confusionPhrases(bearing.slice(0, 1)).map((text) => ({ label: "most often", text }));
}

/** The labels that a score's limits name. */
export function limitedLabels(score: ScoreResult | undefined): Set<string | undefined> {
  return new Set(score?.limits.map(({ label }) => label));
}

/** The tags that have budgets. */
export function limitedTags({ budgets }: Pick<SuiteResult, "budgets">): Set<string | undefined> {
  return new Set(budgets.map(({ tag }) => tag));
}

function f1Of({ right, expected, predicted }: ClassCounts): number {
  return 2 * right / (expected + predicted);
}

/** The classes that a format for people shows. */
export function classesToList(
  score: ScoreResult,
  verbose?: boolean,
): Shortlist<ClassCounts> {
  const limited = limitedLabels(score);
  return worstFew(score.classes ?? [], {
    noun: ["more class", "more classes"],
    // Stray answers are labels too, and would crowd out the classes that are expected.
    rank: (each) => each.expected === 0 ? 2 : upperBound(each.right, each.expected, each.predicted),
    isLimited: ({ label }) => limited.has(label),
    verbose,
  });
}

/** The best that the lowest of some rates may be, so that 10 of 100 ranks below 0 of 1. */
function upperBound(hits: number, ...totals: number[]): number {
  return rateInterval(hits, Math.max(...totals))[1];
}

export function classTable(score: ScoreResult, verbose?: boolean): Table {
  const { shown, omission } = classesToList(score, verbose);
  return {
    columns: ["Class", "Expected", "Recall", INTERVAL, "Precision", INTERVAL, "F1"],
    rows: shown.map((each) => [
      each.label,
      formatCount(each.expected),
      ...rateCells(each.right, each.expected),
      ...rateCells(each.right, each.predicted),
      f1Of(each).toFixed(3),
    ]),
    omission,
  };
}

export function tagTable(suite: SuiteResult, verbose?: boolean): Table {
  const limited = limitedTags(suite);
  const rated = limitedTags({
    budgets: suite.budgets.filter(({ name }) => name === "min_case_pass_rate"),
  });
  const tags = suite.tags.filter(({ tag }) => verbose || rated.has(tag) || !isOnlyScored(suite));
  const { shown, omission } = worstFew(tags, {
    noun: "more tag",
    rank: ({ passed, cases }) => upperBound(passed, cases),
    isLimited: ({ tag }) => limited.has(tag),
    verbose,
  });
  return {
    columns: ["Tag", "Passed", "Pass rate", INTERVAL],
    rows: shown.map(({ tag, passed, cases }) => [
      tag,
      `${passed}/${cases}`,
      ...rateCells(passed, cases),
    ]),
    omission,
  };
}
