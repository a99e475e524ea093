/** Private keys, however their lines are quoted, escaped or indented. */

import { isMadeOfWords } from "./_placeholders.ts";
import type { Credential } from "./match.ts";

/** What the first line of every private key says. */
export const KEY_LABEL = "PRIVATE KEY";
const OPENING = /(?<=(-{4,5} ?BEGIN [A-Z\d ]{0,30}))PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const CLOSING = /-{4,5} ?END [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const ESCAPED_SPACE = /\\{1,8}[nrt]|&#(?:1[03]|x[aAdD]);|%0[AD]|<br ?\/?>/g;

// Several times a 16,384-bit RSA key.
const LONGEST_KEY = 64 * 1024;
// Between lines there may be quotes and indentation, and before the first a few headers.
const LONGEST_GAP = 300;

/** Adds the private keys in `text` to `found`. An armour line without a body is not one. */
export function findPrivateKeys(text: string, found: Credential[]): void {
  for (let at = -1; (at = text.indexOf(KEY_LABEL, at + 1)) !== -1;) {
    OPENING.lastIndex = at;
    const opening = OPENING.exec(text);
    if (!opening) continue;
    const from = OPENING.lastIndex;
    const [written] = text.slice(from, from + LONGEST_KEY).split("----", 1);
    const inside = written.replace(ESCAPED_SPACE, (escape) => " ".repeat(escape.length));
    CLOSING.lastIndex = from + inside.length;
    const closed = CLOSING.test(text);
    const body = bodyOf(inside);
    if (!body) continue;
    const value = inside.slice(body.start, closed ? undefined : body.end).replace(/[^\w+/]/g, "");
    found.push({
      rule: "private-key",
      start: at - opening[1].length,
      end: closed ? CLOSING.lastIndex : from + body.end,
      value,
      // Manuals show a key's first line and leave out the rest.
      doubtful: value.length < 60 || (value.length < 200 && /\w\.|\.\.\.|…/.test(inside)),
    });
  }
}

/** From the first long line of base64 to the last, and the short one that may follow it. */
function bodyOf(inside: string): { start: number; end: number } | undefined {
  let start: number | undefined;
  let end = 0;
  let afterLongLine = false;
  for (const { 0: line, index } of inside.matchAll(/[A-Za-z\d+/]+=*/g)) {
    if (index - end > LONGEST_GAP) break;
    const isLong = line.length >= 32 && !/x{16}|X{16}|EXAMPLE/.test(line) && !isMadeOfWords(line);
    if (isLong) start ??= index;
    if (isLong || afterLongLine) end = index + line.length;
    afterLongLine = isLong;
  }
  return start === undefined ? undefined : { start, end };
}
