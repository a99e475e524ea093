/** Brings a program's own values into the JSON data model. */

import { formatPointer } from "./path.ts";
import { type Json, MAX_DEPTH, type Pointer, setField } from "./value.ts";

/**
 * Copies a value as `JSON.stringify` would see it, but throws a `TypeError` where that would lose
 * data without a word: a promise, a `Map` or `NaN` would otherwise pass as `{}` or `null`.
 * `pointer` names the value in that error.
 */
export function toJson(
  value: unknown,
  pointer: Pointer,
  undefinedFields: "drop" | "refuse" = "drop",
): Json {
  const convert = (item: unknown, at: Pointer) => toJson(item, at, undefinedFields);
  if (pointer.length > MAX_DEPTH + 1) {
    throw new TypeError(`${pointer[0]} holds itself, or is over ${MAX_DEPTH} levels deep`);
  }
  if (value === null || ["string", "boolean", "bigint"].includes(typeof value)) {
    return value as Json;
  }
  if (Number.isFinite(value)) return value as number;
  if (Array.isArray(value)) {
    return Array.from(value, (item, index) => convert(item ?? null, [...pointer, index]));
  }
  const { toJSON } = Object(value);
  if (typeof toJSON === "function") return convert(toJSON.call(value), pointer);
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (kind !== "Object") {
    const found = kind === "Number" || kind === "Undefined" ? String(value) : `a ${kind}`;
    const cure = kind === "Promise" ? "; await it first" : "";
    throw new TypeError(`${formatPointer(pointer)} is ${found}, which JSON cannot hold${cure}`);
  }
  const copy: Record<string, Json> = {};
  for (const [key, item] of Object.entries(value as object)) {
    if (item === undefined && undefinedFields === "drop") continue;
    setField(copy, key, convert(item, [...pointer, key]));
  }
  return copy;
}
