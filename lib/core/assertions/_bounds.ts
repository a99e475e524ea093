/** Inclusive bounds, as `range`, `length` and `words` take them. */

import { object, refine } from "../../base/shape/combinators.ts";
import type { Shape } from "../../base/shape/shape.ts";
import type { Violations } from "./_paths.ts";
import { referable } from "./_references.ts";
import { HOLDS, type Violation } from "./assertion.ts";

type Quantity = number | bigint;

export interface Bounds {
  readonly min?: Quantity;
  readonly max?: Quantity;
}

export function bounds(bound: Shape<Quantity>): Shape<Bounds> {
  const one = referable(bound);
  return referable(refine(object({ min: one, max: one }), (bounds, reading) => {
    const { min, max } = bounds;
    if (min === undefined && max === undefined) {
      return reading.reject(`${reading.subject} has no bounds`, 'give "min", "max" or both');
    }
    const crossed = min !== undefined && max !== undefined && min > max;
    return crossed ? reading.reject('"min" is above "max"', "swap them") : bounds;
  }));
}

/** `describe` words the fault, given a phrase such as `above the maximum of 5`. */
export function within(
  quantity: Quantity,
  { min, max }: Bounds,
  describe: (excess: string) => Violation,
): Violations {
  if (min !== undefined && quantity < min) {
    return [{ ...describe(`below the minimum of ${min}`), code: "below_min", at: ["min"] }];
  }
  if (max !== undefined && quantity > max) {
    return [{ ...describe(`above the maximum of ${max}`), code: "above_max", at: ["max"] }];
  }
  return HOLDS;
}
