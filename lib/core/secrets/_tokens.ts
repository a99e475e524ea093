/** Recognises tokens within one unbroken run of text: by prefix, by marker or by a nearby name. */

import type { Span } from "../../base/text/span.ts";
import { afterEscape, decodeBase64 } from "./_encodings.ts";
import { ASSIGNS, LABEL_REACH, textBefore } from "./_labels.ts";
import { isCounting, isPlaceholder } from "./_placeholders.ts";
import { NAMED_FORMATS, TOKEN_FORMATS, type TokenFormat } from "./formats.ts";
import type { Credential } from "./match.ts";

interface Anchor {
  readonly text: string;
  readonly format: TokenFormat;
  /** Compiled when the anchor is first seen. */
  body?: RegExp;
}

// The anchors by their first two characters: `groupOf` holds places in `groups`.
const groups: Anchor[][] = [[]];
const groupOf = new Uint8Array(1 << 14);

function indexAnchors(): void {
  for (const format of TOKEN_FORMATS) {
    for (const text of format.anchors.split(" ")) {
      const pair = text.charCodeAt(0) << 7 | text.charCodeAt(1);
      groupOf[pair] ||= groups.push([]) - 1;
      groups[groupOf[pair]].push({ text, format });
    }
  }
}

/** Adds the tokens that begin in `run`, which is all ASCII, to `found`. */
export function findTokens(text: string, run: Span, label: string, found: Credential[]): void {
  if (groups.length === 1) indexAnchors();
  const known = found.length;
  for (let at = run.start, pair = 0; at < run.end; at++) {
    pair = (pair & 0x7f) << 7 | text.charCodeAt(at);
    if (groupOf[pair] === 0) continue;
    for (const anchor of groups[groupOf[pair]]) {
      const end = text.startsWith(anchor.text, at - 1) ? readToken(text, at - 1, anchor, found) : 0;
      if (end === 0) continue;
      [at, pair] = [end - 1, 0];
      break;
    }
  }
  if (found.length > known || run.end - run.start < SHORTEST_NAMED) return;
  readNamedToken(text, afterEscape(text, run.start), label, found);
}

// A token begins a word, or follows an escape: JSON's, a URL's or a terminal's.
const WORD_START =
  /(?<![A-Za-z\d])|(?<=\\[a-z0]|\\u[\da-fA-F]{4}|(?:\\x|%|%25)[\da-fA-F]{2}|\[[\d;]{1,12}m)/y;
// A prefix this long is no accident, even in the middle of a word.
const UNMISTAKABLE_LENGTH = 10;

/** Adds the token at an anchor, unless it is a placeholder. Returns its end, or 0 if none is. */
function readToken(text: string, at: number, anchor: Anchor, found: Credential[]): number {
  const { rule, lead = 0 } = anchor.format;
  const start = at - lead;
  WORD_START.lastIndex = start;
  if (start < 0 || (anchor.text.length < UNMISTAKABLE_LENGTH && !WORD_START.test(text))) return 0;
  const body = anchor.body ??= compile(anchor.format.body);
  body.lastIndex = at + anchor.text.length;
  if (!body.test(text)) return 0;
  const end = body.lastIndex;
  const value = text.slice(start, end);
  if (rule === "service-jwt") {
    const kind = kindOfJwt(value);
    if (kind) found.push({ rule: kind, start, end, value, doubtful: kind === "jwt" });
    return kind ? end : 0;
  }
  if (isInsideBase64(text, start, end)) return 0;
  const random = lead ? value : value.slice(anchor.text.length);
  if (!isPlaceholder(random)) found.push({ rule, start, end, value, doubtful: isCounting(random) });
  return end;
}

function compile(body: string): RegExp {
  // V8 keeps a stack entry for each turn of `x{9,}`, and none for `x*`.
  const stackless = body.replace(/(\[[^\]]+\])\{(\d+),\}/g, "$1{$2}$1*");
  return new RegExp(`(?:${stackless})(?![A-Za-z0-9])`, "y");
}

// More base64 than this around a match makes it a chance pattern in an image or an archive.
const MOST_NEIGHBOURS = 40;

