/** Reads through what hides text from a plain search: JSON escapes, base64, gzip and `%40`. */

import { asWritten, type Form, rewritten } from "../../base/text/forms.ts";
import type { Span } from "../../base/text/span.ts";
import { inflate } from "./_inflate.ts";
import { textBefore } from "./_labels.ts";
import { alphabet, nextRun } from "./_runs.ts";

// Some writers escape `/`, `+` and `=`. JSON inside JSON doubles the backslashes.
const NEEDLESS_ESCAPE = /\\{1,4}(?:\/|u00[2-7][\da-fA-F])/g;

/** Undoes the JSON escapes of printable ASCII characters. `undefined` if there are none. */
export function withoutEscapes(text: string): Form | undefined {
  if (!text.includes("\\/") && !text.includes("\\u00")) return undefined;
  return rewritten(asWritten(text), NEEDLESS_ESCAPE, unescaped);
}

function unescaped(escape: string): string {
  return escape.endsWith("/") ? "/" : String.fromCharCode(parseInt(escape.slice(-2), 16));
}

type Encoding = "base64" | "gzip" | "percent";

/** The encodings that were undone to reach a text. Limits on them keep a search linear. */
export type Layers = readonly Encoding[];

/** Text that was encoded within another. */
export interface Decoded extends Form {
  readonly layers: Layers;
  readonly label?: string;
  /** There is more in it: packed in another way or damaged, or else over the size limit. */
  readonly unopened?: typeof UNOPENED | typeof OVERSIZED;
}

/** Stands as a rule for compressed data that could not be searched. Only `scan` speaks of it. */
export const UNOPENED = "compressed";
/** The same for gzip that is over the limit, which counts as sensitive, since it may be. */
export const OVERSIZED = "oversized-gzip";

const BASE64 = alphabet("+/");
BASE64["-".charCodeAt(0)] = BASE64["+".charCodeAt(0)];
BASE64["_".charCodeAt(0)] = BASE64["/".charCodeAt(0)];

// The shortest token, 20 bytes, fills six groups of four characters wherever it begins.
const FEWEST_GROUPS = 6;
const LINE_WIDTHS = [60, 64, 72, 76, 80];
const ESCAPED_BREAK = String.raw`(?:\\{1,4}r)?\\{1,4}n`;
// The lines may also be the strings of a list, as in a notebook.
const NEXT_STRING = String.raw`(?:${ESCAPED_BREAK})?\\{0,4}",(?:\r?\n)?[ \t]{0,40}\\{0,4}"`;
const LINE_BREAK = new RegExp(
  String.raw`(?:\r?\n|${NEXT_STRING}|${ESCAPED_BREAK})[ \t]{0,40}(?=[\w+/-])`,
  "y",
);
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
  layers: Layers,
  visit: (decoded: Decoded) => void,
): number {
  for (let run; (run = nextRun(text, BASE64, FEWEST_GROUPS * 4, from, to));) {
    const start = afterEscape(text, run.start);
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
    const original = () => ({ start, end });
    if (unpack(encoded, layers, original, visit) || layers.includes("base64")) continue;
    const visitText = (text: string) => visit({ text, original, layers: [...layers, "base64"] });
    // A run may open with something else, such as the path of a URL, so every alignment is tried.
    for (let skip = 0; skip < 4; skip++) decodeTextIn(encoded, skip, visitText);
  }
  return Math.max(from, to);
}

/** Where a run really begins, when it seems to open with the `n` of `\n` or the like. */
export function afterEscape(text: string, offset: number): number {
  return text[offset - 1] === "\\" ? after(ESCAPE_TAIL, text, offset) : offset;
}

function after(sticky: RegExp, text: string, offset: number): number {
  sticky.lastIndex = offset;
  return sticky.test(text) ? sticky.lastIndex : offset;
}

