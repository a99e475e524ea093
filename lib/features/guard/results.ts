/** What a guard is asked, and what it answers. */

import type { Problem } from "../../core/results/report.ts";

/** A call that an agent is about to make. */
export interface PendingCall {
  /** The tool. */
  readonly name: string;
  /** Its arguments, as a value or as JSON text. */
  readonly args?: unknown;
  /** The id that the model gave it, which tells it from a call in the transcript that is just like it. */
  readonly id?: string;
}

/** What is to become of a call. */
export interface GuardDecision {
  /** `ask` leaves it to a person. */
  readonly decision: "allow" | "deny" | "ask";
  /** Why, in a few masked lines for the model or a person. It is empty for `allow`. */
  readonly message: string;
  /** The same, as in reports. */
  readonly problems: readonly Problem[];
}

/** Holds calls to the checks in a suite's `defaults.assert`, before they are made. */
export interface Guard {
  /** The names of the checks and rules that it enforces. */
  readonly enforced: readonly string[];
  /** Those of the others, which cannot be decided beforehand. */
  readonly unenforced: readonly string[];
  /** `transcript` is the conversation so far, with or without the message that makes the call. */
  decide(transcript: unknown, call: PendingCall): GuardDecision;
}
