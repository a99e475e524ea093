/** Reads through what hides a credential from a plain search: JSON escapes and base64. */

import type { Span } from "../text/span.ts";
import { alphabet, nextRun } from "./_runs.ts";

/** A text with some escapes undone, and the way back to offsets in the original. */
export interface Unescaped {
  readonly text: string;
  readonly offsetOf: (offset: number) => number;
}

// Some writers escape `/`, `+` and `=`. JSON inside JSON doubles the backslashes.
const NEEDLESS_ESCAPE = /\\{1,4}(?:\/|u00([2-7][\da-fA-F]))/g;

/** Undoes the JSON escapes of printable ASCII characters. `undefined` if there are none. */
export function withoutEscapes(written: string): Unescaped | undefined {
  if (!written.includes("\\")) return undefined;
  const offsets: number[] = [];
  const shifts = [0];
  const text = written.replace(NEEDLESS_ESCAPE, (escape, code: string | undefined, at: number) => {
    const shift = shifts[offsets.length];
    offsets.push(at - shift);
    shifts.push(shift + escape.length - 1);
    return code ? String.fromCharCode(parseInt(code, 16)) : "/";
  });
  if (offsets.length === 0) return undefined;
  const offsetOf = (offset: number) => {
    let [low, high] = [0, offsets.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (offsets[middle] < offset) low = middle + 1;
      else high = middle;
    }
    return offset + shifts[low];
  };
  return { text, offsetOf };
}

const BASE64 = alphabet("+/");
BASE64["-".charCodeAt(0)] = BASE64["+".charCodeAt(0)];
BASE64["_".charCodeAt(0)] = BASE64["/".charCodeAt(0)];

// The shortest token, 20 bytes, fills six groups of four characters wherever it begins.
const FEWEST_GROUPS = 6;
const LINE_WIDTHS = [60, 64, 72, 76, 80];
const LINE_BREAK = /(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)[ \t]{0,40}(?=[\w+/-])/y;
const ESCAPE_TAIL = /(?<=\\)(?:[nrt]|u[\da-fA-F]{4})/y;

/** Decodes either kind of base64, padded or not, to one character a byte. */
export function decodeBase64(encoded: string): string {
  const whole = encoded.length % 4 === 1 ? encoded.slice(0, -1) : encoded;
  return atob(whole.replaceAll("-", "+").replaceAll("_", "/"));
}

/**
 * Hands `visit` the text in each run of base64 that begins between `from` and `to`, with the span
 * of the run. Returns how far it read, which is past `to` if a run is wrapped over more lines.
 */
export function decodeBase64Runs(
  text: string,
  from: number,
  to: number,
  visit: (decoded: string, span: Span) => void,
): number {
  for (let run; (run = nextRun(text, BASE64, FEWEST_GROUPS * 4, from, to));) {
    const start = text[run.start - 1] === "\\" ? after(ESCAPE_TAIL, text, run.start) : run.start;
    let end = run.end;
    let encoded = text.slice(start, end);
    const width = encoded.length;
    for (let full = LINE_WIDTHS.includes(width); full;) {
      const line = after(LINE_BREAK, text, end);
      if (line === end) break;
      for (end = line; end < text.length && BASE64[text.charCodeAt(end)] !== 0;) end++;
      encoded += text.slice(line, end);
      full = end - line === width;
    }
    from = end;
    while (end < from + 2 && text[end] === "=") end++;
    // A run may open with something else, such as the path of a URL, so every alignment is tried.
    for (let skip = 0; skip < 4; skip++) decodeTextIn(encoded, skip, { start, end }, visit);
  }
  return Math.max(from, to);
}

function after(sticky: RegExp, text: string, offset: number): number {
  sticky.lastIndex = offset;
  return sticky.test(text) ? sticky.lastIndex : offset;
}

/** Decodes only the stretches that hold text, which images, hashes and long names do not. */
function decodeTextIn(
  encoded: string,
  skip: number,
  span: Span,
  visit: (decoded: string, span: Span) => void,
): void {
  for (let start = skip; start + FEWEST_GROUPS * 4 <= encoded.length;) {
    let end = start + FEWEST_GROUPS * 4;
    let at = end - 4;
    while (at >= start && holdsText(encoded, at)) at -= 4;
    if (at < start) {
      while (end + 4 <= encoded.length && holdsText(encoded, end)) end += 4;
      // The group on either side may hold the first or last bytes of the text.
      visit(decodeBase64(encoded.slice(Math.max(skip, start - 4), end + 4)), span);
      at = end;
    }
    start = at + 4;
  }
}

function holdsText(encoded: string, at: number): boolean {
  let bits = 0;
  for (let next = at; next < at + 4; next++) {
    bits = bits << 6 | BASE64[encoded.charCodeAt(next)] - 1;
  }
  return isText(bits >> 16) && isText(bits >> 8 & 0xff) && isText(bits & 0xff);
}

function isText(byte: number): boolean {
  return byte < 0x7f && (byte >= 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09);
}
