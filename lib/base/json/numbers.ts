/** Reads numbers as people write them in English text. */

import { exactNumber } from "./parse.ts";

/** Between thousands: a comma, the same in LaTeX, or a space that does not break. */
const SEPARATOR = /,|\{,\}|\\,|[\u00a0\u2009\u202f]/g;
// India groups all but the last three digits in pairs.
const GROUPED = `\\d{1,3}(?:(?:${SEPARATOR.source})\\d{3})+|\\d\\d?(?:,\\d\\d){1,8},\\d{3}`;
const DIGITS = `(?:(?:${GROUPED})(?!\\d)|\\d+)(?:\\.\\d+)?|\\.\\d+`;
const NUMBER =
  `(?<sign>[-+−–]?)(?:\\\\?\\p{Sc} ?(?<inner>[-−–]?))?(?<digits>(?:${DIGITS})(?:[eE][-+]?\\d+)?)`;

const WHOLE_TEXT = new RegExp(`^${NUMBER}(?: ?\\p{Sc})?\\.?$`, "u");
// The hyphen in 10-15 is no sign, and the digits in B52 or 1.2.3 are no number of their own.
const IN_TEXT = new RegExp(`(?:(?<![\\w.])|(?=\\p{Sc})|(?<=\\D\\.)(?=\\d))${NUMBER}`, "gu");

/** The number that a text is. A sign, a currency sign, thousands commas and a full stop are allowed. */
export function numberOf(text: string): number | bigint | undefined {
  const match = WHOLE_TEXT.exec(text.trim());
  return match ? valueOf(match) : undefined;
}

export function lastNumberIn(text: string): number | bigint | undefined {
  let last: RegExpMatchArray | undefined;
  for (const match of text.matchAll(IN_TEXT)) last = match;
  return last && valueOf(last);
}

function valueOf({ groups }: RegExpMatchArray): number | bigint | undefined {
  const { sign, inner = "", digits } = groups!;
  const plain = (/[-−–]/.test(sign + inner) ? "-" : "") + digits.replace(SEPARATOR, "");
  if (/^-?\d+$/.test(plain)) return exactNumber(plain) || 0;
  return Number.isFinite(Number(plain)) ? Number(plain) || 0 : undefined;
}
