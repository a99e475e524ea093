import { described, listOf, object, oneOrMore } from "../../base/shape/combinators.ts";
import type { Infer } from "../../base/shape/shape.ts";
import { listed } from "../../base/text/wording.ts";
import type { ToolCall, Trial } from "../results/trial.ts";
import {
  callsInFocus,
  guarding,
  isAmong,
  judgeCalls,
  toolOf,
  unreadableArguments,
  wantedTool,
  watchedTool,
} from "./_calls.ts";
import {
  type Earlier,
  earlierCalls,
  MISTYPED_ARGUMENTS,
  SameArguments,
  sameArguments,
} from "./_earlier_calls.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

const rule = object({
  first: described("The tool that must be called first, without failing.", wantedTool),
  then: described("The tools that must wait for its result.", oneOrMore(watchedTool)),
  same_args: described("Arguments that must be equal in both calls.", sameArguments),
}, ["first", "then"]);

export const toolOrder: Assertion = defineAssertion({
  key: "tool_order",
  description: "Every call of a then tool follows the result of a successful call of the first.",
  config: listOf(rule),
  reads: ["@calls"],
  compile: (rules) =>
    guarding(
      judgeCalls(
        (calls, trial) =>
          rules.flatMap((rule, index) =>
            judge(rule, calls, trial).map((fault) => ({ ...fault, at: [index] }))
          ),
        identity({ key: [] }),
      ),
      (name) => rules.some(({ then }) => isAmong(then, name)),
    ),
});

function judge(
  { first, then, same_args: same = new SameArguments() }: Infer<typeof rule>,
  calls: readonly ToolCall[],
  trial: Trial,
): Violation[] {
  let earlierOf: ((index: number) => Earlier) | undefined;
  return callsInFocus(trial).flatMap(([index, call]) => {
    if (!isAmong(then, call.name)) return [];
    const { seen, made, mistyped } = (earlierOf ??= earlierCalls(trial, [first], same))(index);
    if (seen !== undefined) return [];
    const identities = identity(toolOf(call), named(first.text), { key: same.names.toSorted() });
    const lacks = same.valuesOf(call) === undefined;
    if (lacks && call.args === undefined) {
      return { ...unreadableArguments(call, index), identities };
    }
    return {
      ...made === undefined
        ? {
          code: "too_early",
          message: `${call.name} was called without an earlier ${first.text}${same.phrase}`,
          note: lacks ? `the call lacks ${listed(same.names, "or")}` : undefined,
        }
        : {
          code: "result_not_seen",
          message: `${call.name} was called before the result of ${calls[made].name} was seen`,
          note: calls[made].result === undefined
            ? "that call has no result"
            : "calls in one message are all made before any of them has a result",
        },
      ...mistyped !== undefined && { undecidable: true, note: MISTYPED_ARGUMENTS },
      calls: { index, remark: "too early" },
      identities,
    };
  });
}
