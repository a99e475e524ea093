/** A value against its own text, as when a tool or a CSV file sends 500 as "500". */

import { differences } from "./differences.ts";
import { jsonEquals } from "./equals.ts";
import { numberOf } from "./numbers.ts";
import { tryParseJson } from "./parse.ts";
import { isList, isObject, type Json } from "./value.ts";

/** The value, with each text that spells a number or a boolean read as one. */
export function retyped(value: Json): Json {
  if (isList(value)) return value.map(retyped);
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, retyped(item)]));
  }
  if (typeof value !== "string") return value;
  const word = /^\s*(?:(true)|false)\s*$/i.exec(value);
  return word ? word[1] !== undefined : numberOf(value) ?? value;
}

/** Whether two values differ, and only where one has the text of the other's value. */
export function differOnlyInType(a: Json, b: Json, mode?: "exact" | "subset"): boolean {
  if (typeof a !== "object" || typeof b !== "object") return isOwnText(a, b) || isOwnText(b, a);
  let differ = false;
  for (const { expected = null, actual = null } of differences(a, b, mode)) {
    if (!isOwnText(expected, actual) && !isOwnText(actual, expected)) return false;
    differ = true;
  }
  return differ;
}

function isOwnText(text: Json, value: Json): boolean {
  if (typeof text !== "string" || typeof value === "string") return false;
  const read = typeof value === "object" ? tryParseJson(text) : retyped(text);
  return read !== undefined && jsonEquals(read, value);
}
