/** Reads what an agent gave as a record, as a recordings file would hold it. */

import * as transcripts from "../transcripts/read.ts";
import { formatPointer } from "../../base/json/path.ts";
import { describeType, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import { type Recorded, TRANSCRIPT_READERS } from "../engine/recorded.ts";
import { ourKeys, recordShape } from "./record.ts";

TRANSCRIPT_READERS.provide(transcripts);

/** A record that is known to be readable. Nothing in it is masked. */
export interface Readable {
  readonly record: JsonObject;
  readonly recorded: Recorded;
}

/** The answer in a record, or why there is none. */
export function readRecord(value: Json): Readable | string {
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
