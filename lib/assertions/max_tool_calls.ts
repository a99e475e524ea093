import type { ToolCall } from "../results/trial.ts";
import { either, entriesOf } from "../shape/combinators.ts";
import { count, name } from "../shape/scalars.ts";
import { plural } from "../text/wording.ts";
import { judgeCalls } from "./_calls.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";

export const maxToolCalls: Assertion = defineAssertion({
  key: "max_tool_calls",
  description:
    "At most this many calls were made, in all or of each named tool. Failed ones count.",
  config: either(count, entriesOf(name, count)),
  compile: (limits) =>
    judgeCalls((calls) =>
      typeof limits === "number"
        ? judge(calls, limits)
        : limits.flatMap(([tool, limit]) => judge(calls, limit, tool))
    ),
});

function judge(calls: readonly ToolCall[], limit: number, tool?: string): Violation[] {
  const counted = [...calls.keys()].filter((index) => !tool || calls[index].name === tool);
  if (counted.length <= limit) return [];
  const subject = tool ? `${tool} was` : "tools were";
  return [{
    message: `${subject} called ${plural(counted.length, "time")}, over the limit of ${limit}`,
    at: tool ? [tool] : [],
    calls: { index: counted[limit], remark: "first over the limit" },
  }];
}
