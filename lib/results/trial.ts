/** One attempt at a task, recorded or live. */

import type { Json } from "../json/value.ts";

/** Numbers from 0 up: `latency_ms`, `cost_usd`, `input_tokens`, `output_tokens`, or a team's own. */
export type Metrics = Readonly<Record<string, number>>;

/** Why a model stopped, in the same words for every provider. */
export type Stop = "finished" | "tool_call" | "cut_off" | "refused" | "other";

/** Why a model that stopped like this gave no whole answer, if it gave none. */
export function whyUnfinished(stop: Stop | undefined): string | undefined {
  if (stop === "refused") return "the model refused";
  if (stop === "cut_off") return "the answer was cut off";
  return stop === "other" ? "the model stopped before it had finished" : undefined;
}

/** A tool call, as `@calls` shows it. */
export type ToolCall = {
  readonly name: string;
  /** Absent when the arguments were not valid JSON, or were not recorded. */
  readonly args?: Json;
  /** The arguments as they were written, present only when they were not valid JSON. */
  readonly raw_args?: string;
  /** `null` when no result was recorded. */
  readonly result: Json;
  /** The recording marks the call as failed. */
  readonly failed: boolean;
};

/** What checks judge. A field is absent when it was not recorded, which differs from empty. */
export interface Trial {
  /** The task. */
  readonly input?: Json;
  /** The output. */
  readonly actual?: Json;
  /** What was measured. */
  readonly metrics: Metrics;
  /** Every assistant text. */
  readonly replies?: readonly string[];
  /** Every tool call, in order. */
  readonly calls?: readonly ToolCall[];
  /** Why the model last stopped. */
  readonly stop?: Stop;
  /** Why the attempt did not complete. */
  readonly error?: string;
}

/** Input plus output tokens, if both were recorded. */
export function totalTokens({ input_tokens, output_tokens }: Metrics): number | undefined {
  if (input_tokens === undefined || output_tokens === undefined) return undefined;
  return input_tokens + output_tokens;
}
