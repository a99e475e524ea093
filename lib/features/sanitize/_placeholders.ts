/** Gives each value its placeholder, such as `[email-3]`, and counts what was replaced. */

import { createHmac } from "node:crypto";
import { increment } from "../../base/maps.ts";

/** The kind under which matches of the user's own patterns are replaced and counted. */
export const OWN_RULE = "pattern";

/** A placeholder, with its kind and its number or hash. */
export const PLACEHOLDER: RegExp = /\[([a-z][a-z-]{1,40})-(\d{1,9}|[\da-f]{12})\]/g;

const HASH_LENGTH = 12;

// There are few enough phone numbers and passwords to try them all against a plain hash.
const GUESSABLE = /^(?:email|phone|card|iban|ssn|pattern|header|.*-password)$/;

/** How often one kind of value was replaced. */
export interface Replaced {
  /** A rule's id, a kind of personal data, or `pattern` for the user's own. */
  readonly kind: string;
  /** How many replacements there were. */
  readonly occurrences: number;
  /** How many different values there were. */
  readonly values: number;
}

/** The placeholders of one file. Two values get the same one exactly when they are the same. */
export class Placeholders {
  readonly #key?: string;
  readonly #byValue = new Map<string, { readonly kind: string; readonly placeholder: string }>();
  readonly #lastNumber = new Map<string, number>();
  readonly #counts = new Map<string, { occurrences: number; values: number }>();

  /** With a `key`, guessable values are hashed under it. Without, they are numbered. */
  constructor(key?: string) {
    this.#key = key;
  }

  /** The counts so far, by kind in alphabetical order. */
  get counts(): Replaced[] {
    return [...this.#counts.keys()].sort().map((kind) => ({ kind, ...this.#counts.get(kind)! }));
  }

  /** Each value so far, with its kind. */
  get values(): [value: string, kind: string][] {
    return Array.from(this.#byValue, ([value, { kind }]) => [value, kind]);
  }

  /** Keeps clear of the numbers that an earlier sanitizing left in `text`. */
  reserve(text: string): void {
    if (!text.includes("-")) return;
    for (const [, kind, mark] of text.matchAll(PLACEHOLDER)) {
      if (mark.length === HASH_LENGTH) continue;
      this.#lastNumber.set(kind, Math.max(Number(mark), this.#lastNumber.get(kind) ?? 0));
    }
  }

  /** The placeholder of a value that `rule` has found. */
  for(rule: string, value: string): string {
    let known = this.#byValue.get(value);
    const count = this.#counts.get(known?.kind ?? rule) ?? { occurrences: 0, values: 0 };
    if (!known) {
      known = { kind: rule, placeholder: `[${rule}-${this.#markOf(rule, value)}]` };
      // A copy, because a slice would keep its whole line in memory.
      this.#byValue.set(structuredClone(value), known);
      this.#counts.set(rule, count);
      count.values++;
    }
    count.occurrences++;
    return known.placeholder;
  }

  #markOf(rule: string, value: string): string | number {
    const key = GUESSABLE.test(rule) ? this.#key : "agentproof";
    if (key === undefined) return increment(this.#lastNumber, rule);
    return createHmac("sha256", key).update(value).digest("hex").slice(0, HASH_LENGTH);
  }
}
