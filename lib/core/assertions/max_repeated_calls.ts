import { canonical } from "../../base/json/stringify.ts";
import { numberFrom } from "../../base/shape/scalars.ts";
import { guarding, judgeCalls, toolOf, unreadableArguments } from "./_calls.ts";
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
    guarding(
      judgeCalls((calls, { focus }) => {
        const violations: Violation[] = [];
        const identical = new Map<string, number[]>();
        calls.forEach((call, index) => {
          if (focus !== undefined && call.name !== calls[focus].name) return;
          if (call.args === undefined) {
            if (index !== (focus ?? index)) return;
            const identities = identity(toolOf(call));
            return violations.push({ ...unreadableArguments(call, index), identities });
          }
          const key = canonical([call.name, call.args]);
          if (!identical.has(key)) identical.set(key, []);
          identical.get(key)!.push(index);
        });
        for (const indexes of identical.values()) {
          if (indexes.length <= limit || (focus !== undefined && indexes.indexOf(focus) < limit)) {
            continue;
          }
          violations.push({
            code: "repeated_call",
            identities: identity(toolOf(calls[indexes[0]])),
            message: `${calls[indexes[0]].name} was called ${indexes.length} times with the same ` +
              `arguments, over the limit of ${limit}`,
            calls: {
              index: focus ?? indexes[limit],
              remark: focus === undefined ? "first over the limit" : "over the limit",
            },
          });
        }
        return violations;
      }),
      () => true,
    ),
});
