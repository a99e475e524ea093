/** Finds the earlier call that a later one builds on: one that worked, and that the model had seen. */

import { jsonEquals } from "../../base/json/equals.ts";
import { differOnlyInType, retyped } from "../../base/json/mistyped.ts";
import { parseSteps, valueAt } from "../../base/json/path.ts";
import { canonical } from "../../base/json/stringify.ts";
import { field, isObject, type Json } from "../../base/json/value.ts";
import { listOf, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Shape, Slip } from "../../base/shape/shape.ts";
import { misspelt } from "../../base/text/spelling.ts";
import { listed } from "../../base/text/wording.ts";
import { seenFrom, type ToolCall, type Trial } from "../results/trial.ts";
import { isAmong, type ToolName } from "./_calls.ts";

/** The arguments in which two calls must agree. */
export class SameArguments {
  readonly #steps: readonly (readonly string[])[];

  constructor(readonly names: readonly string[] = []) {
    this.#steps = names.map((name) => parseSteps(name)?.map(String) ?? [name]);
  }

  /** The call's values for them; `undefined` if it lacks one. */
  valuesOf({ args }: ToolCall): Json[] | undefined {
    const values = this.#steps.map((steps) => valueAt(args, steps));
    return values.includes(undefined) ? undefined : values as Json[];
  }

  /** Set if the call lacks one of them, but has an argument of nearly that name. */
  slipIn({ args }: ToolCall): Slip | undefined {
    for (const [name] of isObject(args) ? this.#steps : []) {
      const meant = misspelt(name, Object.keys(args!));
      if (field(args, name) !== undefined || (!meant && name !== "args")) continue;
      const help = meant ? `did you mean "${meant}"?` : 'leave "args." out';
      return { code: "doubtful_path", message: `the call has no argument "${name}"`, help };
    }
  }

  /** ` with the same "order"`, or nothing. */
  get phrase(): string {
    const quoted = this.names.map((name) => `"${name}"`);
    return quoted.length > 0 ? ` with the same ${listed(quoted)}` : "";
  }
}

export const sameArguments: Shape<SameArguments> = refine(
  oneOrMore(name, listOf(name)),
  (names) => new SameArguments(names),
);

/** The indexes of the calls that a later call may build on. */
export interface Earlier {
  /** The latest whose result the model had seen. */
  readonly seen?: number;
  /** The latest of all. */
  readonly made?: number;
  /** A later one than `seen`, which agrees but for a number or a boolean against its own text. */
  readonly mistyped?: number;
}

/** For each call, the earlier calls of `tools` that did not fail and that agree with it. */
export function earlierCalls(
  trial: Trial,
  tools: readonly ToolName[],
  same: SameArguments,
): (index: number) => Earlier {
  const calls = trial.calls!;
  const valuesAt = (at: number) =>
    calls[at].failed || !isAmong(tools, calls[at].name) ? undefined : same.valuesOf(calls[at]);
  const byKey = new Map<string, number[]>();
  // For the one call that a guard judges, looking back is quicker than an index.
  for (const at of trial.focus === undefined ? calls.keys() : []) {
    const values = valuesAt(at);
    const key = values && canonical(retyped(values));
    if (key !== undefined && !byKey.get(key)?.push(at)) byKey.set(key, [at]);
  }
  return (index) => {
    const own = same.valuesOf(calls[index]);
    if (!own) return {};
    const candidates = trial.focus === undefined
      ? byKey.get(canonical(retyped(own))) ?? []
      : [...calls.keys()];
    const agrees = (at: number) => jsonEquals(own, valuesAt(at) ?? null);
    const isSeen = (at: number) => seenFrom(trial, at) <= index;
    const alike = candidates.findLast((at) =>
      isSeen(at) && (agrees(at) || differOnlyInType(own, valuesAt(at) ?? null))
    );
    const seen = alike === undefined
      ? alike
      : candidates.findLast((at) => isSeen(at) && agrees(at));
    return {
      seen,
      made: candidates.findLast((at) => at < index && agrees(at)),
      mistyped: alike === seen ? undefined : alike,
    };
  };
}

export const MISTYPED_ARGUMENTS =
  "an earlier call differs only in that one has a number or a boolean, and the other its text";
