/** Finds long unbroken runs of certain characters without reading most of the text. */

import type { Span } from "../../base/text/span.ts";

/** For each UTF-16 code unit, 0 or its place in an alphabet, counted from 1. */
export type Alphabet = Uint8Array;

/** Letters and digits in the order of base64, and then `others`. */
export function alphabet(others: string): Alphabet {
  const characters = `ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789${others}`;
  const places = new Uint8Array(0x10000);
  for (let at = 0; at < characters.length; at++) places[characters.charCodeAt(at)] = at + 1;
  return places;
}

/**
 * The first run of at least `shortest` members between `from` and `to`. It looks at where such a
 * run would end and reads backwards, so one space or bracket rules out all that lies before it.
 */
export function nextRun(
  text: string,
  members: Alphabet,
  shortest: number,
  from: number,
  to: number,
): Span | undefined {
  // Everything from `start` up to `read` is known to be a member.
  for (let start = from, read = from; start + shortest <= to;) {
    let end = start + shortest;
    let at = end - 1;
    while (at >= read && members[text.charCodeAt(at)] !== 0) at--;
    if (at < read) {
      while (end < to && members[text.charCodeAt(end)] !== 0) end++;
      return { start, end };
    }
    start = at + 1;
    read = end;
  }
}