function isInsideBase64(text: string, start: number, end: number): boolean {
  if (/[^A-Za-z\d+/]/.test(text.slice(start, end))) return false;
  const before = text.slice(Math.max(0, start - MOST_NEIGHBOURS), start);
  const around = /[A-Za-z\d+/]*$/.exec(before)![0] +
    /^[A-Za-z\d+/]*/.exec(text.slice(end, end + MOST_NEIGHBOURS))![0];
  // The path of a URL is made of the same characters, but has few capitals.
  return around.length >= MOST_NEIGHBOURS && around.replace(/[^A-Z]/g, "").length >= 6;
}

const SERVICE_CLAIM =
  /"role":"(?:service|\w*admin)|service[-_]?account|client[-_]credentials|"idtyp":"app"|"sub":"s(?:vc|ervice)/i;
const HARMLESS_CLAIM = /"role":"anon"|"sub":"1234567890"|"iss":"(?:supabase-demo|joe)"/;
const LONGEST_SESSION_SECONDS = 31 * 24 * 3600;

/** A service's token, which lasts; a session's, which soon expires; or a public or sample one. */
function kindOfJwt(token: string): "service-jwt" | "jwt" | undefined {
  const [, payload, signature] = token.split(".");
  const claims = decodeBase64(payload).replace(/\s/g, "");
  if (HARMLESS_CLAIM.test(claims) || isPlaceholder(signature)) return undefined;
  const time = (claim: string) => Number(new RegExp(`"${claim}":(\\d+)`).exec(claims)?.[1]);
  const lasts = claims.includes('"exp":')
    ? time("exp") - time("iat") > LONGEST_SESSION_SECONDS
    : /"(?:iss|aud|role|scopes?)":/.test(claims);
  return lasts || SERVICE_CLAIM.test(claims) ? "service-jwt" : "jwt";
}

const SHORTEST_NAMED = 32;
// Most runs of the right form are hashes, which this rules out quickly.
const IN_EVERY_NAME = /key|token|secret|AKIA/i;
// Writers that sort their keys, or that put the value first, name it afterwards.
const OPENS_PAIR = /value\\*["']?[ \t]*[:=][ \t]*\\*["']?$/i;
const NAME_AFTER =
  /\\*["']?,?[ \t]*(?:\r?\n|\\+n)?[ \t]*\\*["']?(?:name|key)\\*["']?[ \t]*[:=][ \t]*\\*["']?([\w.-]{1,64})/iy;

let anyValue: RegExp | undefined;
let named: { rule: string; name: RegExp; value: RegExp }[] | undefined;

/** Adds a token that has no prefix, if the name that it is assigned to says what it is. */
function readNamedToken(text: string, at: number, label: string, found: Credential[]): void {
  const whole = (value: string) => new RegExp(String.raw`(?:${value})(?![\w+/-]|==)`, "y");
  anyValue ??= whole(NAMED_FORMATS.map(({ value }) => value).join("|"));
  anyValue.lastIndex = at;
  if (!anyValue.test(text)) return;
  const around = text.slice(Math.max(0, at - LABEL_REACH), at + 2 * LABEL_REACH);
  if (!IN_EVERY_NAME.test(around) && !IN_EVERY_NAME.test(label)) return;
  named ??= NAMED_FORMATS.map(({ rule, name, value }) => ({
    rule,
    name: new RegExp(`(?:${name})${ASSIGNS}$`, "i"),
    value: whole(value),
  }));
  for (const { rule, name, value: format } of named) {
    format.lastIndex = at;
    const [rest, opening = ""] = format.exec(text) ?? [];
    if (rest === undefined) continue;
    const [start, end] = [at - opening.length, at + rest.length];
    const before = textBefore(text, start, label);
    NAME_AFTER.lastIndex = end;
    const after = NAME_AFTER.exec(text)?.[1];
    const isNamed = name.test(before) ||
      (after !== undefined && OPENS_PAIR.test(before) && name.test(`${after}: `));
    if (!isNamed || isPlaceholder(rest)) continue;
    return void found.push({ rule, start, end, value: opening + rest, doubtful: isCounting(rest) });
  }
}
