/** The JSON data model. */

/** Any JSON value. Integers past 2^53 are `bigint`, so that long ids stay exact. */
export type Json = null | boolean | number | bigint | string | readonly Json[] | JsonObject;

/** A JSON object. */
export type JsonObject = { readonly [key: string]: Json };

/** The keys and indexes that lead to one value inside another. */
export type Pointer = readonly (string | number)[];

/** The deepest nesting that is read. Recursion overflows the stack from about 2,600 levels. */
export const MAX_DEPTH = 1000;

export function isList(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isNumber(value: unknown): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

/** An object's own field. Plain indexing would also find `constructor` and `__proto__`. */
export function field(value: Json | undefined, key: string): Json | undefined {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** The first of these fields that is there and is not `null`. */
export function firstField(value: Json | undefined, keys: readonly string[]): Json | undefined {
  return keys.map((key) => field(value, key)).find((found) => found != null);
}

/** Sets a field, even one named `__proto__`. */
export function setField<T>(object: Record<string, T>, key: string, value: T): void {
  if (key !== "__proto__") object[key] = value;
  else {
    Object.defineProperty(object, key, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
}

/** JSON's own name for a value's type. */
export function typeOf(value: Json): "null" | "boolean" | "number" | "string" | "array" | "object" {
  if (value === null) return "null";
  if (isList(value)) return "array";
  if (isNumber(value)) return "number";
  return typeof value as "boolean" | "string" | "object";
}

const TYPE_PHRASES = {
  null: "null",
  boolean: "a boolean",
  number: "a number",
  string: "text",
  array: "a list",
  object: "an object",
};

/** A value's type as a message says it: `a list`, `text`. */
export function describeType(value: Json): string {
  return TYPE_PHRASES[typeOf(value)];
}

/** True for `null`, blank text, `[]` and `{}`. `0` and `false` are answers. */
export function isEmpty(value: Json): boolean {
  if (typeof value === "string") return value.trim() === "";
  if (isList(value)) return value.length === 0;
  return value === null || (isObject(value) && Object.keys(value).length === 0);
}
