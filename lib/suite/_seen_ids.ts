import { hashText } from "../text/hash.ts";

/** A slot holds the two halves of a hash, and the number of the case that had it. */
const SLOT = 3;

/**
 * The ids met so far, as 64-bit hashes: a `Map` of a million would take more memory than all the
 * results. Two ids collide about once in 40 million such suites, and that is a refusal, never a pass.
 */
export class SeenIds {
  #slots = 64;
  #table = new Int32Array(SLOT * this.#slots);
  #count = 0;

  /** Notes the id of case `number` (from 1), and gives the number of an earlier case with it, or 0. */
  add(id: string, number: number): number {
    if (++this.#count > 0.7 * this.#slots) {
      const old = this.#table;
      this.#table = new Int32Array(SLOT * (this.#slots *= 2));
      for (let at = 0; at < old.length; at += SLOT) {
        if (old[at + 2] !== 0) this.#insert(old[at], old[at + 1], old[at + 2]);
      }
    }
    return this.#insert(hashText(id, 0) | 0, hashText(id, 1) | 0, number);
  }

  #insert(low: number, high: number, number: number): number {
    const table = this.#table;
    for (let slot = low;; slot++) {
      const at = (slot & (this.#slots - 1)) * SLOT;
      if (table[at + 2] === 0) {
        table[at] = low;
        table[at + 1] = high;
        table[at + 2] = number;
        return 0;
      }
      if (table[at] === low && table[at + 1] === high) return table[at + 2];
    }
  }
}
