import { jsonEquals } from "../../base/json/equals.ts";
import { differOnlyInType } from "../../base/json/mistyped.ts";
import type { Json } from "../../base/json/value.ts";
import { nonEmptyListOf } from "../../base/shape/combinators.ts";
import { subtleDifference } from "../results/evidence.ts";
import { judgeEntries } from "./_paths.ts";
import { expectedValue, referable } from "./_references.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { comparedByPath } from "./path.ts";

export const oneOf: Assertion = defineAssertion({
  key: "one_of",
  demanding: true,
  description: "Each value is equal to one of the listed values.",
  config: comparedByPath(referable(nonEmptyListOf(expectedValue))),
  compile: (entries) =>
    judgeEntries(
      entries,
      (actual, allowed) =>
        allowed.some((value) => jsonEquals(value, actual)) ? HOLDS : [{
          code: "not_allowed",
          message: "is not one of the allowed values",
          allowed,
          actual,
          note: nearMiss(allowed, actual),
          undecidable: allowed.some((value) => differOnlyInType(value, actual)),
        }],
    ),
});

function nearMiss(allowed: readonly Json[], actual: Json): string | undefined {
  if (typeof actual !== "string") return undefined;
  for (const [index, value] of allowed.entries()) {
    const difference = typeof value === "string" ? subtleDifference(value, actual) : undefined;
    if (difference) return `value ${index + 1} comes close: ${difference}`;
  }
}
