/** Sums and percentiles of measurements. */

import { withoutFloatNoise } from "../text/wording.ts";

/** A sum that carries its rounding error along, so that a million small costs add up exactly. */
export class Sum {
  #sum = 0;
  #lost = 0;

  add(value: number): void {
    const sum = this.#sum + value;
    this.#lost += this.#sum >= value ? this.#sum - sum + value : value - sum + this.#sum;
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
