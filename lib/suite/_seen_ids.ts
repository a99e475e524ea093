import { hashText } from "../text/hash.ts";

const SLOT = 3;

/**
 * The ids met so far, as 64-bit hashes: a `Map` of a million would take more memory than all the
 * results. Two ids collide about once in 40 million such suites, and that is a refusal, never a pass.
 */
export class SeenIds {
  /** For each slot: the two halves of a hash, and the number of the case that had it. */
  #table = new Uint32Array(SLOT * 64);
  #count = 0;

  /** Notes the id of case `number` (from 1), and gives the number of an earlier case with it, or 0. */
  add(id: string, number: number): number {
    if (++this.#count * SLOT > 0.7 * this.#table.length) {
      const old = this.#table;
      this.#table = new Uint32Array(2 * old.length);
      for (let at = 0; at < old.length; at += SLOT) {
        if (old[at + 2] !== 0) this.#insert(old[at], old[at + 1], old[at + 2]);
      }
    }
    return this.#insert(hashText(id, 0), hashText(id, 1), number);
  }

  #insert(low: number, high: number, number: number): number {
    const table = this.#table;
    let at = (low & (table.length / SLOT - 1)) * SLOT;
    for (; table[at + 2] !== 0; at = (at + SLOT) % table.length) {
      if (table[at] === low && table[at + 1] === high) return table[at + 2];
    }
    table[at] = low;
    table[at + 1] = high;
    table[at + 2] = number;
    return 0;
  }
}
