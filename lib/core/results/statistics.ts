/** Sums, percentiles and intervals of measurements. */

import { withoutFloatNoise } from "../../base/text/wording.ts";

/** A sum that carries its rounding error along, so that a million small costs add up exactly. */
export class Sum {
  #sum = 0;
  #lost = 0;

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
