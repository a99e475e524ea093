/**
 * Finds credentials in text. This one detector serves masking, `no_secrets`, `scan` and `sanitize`.
 * It knows formats, not entropy, and its work is linear in the length of the text.
 */

import type { Span } from "../text/span.ts";
import { decodeBase64Runs, withoutEscapes } from "./_encodings.ts";
import { findPrivateKeys, findUrlPasswords, KEY_LABEL } from "./_passages.ts";
import { alphabet, nextRun } from "./_runs.ts";
import { findTokens } from "./_tokens.ts";

/** Where something sensitive stands in a text, and the rule that says so. */
export interface Match extends Span {
  readonly rule: string;
}

/** A match with what `scan` needs to tell one secret from another. Never print one. */
export interface Credential extends Match {
  /** The secret itself, the same however it was encoded or wrapped. */
  readonly value: string;
  /** For a password, whose it is: the user and the host. */
  readonly account?: string;
  /** Worth hiding, but too often harmless to report: a session token, a weak local password. */
  readonly doubtful?: boolean;
}

// No token is shorter than an AWS key id, and ordinary text has few unbroken runs that long.
const SHORTEST_TOKEN = 20;
const TOKEN_CHARACTERS = alphabet("+/-_.~");

/** The credentials in `text`, in order and not overlapping. */
export function findCredentials(text: string): Match[] {
  const found = readCredentials(text);
  return found.length === 0 ? found : withoutOverlaps(found);
}

/** Every credential in `text`, in no order. Those in one run of base64 share its span. */
export function readCredentials(text: string): Credential[] {
  if (text.length < SHORTEST_TOKEN && !text.includes("://")) return [];
  return search(text, true);
}

/**
 * Whether each line of `text` would be judged the same among any other lines, wrapped base64 aside.
 * Only a private key reaches further.
 */
export function isJudgedByLine(text: string): boolean {
  return !(withoutEscapes(text)?.text ?? text).includes(KEY_LABEL);
}

/** Sorts matches, and joins those that overlap under the rule of the first. */
export function withoutOverlaps(matches: readonly Match[]): Match[] {
  const joined: { rule: string; start: number; end: number }[] = [];
  const sorted = [...matches].sort((a, b) => a.start - b.start || b.end - a.end);
  for (const { rule, start, end } of sorted) {
    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ rule, start, end });
  }
  return joined;
}

function search(written: string, underBase64Too: boolean): Credential[] {
  const unescaped = withoutEscapes(written);
  const text = unescaped?.text ?? written;
  const found: Credential[] = [];
  let decodedTo = 0;
  let run = nextRun(text, TOKEN_CHARACTERS, SHORTEST_TOKEN, 0, text.length);
  for (; run; run = nextRun(text, TOKEN_CHARACTERS, SHORTEST_TOKEN, run.end, text.length)) {
    const known = found.length;
    findTokens(text, run, found);
    if (!underBase64Too || run.end <= decodedTo) continue;
    // What a token holds inside is part of that token.
    const start = Math.max(run.start, decodedTo, found.length > known ? found.at(-1)!.end : 0);
    decodedTo = decodeBase64Runs(text, start, run.end, (decoded, span) => {
      for (const credential of search(decoded, false)) found.push({ ...credential, ...span });
    });
  }
  findPrivateKeys(text, found);
  findUrlPasswords(text, found);
  if (!unescaped) return found;
  const { offsetOf } = unescaped;
  return found.map((each) => ({ ...each, start: offsetOf(each.start), end: offsetOf(each.end) }));
}
