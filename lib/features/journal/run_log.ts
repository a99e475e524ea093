/** The record of one run, as it is stored. Fields may be added, but never changed. */

import type { Json } from "../../base/json/value.ts";
import { entriesOf, listOf, refine } from "../../base/shape/combinators.ts";
import {
  amount,
  anything,
  boolean,
  count,
  name,
  number,
  text,
  word,
} from "../../base/shape/scalars.ts";
import type { Infer } from "../../base/shape/shape.ts";
import type { Metrics } from "../../core/results/trial.ts";
import { Mask } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { decode, encode, moment, openObject, type StoredFormat } from "./_stored.ts";

const toolCall = refine(
  openObject(
    {
      name: text,
      args: anything,
      raw_args: text,
      result: anything,
      failed: boolean,
      thread: count,
    },
    ["name", "failed"],
  ),
  (call) => ({ ...call, thread: call.thread ?? 0 }),
);

const request = openObject(
  { method: text, url: text, body: anything, status: count },
  ["method", "url", "status"],
);

const message = openObject(
  { role: word("system", "user", "assistant"), text, calls: listOf(toolCall) },
  ["role", "text", "calls"],
);

const validation = openObject(
  { rule: text, severity: word("error", "warning"), passed: boolean, code: text, message: text },
  ["rule", "severity", "passed", "message"],
);

const problem = openObject({
  rule: text,
  message: text,
  evidence: listOf(openObject({ label: text, text, lines: listOf(text) }, ["label"])),
}, ["rule", "message", "evidence"]);

const score = openObject(
  { name: text, measure: word("accuracy", "mean"), value: refine(number, Number) },
  ["name", "measure", "value"],
);

// An id becomes a file name and a header, so it may hold nothing that means something in either.
const runId = refine(
  name,
  (id, reading) =>
    /^\w[\w.-]{0,99}$/.test(id) ? id : reading.reject('"run_id" must be letters and digits'),
);

const fields = openObject({
  // Unique, and in the order of time. It is also the name of the file.
  run_id: runId,
  suite: text,
  case: text,
  trial: count,
  // The same for two runs of the same task against the same target.
  task_key: text,
  started_at: moment,
  model: text,
  input: anything,
  actual: anything,
  tool_calls: listOf(toolCall),
  requests: listOf(request),
  messages: listOf(message),
  stop: word("finished", "tool_call", "cut_off", "refused", "other"),
  error: text,
  metrics: refine(entriesOf(text, amount), (entries): Metrics => Object.fromEntries(entries)),
  // Its answer was paid for in another run. This has its cost, and `metrics` only the money spent.
  reused: openObject({ cost_usd: amount }, []),
  status: word("passed", "failed", "errored"),
  routed_to_human: boolean,
  routing_reasons: listOf(text),
  // What shows those reasons, such as the value that was expected.
  problems: listOf(problem),
  validations: listOf(validation),
  // One of those failed for a call or a request, and not for the output.
  failed_on_calls: boolean,
  // What it added to each of the suite's scores: 1 or 0 to an accuracy.
  scores: listOf(score),
  // What `run --resume` needs in order not to send the task again.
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

const runLog = refine(
  fields,
  (log) => ({ suite: "", trial: 1, input: null as Json, actual: null as Json, ...log }),
);

/** One task sent to an agent: what came back, the verdict, and whether a human is to see it. */
export type RunLog = Readonly<Infer<typeof runLog>>;

const RUN_LOG: StoredFormat<RunLog> = { noun: "run log", version: 1, shape: runLog };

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
