/** The keys of one recorded trial, as cases, records and programs give them. */

import { isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { Lazy } from "../../base/lazy.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { described, listOf, object, oneOrMore, refine } from "../../base/shape/combinators.ts";
import type { ObjectOf } from "../../base/shape/combinators.ts";
import { amount, anything, boolean, count, name, pattern, text } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import type { Envelope, Hidden, Metrics, ToolCall } from "../results/trial.ts";
import type { Transcript } from "../transcripts/read.ts";

/** Load it before reading a trial that has a `transcript`. */
export const TRANSCRIPT_READERS: Lazy<typeof import("../transcripts/read.ts")> = new Lazy(() =>
  import("../transcripts/read.ts")
);

const metrics: Shape<Metrics> = {
  expects: "an object of numbers",
  schema: {
    type: "object",
    properties: Object.fromEntries(
      ["latency_ms", "cost_usd", "input_tokens", "output_tokens"].map((
        key,
      ) => [key, amount.schema]),
    ),
    additionalProperties: amount.schema,
  },
  fits: isObject,
  read(value, reading) {
    let metrics = value as JsonObject;
    for (const key in metrics) {
      const metric = metrics[key];
      if (typeof metric === "number" && metric >= 0) continue;
      metrics = { ...metrics, [key]: reading.child(key, amount, metric) ?? 0 };
    }
    return metrics as Metrics;
  },
};

const toolCall: Shape<ToolCall> = refine(
  object(
    {
      name,
      args: anything,
      raw_args: text,
      result: anything,
      failed: boolean,
      thread: count,
      id: anything,
    },
    ["name"],
  ),
  ({ id: _id, args, failed = false, thread = 0, ...call }) => (
    { ...call, ...args !== undefined && call.raw_args === undefined && { args }, failed, thread }
  ),
);

/** The key `tool_errors`. */
export const toolErrors: Shape<Pattern[]> = described(
  "Patterns for the result of a call that failed, in place of the usual wordings.",
  oneOrMore(pattern, listOf(pattern)),
);

const transcript: Shape<Transcript> = refine(anything, (value, reading) => {
  const { readTranscript, TranscriptError } = TRANSCRIPT_READERS.code;
  try {
    return readTranscript(value);
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    return reading.reject(error.message, error.help, error.at);
  }
});

/** The shapes of a trial's keys. */
export const TRIAL_FIELDS = {
  actual: described("The recorded output: any JSON value.", anything),
  metrics: described("What was measured, as numbers from 0 up.", metrics),
  transcript: described("A message list, response body or trace, as it was saved.", transcript),
  tool_calls: described(
    "The tool calls, as a list of {name, args, result, failed}.",
    listOf(toolCall),
  ),
  error: described("Why the attempt did not complete, which makes the trial errored.", text),
};

/** A trial's keys, once read, and what a record says of the task that it answers. */
export type Recorded = ObjectOf<typeof TRIAL_FIELDS, never> & {
  readonly input?: Json;
  readonly expected?: Json;
  readonly meta?: Json;
  /**
   * No key of a record: the reader of a cassette adds them.
   * @internal
   */
  readonly envelopes?: readonly Envelope[];
  /**
   * No key of a record either: the values that `map` took from under a name such as `api_key`.
   * @internal
   */
  readonly labelled?: readonly Json[];
  /** The mark of a record that `run` made. */
  readonly agentproof?: {
    readonly input_hash?: string;
    readonly script_hash?: string;
    readonly target_hash?: string;
    readonly models_hash?: string;
    readonly held?: string;
    readonly hidden?: Hidden;
  };
};

/** Whether any of a trial's keys is there. */
export function isRecorded({ actual, metrics, transcript, tool_calls, error }: Recorded): boolean {
  return actual !== undefined || (metrics ?? transcript ?? tool_calls ?? error) !== undefined;
}
