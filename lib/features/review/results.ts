/** The review queue. Field names are those of the JSON output. All text is masked. */

import type { Json } from "../../base/json/value.ts";
import type { Diagnostic } from "../../core/results/diagnostic.ts";
import type { Validation } from "../../core/results/report.ts";
import type { HttpRequest, Message, Metrics, ToolCall } from "../../core/results/trial.ts";
import type { Decision } from "../journal/decision.ts";
import type { ReviewTotals } from "../journal/results.ts";

/** Where an item stands. */
export type ReviewState = "pending" | "approved" | "rejected";

/** An item of the queue in brief: what an agent said and did for one task, however often. */
export interface ReviewEntry {
  /** Names the item. It is the same on every machine. */
  readonly id: string;
  /** The suite's name. */
  readonly suite: string;
  /** The case's id. */
  readonly case: string;
  /** Where it stands. */
  readonly state: ReviewState;
  /** Why its latest run was routed to a human. */
  readonly reasons: readonly string[];
  /** How many routed runs gave this output. */
  readonly runs: number;
  /** The latest of them. */
  readonly run_id: string;
  /** When the first of them began, in ISO 8601 and UTC. */
  readonly queued_at: string;
  /** What tells its output from the others of its case. */
  readonly output: {
    /** Which it is, from 1, in the order in which they were queued. */
    readonly number: number;
    /** How many items the case has. */
    readonly of: number;
    /** A few words of it, from where it differs from the others. */
    readonly preview: string;
  };
}

/** An item in full, with the details of its latest run. */
export interface ReviewItem extends ReviewEntry {
  /** The model that was asked, if the target has one. */
  readonly model?: string;
  /** The task. */
  readonly input: Json;
  /** The output; `null` if there was none. */
  readonly actual: Json;
  /** The tool calls, if the target reported them. */
  readonly tool_calls?: readonly ToolCall[];
  /** Its HTTP requests that did not go to a model, if `run` listened to them. */
  readonly requests?: readonly HttpRequest[];
  /** The conversation, if the target gave a transcript. */
  readonly messages?: readonly Message[];
  /** Why the call did not complete. */
  readonly error?: string;
  /** What was measured. */
  readonly metrics: Metrics;
  /** The verdict of the checks. */
  readonly status: "passed" | "failed" | "errored";
  /** What shows its reasons, such as the value that was expected. */
  readonly problems?: readonly Pick<Diagnostic, "rule" | "message" | "evidence">[];
  /** How each rule came out. */
  readonly validations: readonly Validation[];
  /** One of them failed for a call or a request. */
  readonly failed_on_calls?: boolean;
  /** Every decision on it. The last is the one that stands. */
  readonly decisions: readonly Decision[];
}

/** The queue, as `agentproof review list` gives it. */
export interface ReviewList {
  /** Counts over the whole queue, whatever is listed. */
  readonly summary: ReviewTotals;
  /** The items, oldest first. */
  readonly items: readonly ReviewEntry[];
  /** The reviewer's decisions that someone else has overruled, the latest first. */
  readonly overruled: readonly {
    /** The item's id. */
    readonly id: string;
    /** The case's id. */
    readonly case: string;
    /** The decision that was overruled. */
    readonly was: Decision;
    /** The one that stands. */
    readonly standing: Decision;
  }[];
  /** A warning for each file that could not be read. */
  readonly damaged: readonly Diagnostic[];
}

/** A decision that a later one contradicts. */
export type Overruling = ReviewList["overruled"][number];
