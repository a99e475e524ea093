/** Turns a file's bytes into text to search: in each encoding it may hold, a window at a time. */

import { detectEncoding } from "../io/text.ts";

/** Text to search. Only what begins from `start` up to `end` counts; the rest is context. */
export interface Window {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const PIECE_BYTES = 1 << 20;
// More than the longest private key, and than any name or comment that bears on a match.
const CONTEXT = 66 * 1024;
// No token or run of base64, however it is escaped or wrapped, continues past one of these.
const BETWEEN_TOKENS = /["',;(){}<>\0\ufffd]|[^\w\s+/\\-]\n|[^\sn] /;

const UTF8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** The file as UTF-8, which also finds the text inside a binary file. */
export function asUtf8(bytes: Uint8Array): Iterable<Window> {
  if (bytes.length > PIECE_BYTES) return windowsOf(bytes, "utf-8");
  const text = UTF8.decode(bytes);
  return [{ text, start: 0, end: text.length }];
}

/** The file as UTF-16, if any of it seems to be. Appended to other bytes it may begin anywhere. */
export function asUtf16(bytes: Uint8Array): Iterable<Window>[] {
  if (detectEncoding(bytes) === "utf-8" && !holdsWideText(bytes)) return [];
  const other = detectEncoding(bytes) === "utf-16be"
    ? windowsOf(bytes, "utf-16be")
    : windowsOf(bytes.subarray(1), "utf-16le");
  return [windowsOf(bytes, "utf-16le"), other];
}

/** Whether four characters in a row have a zero byte each, at one of the places that are tried. */
function holdsWideText(bytes: Uint8Array): boolean {
  for (let from = 0; from + 8 <= bytes.length; from += 16) {
    let at = from + 1;
    while (at < from + 8 && (bytes[at] === 0) !== (bytes[at - 1] === 0)) at++;
    if (at === from + 8) return true;
  }
  return false;
}

function* windowsOf(bytes: Uint8Array, encoding: string): Generator<Window> {
  let before = "";
  let own: string | undefined;
  const windowWith = (text: string, after: string): Window => ({
    text: [before, text, after].join(""),
    start: before.length,
    end: before.length + text.length,
  });
  for (const passage of passagesOf(bytes, encoding)) {
    if (own !== undefined) {
      yield windowWith(own, passage.slice(0, CONTEXT));
      before = own.slice(-1024);
    }
    own = passage;
  }
  yield windowWith(own!, "");
}

/** The text in passages that end between tokens. All but the last are longer than the context. */
function* passagesOf(bytes: Uint8Array, encoding: string): Generator<string> {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  let held = "";
  for (let from = 0, to; from < bytes.length; from = to) {
    to = from + PIECE_BYTES;
    // Decoding whole characters at a time is several times faster than the decoder's stream mode.
    for (let extra = 0; encoding === "utf-8" && extra < 3 && bytes[to] >> 6 === 2; extra++) to++;
    const piece = decoder.decode(bytes.subarray(from, to), { stream: encoding !== "utf-8" });
    const gap = held.length > CONTEXT ? BETWEEN_TOKENS.exec(piece) : null;
    if (!gap) {
      held += piece;
      continue;
    }
    const cut = gap.index + gap[0].length;
    yield held + piece.slice(0, cut);
    held = piece.slice(cut);
  }
  yield held;
}
