/** Turns the ending of a trial into an answer, whatever happened. */

import { type Readable, readRecord } from "../../core/records/answer.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { Ending, NonAnswer } from "./_attempts.ts";
import type { CallFailure } from "./target.ts";

export interface Answer extends Readable {
  /** A request failed, so the task is worth sending again, whatever came before that. */
  readonly isBrokenOff?: boolean;
  readonly nonAnswer?: NonAnswer;
}

const DETAIL_WIDTH = 2000;

/** Whatever happened, as an answer: a failure is one with an `error`, and what was said before it. */
export function answerOf(outcome: Ending, redactor: Redactor): Answer {
  const { failure, nonAnswer, hidden, latencyMs, replayedMs = 0 } = outcome;
  const read = outcome.record === undefined ? undefined : readRecord(outcome.record);
  const { record = {}, recorded = {} } = typeof read === "object" ? read : {};
  const error = nonAnswer?.message ?? (failure && describe(failure, redactor)) ??
    (typeof read === "string" ? read : undefined);
  const latency_ms = (recorded.metrics?.latency_ms ?? Math.round(latencyMs * 10) / 10) + replayedMs;
  const added = {
    ...error !== undefined && { error },
    metrics: { ...recorded.metrics, latency_ms },
  };
  return {
    record: { ...record, ...added },
    recorded: { ...recorded, ...added, ...hidden && { agentproof: { hidden } } },
    isBrokenOff: error !== undefined,
    nonAnswer,
  };
}

/** The agent's words are cut only once they are masked, and then between two of them. */
function describe({ message, consequence: { detail } }: CallFailure, redactor: Redactor): string {
  if (!detail) return message;
  const safe = redactor.names(detail);
  if (safe.length <= DETAIL_WIDTH) return `${message}: ${safe}`;
  return `${message}: ${safe.slice(0, safe.lastIndexOf(" ", DETAIL_WIDTH) + 1)}…`;
}
