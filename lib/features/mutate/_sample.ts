/** Keeps the cases of a suite that are to be mutated, as they are checked. */

import { hashText } from "../../base/text/hash.ts";
import type { Case } from "../../core/engine/case.ts";
import type { Verdict } from "../../core/engine/judge.ts";

/** More trials of one case would mostly repeat the same mutants. */
const MOST_TRIALS = 100;

/** A case, and the verdicts on its trials as they were recorded. */
export interface Kept {
  readonly subject: Case;
  readonly results: Verdict[];
  /** Where it comes in the suite. */
  readonly position: number;
  readonly rank: number;
}

/** The cases whose ids hash lowest. So the choice is the same on every run, in any order of records. */
export class Sample {
  readonly #size: number;
  readonly #kept = new Map<string, Kept>();
  #met = 0;
  /** A case that ranks above this can no longer be among them. */
  #highest = Infinity;

  constructor(size: number) {
    this.#size = size;
  }

  /** Takes in a trial or, without one, only its case. */
  add(subject: Case, result?: Verdict): void {
    const rank = hashText(subject.id, 0);
    if (rank > this.#highest || subject.skip !== undefined) return;
    const kept = this.#kept.get(subject.id) ??
      { subject, results: [], position: this.#met++, rank };
    this.#kept.set(subject.id, kept);
    if (result && kept.results.length < MOST_TRIALS) {
      const { status, trial, violations, unforgivable, wanting } = result;
      kept.results.push({ status, trial, violations, unforgivable, wanting });
    }
    if (this.#kept.size < 2 * this.#size) return;
    const ranked = this.#ranked();
    this.#highest = ranked[this.#size - 1].rank;
    for (const { subject, rank } of ranked) if (rank > this.#highest) this.#kept.delete(subject.id);
  }

  /** The chosen cases, the lowest hash first, so that the first few are a sample too. */
  get cases(): Kept[] {
    return this.#ranked().slice(0, this.#size);
  }

  #ranked(): Kept[] {
    return [...this.#kept.values()]
      .sort((a, b) => a.rank - b.rank || (a.subject.id < b.subject.id ? -1 : 1));
  }
}
