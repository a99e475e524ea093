/** Keys that a schema ignores, as the standard says it must, though they were meant to count. */

import { field, isObject, type Json } from "../../../base/json/value.ts";
import { misspelt } from "../../../base/text/spelling.ts";
import { APPLICATORS } from "./_applicators.ts";
import { ASSERTIONS } from "./_assertions.ts";
import { DEFAULT_DIALECT, type Dialect } from "./_dialect.ts";
import { FORMATS } from "./_formats.ts";

/** Whether a keyword can fail a value, in any draft that has it. */
export function constrains(keyword: string): boolean {
  return Object.hasOwn(ASSERTIONS, keyword) || Object.hasOwn(APPLICATORS, keyword);
}

/** Slips in words that are too short to be told from an annotation by their spelling. */
const SHORT_SLIPS = new Map([
  ["tpye", "type"],
  ["typ", "type"],
  ["tyep", "type"],
  ["min", "minimum"],
  ["max", "maximum"],
  ["regex", "pattern"],
  ["item", "items"],
]);

/** What is wrong with a key that is no keyword of the dialect, if it is more than an annotation. */
export function slipInKey(
  key: string,
  setting: Json,
  { forms, draft }: Dialect,
): { message: string; help: string } | undefined {
  const ignored = (help: string) => ({ message: `the schema ignores "${key}"`, help });
  if (constrains(key)) return ignored(`it is no keyword of draft ${draft}; see "$schema"`);
  if (key.startsWith("x-") || key === "default") return undefined;
  const meant = SHORT_SLIPS.get(key) ?? misspelt(key, [...forms.keys()].filter(constrains));
  if (meant !== undefined) return ignored(`did you mean "${meant}"?`);
  const describesField = forms.get("type")?.fits(field(setting, "type") ?? null) &&
    !/^examples?$/.test(key);
  return describesField ? ignored('describe a field under "properties"') : undefined;
}

/** Generators have formats of their own, such as `int64`, so only another spelling of ours is a slip. */
export function slipInFormat(name: Json): { message: string; help: string } | undefined {
  if (typeof name !== "string" || FORMATS.has(name)) return undefined;
  const plain = (name: string) => name.toLowerCase().replace(/[-_ ]/g, "").replace("url", "uri");
  const meant = [...FORMATS.keys()].find((known) => plain(known) === plain(name));
  if (meant === undefined) return undefined;
  return { message: `the schema ignores the format "${name}"`, help: `did you mean "${meant}"?` };
}

/** Whether a schema has keys, and none of them means anything. */
export function hasNoKeyword(schema: Json): boolean {
  const keys = isObject(schema) ? Object.keys(schema).filter((key) => key !== "default") : [];
  return keys.length > 0 && !keys.some((key) => constrains(key) || DEFAULT_DIALECT.forms.has(key));
}

/** Whether no keyword of a schema could fail a value. `true` says that this is meant. */
export function passesAnything(schema: Json): boolean {
  return isObject(schema) && !Object.keys(schema).some(constrains);
}

/** The type that a schema describes, if it does not say that the value must be of that type. */
export function presumedType(schema: Json): "object" | "array" | undefined {
  if (!isObject(schema) || schema.type !== undefined) return undefined;
  const has = (keywords: RegExp) => Object.keys(schema).some((key) => keywords.test(key));
  const isObjects = has(/^(required|(additional|pattern|min|max)?[Pp]roperties)$/);
  return isObjects === has(/^((prefix|min|max)?[Ii]tems|contains)$/)
    ? undefined
    : isObjects
    ? "object"
    : "array";
}
