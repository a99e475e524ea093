/** Where two values differ, field by field. */

import { jsonEquals } from "./equals.ts";
import { field, isList, isObject, type Json, type Pointer } from "./value.ts";

/** One place where two values part. A side without a value has no such key or item. */
export interface Difference {
  readonly pointer: Pointer;
  readonly expected?: Json;
  readonly actual?: Json;
}

/**
 * The innermost places where `actual` is not `expected`. As a `subset`, its objects may have more
 * keys, at any depth; lists must be equally long either way.
 */
export function* differences(
  expected: Json | undefined,
  actual: Json | undefined,
  mode: "exact" | "subset" = "exact",
  pointer: Pointer = [],
): Generator<Difference> {
  if (isObject(expected) && isObject(actual)) {
    const keys = Object.keys(mode === "subset" ? expected : { ...expected, ...actual });
    for (const key of keys) {
      yield* differences(field(expected, key), field(actual, key), mode, [...pointer, key]);
    }
  } else if (isList(expected) && isList(actual)) {
    for (let index = 0; index < Math.max(expected.length, actual.length); index++) {
      yield* differences(expected[index], actual[index], mode, [...pointer, index]);
    }
  } else if (expected === undefined || actual === undefined || !jsonEquals(expected, actual)) {
    yield { pointer, expected, actual };
  }
}

/** Whether {@linkcode differences} would find none as a `subset`, without building any. */
export function isSubset(expected: Json, actual: Json | undefined): boolean {
  if (isList(expected)) {
    return isList(actual) && actual.length === expected.length &&
      expected.every((item, index) => isSubset(item, actual[index]));
  }
  if (!isObject(expected)) return actual !== undefined && jsonEquals(expected, actual);
  if (!isObject(actual)) return false;
  for (const key in expected) if (!isSubset(expected[key], field(actual, key))) return false;
  return true;
}
