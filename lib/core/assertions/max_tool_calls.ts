import { either, entriesOf } from "../../base/shape/combinators.ts";
import { count } from "../../base/shape/scalars.ts";
import { plural } from "../../base/text/wording.ts";
import type { ToolCall } from "../results/trial.ts";
import { judgeCalls, type ToolName, watchedTool } from "./_calls.ts";
import { referable } from "./_references.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

export const maxToolCalls: Assertion = defineAssertion({
  key: "max_tool_calls",
  description:
    "At most this many calls were made, in all or of each named tool. Failed ones count.",
  config: either(referable(count), entriesOf(watchedTool, referable(count))),
  reads: ["@calls"],
  compile: (limits) =>
    judgeCalls((calls) =>
      typeof limits === "number"
        ? judge(calls, limits)
        : limits.flatMap(([tool, limit]) => judge(calls, limit, tool))
    ),
});

function judge(calls: readonly ToolCall[], limit: number, tool?: ToolName): Violation[] {
  const counted = [...calls.keys()].filter((index) => !tool || tool.test(calls[index].name));
  if (counted.length <= limit) return [];
  const subject = tool ? `${tool.text} was` : "tools were";
  return [{
    code: "over_limit",
    message: `${subject} called ${plural(counted.length, "time")}, over the limit of ${limit}`,
    at: tool ? [tool.text] : [],
    identities: tool && identity(named(tool.text)),
    calls: { index: counted[limit], remark: "first over the limit" },
  }];
}
