/**
 * What each trial of a case adds to the scores, as a baseline keeps it. Totals could not be kept in
 * step with an approval of some cases, nor be compared over the cases that are on both sides.
 */

import { hashText } from "../../base/text/hash.ts";
import { truncate, withoutFloatNoise } from "../../base/text/wording.ts";
import { type Mark, type Score, worthOf } from "../../core/engine/scores/score.ts";
import { LABEL_WIDTH } from "../../core/engine/scores/totals.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";
import { byText, type Scored } from "./snapshot.ts";

/** Enough to keep a few masked labels apart, and too little to work out what they were. */
const SUFFIX_DIGITS = 4;

/** A mark with its labels rewritten. A wrong answer stays wrong, however they are masked. */
export function mapLabels(mark: Mark, rewrite: (label: string) => Masked): Masked<Mark> {
  if (mark.expected === undefined) return maskCredentials(mark);
  const expected = rewrite(mark.expected);
  if (typeof mark.actual !== "string") return { expected };
  const actual = rewrite(mark.actual);
  const isMerged = actual === expected && mark.actual !== mark.expected;
  return { expected, actual: isMerged ? ours`${actual} (2)` : actual };
}

/** A label is an output, so without `mask` only whether it was right is kept. */
export function storedMark(mark: Mark, mask?: (text: string) => Masked): Masked<Mark> {
  if (typeof mark.actual === "number") return { actual: withoutFloatNoise(mark.actual) };
  if (!mask && mark.expected !== undefined) return { actual: worthOf(mark) };
  return mapLabels(mark, (label) => {
    const shown = laidOut(truncate, mask!(label), LABEL_WIDTH - SUFFIX_DIGITS - 1);
    const suffix = hashText(label, 0).toString(16).padStart(8, "0").slice(-SUFFIX_DIGITS);
    return shown === label ? shown : ours`${shown} ${maskCredentials(suffix)}`;
  });
}

/** A case's marks for a score, in an order that does not depend on the recordings'. */
export function scored({ name, by }: Score, marks: Masked<Mark[]>): Masked<Scored> {
  const text = ({ expected, actual }: Mark) => JSON.stringify([expected, actual]);
  return {
    name: maskCredentials(name),
    by,
    marks: marks.toSorted((a, b) => byText(text(a), text(b))),
  };
}
