/** Exact one-sided tests of whether chance explains lower pass rates. Nothing is sampled. */

import {
  add,
  addAll,
  addCopies,
  chanceOfAtMost,
  type Distribution,
  fromOutcomes,
  heads,
  hypergeometric,
  outcomesOf,
  type Possibility,
} from "./_distribution.ts";
import type { Chance, Significance } from "./results.ts";
import type { PassCount } from "./snapshot.ts";

/** The trials of one case, in the baseline and today. Neither side may be without any. */
export type Pair = readonly [before: PassCount, after: PassCount];

/** Fisher's exact test of one case's own trials, with Bonferroni's correction for `cases`. */
export function caseTest(pair: Pair, cases: number): number {
  return rounded(cases * chanceOfAtMost(passesToday(pair), pair[1].trials_passed));
}

/**
 * A paired permutation test on the sum of the changes in pass rate, over the cases that moved. With
 * one trial a case it is McNemar's.
 */
export function suiteTest(pairs: readonly Pair[], level: number): Significance {
  const moved = pairs.filter((pair) => riseOf(pair) !== 0);
  const worse = moved.filter((pair) => riseOf(pair) < 0).length;
  const counts = { cases: pairs.length, worse, better: moved.length - worse };
  if (worse === 0) return { level, p_value: 1, ...counts, verdict: "within_noise" };

  const luck = luckOf(moved);
  const scale = scaleOf(moved, luck);
  const observed = sum(moved, (pair) => inSteps(riseOf(pair), scale));
  const p_value = rounded(chanceOfAtMost(totalRise(luck, scale), observed));
  const isTooFew = rounded(chanceThatAllFall(luck)) > level;
  const verdict = p_value <= level ? "worse" : isTooFew ? "too_little_data" : "within_noise";
  return { level, p_value, ...counts, verdict };
}

/** Half of 0.05, for each of the two directions. */
const EACH_WAY = 0.025;

/** The same test in both directions, for saying which side is better. */
export function differenceTest(pairs: readonly Pair[]): Chance {
  const fall = suiteTest(pairs, EACH_WAY);
  const rise = suiteTest(pairs.map(([before, after]) => [after, before]), EACH_WAY);
  const lesser = rise.p_value < fall.p_value ? rise : fall;
  return {
    worse: fall.worse,
    better: fall.better,
    p_value: rounded(2 * lesser.p_value),
    verdict: lesser === rise && rise.verdict === "worse" ? "better" : lesser.verdict,
  };
}

/** Finer than any scale that {@linkcode scaleOf} gives. */
const VALUE_STEPS = 1000;

/** Changes in a value of any size, as changes in pass rate in the same proportions. */
export function valuePairs(changes: readonly number[]): Pair[] {
  const greatest = changes.reduce((most, change) => Math.max(most, Math.abs(change)), 0) || 1;
  const side = (change: number) => ({
    trials: VALUE_STEPS,
    trials_passed: Math.ceil(rounded(Math.max(0, change) / greatest) * VALUE_STEPS),
  });
  return changes.map((change) => [side(-change), side(change)]);
}

/** How the cases that moved might have moved, had the agent not changed. */
interface Luck {
  /** The sizes of the changes with as many trials on each side, which could have gone either way. */
  readonly reversible: readonly number[];
  /**
   * The other cases, in groups that are alike. Their sides cannot be swapped: against four trials of
   * a hard case, a single one usually looks a little worse and now and then far better.
   */
  readonly uneven: readonly { readonly cases: number; readonly rises: readonly Possibility[] }[];
}

/** Both lists are sorted, so that the order of the cases cannot touch even the last digit. */
function luckOf(moved: readonly Pair[]): Luck {
  const isEven = ([before, after]: Pair) => before.trials === after.trials;
  const groups = Map.groupBy(
    moved.filter((pair) => !isEven(pair)),
    ([before, after]) =>
      `${before.trials} ${after.trials} ${before.trials_passed + after.trials_passed}`,
  );
  return {
    reversible: moved.filter(isEven).map((pair) => Math.abs(riseOf(pair))).sort((a, b) => a - b),
    uneven: [...groups.keys()].sort().map((key) => groups.get(key)!)
      .map((group) => ({ cases: group.length, rises: possibleRises(group[0]) })),
  };
}

