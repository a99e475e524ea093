/** What the checks on tool calls share. */

import type { ToolCall } from "../results/trial.ts";
import { listOf, oneOrMore } from "../shape/combinators.ts";
import { name } from "../shape/scalars.ts";
import type { Shape } from "../shape/shape.ts";
import type { Judge, Violation } from "./assertion.ts";

export const toolNames: Shape<string[]> = oneOrMore(name, listOf(name));

/** A trial that recorded no calls fails, because that is not the same as having made none. */
export function judgeCalls(judge: (calls: readonly ToolCall[]) => readonly Violation[]): Judge {
  return ({ calls }) =>
    calls ? judge(calls) : [{
      message: "no tool calls were recorded",
      note:
        'give the trial a "transcript" or "tool_calls"; an empty list means that none were made',
      unrecorded: true,
    }];
}

/** A violation for the first call of each tool that `isBarred`. */
export function barredCalls(
  calls: readonly ToolCall[],
  isBarred: (name: string) => boolean,
  describe: (name: string, index: number) => Violation,
): Violation[] {
  const reported = new Set<string>();
  return calls.flatMap(({ name }, index) =>
    isBarred(name) && !reported.has(name) && reported.add(name) ? [describe(name, index)] : []
  );
}

export function unreadableArguments({ name, raw_args }: ToolCall, index: number): Violation {
  const fault = raw_args === undefined ? "were not recorded" : "are not valid JSON";
  return {
    message: `${name} was called with arguments that ${fault}`,
    calls: { index, remark: "" },
    unrecorded: true,
  };
}
