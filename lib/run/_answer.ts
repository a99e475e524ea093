/** Turns what a target gave into a record, and a record into a trial, just as `check` would. */

import type { Case } from "../engine/case.ts";
import { type Recorded, toTrial, trialFields } from "../engine/recorded.ts";
import { formatPointer } from "../json/path.ts";
import { someText } from "../json/texts.ts";
import { describeType, isObject, type Json, type JsonObject } from "../json/value.ts";
import { type Metrics, type Trial, whyUnfinished } from "../results/trial.ts";
import { priceOf, type Prices, type Usage, usageMetrics } from "../results/usage.ts";
import { maskCredentials } from "../secrets/mask.ts";
import { object } from "../shape/combinators.ts";
import { Reading } from "../shape/shape.ts";
import { Mistakes } from "../suite/mistakes.ts";
import { RecordReader } from "../suite/recordings.ts";
import * as transcripts from "../transcripts/read.ts";
import type { Outcome } from "./_attempts.ts";
import type { Secrets } from "./_secrets.ts";
import { CallFailure } from "./target.ts";

/** A record that is known to be readable. Nothing in it is masked. */
export interface Answer {
  readonly record: JsonObject;
  readonly recorded: Recorded;
}

const DETAIL_WIDTH = 2000;

const fields = trialFields(() => transcripts);
const shape = object(fields);
const reader = new RecordReader(fields, [], new Mistakes());

/** Whatever happened, as an answer: a failure is one with an `error` and nothing else. */
export function answerOf({ result, latencyMs }: Outcome, secrets: Secrets): Answer {
  const read = result instanceof CallFailure
    ? describe(result, secrets)
    : readRecord(result.record);
  const { record, recorded } = typeof read === "string"
    ? { record: { error: read }, recorded: { error: read } as Recorded }
    : read;
  const metrics = { latency_ms: latencyMs, ...recorded.metrics };
  return { record: { ...record, metrics }, recorded: { ...recorded, metrics } };
}

/** The answer in a record, or why there is none. */
export function readRecord(value: Json): Answer | string {
  if (!isObject(value)) return `the record is ${describeType(value)}, not an object`;
  const { id: _id, input: _input, ...record } = reader.mapped({
    value,
    place: () => ({ file: "" }),
  })!;
  const reading = new Reading();
  const recorded = reading.read(shape, record)!;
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
function describe({ message, consequence: { detail } }: CallFailure, secrets: Secrets): string {
  if (!detail) return message;
  const safe = maskCredentials(secrets.hide(detail));
  if (safe.length <= DETAIL_WIDTH) return `${message}: ${safe}`;
  return `${message}: ${safe.slice(0, safe.lastIndexOf(" ", DETAIL_WIDTH) + 1)}…`;
}

/** The trial in an answer. `model` is the one that was asked for. */
export function trialOf(
  { recorded }: Answer,
  subject: Case,
  model: string | undefined,
  prices: Prices,
): Trial {
  const trial = toTrial(recorded, subject.input, prices);
  const metrics = withCost(trial.metrics, recorded.transcript?.usage ?? [], model, prices);
  return { ...trial, metrics, error: trial.error ?? unfinished(trial, subject) };
}

/** A server may answer under another name than it was asked by, as llama.cpp does, or under none. */
function withCost(
  metrics: Metrics,
  usage: readonly Usage[],
  asked: string | undefined,
  prices: Prices,
): Metrics {
  if (metrics.cost_usd !== undefined) return metrics;
  const { input_tokens: input, output_tokens: output } = metrics;
  const totals = input === undefined || output === undefined ? [] : [{ input, output }];
  const calls = (usage.length > 0 ? usage : totals)
    .map((call: Usage) => priceOf(call.model, prices) ? call : { ...call, model: asked });
  const { cost_usd } = usageMetrics(calls, prices);
  return cost_usd === undefined ? metrics : { ...metrics, cost_usd };
}

/** A refusal or a cut-off is no answer, unless the harness or a check is there to judge that. */
function unfinished({ stop }: Trial, { contract }: Case): string | undefined {
  const fault = whyUnfinished(stop);
  if (fault === undefined || contract.harness) return undefined;
  const judged = contract.checks.some(({ written }) => someText(written, (t) => t === "@stop"));
  return judged ? undefined : fault;
}
