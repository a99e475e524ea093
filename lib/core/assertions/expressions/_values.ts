/** Values on their way to the library and back. */

import { isNumber, type Json } from "../../../base/json/value.ts";

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null &&
    Object.getPrototypeOf(value) === Object.prototype;
}

/** The library tells types by `constructor`, so an object with a key of that name must be a Map. */
export function forLibrary(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(forLibrary);
  if (!isPlain(value)) return value;
  return objectOf(Object.entries(value).map(([key, item]) => [key, forLibrary(item)]));
}

export function objectOf(entries: [string, unknown][]): object {
  const isMisread = entries.some(([key]) => key === "constructor");
  return isMisread ? new Map(entries) : Object.fromEntries(entries);
}

/** An object again, if the value is such a Map. */
export function unmapped(value: unknown): Json {
  return value instanceof Map ? Object.fromEntries(value) : value as Json;
}

/** CEL also has times, durations, bytes and types, which become text. */
export function asJson(given: unknown): Json {
  const value = unmapped(given);
  if (
    value === null || isNumber(value) || typeof value === "string" || typeof value === "boolean"
  ) return value;
  if (Array.isArray(value)) return value.map(asJson);
  return isPlain(value)
    ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asJson(item)]))
    : String(value);
}
