/** Python's character classes and case rules, spelled out as JavaScript classes. */

import type { Node } from "./tree.ts";

export type Range = readonly [first: number, last: number];

/** The members of a class: ranges of code points, and category letters such as `d` and `W`. */
export interface Members {
  readonly ranges: readonly Range[];
  readonly categories?: readonly string[];
  readonly negated?: boolean;
}

const UNICODE_CATEGORIES: Record<string, string> = {
  d: "\\p{Nd}",
  w: "\\p{L}\\p{N}_",
  s: "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000",
};
const ASCII_CATEGORIES: Record<string, string> = { d: "0-9", w: "0-9A-Za-z_", s: "\\t-\\r " };

/** The node for a class under the flags in force. */
export function characterClass(members: Members, flags: string): Node {
  const ascii = flags.includes("a");
  const ranges = flags.includes("i") ? withOtherCases(members.ranges, ascii) : members.ranges;
  let included = ranges.map(([first, last]) =>
    first === last ? escaped(first) : `${escaped(first)}-${escaped(last)}`
  ).join("");
  let complements = "";
  for (const letter of members.categories ?? []) {
    const category = (ascii ? ASCII_CATEGORIES : UNICODE_CATEGORIES)[letter.toLowerCase()];
    if (letter === letter.toLowerCase()) included += category;
    else complements += `|[^${category}]`;
  }
  // A class cannot hold another's complement under the `u` flag, so a look-ahead joins them.
  const source = complements === ""
    ? `[${members.negated ? "^" : ""}${included}]`
    : `(?:(?${members.negated ? "!" : "="}[${included}]${complements})[^])`;
  return { type: "character", source };
}

function escaped(code: number): string {
  return `\\u{${code.toString(16)}}`;
}

/** Lower case one character for one, which is how Python compares under `(?i)`. */
export function lowerUnicode(code: number): number {
  return String.fromCodePoint(code).toLowerCase().codePointAt(0)!;
}

export function lowerAscii(code: number): number {
  return code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
}

const ASCII_FAMILIES = Array.from({ length: 26 }, (_, letter) => [0x41 + letter, 0x61 + letter]);

// İ and ı count as i, the Kelvin sign as k, and the long s as s. Knowing that spares ASCII
// patterns the few milliseconds that the full table takes to build.
const BEYOND_ASCII: Record<number, number[]> = {
  0x49: [0x130, 0x131],
  0x4b: [0x212a],
  0x53: [0x17f],
};
const LATIN_FAMILIES = ASCII_FAMILIES.map((pair) => [...pair, ...BEYOND_ASCII[pair[0]] ?? []]);

const LAST_CASED = 0x1e943;
let unicodeFamilies: number[][] | undefined;

/** The sets of characters that match each other: those whose lower cases share a capital. */
function buildUnicodeFamilies(): number[][] {
  const byCapital = new Map<string, number[]>();
  const cased = /\p{Changes_When_Casemapped}/u;
  for (let code = 0; code <= LAST_CASED; code++) {
    if (!cased.test(String.fromCodePoint(code))) continue;
    const capital = String.fromCodePoint(lowerUnicode(code)).toUpperCase();
    byCapital.set(capital, [...byCapital.get(capital) ?? [], code]);
  }
  return [...byCapital.values()];
}

function withOtherCases(ranges: readonly Range[], ascii: boolean): Range[] {
  const families = ascii
    ? ASCII_FAMILIES
    : ranges.every(([, last]) => last < 0x80)
    ? LATIN_FAMILIES
    : unicodeFamilies ??= buildUnicodeFamilies();
  const has = (code: number) => ranges.some(([first, last]) => first <= code && code <= last);
  const others = families.filter((family) => family.some(has)).flat().filter((code) => !has(code));
  return [...ranges, ...others.map((code): Range => [code, code])];
}
