/** Finds a value again where it lacks the label or the context that gave it away. */

import { KnownTexts } from "./_known.ts";
import { isMadeOfWords } from "./_placeholders.ts";
import type { Match } from "./match.ts";
import { echoesOf, findSensitive } from "./places.ts";

/** Anything shorter is as likely to be another thing with the same spelling. */
const SHORTEST = 6;
const TOKEN_LENGTH = 16;
/** Where it has dashes, no date is among them. */
const TOKEN = /[a-z\d]{12,}|^(?!.*\d{4}-\d\d-\d\d)[\w+/=-]{20,}$/gi;
const WITHIN_A_WORD = /(?<=[a-z\d])[a-z\d]|(?<=\d)\.\d|(?<=\d\.)\d/iy;

/** It is for text that is kept, so unlike a mask it leaves alone what only resembles a value. */
export function echoFinder(
  found: Iterable<readonly [value: string, rule: string]>,
): (text: string) => Match[] {
  const known = new KnownTexts({ anyEncoding: true });
  for (const [value, rule] of found) {
    for (const text of echoesOf(value, rule)) {
      if (isDistinct(text, rule) && findSensitive(text).length === 0) known.add(text, rule);
    }
  }
  return (text) => {
    const cutsWord = (at: number) => {
      WITHIN_A_WORD.lastIndex = at;
      return WITHIN_A_WORD.test(text);
    };
    return known.find(text).filter(({ start, end }) =>
      end - start >= TOKEN_LENGTH || !(cutsWord(start) || cutsWord(end))
    );
  };
}

/** A password may be a plain word, a phone number all zeros, and a cookie a date or a setting. */
export function isDistinct(text: string, rule: string): boolean {
  if (rule === "header") return text.match(TOKEN)?.some((run) => !isMadeOfWords(run)) ?? false;
  return text.length >= SHORTEST && !/^[a-z]{1,12}$/.test(text) && new Set(text).size > 2;
}
