import { jsonEquals } from "../../base/json/equals.ts";
import { differOnlyInType } from "../../base/json/mistyped.ts";
import { judgeEntries } from "./_paths.ts";
import { expectedValue } from "./_references.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { comparedByPath } from "./path.ts";

export const equals: Assertion = defineAssertion({
  key: "equals",
  demanding: true,
  description: "Each value is deeply equal to the given one. 1 is 1.0, but true is not 1.",
  config: comparedByPath(expectedValue),
  compile: (entries) =>
    judgeEntries(
      entries,
      (actual, expected) =>
        jsonEquals(expected, actual) ? HOLDS : [{
          code: "not_equal",
          message: "is not the expected value",
          expected,
          actual,
          undecidable: differOnlyInType(expected, actual),
        }],
    ),
});
