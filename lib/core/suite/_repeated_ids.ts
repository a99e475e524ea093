/**
 * Finds ids that two cases share. A `Set` of a million would take more memory than all the results,
 * so only hashes are kept, and the cases are read again if two of those agree.
 */

import { hashText } from "../../base/text/hash.ts";
import type { Mistakes } from "../records/mistakes.ts";
import type { Place } from "../results/diagnostic.ts";

/** Goes over the cases again, and shows each one's id and where it is written. */
type Rereading = (see: (id: string, place: () => Place) => void) => void | Promise<void>;

export class RepeatedIds {
  #hashes = new Float64Array(64);
  #count = 0;

  add(id: string): void {
    if (this.#count === this.#hashes.length) {
      const larger = new Float64Array(2 * this.#count);
      larger.set(this.#hashes);
      this.#hashes = larger;
    }
    this.#hashes[this.#count++] = hashOf(id);
  }

  /** Notes each case whose id an earlier one has. `readAgain` is seldom called. */
  async report(readAgain: Rereading, cure: string, mistakes: Mistakes): Promise<void> {
    const sorted = this.#hashes.subarray(0, this.#count).sort();
    const suspects = new Set<number>();
    for (let index = 1; index < sorted.length; index++) {
      if (sorted[index] === sorted[index - 1]) suspects.add(sorted[index]);
    }
    if (suspects.size === 0) return;

    const firstPlaces = new Map<string, Place>();
    await readAgain((id, placeOfId) => {
      if (!suspects.has(hashOf(id))) return;
      const [first, place] = [firstPlaces.get(id), placeOfId()];
      if (!first) return void firstPlaces.set(id, place);
      const file = first.file === place.file ? "" : ` of ${first.file}`;
      const also = first.line === undefined ? "" : `it is also on line ${first.line}${file}; `;
      mistakes.add("suite", `the id "${id}" is repeated`, place, also + cure);
    });
  }
}

/** 53 bits, which is all that a double holds. */
function hashOf(id: string): number {
  return hashText(id, 0) * 2 ** 21 + (hashText(id, 1) >>> 11);
}
