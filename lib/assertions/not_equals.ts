import { jsonEquals } from "../json/equals.ts";
import { anything } from "../shape/scalars.ts";
import { byPath, judgeEntries } from "./_paths.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";

export const notEquals: Assertion = defineAssertion({
  key: "not_equals",
  description: "Each value exists and differs from the given one.",
  config: byPath(anything),
  compile: (entries) =>
    judgeEntries(
      entries,
      (actual, barred) =>
        jsonEquals(barred, actual) ? [{ message: "is the value it must not be", actual }] : HOLDS,
    ),
});
