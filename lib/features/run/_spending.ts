/** `--max-cost`: lets a call start only while there is money for it and for those under way. */

import { withoutFloatNoise } from "../../base/text/wording.ts";

/** What one trial spends. Its first call has been admitted. */
export interface Allowance {
  /** Takes what the trial has cost in all so far, and says whether any money is left. */
  charge(total: number | undefined): boolean;
  /** Ends a call, and waits for the turn of the next. It is `false` once the money is spent. */
  next(): Promise<boolean>;
  close(): void;
}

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

  /** Waits for the turn of a trial. There is no allowance once the money is spent. */
  async open(): Promise<Allowance | undefined> {
    let isAdmitted = await this.#admit();
    if (!isAdmitted) return undefined;
    let charged = 0;
    /** Of the call under way. One that failed has none. */
    let cost: number | undefined;
    const close = () => {
      if (isAdmitted) this.#settle(cost);
      [isAdmitted, cost] = [false, undefined];
    };
    return {
      charge: (total) => {
        if (total !== undefined && total >= charged) {
          this.spent = withoutFloatNoise(this.spent + total - charged);
          [cost, charged] = [(cost ?? 0) + total - charged, total];
        }
        return this.spent < this.#limit;
      },
      next: async () => {
        close();
        return isAdmitted = await this.#admit();
      },
      close,
    };
  }

  async #admit(): Promise<boolean> {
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

  #settle(cost: number | undefined): void {
    this.#underWay--;
    if (cost !== undefined) this.#dearest = Math.max(this.#dearest ?? 0, cost);
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