/** Decodes only the stretches that hold text, which images, hashes and long names do not. */
function decodeTextIn(encoded: string, skip: number, visit: (text: string) => void): void {
  for (let start = skip; start + FEWEST_GROUPS * 4 <= encoded.length;) {
    let end = start + FEWEST_GROUPS * 4;
    let at = end - 4;
    while (at >= start && holdsText(encoded, at)) at -= 4;
    if (at < start) {
      while (end + 4 <= encoded.length && holdsText(encoded, end)) end += 4;
      // The group on either side may hold the first or last bytes of the text.
      visit(decodeBase64(encoded.slice(Math.max(skip, start - 4), end + 4)));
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

const MOST_UNPACKED = 64 * 1024 * 1024;
// How gzip opens in base64, perhaps after the path of a URL; zlib; and Zstandard, ZIP, bzip2, xz, 7z.
const PACKED =
  /^(?:(?:.{0,100}?\/)??(H4sI)|(e(?:A[EFGH]|F[4-7]|J[w-z]|N[o-r]))|KLUv[/_]|UEsDB|Qlpo[MNO].[FE]BWSZTW|[/_]Td6WFoA|N3q8rycc)/;

/** Visits what a run holds if it is compressed, and says whether that was all of it. */
function unpack(
  encoded: string,
  layers: Layers,
  original: () => Span,
  visit: (decoded: Decoded) => void,
): boolean {
  const [opening, gzip, zlib] = PACKED.exec(encoded) ?? [];
  if (opening === undefined) return false;
  if (!(gzip ?? zlib) || layers.includes("gzip")) {
    if (!zlib) visit({ text: "", original, layers, unopened: UNOPENED });
    return false;
  }
  const packed = decodeBase64(encoded.slice(opening.length - (gzip ?? zlib).length));
  const { bytes, ending } = inflate(packed, MOST_UNPACKED);
  // Some words open as zlib does.
  const unopened = ending === "too_large"
    ? OVERSIZED
    : ending === "broken" && gzip
    ? UNOPENED
    : undefined;
  const text = new TextDecoder().decode(bytes);
  visit({ text, original, layers: [...layers, "gzip"], unopened });
  return ending === "whole";
}

// A form writes a space as a plus sign, which may be all that is encoded in a number.
const PERCENT_SIGN = /%[\da-fA-F]{2}|=[\w+]{1,40}\+\d\d/g;
const PERCENT_ENCODED = /%[0-7][\da-f]|(?:%[89a-f][\da-f])+/gi;
const FORM_ENCODED = new RegExp(String.raw`\+|${PERCENT_ENCODED.source}`, "gi");
const URL_CHARACTERS = alphabet("!#$%&'()*+,-./:;=?@[]_~");
// A URL within the query of another is encoded twice.
const MOST_PERCENT_LAYERS = 2;

/** Visits each stretch of `text` that is percent-encoded, decoded as a URL and as a form. */
export function decodePercents(
  text: string,
  label: string,
  outer: Layers,
  visit: (decoded: Decoded) => void,
): void {
  if (!text.includes("%") && !text.includes("+")) return;
  if (outer.filter((layer) => layer === "percent").length === MOST_PERCENT_LAYERS) return;
  const layers: Layers = [...outer, "percent"];
  for (let end = 0;;) {
    PERCENT_SIGN.lastIndex = end;
    let start = PERCENT_SIGN.exec(text)?.index ?? -1;
    if (start === -1) return;
    for (end = start; end < text.length && URL_CHARACTERS[text.charCodeAt(end)] !== 0;) end++;
    while (start > 0 && URL_CHARACTERS[text.charCodeAt(start - 1)] !== 0) start--;
    const stretch: Form = {
      text: text.slice(start, end),
      original: (span) => ({ start: start + span.start, end: start + span.end }),
    };
    const before = start === 0 ? label : textBefore(text, start, label);
    for (
      const pieces of stretch.text.includes("+")
        ? [PERCENT_ENCODED, FORM_ENCODED]
        : [PERCENT_ENCODED]
    ) {
      const decoded = rewritten(stretch, pieces, decodePiece);
      if (decoded) visit({ ...decoded, layers, label: before });
    }
  }
}

function decodePiece(piece: string): string {
  try {
    return piece === "+" ? " " : decodeURIComponent(piece);
  } catch {
    return piece;
  }
}
