/** The logs of our own `run`, which hold a trial as it was judged and so need no reader. */

import { readText } from "../../core/io/text.ts";
import type { Trial } from "../../core/results/trial.ts";
import { decodeRunLog } from "../journal/run_log.ts";

/** As the journal names them. */
const RUN_LOG = /(^|[\\/])\d{8}T\d{9}Z-[\da-f]{12}\.json$/;

export function isRunLog(file: string): boolean {
  return RUN_LOG.test(file);
}

/** Whether a file is a reviewer's decision, or a copy of a run that waits for a webhook. */
export function isBesideRunLogs(file: string): boolean {
  return isRunLog(file) && /(^|[\\/])(decisions|outbox)[\\/][^\\/]+$/.test(file);
}

/** Throws an `InputError` if the log is damaged. */
export function readRunLog(file: string): { readonly id: string; readonly trial: Trial } {
  const log = decodeRunLog(readText(file), file);
  const { input, actual, messages, tool_calls: calls, stop, error, model, reused } = log;
  // A replay's tokens are counted, so their cost is too.
  const { cost_usd: _spent, ...unpaid } = log.metrics;
  const metrics = reused ? { ...unpaid, ...reused } : log.metrics;
  const made = messages?.flatMap(({ calls }, message) => calls.map(() => message)) ?? [];
  const timing = made.length === calls?.length
    ? made.map((message, index) => ({ message, seenFrom: index + 1 }))
    : undefined;
  const charges = [{ model, input: metrics.input_tokens ?? 0, output: metrics.output_tokens ?? 0 }];
  const said = { input: input ?? undefined, actual: actual ?? undefined, messages };
  return { id: log.case, trial: { ...said, calls, timing, stop, error, metrics, charges } };
}
