/** What the recordings show for each line of a draft. It holds counts, and never recorded text. */

import type { Pointer } from "../../base/json/value.ts";

/** What fewer cases than this have in common is as likely to be chance as a habit. */
export const FEWEST_CASES = 5;

export class Evidence {
  readonly #reasons = new Map<string, string>();
  readonly #above = new Set<string>();

  /** Notes the evidence for the part of the suite at `pointer`, if it turns out to have one. */
  add(pointer: Pointer, reason: string): void {
    this.#reasons.set(keyOf(pointer), reason);
    pointer.forEach((_, depth) => this.#above.add(keyOf(pointer.slice(0, depth))));
  }

  /** The same for a part of the default contract. */
  onCheck(pointer: Pointer, reason: string): void {
    this.add(["defaults", "assert", ...pointer], reason);
  }

  at(pointer: Pointer): string | undefined {
    return this.#reasons.get(keyOf(pointer));
  }

  /** Whether some part within the one at `pointer` has evidence. */
  isBelow(pointer: Pointer): boolean {
    return this.#above.has(keyOf(pointer));
  }
}

function keyOf(pointer: Pointer): string {
  return JSON.stringify(pointer.map(String));
}
