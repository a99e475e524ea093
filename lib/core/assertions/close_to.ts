import { isNumber } from "../../base/json/value.ts";
import { described, object, refine } from "../../base/shape/combinators.ts";
import { amount, number } from "../../base/shape/scalars.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";
import { judgeEntries } from "./_paths.ts";
import { referable } from "./_references.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { byPath } from "./path.ts";
import { wrongType } from "./violation.ts";

const target = refine(
  object({
    value: described("The number to be near.", referable(number)),
    within: described("The most that it may be off.", referable(amount)),
    within_percent: described("The same, in percent of the value.", referable(amount)),
  }, ["value"]),
  (target, reading) =>
    (target.within ?? target.within_percent) === undefined
      ? reading.reject(`${reading.subject} has no tolerance`, 'add "within" or "within_percent"')
      : target,
);

export const closeTo: Assertion = defineAssertion({
  key: "close_to",
  demanding: true,
  description: "Each value is a number near the given one. Of two tolerances, the wider counts.",
  config: byPath(referable(target)),
  compile: (entries) =>
    judgeEntries(entries, (actual, { value, within = 0, within_percent = 0 }) => {
      if (!isNumber(actual)) return wrongType(actual, "a number");
      const size = Math.abs(Number(value));
      const tolerance = withoutFloatNoise(Math.max(within, size * within_percent / 100));
      const isWhole = [actual, value].every((each) => Number.isInteger(Number(each)));
      const distance = Math.abs(
        isWhole ? Number(BigInt(actual) - BigInt(value)) : Number(actual) - Number(value),
      );
      // 1000.1 is within 0.1 of 1000, though not in binary.
      const noise = isWhole ? 0 : 2 * Number.EPSILON * (size + tolerance);
      if (distance <= tolerance + noise) return HOLDS;
      return [{
        code: "too_far",
        message: `is off by more than the ${tolerance} allowed`,
        expected: value,
        actual,
        facts: [{ label: "off by", value: Number(distance.toPrecision(10)), derived: true }],
      }];
    }),
});
