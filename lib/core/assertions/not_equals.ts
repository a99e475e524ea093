import { jsonEquals } from "../../base/json/equals.ts";
import { differOnlyInType } from "../../base/json/mistyped.ts";
import { isList, type Json } from "../../base/json/value.ts";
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

const WHOLE_LIST = {
  code: "doubtful_path",
  message: "is a list that has the value it must not be",
  help: 'to bar it as an item, end the path with ".*"',
};

const has = (list: Json, value: Json) =>
  isList(list) && list.some((item) => jsonEquals(item, value));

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
          note: "one has a value, and the other its text; bar it as it is recorded",
          undecidable: true,
        }];
      }
      if (has(barred, actual)) return [slipAt([], ONE_VALUE)];
      return has(actual, barred) ? [slipAt([], WHOLE_LIST)] : HOLDS;
    }),
});
