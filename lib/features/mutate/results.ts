/** The results of mutation testing. Field names are those of the JSON output. */

import type { JsonObject } from "../../base/json/value.ts";
import type { Diagnostic, Place } from "../../core/results/diagnostic.ts";
import type { MutationKind } from "../../core/suite/mutation.ts";

/** A kind of damage, and where it is done. */
export interface MutationSite {
  /** What is done. */
  readonly kind: MutationKind;
  /** Where in the trial or, with a `tool`, in its call. `*` is any item, or a key that is data. */
  readonly path?: string;
  /** The tool whose call it is done to. */
  readonly tool?: string;
  /** For `swap_calls` and `batch_calls`, the tool whose result `tool` no longer waits for. */
  readonly before?: string;
}

/** The mutants of one kind and place that a suite lets through. Everything in it is masked. */
export interface Survivor extends MutationSite {
  /** The suite's name. */
  readonly suite: string;
  /** In how many cases a mutant survived. */
  readonly cases: number;
  /** In how many cases one was made. */
  readonly cases_tried: number;
  /** How many mutants survived. A case has one for each passing trial. */
  readonly mutants: number;
  /** The ids of the first few of those cases. */
  readonly examples: readonly string[];
  /** Every one of them broke a check, which only warns, or whose failure a pass rate tolerates. */
  readonly noticed?: "warned" | "tolerated";
  /** A contract for `defaults` that was seen to catch them all, and to pass the recordings. */
  readonly suggestion?: JsonObject;
  /** The same, where it takes `budgets` and not a contract. */
  readonly suggested_budgets?: JsonObject;
  /** Under `samples`, if nothing is suggested: what was done to the first example, as a diff. */
  readonly damage?: readonly string[];
  /** Why the suite accepts it. Only those under `accepted` have one. */
  readonly reason?: string;
}

/** A check, budget or score that noticed no mutant. */
export interface IdleCheck {
  /** The suite's name. */
  readonly suite: string;
  /** The name of the check or budget, or `score NAME`. */
  readonly rule: string;
  /** Where it is written. */
  readonly place?: Place;
}

/** Counts of mutants. */
export interface MutationSummary {
  /** How many were judged, without the survivors that are accepted. */
  readonly mutants: number;
  /** How many of those were caught. */
  readonly caught: number;
  /** `caught` as a share of `mutants`. */
  readonly score: number;
  /** How many more survived, and are accepted. */
  readonly accepted: number;
}

/** What was mutated of one suite. */
export interface MutatedSuite {
  /** The suite's name. */
  readonly suite: string;
  /** The file that it came from. */
  readonly file: string;
  /** How many cases it has that are neither skipped nor filtered out. */
  readonly cases: number;
  /** How many trials they have. */
  readonly trials: number;
  /** How many of those pass. Only they can be mutated. */
  readonly trials_passed: number;
  /** Its trials were read from its cassettes, and the agent was not run. */
  readonly from_cassettes?: boolean;
  /** What was taken, if the suite was too large to take whole. */
  readonly sample?: { readonly cases: number; readonly trials: number };
}

/** What some suites' contracts would miss. */
export interface MutationReport {
  /** `failed` if the score is under `min_score`. */
  readonly status: "passed" | "failed";
  /** The least score that was asked for. */
  readonly min_score?: number;
  /** Counts over all the suites. */
  readonly summary: MutationSummary;
  /** What was mutated. */
  readonly suites: readonly MutatedSuite[];
  /** The counts of each kind that applied, the most dangerous first. */
  readonly kinds: readonly {
    readonly kind: MutationKind;
    readonly mutants: number;
    readonly caught: number;
  }[];
  /** What got through, the most dangerous first. */
  readonly survivors: readonly Survivor[];
  /** What got through, and is accepted by its suite. */
  readonly accepted: readonly Survivor[];
  /** The checks that caught nothing. */
  readonly idle: readonly IdleCheck[];
  /** Acceptances that match no survivor, and why a suite has no suggestions. */
  readonly warnings: readonly Diagnostic[];
}
