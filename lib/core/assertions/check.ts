/** A check as a suite configures it, ready to be given trial after trial. */

import type { Json, Pointer } from "../../base/json/value.ts";
import type { Note } from "../../base/shape/shape.ts";
import type { Severity } from "../results/diagnostic.ts";
import type { Trial } from "../results/trial.ts";
import type { Assertion, TellingJudge, Violation } from "./assertion.ts";
import type { Path } from "./path.ts";

/** One key of `assert` or `warn`, ready to judge. */
export interface Check {
  /** What its problems give as their `rule`. */
  readonly name: string;
  readonly severity: Severity;
  readonly judge: TellingJudge;
  /** What it reads, names and conceals, at places within its own configuration. */
  readonly notes: readonly Note[];
  /** It is or holds a security check, and so reads even a trial that has no usable answer. */
  readonly security?: boolean;
  /** How it is written; absent for the checks that the engine brings itself. */
  readonly source?: { readonly assertion: Assertion; readonly written: Json; readonly at: Pointer };
  /** Its paths into the output that have a `*`, at which it holds of an empty list. */
  readonly starred?: readonly Path[];
  /** It is written in the suite's `defaults`, not in the case. */
  readonly inherited?: boolean;
  /** Its failure means that the `trial` errored, or at least leaves no `answer` for the other checks. */
  readonly voids?: "trial" | "answer";
  /** It doubts the answer, so `run` has a human see the trial although the check only warns. */
  readonly isDoubt?: boolean;
  /** Whether its violations count, given what the rest of the contract reads. */
  applies?(reads: (root: string) => boolean): boolean;
  /** What to say of a trial that meets it. */
  holds?(trial: Trial): string;
}

/** Whether no pass rate forgives a violation of a check. */
export function isSecurity(check: Check, violation: Violation): boolean {
  return violation.security ?? check.source?.assertion.security ?? false;
}

/** A check within another, which also keeps what it needs to say which values it read. */
export type Compiled = Check & { readonly config?: unknown };

export function isPlugin({ notes }: Check): boolean {
  return notes.some(({ kind }) => kind === "plugin");
}
