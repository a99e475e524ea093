/** Tells which environment variables and headers hold secrets, by their names. */

import { LOGIN_SCHEME } from "./_labels.ts";
import { isBlanked, isMadeOfWords, isStockPassword } from "./_placeholders.ts";

/** It signs what the review queue is sent, so no agent gets it. */
export const WEBHOOK_SECRET = "AGENTPROOF_WEBHOOK_SECRET";

// A name is matched by its words, so `MAX_TOKENS` and `GIT_AUTHOR_NAME` are not secrets.
const SECRET =
  /(?:token|secret|passw(?:or)?d|passphrase|(?:api|access|private)_?key|_pass|_pwd|_pat)\d*(?:_|$)/i;
/** These also name what is no secret, as in `CACHE_KEY=daily-orders`. */
const MAYBE_SECRET = /(?:^|_)(?:keys?|auth|authorization|credentials?|cookie|secrets)\d*(?:_|$)/i;
/** `TOKEN_URL` and `SECRET_NAME` say where a secret is. */
const ABOUT_A_SECRET =
  /_(?:ur[li]|endpoint|host|domain|file|path|dir|sock|name|user(?:name)?|header|type|method|mode)$/i;

/** Hiding a shorter value would blot out ordinary words and numbers. */
const SHORTEST = 8;
const COMMON = /^(?:disabled|required|optional|production|development|localhost)$/i;
const PATH = /^(?:[.~]{0,2}|[a-z]:)[\\/]|^[\w./-]+\.(?:json|pem|key|txt|ya?ml)$/i;
/** One key of base64 in 64 opens with a slash. */
const BASE64 = /^(?=.*[A-Z])[A-Za-z\d+/]{20,}=*$/;

export function isNamedLikeASecret(name: string): boolean {
  return (SECRET.test(name) || MAYBE_SECRET.test(name)) && !ABOUT_A_SECRET.test(name);
}

/** The texts to hide for a variable. There are none if its value is short, common or a path. */
export function secretsInVariable(name: string, written = ""): string[] {
  const value = written.trim().replace(LOGIN_SCHEME, "");
  if (!isNamedLikeASecret(name) || value.length < SHORTEST) return [];
  const isWords = isMadeOfWords(value);
  const isPath = PATH.test(value) && (isWords || !BASE64.test(value));
  if (isPath || COMMON.test(value) || (isWords && !SECRET.test(name))) return [];
  // A template has braces, but so has a service account's JSON.
  const isFiller = !value.includes('"') && (isBlanked(value) || isStockPassword(value, ""));
  if (isFiller) return [];
  // Only the last lines of stderr are shown, which may be a part of the value.
  const lines = value.split("\n").map((line) => line.trim());
  return [...new Set([value, ...lines.filter((line) => line.length >= 2 * SHORTEST)])];
}

/** Whether the name of a header or query parameter says that its value is a secret. */
export function namesASecret(name: string): boolean {
  return /auth|key|token|secret|password|cookie/i.test(name);
}

/** The secrets in a header, if its name says that it has any, without a leading `Bearer`. */
export function secretsInHeader(name: string, value: string): string[] {
  return namesASecret(name) ? [value.trim().replace(LOGIN_SCHEME, "")] : [];
}
