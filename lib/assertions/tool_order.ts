import { parseSteps, valueAt } from "../json/path.ts";
import { canonical } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";
import type { ToolCall } from "../results/trial.ts";
import { described, listOf, object, oneOrMore } from "../shape/combinators.ts";
import { name } from "../shape/scalars.ts";
import type { Infer } from "../shape/shape.ts";
import { listed } from "../text/wording.ts";
import { judgeCalls, toolNames, unreadableArguments } from "./_calls.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";

const rule = object({
  first: described("The tool that must be called first, without failing.", name),
  then: described("The tools that must wait for it.", oneOrMore(name)),
  same_args: described("Arguments that must be equal in both calls.", toolNames),
}, ["first", "then"]);

export const toolOrder: Assertion = defineAssertion({
  key: "tool_order",
  description: "Every call of a then tool follows a successful call of the first tool.",
  config: listOf(rule),
  compile: (rules) =>
    judgeCalls((calls) =>
      rules.flatMap((rule, index) => judge(rule, calls).map((fault) => ({ ...fault, at: [index] })))
    ),
});

function judge(
  { first, then, same_args = [] }: Infer<typeof rule>,
  calls: readonly ToolCall[],
): Violation[] {
  const sameness = same_args.length > 0
    ? ` with the same ${listed(same_args.map((name) => `"${name}"`))}`
    : "";
  const prepared = new Set<string>();
  const violations: Violation[] = [];
  calls.forEach((call, index) => {
    const key = argumentsKey(call, same_args);
    if (then.includes(call.name) && (key === undefined || !prepared.has(key))) {
      const unreadable = key === undefined && call.args === undefined;
      violations.push(
        unreadable ? unreadableArguments(call, index) : {
          message: `${call.name} was called without an earlier ${first}${sameness}`,
          note: key === undefined ? `the call lacks ${listed(same_args, "or")}` : undefined,
          calls: { index, remark: "too early" },
        },
      );
    }
    if (call.name === first && !call.failed && key !== undefined) prepared.add(key);
  });
  return violations;
}

/** Equal for two calls that agree in these arguments; `undefined` if one is missing. */
function argumentsKey({ args }: ToolCall, names: readonly string[]): string | undefined {
  const values = names.map((name) => valueAt(args, parseSteps(name)?.map(String) ?? [name]));
  return values.includes(undefined) ? undefined : canonical(values as Json[]);
}
