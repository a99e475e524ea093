/** Applies replacements to text, and to the JSON that spells a text. */

import type { Span } from "../../base/text/span.ts";

export interface Edit extends Span {
  readonly replacement: string;
}

/** The edits must be in order. */
export function edited(text: string, edits: readonly Edit[]): string {
  let [rewritten, from] = ["", 0];
  for (const { start, end, replacement } of edits) {
    rewritten += text.slice(from, start) + replacement;
    from = end;
  }
  return rewritten + text.slice(from);
}

/** Edits of a string's text, as edits of the JSON in which that string opens at `quote`. */
export function inLiteral(json: string, quote: number, edits: readonly Edit[]): Edit[] {
  const offsetOf = offsetsInLiteral(json, quote);
  return edits.map(({ start, end, replacement }) => ({
    start: offsetOf(start),
    end: offsetOf(end),
    replacement: JSON.stringify(replacement).slice(1, -1),
  }));
}

/** From offsets in a string's text, asked for in order, to those in the JSON that spells it. */
function offsetsInLiteral(json: string, quote: number): (offset: number) => number {
  let [decoded, written] = [0, quote + 1];
  return (offset) => {
    for (; decoded < offset; decoded++) {
      written += json[written] !== "\\" ? 1 : json[written + 1] === "u" ? 6 : 2;
    }
    return written;
  };
}
