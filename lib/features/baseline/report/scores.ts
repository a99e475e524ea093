/** How scores, classes and tags moved, and whether by more than chance, for every format. */

import { formatCount, formatP, formatPercent, plural } from "../../../base/text/wording.ts";
import { type Table, worstFew } from "../../../core/reporters/blocks.ts";
import {
  formatScore,
  headlineOf,
  isRate,
  limitedLabels,
  limitedTags,
  NO_FIGURE,
  OVERALL_MEASURES,
} from "../../../core/reporters/check/scores.ts";
import type { ScoreLimit, ScoreValues } from "../../../core/results/scores.ts";
import type { Chance, Comparison, ScoreMovement } from "../results.ts";
import { pointsPhrase, sideTitles } from "./phrases.ts";

type Measure = ScoreLimit["measure"];

const CLASS_MEASURES = ["recall", "precision", "f1"] as const;

/** A table for the scores, one for the classes of each, and one for the tags; some may be empty. */
export function movementTables(comparison: Comparison, verbose?: boolean): Table[] {
  return [
    overallTable(comparison),
    ...comparison.score_movements.map((movement) => classTable(movement, comparison, verbose)),
    tagTable(comparison, verbose),
  ];
}

export function stepPhrase(before: number, after: number, measure: Measure): string {
  if (before === after) return "same";
  if (isRate(measure)) return pointsPhrase(after - before);
  return `${after > before ? "+" : ""}${formatScore(after - before, measure)}`;
}

function overallTable(comparison: Comparison): Table {
  const rows = comparison.score_movements.flatMap(({ name, cases, before, after }) =>
    OVERALL_MEASURES.flatMap((measure) => {
      const [was, now] = [before[measure], after[measure]];
      if (was === undefined || now === undefined) return [];
      const figures = [was, now].map((value) => formatScore(value, measure));
      const step = stepPhrase(was, now, measure);
      return [[`${name} ${measure}`, ...figures, step, plural(cases, "case")]];
    })
  );
  const columns = ["Score", ...sideTitles(comparison), "Change", "Over"];
  return { title: "How the scores moved", columns, rows };
}

/** Falls first, the greatest leading, then rises, and last what stood still. */
function rankOf(rise: number): number {
  return rise === 0 ? Number.MAX_VALUE : rise;
}

function classTable(
  movement: ScoreMovement,
  { scores }: Comparison,
  verbose?: boolean,
): Table {
  const { name, before, after } = movement;
  const sides = (measure: typeof CLASS_MEASURES[number], label: string) =>
    [before, after].map(({ [measure]: byLabel = {} }: ScoreValues) =>
      Object.hasOwn(byLabel, label) ? byLabel[label] : undefined
    );
  const labels = new Set([after, before].flatMap(({ f1 = {} }) => Object.keys(f1)));
  const limited = limitedLabels(scores.find((score) => score.name === name));
  const { shown, omission } = worstFew([...labels], {
    noun: ["more class", "more classes"],
    rank(label) {
      const [was = 0, now = 0] = sides("f1", label);
      return rankOf(now - was);
    },
    isLimited: (label) => limited.has(label),
    verbose,
  });
  const cells = (measure: typeof CLASS_MEASURES[number], label: string) => {
    const [was, now] = sides(measure, label);
    const figures = [was, now].map((value) =>
      value === undefined ? NO_FIGURE : formatScore(value, measure)
    );
    const isKnown = was !== undefined && now !== undefined;
    return [figures.join(" → "), isKnown ? stepPhrase(was, now, measure) : NO_FIGURE];
  };
  return {
    title: `How the classes of ${name} moved`,
    columns: [`Class of ${name}`, "Recall", "Change", "Precision", "Change", "F1", "Change"],
    rows: shown.map((label) => [label, ...CLASS_MEASURES.flatMap((each) => cells(each, label))]),
    omission,
  };
}

function tagTable(comparison: Comparison, verbose?: boolean): Table {
  const { tag_movements: tags } = comparison;
  const hasNews = tags.some((each) => each.passed_before !== each.passed_after);
  const limited = limitedTags(comparison);
  const { shown, omission } = worstFew(verbose || hasNews ? tags : [], {
    noun: "more tag",
    rank: ({ passed_before, passed_after }) => rankOf(passed_after - passed_before),
    isLimited: ({ tag }) => limited.has(tag),
    verbose,
  });
  return {
    title: "How the tags moved",
    columns: ["Tag", ...sideTitles(comparison), "Change", "Over"],
    rows: shown.map(({ tag, cases, passed_before, passed_after }) => {
      const [was, now] = [passed_before / cases, passed_after / cases];
      const step = stepPhrase(was, now, "accuracy");
      return [tag, formatPercent(was), formatPercent(now), step, plural(cases, "case")];
    }),
    omission,
  };
}

/** Whether the pass rate and each score moved by more than chance. */
export function chancePhrases(comparison: Comparison): string[] {
  const { chance, changes, score_movements, significance, sides } = comparison;
  const hasErrors = changes.some(({ before, after }) =>
    before?.trials_errored || after?.trials_errored
  );
  const tested = [
    // With only scores to go by, every case passes on both sides.
    ...chance && (hasMoved(chance) || score_movements.length === 0)
      ? [{ what: hasErrors ? "pass rate of answered trials" : "pass rate", chance }]
      : [],
    ...score_movements.filter(({ cases, chance }) => cases > 0 && (sides || hasMoved(chance)))
      .map((each) => ({
        what: `${headlineOf(each)} of ${each.name}`,
        chance: each.chance,
      })),
  ];
  const isUngated = comparison.status === "passed" && !significance &&
    score_movements.some(({ chance }) => chance.verdict === "worse");
  return [
    // A significance level has its own test of a fall, and two p-values for one would confuse.
    ...tested.filter(({ chance }) => !significance || chance.verdict === "better")
      .map(({ what, chance }) => chancePhrase(what, chance)),
    ...isUngated
      ? ["A score that falls fails only under its minimum, or with --significance."]
      : [],
    ...score_movements.filter(({ lacking }) => lacking > 0).map(({ name, lacking }) =>
      `The baseline lacks the score ${name} for ${plural(lacking, "case")}; ` +
      "approve again to follow it."
    ),
  ];
}

function hasMoved({ worse, better }: Chance): boolean {
  return worse + better > 0;
}

function chancePhrase(what: string, chance: Chance): string {
  if (!hasMoved(chance)) return `The ${what} is the same in every case.`;
  const { verdict, worse, better, p_value } = chance;
  const finding = {
    worse: `The fall in the ${what} is more than chance`,
    better: `The rise in the ${what} is more than chance`,
    within_noise: `Chance can explain the difference in the ${what}`,
    too_little_data: `Too few cases moved to tell the difference in the ${what} from chance`,
  }[verdict];
  return `${finding}: ${plural(worse, "case")} fell and ${formatCount(better)} rose ` +
    `(${formatP(p_value)}, two-sided).`;
}
