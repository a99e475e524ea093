/** What the checks on text share. */

import { embeddedIn } from "../../base/json/embedded.ts";
import { stringsIn } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import { refine } from "../../base/shape/combinators.ts";
import { name, noteSlashes } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { plainForm } from "../../base/text/forms.ts";
import { foldCase } from "../../base/text/unicode.ts";
import { judgeEntries, missing, type Violations } from "./_paths.ts";
import { someOf } from "./_references.ts";
import { slipInPhrase } from "./_slips.ts";
import type { Judge, Violation } from "./assertion.ts";
import type { Path } from "./path.ts";
import { named, wrongType } from "./violation.ts";

/** A text to look for without regard to case or typography. */
export interface Needle {
  readonly text: string;
  readonly folded: string;
  /** It has no letter or digit, so its typography is the point: a ban on "—" allows "-". */
  readonly exact: boolean;
}

const needle = refine(name, (text, reading) => {
  if (/^[a-z\d][a-z\d ]*$/.test(text)) return { text, folded: text, exact: false };
  reading.doubt(slipInPhrase(text));
  noteSlashes(text, reading);
  const exact = !/[\p{L}\p{N}]/u.test(text);
  return { text, folded: foldCase(exact ? text : plainForm(text)), exact };
});

export const needles: Shape<Needle[]> = someOf(needle);

/**
 * Judges text, or the strings of a list or object. What is not text lacks all that is `wanted` of
 * it, so that delivering some of that later is no regression.
 */
export function judgeStrings<T>(
  entries: readonly (readonly [Path, T])[],
  test: (strings: string[], config: T, value: Json) => Violations,
  wanted?: (config: T) => string[],
): Judge {
  const lacking = (fault: Violation, config: T) => ({
    ...fault,
    identities: wanted?.(config).map((text) => [named(text)]),
  });
  return judgeEntries(entries, (value, config) => {
    if (typeof value === "string") return test([value], config, value);
    if (typeof value !== "object" || value === null) {
      return wrongType(value, "text").map((fault) => lacking(fault, config));
    }
    const faults = test(stringsIn(value), config, value);
    const isMistyped = faults.length > 0 &&
      test(stringsIn(value, { numbers: true, booleans: true }), config, value).length === 0;
    return isMistyped ? faults.map((fault) => ({ ...fault, undecidable: true })) : faults;
  }, (reached, config) => lacking(missing(reached), config));
}

/** Tells whether a needle occurs in any of some strings, folding them only once. */
export function searchIn(strings: readonly string[]): (needle: Needle) => boolean {
  let plain: string[] | undefined;
  return ({ folded, exact }) => {
    // A needle is usually there just as it is folded, and then the text need not be, unless an
    // accent could follow it.
    const at = strings.length === 1 ? strings[0].indexOf(folded) : -1;
    if (at !== -1 && !(strings[0].charCodeAt(at + folded.length) > 0x7f)) return true;
    const texts = exact
      ? strings.map(foldCase)
      : plain ??= withInnerTexts(strings).map((text) => foldCase(plainForm(text)));
    return texts.some((text) => text.includes(folded));
  };
}

/** In JSON that was left unparsed, an escape may stand for a letter of the phrase. */
function withInnerTexts(strings: readonly string[]): string[] {
  return strings.flatMap((text) =>
    text.includes("\\") ? [text, ...withInnerTexts(stringsIn(embeddedIn(text) ?? null))] : text
  );
}
