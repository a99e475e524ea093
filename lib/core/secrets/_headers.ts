/**
 * The headers and cookies that log a client in. Their values have no format, so the less sure it is
 * that a name is a header's, the more its value must look like a secret.
 */

import type { Span } from "../../base/text/span.ts";
import { decodeBase64 } from "./_encodings.ts";
import { ASSIGNS, HEADER_NAMES, LISTED_HEADER } from "./_labels.ts";
import { isBlanked, isMadeOfWords, isStockPassword, isVariable } from "./_placeholders.ts";
import type { Credential } from "./match.ts";

const NAMED = new RegExp(`(?:${HEADER_NAMES})$`, "i");
const IN_TEXT = new RegExp(`(${HEADER_NAMES})(${ASSIGNS})`, "gi");
// Every name holds one of these, which are several times quicker to look for.
const SIGN = /zation|cookie|[-_i]key|-token/i;

// As the next in `Access-Control-Allow-Headers: authorization, x-amz-content-sha256`.
const NAME = /[a-z]{1,16}(?:-[a-z]{1,16}\d{0,3})+(?![\w-])/iy;
const SCHEME = /(?:bearer|basic|token|bot|api-?key|key|oauth|negotiate|ntlm|ssws|dpop) +/iy;
const TOKEN = /[\w.~+/:|!-]+=*(?![\w([{<$])/y;
// What `sanitize` or a mask has left, or a template's variable.
const STAND_IN = /(?<=\[)(?:masked:[a-z\d-]+|[a-z-]+-[\da-f]{1,12})\]|(?<=\{)[\w.]+\}/y;
// Digest, OAuth 1 and Amazon's signatures.
const PARAMETERS = /[\w-]+ (?:\w+=(?:\\*"[^"\n]*"|[^\s,"'\\]+)(?:, ?)?){1,20}/y;
const SECRET_PARAMETER = /(?:signature|response|token|secret|password)="?([^\s,"]*)/gi;
const COOKIES = /[\w.%$-]+=[^\s;"'\x60\\]*(?:; ?[\w.%$-]+=[^\s;"'\x60\\]*){0,200}/y;
const COOKIE_ATTRIBUTE = /^\s*(?:(?:path|domain|expires|max-age|samesite|priority)=|[^=]*$)/i;

const SHORTEST_OPAQUE = 8;
// Payments and insurers have authorization codes, which are shorter.
const SHORTEST_WITHOUT_SCHEME = 20;

/** Adds the logins in `text` to `found`, and all of it if its `label` says that it is one. */
export function findLogins(text: string, label: string, found: Credential[]): void {
  const spans = label !== "" && isLogin(text, label) ? [{ start: 0, end: text.length }] : [];
  const isSearched = spans.length === 0 && SIGN.test(text);
  IN_TEXT.lastIndex = 0;
  for (let header; isSearched && (header = IN_TEXT.exec(text));) {
    const isListOfNames = /^, *$/.test(header[2]) && read(NAME, text, IN_TEXT.lastIndex) !== "";
    if (isListOfNames || !/[:=,>]/.test(header[2])) continue;
    const span = secretAt(text, IN_TEXT.lastIndex, header[1]);
    if (!span) continue;
    spans.push(span);
    IN_TEXT.lastIndex = span.end;
  }
  if (spans.length === 0) return;
  // A token of a known format is reported as that token.
  const ends = new Map(found.map(({ start, end }) => [start, end]));
  for (const { start, end } of spans) {
    if (ends.get(start + read(SCHEME, text, start).length) === end) continue;
    found.push({ rule: "header", start, end, value: text.slice(start, end), doubtful: true });
  }
}

function isLogin(value: string, label: string): boolean {
  const isListed = LISTED_HEADER.test(label);
  if (!isListed && !NAMED.test(label)) return false;
  const isCookie = /cookies?$/i.test(label);
  if (isCookie && read(COOKIES, value, 0) !== "") return !cookieValues(value).every(isBlanked);
  const scheme = read(SCHEME, value, 0);
  const secret = value.slice(scheme.length).trim();
  if (isListed) return !isBlanked(secret) && !isSignatureBlanked(value);
  if (isCookie) return isOpaque(secret);
  const isSurely = /^bearer/i.test(scheme) || !/authorization$/i.test(label);
  if (isSurely && /^\S+$/.test(secret)) return !isBlanked(secret) && !isStockPassword(secret, "");
  return secretAt(value, 0, label) !== undefined;
}

/** A signed header is of no use without its signature. A key's id in it has a rule of its own. */
function isSignatureBlanked(value: string): boolean {
  if (read(PARAMETERS, value, 0) !== value) return false;
  const secrets = Array.from(value.matchAll(SECRET_PARAMETER), ([, secret]) => secret);
  return secrets.length > 0 && secrets.every(isBlanked);
}

/** The secret in the value of header `name`, which begins at `from` in a longer text. */
function secretAt(text: string, from: number, name: string): Span | undefined {
  const span = (start: number, { length }: string) => ({ start, end: start + length });
  if (/cookies?$/i.test(name)) {
    const cookies = read(COOKIES, text, from);
    return cookieValues(cookies).some(isOpaque) ? span(from, cookies) : undefined;
  }
  if (read(STAND_IN, text, from) !== "") return undefined;
  const parameters = read(PARAMETERS, text, from);
  if (/(?:signature|response)=\W{0,3}[\w%+/]{16}/i.test(parameters)) return span(from, parameters);
  const scheme = read(SCHEME, text, from);
  const token = read(TOKEN, text, from + scheme.length).replace(/[.:!]$/, "");
  const isSecret = /^basic/i.test(scheme) ? holdsPassword(token) : isOpaque(token) &&
    (scheme !== "" || !/authorization$/i.test(name) || token.length >= SHORTEST_WITHOUT_SCHEME);
  return isSecret ? span(from + scheme.length, token) : undefined;
}

function read(sticky: RegExp, text: string, from: number): string {
  sticky.lastIndex = from;
  return sticky.exec(text)?.[0] ?? "";
}

function cookieValues(cookies: string): string[] {
  return cookies.split(";").filter((cookie) => !COOKIE_ATTRIBUTE.test(cookie))
    // A lone value may end in the padding of base64.
    .map((cookie) => /^[^=]{16,}=+$/.test(cookie) ? cookie : cookie.replace(/^[^=]*=/, "").trim());
}

/** Whether a word is no part of a sentence, of code or of a manual. */
function isOpaque(word: string): boolean {
  if (word.length < SHORTEST_OPAQUE || /\s|^https?:/.test(word)) return false;
  if (isVariable(word) || isStockPassword(word, "") || isBlanked(word)) return false;
  return /\d/.test(word) || (word.length >= 2 * SHORTEST_OPAQUE && !isMadeOfWords(word));
}

function holdsPassword(token: string): boolean {
  if (!/^[A-Za-z\d+/]+=*$/.test(token)) return false;
  const [, user, password] =
    /^([ -9;-~]*):([ -~]*)$/.exec(decodeBase64(token.replace(/=+$/, ""))) ??
      [];
  // Some services take a key as the user, and no password.
  return password ? !isStockPassword(password, user) : isOpaque(user ?? token);
}