/** One division, so that changes of one size are the same number. */
function riseOf([before, after]: Pair): number {
  return (after.trials_passed * before.trials - before.trials_passed * after.trials) /
    (before.trials * after.trials);
}

/** How many of a case's passes would be today's, if its trials were dealt to the sides at random. */
function passesToday([before, after]: Pair): Distribution {
  const passes = before.trials_passed + after.trials_passed;
  return hypergeometric(before.trials + after.trials, passes, after.trials);
}

/** The changes that dealing a case's trials at random would give, provided that it moves. */
function possibleRises(pair: Pair): Possibility[] {
  const [before, after] = pair;
  const passes = before.trials_passed + after.trials_passed;
  const rises = outcomesOf(passesToday(pair)).map(([today, chance]): Possibility => [
    riseOf([
      { trials: before.trials, trials_passed: passes - today },
      { trials: after.trials, trials_passed: today },
    ]),
    chance,
  ]).filter(([rise]) => rise !== 0);
  const total = sum(rises, ([, chance]) => chance);
  return rises.map(([rise, chance]) => [rise, chance / total]);
}

/** The most steps in a standard deviation of the sum. The time taken grows with its square. */
const MOST_STEPS = 500;
/** Any coarser, and a large change would count for little more than a small one. */
const LEAST_SCALE = 10;

/**
 * Into how many steps a pass rate is divided: the common denominator, unless that is too many to add
 * up. Changes are then rounded. The test stays exact, because the scale does not depend on which way
 * a case moved, and what luck might have given is rounded in the same way.
 */
function scaleOf(moved: readonly Pair[], { reversible, uneven }: Luck): number {
  const variance = sum(reversible, (size) => size ** 2) +
    sum(uneven, ({ cases, rises }) => cases * sum(rises, ([rise, chance]) => chance * rise ** 2));
  const most = LEAST_SCALE * Math.ceil(MOST_STEPS / LEAST_SCALE / Math.sqrt(variance));
  let scale = 1;
  for (const { trials } of moved.flat()) {
    scale *= trials / greatestCommonDivisor(scale, trials);
    if (scale > most) return most;
  }
  return scale;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** `Math.round` alone would round a fall and a rise of one size differently. */
function inSteps(rise: number, scale: number): number {
  return Math.sign(rise) * Math.round(Math.abs(rise) * scale);
}

/** The sum of the changes that luck alone would give, in steps. */
function totalRise({ reversible, uneven }: Luck, scale: number): Distribution {
  const dealt = uneven.map(({ cases, rises }) =>
    addCopies(fromOutcomes(rises.map(([rise, chance]) => [inSteps(rise, scale), chance])), cases)
  );
  const bySize = Map.groupBy(reversible, (size) => inSteps(size, scale));
  const tossed = Array.from(bySize, ([steps, { length }]) =>
    fromOutcomes(
      outcomesOf(heads(length)).map(([rose, chance]) => [(2 * rose - length) * steps, chance]),
    ));
  // The tossed ones are mostly gaps, which makes them quickest to add one by one.
  return (dealt.length > 0 ? [addAll(dealt), ...tossed] : tossed).reduce(add);
}

function chanceThatAllFall({ reversible, uneven }: Luck): number {
  return uneven.reduce(
    (all, { cases, rises }) => all * sum(rises, ([rise, chance]) => rise < 0 ? chance : 0) ** cases,
    0.5 ** reversible.length,
  );
}

function sum<T>(items: readonly T[], term: (item: T) => number): number {
  return items.reduce((total, item) => total + term(item), 0);
}

/** Rounding errors end well below this digit, and must not tip a p-value of just 0.05 over it. */
function rounded(p: number): number {
  return Math.min(1, Number(p.toPrecision(11)));
}
