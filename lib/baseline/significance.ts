/** Exact one-sided tests of whether chance explains lower pass rates. Nothing is approximated. */

import type { Significance, Standing } from "../results/comparison.ts";
import { passRate } from "./snapshot.ts";

/** The trials of one case, in the baseline and today. */
export type Pair = readonly [before: Standing, after: Standing];

/** The chances of `first`, `first + 1` and so on. Those too small for a double are left off. */
interface Distribution {
  readonly first: number;
  readonly chances: readonly number[];
}

/**
 * Builds a distribution outwards from its `mode`, given the ratio of each chance to the one before.
 * No factorial is formed, so nothing overflows, however many cases there are.
 */
function fromRatios(
  [low, mode, high]: readonly number[],
  ratioAfter: (value: number) => number,
): Distribution {
  const [below, above] = [[1], [1]];
  for (let value = mode; value > low && below.at(-1)! > NEGLIGIBLE; value--) {
    below.push(below.at(-1)! / ratioAfter(value - 1));
  }
  for (let value = mode; value < high && above.at(-1)! > NEGLIGIBLE; value++) {
    above.push(above.at(-1)! * ratioAfter(value));
  }
  const weights = below.reverse().concat(above.slice(1));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { first: mode - below.length + 1, chances: weights.map((weight) => weight / total) };
}

const NEGLIGIBLE = 1e-300;

function binomial(count: number, chance: number): Distribution {
  const mode = Math.min(count, Math.floor((count + 1) * chance));
  return fromRatios([0, mode, count], (k) => (count - k) * chance / ((k + 1) * (1 - chance)));
}

/** How many of a case's passes would be today's, if its trials were dealt to the sides at random. */
function passesToday([before, after]: Pair): Distribution {
  const [passes, today] = [before.trials_passed + after.trials_passed, after.trials];
  const mode = Math.floor((today + 1) * (passes + 1) / (before.trials + today + 2));
  return fromRatios(
    [Math.max(0, passes - before.trials), mode, Math.min(passes, today)],
    (k) => (passes - k) * (today - k) / ((k + 1) * (before.trials - passes + k + 1)),
  );
}

function sumOf(a: Distribution, b: Distribution): Distribution {
  const chances = new Float64Array(a.chances.length + b.chances.length - 1);
  for (let i = 0; i < a.chances.length; i++) {
    for (let j = 0; j < b.chances.length; j++) chances[i + j] += a.chances[i] * b.chances[j];
  }
  const matters = (chance: number) => chance > NEGLIGIBLE;
  const [start, end] = [chances.findIndex(matters), chances.findLastIndex(matters) + 1];
  return { first: a.first + b.first + start, chances: Array.from(chances.subarray(start, end)) };
}

function chanceThat({ first, chances }: Distribution, holds: (value: number) => boolean): number {
  return chances.reduce((sum, chance, index) => holds(first + index) ? sum + chance : sum, 0);
}

/** Rounding errors end well below this digit, and must not tip a p-value of just 0.05 over it. */
function rounded(p: number): number {
  return Math.min(1, Number(p.toPrecision(11)));
}

/** Fisher's exact test of one case's own trials, with Bonferroni's correction for `cases`. */
export function caseTest(pair: Pair, cases: number): number {
  return rounded(cases * chanceThat(passesToday(pair), (k) => k <= pair[1].trials_passed));
}

/**
 * The chance that a case which moved by luck alone moved down. It is a half only if both sides have
 * as many trials: against four trials of a hard case, a single one usually looks worse.
 */
function chanceOfFalling(pair: Pair): number {
  const [before, after] = pair;
  if (before.trials === after.trials) return 0.5;
  const level = (before.trials_passed + after.trials_passed) * after.trials;
  const trials = before.trials + after.trials;
  const passes = passesToday(pair);
  return chanceThat(passes, (k) => k * trials < level) /
    chanceThat(passes, (k) => k * trials !== level);
}

/** The sign test over the cases whose pass rate moved. With one trial a case it is McNemar's. */
export function suiteTest(pairs: readonly Pair[], level: number): Significance {
  const moved = pairs.filter(([before, after]) => passRate(before) !== passRate(after));
  const worse = moved.filter(([before, after]) => passRate(after) < passRate(before)).length;
  const counts = new Map<number, number>();
  for (const chance of moved.map(chanceOfFalling)) {
    counts.set(chance, (counts.get(chance) ?? 0) + 1);
  }
  const falls = Array.from(counts, ([chance, count]) => binomial(count, chance))
    .reduce(sumOf, { first: 0, chances: [1] });
  const atLeast = (count: number) => rounded(chanceThat(falls, (k) => k >= count));
  const p_value = atLeast(worse);
  const isTooFew = worse > 0 && atLeast(moved.length) > level;
  const verdict = p_value <= level ? "worse" : isTooFew ? "too_little_data" : "within_noise";
  return { level, p_value, cases: pairs.length, worse, better: moved.length - worse, verdict };
}
