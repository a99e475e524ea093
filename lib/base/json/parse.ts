/** Strict JSON parsing: exact long integers, no repeated keys, errors that never quote the text. */

import { ExactParser, type RepeatedKeyHandler } from "./_exact_parser.ts";
import { type Json, MAX_DEPTH } from "./value.ts";

export { exactNumber, JsonError, type RepeatedKeyHandler } from "./_exact_parser.ts";

/**
 * Parses one JSON value, or throws a {@linkcode JsonError}. A repeated key is an error too, unless
 * `onRepeatedKey` takes it.
 */
export function parseJson(text: string, onRepeatedKey?: RepeatedKeyHandler): Json {
  // The built-in parser is several times faster, so the exact one runs only where they could differ.
  try {
    const value = JSON.parse(text);
    if (countKeys(value, 0) === countKeysAtMost(text)) return value;
  } catch {
    // Its message quotes the input, which may be a secret. The exact parser finds the place.
  }
  return new ExactParser(text, onRepeatedKey).parse();
}

/** The value that `text` holds, or `undefined` if it is not strict JSON. */
export function tryParseJson(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** The keys in a value, or NaN if it is too deep or holds a number that may have been rounded. */
function countKeys(value: unknown, depth: number): number {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? NaN : 0;
  if (typeof value !== "object" || value === null) return 0;
  if (depth >= MAX_DEPTH) return NaN;
  let count = 0;
  if (Array.isArray(value)) {
    for (const item of value) if (typeof item !== "string") count += countKeys(item, depth + 1);
  } else {
    for (const key in value) {
      const item = (value as Record<string, unknown>)[key];
      count += typeof item === "string" ? 1 : 1 + countKeys(item, depth + 1);
    }
  }
  return count;
}

/** Counts colons after an unescaped quote: every key, and the rare string that opens with one. */
function countKeysAtMost(text: string): number {
  let count = 0;
  for (let colon = text.indexOf(":"); colon !== -1; colon = text.indexOf(":", colon + 1)) {
    let quote = colon - 1;
    while (text.charCodeAt(quote) <= 0x20) quote--;
    if (text.charCodeAt(quote) !== 0x22) continue;
    let before = quote - 1;
    while (text.charCodeAt(before) === 0x5c) before--;
    count += (quote - before) & 1;
  }
  return count;
}
