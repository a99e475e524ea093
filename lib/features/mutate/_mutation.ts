/** What a mutation is. Each family of them is a pure function from a passing trial. */

import type { Json } from "../../base/json/value.ts";
import type { Case } from "../../core/engine/case.ts";
import type { Trial } from "../../core/results/trial.ts";
import type { Survey } from "../survey/survey.ts";
import type { MutationSite } from "./results.ts";

/** A passing trial, and what is known of the trials around it. */
export interface Original {
  readonly subject: Case;
  readonly trial: Trial;
  readonly survey: Survey;
  /** The outputs of its own case's passing trials, which are all right answers. */
  readonly ownOutputs: readonly Json[];
  /** Passing trials of some other cases. */
  readonly others: readonly Trial[];
}

/** One way to damage a trial. Of several at the same site, one is chosen. */
export interface Mutation extends MutationSite {
  /** The steps of `path` within the output or the arguments, where it leads into one. */
  readonly steps?: readonly string[];
  /** The damaged trial, which is made only when it is needed; `undefined` if it cannot be. */
  apply(): Trial | undefined;
}

export type Family = (original: Original) => Iterable<Mutation>;
