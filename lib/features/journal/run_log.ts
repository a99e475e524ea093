/** The record of one run, as it is stored. Fields may be added, but never changed. */

import type { Json } from "../../base/json/value.ts";
import { entriesOf, listOf, refine } from "../../base/shape/combinators.ts";
import { amount, anything, boolean, count, name, text, word } from "../../base/shape/scalars.ts";
import type { Validation } from "../../core/results/report.ts";
import type { Message, Metrics, Stop, ToolCall } from "../../core/results/trial.ts";
import { Mask } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { decode, encode, moment, openObject, type StoredFormat } from "./_stored.ts";

/** One task sent to an agent: what came back, the verdict, and whether a human is to see it. */
export interface RunLog {
  /** Unique, and in the order of time. It is also the name of the file. */
  readonly run_id: string;
  /** The suite's name. */
  readonly suite: string;
  /** The case's id. */
  readonly case: string;
  /** Which of the case's trials this is, from 1. */
  readonly trial: number;
  /** The same for two runs of the same task against the same target. It is opaque. */
  readonly task_key?: string;
  /** When the task was sent, in ISO 8601. */
  readonly started_at: string;
  /** The model that was asked, if the target has one. */
  readonly model?: string;
  /** The task. */
  readonly input: Json;
  /** The output as the checks saw it; `null` if there was none. */
  readonly actual: Json;
  /** The tool calls, if the target reported them. */
  readonly tool_calls?: readonly ToolCall[];
  /** The conversation, if the target gave a transcript. */
  readonly messages?: readonly Message[];
  /** Why the model last stopped. */
  readonly stop?: Stop;
  /** Why the call did not complete. */
  readonly error?: string;
  /** What was measured. */
  readonly metrics: Metrics;
  /** `failed` is a wrong answer; `errored` is no answer. */
  readonly status: "passed" | "failed" | "errored";
  /** Whether the run went to the review queue. */
  readonly routed_to_human: boolean;
  /** Why it did, a sentence each. */
  readonly routing_reasons: readonly string[];
  /** How each rule came out. */
  readonly validations: readonly Validation[];
  /** What `run --resume` needs in order not to send the task again. It is opaque. */
  readonly resume?: Json;
}

const toolCall = openObject(
  { name: text, args: anything, raw_args: text, result: anything, failed: boolean },
  ["name", "result", "failed"],
);

const message = openObject(
  { role: word("system", "user", "assistant"), text, calls: listOf(toolCall) },
  ["role", "text", "calls"],
);

const validation = openObject(
  { rule: text, severity: word("error", "warning"), passed: boolean, code: text, message: text },
  ["rule", "severity", "passed", "message"],
);

// An id becomes a file name and a header, so it may hold nothing that means something in either.
const runId = refine(
  name,
  (id, reading) =>
    /^\w[\w.-]{0,99}$/.test(id) ? id : reading.reject('"run_id" must be letters and digits'),
);

const fields = openObject({
  run_id: runId,
  suite: text,
  case: text,
  trial: count,
  task_key: text,
  started_at: moment,
  model: text,
  input: anything,
  actual: anything,
  tool_calls: listOf(toolCall),
  messages: listOf(message),
  stop: word("finished", "tool_call", "cut_off", "refused", "other"),
  error: text,
  metrics: refine(entriesOf(text, amount), (entries): Metrics => Object.fromEntries(entries)),
  status: word("passed", "failed", "errored"),
  routed_to_human: boolean,
  routing_reasons: listOf(text),
  validations: listOf(validation),
  resume: anything,
}, [
  "run_id",
  "case",
  "started_at",
  "metrics",
  "status",
  "routed_to_human",
  "routing_reasons",
  "validations",
]);

const RUN_LOG: StoredFormat<RunLog> = {
  noun: "run log",
  version: 1,
  shape: refine(fields, (log) => ({ suite: "", trial: 1, input: null, actual: null, ...log })),
};

export function encodeRunLog(log: Masked<RunLog>): Masked {
  return encode(RUN_LOG, log);
}

/** Reads the text of a log's file, or throws an `InputError` that names `file`. */
export function decodeRunLog(content: string, file: string): RunLog {
  return decode(RUN_LOG, content, file);
}

/** A log is masked when it is written, but files are copied and edited, so again on the way out. */
export function withoutCredentials(log: RunLog): Masked<RunLog> {
  return new Mask().value(log as unknown as Json) as unknown as Masked<RunLog>;
}
