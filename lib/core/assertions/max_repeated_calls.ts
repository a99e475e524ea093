import { differOnlyInType, retyped } from "../../base/json/mistyped.ts";
import { canonical } from "../../base/json/stringify.ts";
import { getOrInsert } from "../../base/maps.ts";
import { numberFrom } from "../../base/shape/scalars.ts";
import type { ToolCall } from "../results/trial.ts";
import { guarding, judgeCalls, toolOf, unreadableArguments } from "./_calls.ts";
import { MISTYPED_ARGUMENTS } from "./_earlier_calls.ts";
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
          const key = canonical([call.name, retyped(call.args)]);
          getOrInsert(identical, key, () => []).push(index);
        });
        const groups = [...identical.values()].filter(({ length }) => length > limit);
        for (const { indexes, undecidable } of groups.flatMap((all) => repeatsIn(all, calls))) {
          if (indexes.length <= limit || (focus !== undefined && indexes.indexOf(focus) < limit)) {
            continue;
          }
          violations.push({
            code: "repeated_call",
            ...undecidable && { undecidable, note: MISTYPED_ARGUMENTS },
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

/** Sorts calls that read alike into those that are the same, and those that are if "1" is 1. */
function repeatsIn(
  alike: number[],
  calls: readonly ToolCall[],
): { indexes: number[]; undecidable?: boolean }[] {
  const groups = [...Map.groupBy(alike, (at) => canonical(calls[at].args!)).values()];
  const isMistyped = groups.some(([at]) =>
    differOnlyInType(calls[alike[0]].args!, calls[at].args!)
  );
  return [
    ...groups.map((indexes) => ({ indexes })),
    ...isMistyped ? [{ indexes: alike, undecidable: true }] : [],
  ];
}
