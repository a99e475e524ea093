import { retyped } from "../../base/json/mistyped.ts";
import { canonical } from "../../base/json/stringify.ts";
import { isList, type Json } from "../../base/json/value.ts";
import { increment } from "../../base/maps.ts";
import { listOf } from "../../base/shape/combinators.ts";
import { judgeEntries } from "./_paths.ts";
import { expectedValue, referable } from "./_references.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { byPath } from "./path.ts";
import { wrongType } from "./violation.ts";

export const sameItems: Assertion = defineAssertion({
  key: "same_items",
  demanding: true,
  description: "Each list has just these items, in any order. Repeats count.",
  config: byPath(referable(listOf(expectedValue))),
  compile: (entries) =>
    judgeEntries(entries, (actual, expected) => {
      if (!isList(actual)) return wrongType(actual, "a list");
      const facts = [
        { label: "lacks", value: beyond(expected, actual) },
        { label: "extra", value: beyond(actual, expected) },
      ].filter(({ value }) => value.length > 0);
      if (facts.length === 0) return HOLDS;
      const undecidable = actual.length === expected.length &&
        beyond(actual.map(retyped), expected.map(retyped)).length === 0;
      return [{
        code: "other_items",
        message: "does not have the expected items",
        facts,
        undecidable,
      }];
    }),
});

/** The `items` that are left when each of `others` has taken one that equals it. */
function beyond(items: readonly Json[], others: readonly Json[]): Json[] {
  const counts = new Map<string, number>();
  for (const other of others) increment(counts, canonical(other));
  return items.filter((item) => increment(counts, canonical(item), -1) < 0);
}
