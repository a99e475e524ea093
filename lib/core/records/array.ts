/** Reads a JSON array an item at a time, so that its length does not matter. */

import type { Position } from "../../base/text/lines.ts";
import { MAX_DOCUMENT_LENGTH, tooLarge } from "../io/text.ts";
import { type Origin, parseSource, type Source } from "./source.ts";

const [QUOTE, BACKSLASH, COMMA] = ['"', "\\", ","].map((sign) => sign.charCodeAt(0));
const [OPENS, CLOSES] = ["{", "}"].map((sign) => sign.charCodeAt(0));
/** The one bit in which a square bracket differs from a curly one. */
const CURLY = 0x20;

/** Cuts text at the array's own brackets and commas. Each part comes with the sign that ends it. */
export function* cutArray(
  pieces: Iterable<string>,
  file: string,
): Generator<[text: string, end: string]> {
  let [depth, inString, skip, unfinished] = [0, false, 0, ""];
  for (const piece of pieces) {
    let [start, at] = [0, skip];
    for (; at < piece.length; at++) {
      const code = piece.charCodeAt(at);
      if (inString) {
        if (code === BACKSLASH) at++;
        else if (code === QUOTE) inString = false;
        continue;
      }
      inString = code === QUOTE;
      const sign = code | CURLY;
      const isCut = sign === OPENS
        ? ++depth === 1
        : sign === CLOSES
        ? --depth === 0
        : code === COMMA && depth === 1;
      if (!isCut) continue;
      yield [unfinished + piece.slice(start, at), piece[at]];
      [start, unfinished] = [at + 1, ""];
    }
    skip = at - piece.length;
    unfinished += piece.slice(start);
    if (unfinished.length > MAX_DOCUMENT_LENGTH) throw tooLarge(file);
  }
  yield [unfinished, ""];
}

/** The text must open with `[`. Nothing after a syntax error is read, for there is no telling where an item begins. */
export function* parseArray(
  pieces: Iterable<string>,
  file: string,
  origin: Origin,
): Generator<Source> {
  let from: Position = { line: 1, column: 1 };
  let previous: string | undefined;
  for (const [text, end] of cutArray(pieces, file)) {
    const isBlank = !/\S/.test(text);
    if (previous === "]" && isBlank && end === "") return;
    const isItem = previous !== "]" && !isBlank && (end === "," || end === "]");
    if (isItem) {
      const item = parseSource(text, origin, from.line, from.column);
      if (!item) return;
      yield item;
    } else if (previous !== undefined && !(previous === "[" && isBlank && end === "]")) {
      // The parser words the fault, given as much as came before it.
      const before = previous === "]" ? "[]" : previous === "[" ? "[" : "[0,";
      return void parseSource(before + text + end, origin, from.line, from.column - before.length);
    }
    from = positionAfter(from, text);
    previous = end;
  }
}

/** The position past a text and the sign that ends it. */
export function positionAfter({ line, column }: Position, text: string): Position {
  const ending = text.includes("\n") ? "\n" : "\r";
  let last = -1;
  for (let at = text.indexOf(ending); at !== -1; at = text.indexOf(ending, at + 1)) {
    [last, line] = [at, line + 1];
  }
  return { line, column: last === -1 ? column + text.length + 1 : text.length - last + 1 };
}
