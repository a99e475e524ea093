/** Finds a value again where it lacks the label or the context that gave it away. */

import { KnownTexts } from "./_known.ts";
import type { Match } from "./match.ts";
import { echoesOf, findSensitive } from "./places.ts";

/** Anything shorter is as likely to be another thing with the same spelling. */
const SHORTEST = 6;
const WITHIN_A_WORD = /^[a-z\d]{2}$/i;

/** It is for text that is kept, so unlike a mask it leaves alone what only resembles a value. */
export function echoFinder(
  found: Iterable<readonly [value: string, rule: string]>,
): (text: string) => Match[] {
  const known = new KnownTexts({ anyEncoding: true });
  for (const [value, rule] of found) {
    for (const text of echoesOf(value, rule)) {
      // A cookie may be a setting, such as `disabled`.
      const isTelling = text.length >= SHORTEST && (rule !== "header" || /\d|\S{16}/.test(text));
      if (isTelling && findSensitive(text).length === 0) known.add(text, rule);
    }
  }
  return (text) => {
    const cutsWord = (at: number) => WITHIN_A_WORD.test(text.charAt(at - 1) + text.charAt(at));
    const isLong = ({ start, end }: Match) => end - start >= 16;
    return known.find(text).filter((match) =>
      isLong(match) || !(cutsWord(match.start) || cutsWord(match.end))
    );
  };
}
