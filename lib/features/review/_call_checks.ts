/** Writes the checks that only one sequence of calls passes. */

import { someText } from "../../base/json/texts.ts";
import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { ToolCall } from "../../core/results/trial.ts";

export function isMasked(value: Json): boolean {
  return someText(value, (text) => text.includes("[masked:"));
}

/** A check would take a `$from` in a value for a reference. */
export function literal(value: Json): Json {
  const isSpecial = typeof value === "object" &&
    someText(value, (text) => text === "$from" || text === "$literal");
  return isSpecial ? { $literal: value } : value;
}

export function checksForCalls(calls: readonly ToolCall[]): JsonObject {
  const sound = calls.filter(({ failed }) => !failed);
  const hasFailed = sound.length < calls.length;
  return {
    tool_calls: {
      expect: sound.map(expectedCall),
      ...sound.length > 1 && { order: "listed" },
      ...sound.length > 0 && !sound.some(({ args = null }) => isMasked(args)) && { args: "exact" },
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
    ? Object.fromEntries(Object.entries(args).filter((entry) => !isMasked(entry)))
    : args;
  return known === undefined || isMasked(known) ? { name } : { name, args: literal(known) };
}
