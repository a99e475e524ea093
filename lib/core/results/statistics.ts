/** Sums, percentiles and intervals of measurements. */

import { withoutFloatNoise } from "../../base/text/wording.ts";
import { CASE_METRICS } from "./report.ts";
import type { Metrics } from "./trial.ts";

/** A sum that carries its rounding error along, so that a million small costs add up exactly. */
export class Sum {
  #sum = 0;
  #lost = 0;

  static of(values: Iterable<number>): number {
    const sum = new Sum();
    for (const value of values) sum.add(value);
    return sum.value;
  }

  add(value: number): void {
    const sum = this.#sum + value;
    this.#lost += Math.abs(this.#sum) >= Math.abs(value)
      ? this.#sum - sum + value
      : value - sum + this.#sum;
    this.#sum = sum;
  }

  get value(): number {
    return withoutFloatNoise(this.#sum + this.#lost);
  }
}

/** The nearest-rank percentile of values in rising order: always one of the values. */
export function percentile(sorted: ArrayLike<number>, percent: number): number {
  return sorted[Math.max(0, Math.ceil(percent * sorted.length / 100) - 1)];
}

/** How many standard deviations hold 95% of a normal distribution. */
export const Z_95 = 1.959963984540054;

/** Wilson's 95% interval for a rate, which stays honest for few trials and near 0 or 1. */
export function rateInterval(hits: number, total: number): [low: number, high: number] {
  const square = Z_95 ** 2;
  const centre = (hits + square / 2) / (total + square);
  const spread = Z_95 * Math.sqrt(hits * (total - hits) / total + square / 4) / (total + square);
  return [hits === 0 ? 0 : centre - spread, hits === total ? 1 : centre + spread];
}

export function addCounts<Key extends string>(
  sums: Record<Key, number>,
  more: Record<Key, number>,
): void {
  for (const key in more) sums[key] += more[key];
}

/** The mean of each metric over the trials that have it or, with `ofAll`, only if they all do. */
export function meanMetrics(trials: readonly Metrics[], { ofAll = false } = {}): Metrics {
  const means: Record<string, number> = {};
  for (const name of CASE_METRICS) {
    // In rising order, so that the order of the trials cannot change the last digit.
    const values = trials.flatMap((metrics) => metrics[name] ?? []).sort((a, b) => a - b);
    if (values.length === 0 || (ofAll && values.length < trials.length)) continue;
    means[name] = withoutFloatNoise(Sum.of(values) / values.length);
  }
  return means;
}
