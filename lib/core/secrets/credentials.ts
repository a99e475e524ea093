/**
 * Finds credentials in text. This one detector serves masking, `no_secrets`, `scan` and `sanitize`.
 * It knows formats, not entropy, and its work is linear in the length of the text.
 */

import { findPasswords } from "./_connections.ts";
import {
  decodeBase64Runs,
  type Decoded,
  decodePercents,
  type Layers,
  OVERSIZED,
  UNOPENED,
  withoutEscapes,
} from "./_encodings.ts";
import { findLogins } from "./_headers.ts";
import { isTelling, MOST_LINES_APART } from "./_labels.ts";
import { NAMED_SECRET, namedSecretAt } from "./_named_secrets.ts";
import { findPrivateKeys, KEY_LABEL } from "./_private_keys.ts";
import { alphabet, nextRun } from "./_runs.ts";
import { findTokens } from "./_tokens.ts";
import type { Credential, Match } from "./match.ts";

export { MOST_LINES_APART };

// No token is shorter than an AWS key id, and ordinary text has few unbroken runs that long.
const SHORTEST_TOKEN = 20;
const TOKEN_CHARACTERS = alphabet("+/-_.~");

// Nor is a header with its name, or a connection string, much shorter.
export const SHORTEST_TEXT = 16;

/** The credentials in `text`, which may stand under a `label`, in order and not overlapping. */
export function findCredentials(text: string, label = ""): Match[] {
  if (text.length < SHORTEST_TEXT && !text.includes("://") && !isTelling(label)) return [];
  const found = search(text, label, [], true);
  if (found.length === 0) return found;
  const opened = found.filter(({ rule }) => rule !== UNOPENED);
  // Any other rule says more about a secret than that it has a name.
  const known = new Set(opened.flatMap(({ start, rule }) => rule === NAMED_SECRET ? [] : start));
  return withoutOverlaps(
    opened.filter(({ start, rule }) => rule !== NAMED_SECRET || !known.has(start)),
  );
}

/**
 * What `scan` reads, in no order: every credential but the headers and named secrets, which it would
 * not report, and all that {@linkcode isUnopened}.
 * Those in one run of base64 share its span. Each such run is also searched by `findDecoded`.
 */
export function readCredentials(
  text: string,
  findDecoded?: (text: string) => Credential[],
): Credential[] {
  return search(text, "", [], false, findDecoded);
}

/** Whether a match only marks compressed data that could not be searched to its end. */
export function isUnopened({ rule }: Match): boolean {
  return rule === UNOPENED || rule === OVERSIZED;
}

/**
 * Whether each line of `text` would be judged the same anywhere, given the {@linkcode
 * MOST_LINES_APART} lines to either side and all of any wrapped base64. Only a private key reaches
 * further.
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

function search(
  written: string,
  label: string,
  layers: Layers,
  withFormless: boolean,
  findDecoded?: (text: string) => Credential[],
): Credential[] {
  const unescaped = withoutEscapes(written);
  const text = unescaped?.text ?? written;
  const found: Credential[] = [];
  const within = ({ text, label = "", layers, original, unopened }: Decoded): Credential[] => {
    const inner = search(text, label, layers, withFormless);
    if (unopened) inner.push({ rule: unopened, start: 0, end: 0, value: "", doubtful: true });
    return inner.map((credential) => ({ ...credential, ...original(credential) }));
  };
  const named: Credential[] = [];
  let decodedTo = 0;
  let run = nextRun(text, TOKEN_CHARACTERS, SHORTEST_TOKEN, 0, text.length);
  for (; run; run = nextRun(text, TOKEN_CHARACTERS, SHORTEST_TOKEN, run.end, text.length)) {
    const known = found.length;
    findTokens(text, run, label, found);
    const secret = withFormless && run.start >= (named.at(-1)?.end ?? 0) &&
      found.length === known && namedSecretAt(text, run, label);
    if (secret) named.push(secret);
    if (run.end <= decodedTo) continue;
    // What a token holds inside is part of that token.
    const start = Math.max(run.start, decodedTo, found.length > known ? found.at(-1)!.end : 0);
    decodedTo = decodeBase64Runs(text, start, run.end, layers, (decoded) => {
      for (const credential of within(decoded)) found.push(credential);
      for (const each of findDecoded?.(decoded.text) ?? []) {
        found.push({ ...each, ...decoded.original(each) });
      }
    });
  }
  findPrivateKeys(text, found);
  findPasswords(text, found);
  if (withFormless) findLogins(text, label, found);
  const encoded: Credential[][] = [];
  decodePercents(text, label, layers, (decoded) => encoded.push(within(decoded)));
  if (encoded.length > 0) addUnlessFound(encoded.flat(), found);
  for (const secret of named) found.push(secret);
  return unescaped ? found.map((each) => ({ ...each, ...unescaped.original(each) })) : found;
}

/** What was found as it is written keeps its value, and so its fingerprint, but may reach further. */
function addUnlessFound(encoded: readonly Credential[], found: Credential[]): void {
  const asWritten = new Map(found.map(({ rule, start }, index) => [`${rule} ${start}`, index]));
  const added = new Set<string>();
  for (const credential of encoded) {
    const { rule, start, end, value, account } = credential;
    const index = asWritten.get(`${rule} ${start}`);
    if (index === undefined) {
      if (added.size < added.add(`${start} ${value}`).size) found.push(credential);
    } else if (account === undefined && end > found[index].end) {
      found[index] = { ...found[index], end };
    }
  }
}
