import { jsonEquals } from "../../base/json/equals.ts";
import { differOnlyInType } from "../../base/json/mistyped.ts";
import { isList } from "../../base/json/value.ts";
import { refine } from "../../base/shape/combinators.ts";
import { anything } from "../../base/shape/scalars.ts";
import { judgeEntries } from "./_paths.ts";
import { referable } from "./_references.ts";
import { slipInValue } from "./_slips.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { comparedByPath } from "./path.ts";
import { slipAt } from "./violation.ts";

const barredValue = refine(anything, (value, reading) => {
  reading.doubt(slipInValue(value));
  return value;
});

const ONE_VALUE = {
  code: "list_as_value",
  message: "the list is barred as one value, and not each of its items",
  help: 'put "one_of" under "not"',
};

export const notEquals: Assertion = defineAssertion({
  key: "not_equals",
  description: "Each value exists and differs from the given one.",
  config: comparedByPath(referable(barredValue, { deep: true })),
  compile: (entries) =>
    judgeEntries(entries, (actual, barred) => {
      if (jsonEquals(barred, actual)) {
        return [{ code: "equal", message: "is the value it must not be", actual }];
      }
      if (differOnlyInType(barred, actual)) {
        return [{
          code: "wrong_type",
          message: "differs only in type from the value it must not be",
          actual,
          note: "one has a number or a boolean, and the other its text; bar it as it is recorded",
          undecidable: true,
        }];
      }
      return isList(barred) && barred.some((item) => jsonEquals(item, actual))
        ? [slipAt([], ONE_VALUE)]
        : HOLDS;
    }),
});
