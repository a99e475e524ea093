/** `--max-cost`: lets a call start only while there is money for it and for those under way. */

import { withoutFloatNoise } from "../text/wording.ts";

export class Spending {
  spent = 0;
  readonly #limit: number;
  /** The cost of the dearest call so far, which is the guess for each call under way. */
  #dearest?: number;
  #underWay = 0;
  #waiting: (() => void)[] = [];

  constructor(limit = Infinity) {
    this.#limit = limit;
  }

  /** Waits for the turn of one call. It is `false` once the money is spent. */
  async admit(): Promise<boolean> {
    while (this.spent < this.#limit) {
      // Until one call has shown what they cost, they go one at a time.
      const promised = this.#underWay === 0 ? 0 : this.#underWay * (this.#dearest ?? Infinity);
      if (this.#limit === Infinity || withoutFloatNoise(this.spent + promised) < this.#limit) {
        this.#underWay++;
        return true;
      }
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }
    return false;
  }

  /** Ends a call that was admitted. One that failed has no cost. */
  settle(cost: number | undefined): void {
    this.#underWay--;
    if (cost !== undefined) {
      this.spent = withoutFloatNoise(this.spent + cost);
      this.#dearest = Math.max(this.#dearest ?? 0, cost);
    }
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
