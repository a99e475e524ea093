/** How alike two texts are, from 0 to 1, by three usual measures. */

import { commonPrefix } from "./diff.ts";
import { formatCount } from "./wording.ts";

/** About a second of work: two texts of 20,000 characters, or words, that differ throughout. */
const MOST_PAIRS = 400_000_000;

export type Likeness = (actual: string, expected: string) => number;

/** Each throws a `RangeError` for texts that are too long to compare. */
export const LIKENESSES: Readonly<Record<"edit" | "token_f1" | "rouge_l", Likeness>> = {
  /** 1 minus the Levenshtein distance over the longer length, in code points. */
  edit(actual, expected) {
    const [a, b] = [actual, expected].map((text) =>
      Array.from(text, (each) => each.codePointAt(0)!)
    );
    return a.length + b.length === 0
      ? 1
      : 1 - distance(a, b, 1, "characters") / Math.max(a.length, b.length);
  },

  /** As SQuAD 1.1 scores an answer: shared words, without ASCII punctuation and articles. */
  token_f1(actual, expected) {
    const [a, b] = [actual, expected].map((text) =>
      text.toLowerCase().replace(/[!-/:-@[-`{-~]/g, "")
        .replace(/(?<![\p{L}\p{N}])(?:an?|the)(?![\p{L}\p{N}])/gu, " ").match(/\S+/g) ?? []
    );
    const left = new Map<string, number>();
    for (const word of b) left.set(word, (left.get(word) ?? 0) + 1);
    const shared = a.filter((word) => left.set(word, (left.get(word) ?? 0) - 1).get(word)! >= 0);
    return fMeasure(shared.length, a.length, b.length);
  },

  /** The F-measure of the longest common subsequence of words, with no stemming. */
  rouge_l(actual, expected) {
    const ids = new Map<string, number>();
    const [a, b] = [actual, expected].map((text) =>
      (text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).map((word) =>
        ids.get(word) ?? ids.set(word, ids.size).size - 1
      )
    );
    // Where a replacement costs a deletion and an insertion, what is not edited is that subsequence.
    return fMeasure((a.length + b.length - distance(a, b, 2, "words")) / 2, a.length, b.length);
  },
};

/** The best likeness of a text to any of several. */
export function bestLikeness(by: Likeness, actual: string, expected: readonly string[]): number {
  return expected.reduce((best, each) => Math.max(best, by(actual, each)), 0);
}

function fMeasure(shared: number, a: number, b: number): number {
  return shared === 0 ? 0 : 2 * shared / (a + b);
}

/** The least cost of turning `a` into `b`, where an insertion or a deletion costs 1. */
function distance(a: number[], b: number[], replacement: number, unit: string): number {
  // What the two share at either end costs nothing.
  for (let end = 0; end < 2; end++) {
    const shared = commonPrefix(a, b);
    [a, b] = [a.slice(shared).reverse(), b.slice(shared).reverse()];
  }
  if (a.length * b.length > MOST_PAIRS) {
    const sizes = `${formatCount(a.length)} and ${formatCount(b.length)} ${unit}`;
    throw new RangeError(
      `texts of ${sizes} are too long to compare; their product may be ${formatCount(MOST_PAIRS)}`,
    );
  }
  const row = Int32Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    let diagonal = row[0]++;
    for (let j = 0; j < b.length; j++) {
      const replaced = diagonal + (a[i] === b[j] ? 0 : replacement);
      diagonal = row[j + 1];
      row[j + 1] = Math.min(replaced, diagonal + 1, row[j] + 1);
    }
  }
  return row[b.length];
}
