import { either, entriesOf } from "../../base/shape/combinators.ts";
import { count } from "../../base/shape/scalars.ts";
import { plural } from "../../base/text/wording.ts";
import type { Trial } from "../results/trial.ts";
import { guarding, judgeCalls, type ToolName, watchedTool } from "./_calls.ts";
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
    guarding(
      judgeCalls((_, trial) =>
        typeof limits === "number"
          ? judge(trial, limits)
          : limits.flatMap(([tool, limit]) => judge(trial, limit, tool))
      ),
      (name) => typeof limits === "number" || limits.some(([{ test }]) => test(name)),
    ),
});

function judge({ calls = [], focus }: Trial, limit: number, tool?: ToolName): Violation[] {
  const counted = [...calls.keys()].filter((index) => !tool || tool.test(calls[index].name));
  if (counted.length <= limit || (focus !== undefined && counted.indexOf(focus) < limit)) return [];
  const subject = tool ? `${tool.text} was` : "tools were";
  return [{
    code: "over_limit",
    message: `${subject} called ${plural(counted.length, "time")}, over the limit of ${limit}`,
    at: tool ? [tool.text] : [],
    identities: tool && identity(named(tool.text)),
    calls: {
      index: focus ?? counted[limit],
      remark: focus === undefined ? "first over the limit" : "over the limit",
    },
  }];
}
