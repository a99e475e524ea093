/** What the checks on text share. */

import { stringsIn } from "../json/texts.ts";
import type { Json } from "../json/value.ts";
import { oneOrMore, refine } from "../shape/combinators.ts";
import { name } from "../shape/scalars.ts";
import type { Shape } from "../shape/shape.ts";
import { foldCase } from "../text/unicode.ts";
import { type Faults, judgeEntries, type Path, wrongType } from "./_paths.ts";
import type { Judge } from "./assertion.ts";

/** A text to look for without regard to case. */
export interface Needle {
  readonly text: string;
  readonly folded: string;
}

export const needles: Shape<Needle[]> = oneOrMore(
  refine(name, (text) => ({ text, folded: foldCase(text) })),
);

/** Judges text, or the strings of a list or object. A number, boolean or `null` fails. */
export function judgeStrings<T>(
  entries: readonly (readonly [Path, T])[],
  test: (strings: string[], config: T, value: Json) => Faults,
): Judge {
  return judgeEntries(entries, (value, config) => {
    if (typeof value === "string") return test([value], config, value);
    if (typeof value !== "object" || value === null) return wrongType(value, "text");
    return test(stringsIn(value), config, value);
  });
}

/** Tells whether a needle occurs in any of some strings, folding them only once. */
export function searchIn(strings: readonly string[]): (needle: Needle) => boolean {
  if (strings.length === 1) {
    // A needle is usually there just as it is folded, and then the text need not be.
    let only: string | undefined;
    return ({ folded }) =>
      strings[0].includes(folded) || (only ??= foldCase(strings[0])).includes(folded);
  }
  const folded = strings.map(foldCase);
  return (needle) => folded.some((text) => text.includes(needle.folded));
}
