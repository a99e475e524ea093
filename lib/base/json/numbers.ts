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

/** Text after which digits are only the end of a number. */
const BEGUN = new RegExp(
  `(?:${
    [
      /\d[:'’_٫٬·，]|\d ?[/⁄∕÷] ?|\d\*\*|\d-\d\d?-/, // 9:30  1'200  1/2  2**3  2026-01-31
      /(?:\b[a-z]|[π)])\/|\d\.\d*(?:\(|\\(?:overline|bar)\{)/, // π/2  0.(3)
      /(?<![\d)] ?|\w)(?:[-−–](?:\*\*|\(|\\\w+\{)|[‐‑‒﹣－])/, // -**5**  -\boxed{5}, and rarer minus signs
      /\^ ?[{(]?|[√∛] ?\(?|sqrt ?[{(]/, // 10^3  √2
      /\}\{|\d\{,\}|\\[dt]?frac ?/, // \frac{1}{2}  3{,}5  \frac12
      /\b(?:minus|negative) |± ?|\\pm ?/,
      /\d ?(?:hundred|thousand|million|billion)(?: and)? |\d[百千万萬亿億만억]/, // 2 thousand 500
    ].map(({ source }) => source).join("|")
  })$`,
  "iu",
);

/** Text before which digits are only the start of a number. */
const CONTINUED = new RegExp(
  `^(?:${
    [
      /\.\d|_\d|x[\da-f]+\b|\p{No}| ?\^| ?(?:π|\\pi\b|√|\\sqrt)/u, // 1.2.3  0x1F  10²  2π
      /[\s*}$-]*(?:\\text\{ ?)?(?:hundred|thousand|[mb]illi[oaó]|trillion|dozen|lakh|crore)/,
      / ?(?:mil|millones|mio|mrd|mln|mn|bn|tausend|mille|grand|milj\w+)\b| ?(?:milh[õã]|тыс|млн|млрд|миллио)| ?[百千万萬亿億만억]/,
      /k\b| and an? (?:half|third|quarter)\b|[ -](?:halves|thirds|fourths|fifths|tenths)\b/,
    ].map(({ source }) => source).join("|")
  })`,
  "iu",
);

/** How much text on either side of a number can change what it means. */
const REACH = 30;

/**
 * The last number in a text. It is "partial" if its digits are only a part of what is meant, as in
 * `1/2`, `3,5` or `2 million`. Those are not worked out: `8/10` may be a grade, and `3,5` a list.
 */
export function lastNumberIn(text: string): number | bigint | "partial" | undefined {
  let last: RegExpMatchArray | undefined;
  for (const match of text.matchAll(IN_TEXT)) last = match;
  if (!last) return undefined;
  const end = last.index! + last[0].length;
  // A later number in digits that are not read, such as ½ or ５.
  const isLast = !/(?![0-9])[\p{Nd}¼-¾⅐-⅞]/u.test(text.slice(end));
  return isLast && !isPartOfNumber(text, last.index!, end) ? valueOf(last) : "partial";
}

/** Whether the number between two offsets is only a part of what is meant. */
export function isPartOfNumber(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - REACH), start);
  const [own, after] = [text.slice(start, end), text.slice(end, end + REACH)];
  return BEGUN.test(before) || CONTINUED.test(after) ||
    // 3,5, while 1,2,3 is a list
    (/(?<!\d,\d*)\d,$/.test(before) && !/^,\d/.test(after)) ||
    (/^,\d+(?!,?\d)/.test(after) && !/\d,$/.test(before)) ||
    // 1 200
    (/(?<![\d.,])\d{1,3} $/.test(before) && /^\d{3}(?!\d)/.test(own)) ||
    // $5m is millions, and 5m may be metres.
    (/\p{Sc}/u.test(before.slice(-1) + own) ? /^ ?(?:mm?|[bkt])\b/i : /^[MB]\b/).test(after);
}

function valueOf({ groups }: RegExpMatchArray): number | bigint | undefined {
  const { sign, inner = "", digits } = groups!;
  const plain = (/[-−–]/.test(sign + inner) ? "-" : "") + digits.replace(SEPARATOR, "");
  if (/^-?\d+$/.test(plain)) return exactNumber(plain) || 0;
  return Number.isFinite(Number(plain)) ? Number(plain) || 0 : undefined;
}
