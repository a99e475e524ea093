/** Turns what a target gave into a record, as a recordings file would hold it. */

import { formatPointer } from "../../base/json/path.ts";
import { describeType, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import { type Recorded, TRANSCRIPT_READERS } from "../../core/engine/recorded.ts";
import { ourKeys, recordShape } from "../../core/records/record.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { Ending, NonAnswer } from "./_attempts.ts";
import type { CallFailure } from "./target.ts";
import * as transcripts from "../../core/transcripts/read.ts";

/** A record that is known to be readable. Nothing in it is masked. */
export interface Answer {
  readonly record: JsonObject;
  readonly recorded: Recorded;
  /** A request failed, so the task is worth sending again, whatever came before that. */
  readonly isBrokenOff?: boolean;
  readonly nonAnswer?: NonAnswer;
}

const DETAIL_WIDTH = 2000;

TRANSCRIPT_READERS.provide(transcripts);

/** Whatever happened, as an answer: a failure is one with an `error`, and what was said before it. */
export function answerOf(outcome: Ending, redactor: Redactor): Answer {
  const { failure, nonAnswer, latencyMs, replayedMs = 0 } = outcome;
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
    recorded: { ...recorded, ...added },
    isBrokenOff: error !== undefined,
    nonAnswer,
  };
}

/** The answer in a record, or why there is none. */
export function readRecord(value: Json): Answer | string {
  if (!isObject(value)) return `the record is ${describeType(value)}, not an object`;
  // The agent answers the task, and has no say in what the task or the right answer was.
  const { id: _id, input: _input, expected: _expected, agentproof: _mark, ...record } = ourKeys(
    value,
    [],
  );
  const reading = new Reading();
  const recorded = reading.read(recordShape, record)!;
  const [mistake] = reading.mistakes;
  if (mistake) {
    return `the answer is unreadable at ${formatPointer(mistake.at)}: ${mistake.message}`;
  }
  return hasOutput(recorded) || (recorded.error ?? recorded.transcript?.error) !== undefined
    ? { record, recorded }
    : 'the record has no "actual", "transcript", "tool_calls" or "error"';
}

/** Whether the agent said or did anything. A provider's error body is a transcript of nothing. */
export function hasOutput({ actual, transcript, tool_calls }: Recorded): boolean {
  if (actual !== undefined || tool_calls !== undefined) return true;
  if (transcript === undefined) return false;
  return transcript.error === undefined || transcript.replies.length + transcript.calls.length > 0;
}

/** The agent's words are cut only once they are masked, and then between two of them. */
function describe({ message, consequence: { detail } }: CallFailure, redactor: Redactor): string {
  if (!detail) return message;
  const safe = redactor.names(detail);
  if (safe.length <= DETAIL_WIDTH) return `${message}: ${safe}`;
  return `${message}: ${safe.slice(0, safe.lastIndexOf(" ", DETAIL_WIDTH) + 1)}…`;
}
