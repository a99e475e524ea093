/** The texts inside a value, decoded, so that no JSON escape can hide one. */

import { isList, isNumber, isObject, type Json, type Pointer, setField } from "./value.ts";

/** Whether `test` holds for any key, string or number in a value. */
export function someText(value: Json, test: (text: string) => boolean): boolean {
  if (typeof value === "string") return test(value);
  if (typeof value !== "object" || value === null) return isNumber(value) && test(String(value));
  if (isList(value)) return value.some((item) => someText(item, test));
  for (const key in value) if (test(key) || someText(value[key], test)) return true;
  return false;
}

/** Visits every key, string and number. A key comes with the pointer of its object. */
export function visitTexts(
  value: Json,
  visit: (text: string, pointer: Pointer, isKey: boolean) => void,
  pointer: Pointer = [],
): void {
  if (typeof value === "string" || isNumber(value)) visit(String(value), pointer, false);
  else if (isList(value)) value.forEach((item, at) => visitTexts(item, visit, [...pointer, at]));
  else if (isObject(value)) {
    for (const key in value) {
      visit(key, pointer, true);
      visitTexts(value[key], visit, [...pointer, key]);
    }
  }
}

/** The strings in a value, without its keys. */
export function stringsIn(
  value: Json,
  options?: { numbers: boolean; booleans?: boolean },
  strings: string[] = [],
): string[] {
  if (
    typeof value === "string" || (options?.numbers && isNumber(value)) ||
    (options?.booleans && typeof value === "boolean")
  ) {
    strings.push(String(value));
  } else if (typeof value === "object" && value !== null) {
    for (const item of Object.values(value)) stringsIn(item, options, strings);
  }
  return strings;
}

/** A copy with every key, string and number rewritten. A number that changes becomes text. */
export function mapTexts(value: Json, rewrite: (text: string) => string): Json {
  if (typeof value === "string") return rewrite(value);
  if (isNumber(value)) {
    const rewritten = rewrite(String(value));
    return rewritten === String(value) ? value : rewritten;
  }
  if (isList(value)) return value.map((item) => mapTexts(item, rewrite));
  if (!isObject(value)) return value;
  const copy: Record<string, Json> = {};
  const uses = new Map<string, number>();
  for (const key in value) {
    const name = rewrite(key);
    // Two keys may be rewritten alike, and neither value may be lost.
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    setField(copy, use === 1 ? name : `${name} (${use})`, mapTexts(value[key], rewrite));
  }
  return copy;
}

/** A copy with every string rewritten, but no key or number. */
export function mapStrings<T>(value: T, rewrite: (text: string) => string): T {
  if (typeof value === "string") return rewrite(value) as T;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, rewrite)) as T;
  const entries = Object.entries(value).map(([key, item]) => [key, mapStrings(item, rewrite)]);
  return Object.fromEntries(entries);
}
