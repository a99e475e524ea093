/** Finds the earlier call that a later one builds on: one that worked, and that the model had seen. */

import { parseSteps, valueAt } from "../../base/json/path.ts";
import { canonical } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { listOf, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { listed } from "../../base/text/wording.ts";
import { seenFrom, type ToolCall, type Trial } from "../results/trial.ts";
import { isAmong, type ToolName } from "./_calls.ts";

/** The arguments in which two calls must agree. */
export class SameArguments {
  readonly #steps: readonly (readonly string[])[];

  constructor(readonly names: readonly string[] = []) {
    this.#steps = names.map((name) => parseSteps(name)?.map(String) ?? [name]);
  }

  /** Equal for two calls that agree; `undefined` if the call lacks one of the arguments. */
  keyOf({ args }: ToolCall): string | undefined {
    const values = this.#steps.map((steps) => valueAt(args, steps));
    return values.includes(undefined) ? undefined : canonical(values as Json[]);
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
}

/** For each call, the earlier calls of `tools` that did not fail and that agree with it. */
export function earlierCalls(
  trial: Trial,
  tools: readonly ToolName[],
  same: SameArguments,
): (index: number) => Earlier {
  const calls = trial.calls!;
  const keyOf = (call: ToolCall) =>
    call.failed || !isAmong(tools, call.name) ? undefined : same.keyOf(call);
  // For one call, looking back is quicker than an index.
  if (trial.focus !== undefined) {
    return (index) => {
      const key = same.keyOf(calls[index]);
      const agrees = (at: number) => key !== undefined && keyOf(calls[at]) === key;
      const latest = (isEarlier: (at: number) => boolean) =>
        [...calls.keys()].findLast((at) => isEarlier(at) && agrees(at));
      return {
        seen: latest((at) => seenFrom(trial, at) <= index),
        made: latest((at) => at < index),
      };
    };
  }
  const byKey = new Map<string | undefined, number[]>();
  calls.forEach((call, index) => {
    const key = keyOf(call);
    if (key === undefined) return;
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key)!.push(index);
  });
  return (index) => {
    const candidates = byKey.get(same.keyOf(calls[index])) ?? [];
    return {
      seen: candidates.findLast((earlier) => seenFrom(trial, earlier) <= index),
      made: candidates.findLast((earlier) => earlier < index),
    };
  };
}
