/** Making violations, and the identities that tell them apart. */

import { describeType, type Json, type Pointer } from "../../base/json/value.ts";
import type { Slip } from "../../base/shape/shape.ts";
import type { IdentityPart, Violation } from "./assertion.ts";

/** Text that the suite says, or a word of our own, as a part of an identity. */
export function named(text: string): IdentityPart {
  return { key: text, label: text };
}

/** The identities of a violation that stands for one failure. */
export function identity(...parts: IdentityPart[]): IdentityPart[][] {
  return [parts];
}

/** A violation's identities, each opened by `parts`. */
export function under(parts: readonly IdentityPart[], violation: Violation): IdentityPart[][] {
  return (violation.identities ?? [[]]).map((own) => [...parts, ...own]);
}

/** The fault of a trial that lacks what a check reads. */
export function notRecorded(message: string, more: Partial<Violation> = {}): Violation {
  return { code: "not_recorded", message, undecidable: true, ...more };
}

/** The fault of a value that a check cannot be applied to. */
export function wrongType(actual: Json, wanted: string): Violation[] {
  const message = `is ${describeType(actual)}, not ${wanted}`;
  return [{ code: "wrong_type", message, actual, undecidable: true }];
}

/** A slip in the suite that only a trial could show. */
export function slipAt(at: Pointer, { code, message, help }: Slip): Violation {
  return { slip: true, at, code, message, note: help };
}

/** A check is undecidable if what it reads is missing or has the wrong type. That fails too. */
export type Outcome = "holds" | "broken" | "undecidable";

/** One broken part settles it, whatever else could not be decided. */
export function outcomeOf(violations: readonly Violation[]): Outcome {
  let outcome: Outcome = "holds";
  for (const { slip, undecidable } of violations) {
    if (slip) continue;
    if (!undecidable) return "broken";
    outcome = "undecidable";
  }
  return outcome;
}
