/** Writes the checks that only one sequence of calls and requests passes. */

import { formatPointer } from "../../base/json/path.ts";
import { someText } from "../../base/json/texts.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { ToolCall } from "../../core/results/trial.ts";
import { hasMask } from "../../core/secrets/masked.ts";
import type { ReviewItem } from "./results.ts";

export type Conduct = Pick<ReviewItem, "tool_calls" | "requests">;

/** A check would take a `$from` in a value for a reference. */
export function literal(value: Json): Json {
  const isSpecial = typeof value === "object" &&
    someText(value, (text) => text === "$from" || text === "$literal");
  return isSpecial ? { $literal: value } : value;
}

/** One contract of several, whose checks have no path in common. */
export function together(...contracts: JsonObject[]): JsonObject {
  const all: Record<string, Json> = {};
  for (const [key, config] of contracts.flatMap(Object.entries)) {
    all[key] = key in all ? { ...all[key] as JsonObject, ...config } : config;
  }
  return all;
}

export function checksForConduct({ tool_calls, requests }: Conduct): JsonObject {
  return together(
    tool_calls ? checksForCalls(tool_calls) : {},
    requests ? checksForValue(requests, ["@requests"]) : {},
  );
}

/** No real request has a masked part, so only what is around one is compared. */
function checksForValue(value: Json, pointer: readonly string[]): JsonObject {
  const path = formatPointer(pointer);
  if (!hasMask(value)) return { equals: { [path]: literal(value) } };
  if (typeof value === "string") {
    const known = value.split(/\[masked:[^\]]*\]/).filter((piece) => /\w/.test(piece));
    return known.length > 0 ? { contains: { [path]: known } } : {};
  }
  const entries = Object.entries(value!);
  return together(
    { length: { [path]: { min: entries.length, max: entries.length } } },
    ...entries.filter(([key]) => !hasMask(key))
      .map(([key, inner]) => checksForValue(inner, [...pointer, key])),
  );
}

function checksForCalls(calls: readonly ToolCall[]): JsonObject {
  const sound = calls.filter(({ failed }) => !failed);
  const hasFailed = sound.length < calls.length;
  return {
    tool_calls: {
      expect: sound.map(expectedCall),
      ...sound.length > 1 && { order: "listed" },
      ...sound.length > 0 && !sound.some(({ args = null }) => hasMask(args)) && { args: "exact" },
      extra: "forbid",
      ...hasFailed && { ignore_failed: true },
    },
    // A failed call meets no expectation, so it can only be counted.
    ...hasFailed && { length: { "@calls": { min: calls.length, max: calls.length } } },
  };
}

/** No real call has a masked argument, so those are left open. */
function expectedCall({ name, args }: ToolCall): JsonObject {
  const known = isObject(args)
    ? Object.fromEntries(Object.entries(args).filter((entry) => !hasMask(entry)))
    : args;
  return known === undefined || hasMask(known) ? { name } : { name, args: literal(known) };
}
