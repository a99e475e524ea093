/** What a baseline knows of one case. Today's results take the same form to be compared with it. */

import { canonical } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { fingerprint } from "../../base/text/hash.ts";
import type { Check } from "../../core/assertions/check.ts";
import { ownCheck } from "../../core/engine/harness.ts";
import type { Mark } from "../../core/engine/scores/score.ts";
import type { ScoreKind } from "../../core/results/scores.ts";
import type { Metrics } from "../../core/results/trial.ts";
import type { KnownFailure, Standing } from "./results.ts";

/** One thing that the contract asks for, and how often the case did not deliver it. */
export type StoredViolation = {
  readonly rule: string;
  /** Which path, text or tool, for people to read. */
  readonly subject?: readonly string[];
  readonly security?: boolean;
  /** How many trials failed it. */
  readonly trials: number;
  /** What tells it from every other failure, however the subject is masked. */
  readonly key: string;
};

/** The key of a failure of `rule`, whose check identifies it by `parts`. */
export function failureKey(rule: string, parts: readonly Json[] = []): string {
  return fingerprint(canonical([rule, ...parts]));
}

/** What a failure leaves unjudged, if it is of the engine's own check and not a suite's of that name. */
export function voidedBy({ rule, key }: StoredViolation): Check["voids"] {
  return key === failureKey(rule) ? ownCheck(rule)?.voids : undefined;
}

/** A tool call without its result, which is the tool's doing and not the agent's. */
export type StoredCall = {
  readonly name: string;
  readonly args?: Json;
  readonly raw_args?: string;
  readonly failed?: boolean;
};

/** What a trial said and did. */
export type Output = {
  readonly actual?: Json;
  readonly tool_calls?: readonly StoredCall[];
  readonly requests?: readonly Json[];
};

/** What the trials of a case add to one score. A case with no recording has one mark. */
export type Scored = {
  readonly name: string;
  readonly by: ScoreKind;
  readonly marks: readonly Mark[];
};

/** Everything in it is masked, and in an order that does not depend on the recordings'. */
export interface Snapshot extends Omit<Standing, "trials_errored"> {
  readonly id: string;
  readonly tags: readonly string[];
  readonly failed_checks: readonly StoredViolation[];
  /** The mean of each metric that every trial recorded. */
  readonly metrics: Metrics;
  /** Absent if the suite has no scores. */
  readonly scores?: readonly Scored[];
  /** The distinct outputs of its trials; absent if it was approved without them. */
  readonly outputs?: readonly Output[];
}

/** Some trials of a case, and how many of them passed. */
export type PassCount = Pick<Standing, "trials" | "trials_passed">;

/** The share of a case's trials that passed; 0 if it has no recording. */
export function passRate({ trials, trials_passed }: PassCount): number {
  return trials_passed / (trials || 1);
}

/** A case's verdict alone. The file has no count of errored trials, but it has one for each rule. */
export function standing({ status, trials, trials_passed, failed_checks }: Snapshot): Standing {
  const errors = failed_checks.filter((failure) => voidedBy(failure) === "trial")
    .reduce((count, failure) => count + failure.trials, 0);
  // A plugin's check may share a name with one of the rules.
  const trials_errored = Math.min(errors, trials - trials_passed);
  return { status, trials, trials_passed, trials_errored };
}

/** The trials that did not error. Errors in a baseline would make a later fall look smaller. */
export function answered({ trials, trials_passed, trials_errored }: Standing): PassCount {
  return { trials: trials - trials_errored, trials_passed };
}

/** A failing case as reports name it. */
export function knownFailure({ id, trials, failed_checks }: Snapshot): KnownFailure {
  return { id, unforgivable: trials === 0 || failed_checks.some(({ security }) => security) };
}

/** Orders texts by their code units, which is the same in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
