/** `--case` and `--tag`. A filter that selects nothing is a mistake, or a typo would pass. */

import { nearest } from "../../base/text/spelling.ts";
import { wildcard } from "../../base/text/wildcard.ts";
import type { Case } from "../engine/case.ts";
import type { Mistakes } from "../records/mistakes.ts";

/** Which cases to take. With both lists, a case must be in both. */
export interface Filters {
  /** Ids, in which `*` stands for any text. */
  readonly cases?: readonly string[];
  /** Tags, of which a case needs one. */
  readonly tags?: readonly string[];
}

export function isFiltered({ cases, tags }: Filters): boolean {
  return Boolean(cases?.length || tags?.length);
}

/** How many names are kept to suggest from. */
const MOST_REMEMBERED = 10_000;

class Filter {
  readonly unmatched: Set<string>;
  readonly seen = new Set<string>();
  readonly #tests: (readonly [string, (name: string) => boolean])[];

  constructor(readonly noun: string, wanted: readonly string[] = []) {
    this.unmatched = new Set(wanted);
    this.#tests = wanted.map((text) => [text, wildcard(text)]);
  }

  get active(): boolean {
    return this.#tests.length > 0;
  }

  accepts(names: readonly string[]): boolean {
    for (const name of names) if (this.seen.size < MOST_REMEMBERED) this.seen.add(name);
    const matched = this.#tests.filter(([, test]) => names.some(test));
    for (const [text] of matched) this.unmatched.delete(text);
    return matched.length > 0;
  }
}

export class Selection {
  readonly #ids: Filter;
  readonly #tags: Filter;
  #runnable = 0;

  constructor({ cases, tags }: Filters) {
    this.#ids = new Filter("id", cases);
    this.#tags = new Filter("tag", tags);
  }

  includes({ id, tags, skip }: Pick<Case, "id" | "tags" | "skip">): boolean {
    const byId = !this.#ids.active || this.#ids.accepts([id]);
    const byTag = !this.#tags.active || this.#tags.accepts(tags);
    if (byId && byTag && skip === undefined) this.#runnable++;
    return byId && byTag;
  }

  /** Notes what selected nothing. Call it once every case has been offered. */
  verify(mistakes: Mistakes): void {
    if (mistakes.count > 0) return;
    for (const { noun, unmatched, seen } of [this.#ids, this.#tags]) {
      for (const text of unmatched) {
        const similar = nearest(text, seen);
        const help = similar === undefined
          ? "correct the filter, or remove it"
          : `did you mean "${similar}"?`;
        mistakes.add("filter", `no case has the ${noun} "${text}"`, undefined, help);
      }
    }
    if (mistakes.count === 0 && this.#runnable === 0) {
      mistakes.add(
        "filter",
        "no case is selected that is not skipped",
        undefined,
        "widen the filters",
      );
    }
  }
}
