import { isList, isNumber, type Json, type JsonObject } from "./value.ts";

/** Deep equality: key order is ignored, `1` is `1.0`, `true` is not `1`, long integers are exact. */
export function jsonEquals(a: Json, b: Json): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) {
    // Loose equality compares a bigint with a number by their exact values.
    return isNumber(a) && isNumber(b) && a == b;
  }
  if (!isList(a)) return !isList(b) && objectsEqual(a, b);
  if (!isList(b) || a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) {
    if (!jsonEquals(a[index], b[index])) return false;
  }
  return true;
}

function objectsEqual(a: JsonObject, b: JsonObject): boolean {
  let unmatched = 0;
  for (const key in a) {
    if (!Object.hasOwn(b, key) || !jsonEquals(a[key], b[key])) return false;
    unmatched++;
  }
  for (const _ in b) unmatched--;
  return unmatched === 0;
}
