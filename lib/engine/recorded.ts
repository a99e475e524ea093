/** The keys of one recorded trial, as cases, records and programs give them. */

import { isObject, type Json, type JsonObject } from "../json/value.ts";
import type { Metrics, ToolCall, Trial } from "../results/trial.ts";
import { type Prices, usageMetrics } from "../results/usage.ts";
import { described, listOf, object, type ObjectOf, refine } from "../shape/combinators.ts";
import { amount, anything, boolean, name, text } from "../shape/scalars.ts";
import type { Shape } from "../shape/shape.ts";
import type * as Transcripts from "../transcripts/read.ts";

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
    { name, args: anything, raw_args: text, result: anything, failed: boolean, id: anything },
    ["name"],
  ),
  ({ name, args = {}, raw_args, result = null, failed = false }) =>
    raw_args === undefined ? { name, args, result, failed } : { name, raw_args, result, failed },
);

/** The shapes of a trial's keys. */
export type TrialFields = {
  readonly actual: Shape<Json>;
  readonly metrics: Shape<Metrics>;
  readonly transcript: Shape<Transcripts.Transcript>;
  readonly tool_calls: Shape<ToolCall[]>;
  readonly error: Shape<string>;
};

/** A trial's keys, once read. */
export type Recorded = ObjectOf<TrialFields, never>;

/** `readers` is called only on meeting a transcript, so that they need not be loaded before. */
export function trialFields(readers: () => typeof Transcripts): TrialFields {
  const transcript = refine(anything, (value, reading) => {
    try {
      return readers().readTranscript(value);
    } catch (error) {
      if (!(error instanceof readers().TranscriptError)) throw error;
      return reading.reject(error.message, error.help, error.at);
    }
  });
  return {
    actual: described("The recorded output: any JSON value.", anything),
    metrics: described("What was measured, as numbers from 0 up.", metrics),
    transcript: described("A message list, response body or trace, as it was saved.", transcript),
    tool_calls: described(
      "The tool calls, as a list of {name, args, result, failed}.",
      listOf(toolCall),
    ),
    error: described("Why the attempt did not complete, which makes the trial errored.", text),
  };
}

/** Whether any of a trial's keys is there. */
export function isRecorded({ actual, metrics, transcript, tool_calls, error }: Recorded): boolean {
  return actual !== undefined || (metrics ?? transcript ?? tool_calls ?? error) !== undefined;
}

/** What was given outright wins over what the transcript says. */
export function toTrial(recorded: Recorded, input: Json | undefined, prices: Prices): Trial {
  const { actual, metrics = {}, transcript, tool_calls, error } = recorded;
  return {
    input,
    actual: actual === undefined ? transcript?.text : actual,
    metrics: transcript ? { ...usageMetrics(transcript.usage, prices), ...metrics } : metrics,
    replies: transcript?.replies,
    calls: tool_calls ?? transcript?.calls,
    stop: transcript?.stop,
    error: error ?? transcript?.error,
  };
}
