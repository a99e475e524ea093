import { isNumber } from "../../base/json/value.ts";
import { number } from "../../base/shape/scalars.ts";
import { bounds, within } from "./_bounds.ts";
import { judgeEntries } from "./_paths.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";
import { byPath } from "./path.ts";
import { wrongType } from "./violation.ts";

export const range: Assertion = defineAssertion({
  key: "range",
  demanding: true,
  description: 'Each value is a number within inclusive bounds. "42" is text, and fails.',
  config: byPath(bounds(number)),
  compile: (entries) =>
    judgeEntries(
      entries,
      (actual, bounds) =>
        isNumber(actual)
          ? within(actual, bounds, (excess) => ({ message: `is ${excess}`, actual }))
          : wrongType(actual, "a number"),
    ),
});
