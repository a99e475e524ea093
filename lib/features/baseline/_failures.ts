/** The failures that a baseline keeps, each under the identity that its check gives it. */

import type { Json } from "../../base/json/value.ts";
import type { IdentityPart } from "../../core/assertions/assertion.ts";
import { isSecurity } from "../../core/assertions/check.ts";
import type { Violated } from "../../core/engine/judge.ts";
import { RECORDING_RULE } from "../../core/engine/preamble.ts";
import { type Mask, maskCredentials } from "../../core/secrets/mask.ts";
import { joined, type Masked, ours } from "../../core/secrets/masked.ts";
import { failureKey, type StoredViolation } from "./snapshot.ts";

/** The failures behind one finding of one trial. */
export function failuresOf({ check, violation }: Violated, mask: Mask): Masked<StoredViolation>[] {
  // A rule may have the name of a check.
  const kind = check.source?.assertion.named ? [{ key: check.source.assertion.key }] : [];
  return (violation.identities ?? [[]]).map((parts) =>
    failure(
      check.name,
      [...kind, ...parts.map((part) => masked(part, mask))],
      isSecurity(check, violation),
    )
  );
}

/** The failure of a case that has no trials. */
export const NO_RECORDING: Masked<StoredViolation> = { ...failure(RECORDING_RULE, []), trials: 0 };

interface Part {
  readonly key: Json;
  readonly label?: Masked;
}

/** What came from the trial is masked before it is hashed, so a key cannot confirm a guess at it. */
function masked(part: IdentityPart, mask: Mask): Part {
  if ("key" in part) return { key: part.key, label: mask.value(part.label) };
  const steps = part.recorded.map((step) => typeof step === "number" ? ours`*` : mask.value(step));
  const place = joined(steps, ours`.`) || ours`$`;
  return { key: place, label: place };
}

function failure(
  rule: string,
  parts: readonly Part[],
  security?: boolean,
): Masked<StoredViolation> {
  const subject = parts.flatMap(({ label }) => label ?? []);
  return {
    rule: maskCredentials(rule),
    subject: subject.length > 0 ? subject : undefined,
    security: security || undefined,
    trials: 1,
    key: maskCredentials(failureKey(rule, parts.map(({ key }) => key))),
  };
}
