import { canonical } from "../../base/json/stringify.ts";
import { numberFrom } from "../../base/shape/scalars.ts";
import { judgeCalls, toolOf, unreadableArguments } from "./_calls.ts";
import { referable } from "./_references.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";
import { identity } from "./violation.ts";

export const maxRepeatedCalls: Assertion = defineAssertion({
  key: "max_repeated_calls",
  description:
    "No call is made more than this many times with the same arguments, in a row or not.",
  config: referable(numberFrom(1, Infinity, true)),
  reads: ["@calls"],
  compile: (limit) =>
    judgeCalls((calls) => {
      const violations: Violation[] = [];
      const identical = new Map<string, number[]>();
      calls.forEach((call, index) => {
        if (call.args === undefined) {
          const identities = identity(toolOf(call));
          return violations.push({ ...unreadableArguments(call, index), identities });
        }
        const key = canonical([call.name, call.args]);
        if (!identical.has(key)) identical.set(key, []);
        identical.get(key)!.push(index);
      });
      for (const indexes of identical.values()) {
        if (indexes.length <= limit) continue;
        violations.push({
          code: "repeated_call",
          identities: identity(toolOf(calls[indexes[0]])),
          message: `${calls[indexes[0]].name} was called ${indexes.length} times with the same ` +
            `arguments, over the limit of ${limit}`,
          calls: { index: indexes[limit], remark: "first over the limit" },
        });
      }
      return violations;
    }),
});
