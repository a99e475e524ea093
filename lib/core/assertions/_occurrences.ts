/** Whether a text has a value as a whole, and not as a piece of a longer word, number or address. */

import { isPartOfNumber } from "../../base/json/numbers.ts";

/** Scripts with no spaces between words, in which a word may begin anywhere. */
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Hangul}";
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{Nd}_])`;

const MAILBOX = `${LETTER}(?:${LETTER}|[.+'%-]){0,99}@`;
const LABEL = `${LETTER}(?:${LETTER}|-){0,99}`;
const DOMAIN = `(?:${LABEL}\\.){1,20}(?:\\p{Ll}{2,30}|\\p{Lu}{2,30})(?!${LETTER}|-${LETTER})`;
const IP = `\\d{1,3}(?:\\.\\d{1,3}){3}(?!\\.?${LETTER})`;
/** A list of URLs may have no space after its commas. */
const IN_URL = `(?![,;]https?:)(?:${LETTER}|[!#-'+-;=?@\\\\^~]|\\([\\w%-]{0,99}\\))`;

/** An e-mail address, a host or a URL, with whatever punctuation follows a path. */
const ADDRESS = `[a-zA-Z][a-z\\d+]{0,20}://(?:${IN_URL})+|` +
  `(?:${MAILBOX}${LABEL}(?:\\.${LABEL}){0,20}|${DOMAIN}|${IP})(?::\\d+)?(?:[/?#](?:${IN_URL})*)?`;
const ADDRESSES = onFirstUse(`(?<!${LETTER}|[/@]|${LETTER}[.-])(?:${ADDRESS})`, "gu");
const ONE_ADDRESS = onFirstUse(`^(?:${ADDRESS})$`, "u");
const IS_LETTER = onFirstUse(LETTER, "u");
const ONE_WORD = onFirstUse(`^(?:${LETTER}|[!#-~])+$`, "u");

/** So many Unicode classes take 40 ms to build, which every import of the library would pay. */
function onFirstUse(source: string, flags: string): () => RegExp {
  let built: RegExp | undefined;
  return () => built ??= new RegExp(source, flags);
}

/** How far an address is followed on either side of a place in it. */
const REACH = 2000;

export function isAddress(text: string): boolean {
  return text.length < REACH && ONE_ADDRESS().test(text);
}

/** Whether a text is one word or id, and no prose. */
export function isWord(text: string): boolean {
  return text.length < REACH && ONE_WORD().test(text);
}

/** An address as people may write it: with no `https://`, and no slash at its end. */
export function bareAddress(address: string): string {
  return address.replace(/^https?:\/\//, "").replace(/\/$/, "");
}

/** Whether a text has this very address or, for a host, any address at it. */
export function hasAddress(text: string, bare: string): boolean {
  return occurs(text, bare, (start) => {
    const own = bareAddress(addressAt(text, start)?.text ?? "");
    return own === bare || /^(?:[^@/]*@)?([^/:?#@]+)(?:[/:?#]|$)/.exec(own)?.[1] === bare;
  });
}

/** Whether a text has a number or an id that stands alone. */
export function hasWord(text: string, word: string): boolean {
  const isNumeric = /^-?[\d.]+$/.test(word);
  // An id goes on where the text joins more to it with a sign that it has itself, as in `doc-1-b`.
  const goesOn = (outer: string, inner: string) =>
    (IS_LETTER().test(outer[0] ?? "") && !"#$".includes(inner)) ||
    (/^[-./:]/.test(outer) && word.includes(outer[0]) && IS_LETTER().test(outer[1] ?? ""));
  return /[\p{L}\p{N}]/u.test(word) &&
    occurs(
      text,
      word,
      (start, end) =>
        !goesOn(`${text[start - 1] ?? ""}${text[start - 2] ?? ""}`, word[0]) &&
        !goesOn(text.slice(end, end + 2), word.at(-1)!) &&
        !cuts(text, start, end, isNumeric ? IN_WORD : IN_NUMBER) &&
        !(isNumeric && isPartOfNumber(text, start, end)),
    );
}

/** Whether a text has a quote, which may begin or end within a word. */
export function hasQuote(text: string, quote: string): boolean {
  return quote.trim() !== "" &&
    occurs(text, quote, (start, end) => !cuts(text, start, end, IN_NUMBER));
}

/** A place within a number, such as `1,299.50`. */
const IN_NUMBER = /(?<=\d)(?:\.?\d|,\d{3}(?!\d))|(?<=\d\.)\d|(?<=\d,)\d{3}(?!\d)/y;

/** A number must stand alone: 17 is not in `A-17`, `2026-01-17`, `-$17` or `.17`. */
const IN_WORD = new RegExp(
  `${IN_NUMBER.source}|(?<=-|\\d[:/]|(?<!\\w)-\\p{Sc}|(?<![\\w.)])\\.)\\d|(?<=\\d)[-:/]\\d`,
  "yu",
);

function occurs(
  text: string,
  part: string,
  isWhole: (start: number, end: number) => boolean,
): boolean {
  for (let start = text.indexOf(part); start !== -1; start = text.indexOf(part, start + 1)) {
    if (isWhole(start, start + part.length)) return true;
  }
  return false;
}

/** Whether a span ends at a place that `within` matches, or has only some of an address. */
function cuts(text: string, start: number, end: number, within: RegExp): boolean {
  return [start, end].some((offset) => {
    within.lastIndex = offset;
    if (within.test(text)) return true;
    const address = addressAt(text, offset);
    if (!address || offset === address.start) return false;
    // An id may be taken from the path of a URL.
    const path = address.text.search(/(?<![:/])[/?#]/);
    return path === -1 || start < address.start + path;
  });
}

/** The address that the character at an offset is in, if any. */
function addressAt(text: string, offset: number): { text: string; start: number } | undefined {
  let [from, to] = [offset, offset];
  while (from > 0 && from > offset - REACH && text[from - 1] > " ") from--;
  while (to < offset + REACH && text[to] > " ") to++;
  const run = text.slice(from, to);
  if (!/[.@:]./.test(run)) return undefined;
  for (const { 0: found, index } of run.matchAll(ADDRESSES())) {
    const [start, own] = [from + index, found.replace(/[.,;:!?']{1,9}$/, "")];
    if (start > offset) return undefined;
    if (offset < start + own.length) return { text: own, start };
  }
}
