/** What is said of a judged trial: how each rule came out, and whether a human is to see it. */

import type { Json } from "../../base/json/value.ts";
import type { TrialResult } from "../../core/engine/judge.ts";
import type { Diagnostic } from "../../core/results/diagnostic.ts";
import type { ToolCall, Trial } from "../../core/results/trial.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import type { RunLog } from "../journal/run_log.ts";
import type { NonAnswer } from "./_attempts.ts";

/** The part of a log that follows from judging. All of it is masked. */
export type LoggedVerdict = Omit<RunLog, "run_id" | "suite" | "case" | "trial" | "started_at">;

export function verdictOf(
  { status, trial, validations = [] }: TrialResult,
  mask: Mask,
): LoggedVerdict {
  // Errors route, and so does doubt. Other warnings do not, even when `--strict` fails them.
  const routing_reasons = validations
    .filter(({ rule, severity, passed, code }) =>
      !passed && code !== "blocked" && (severity === "error" || rule === "confidence_threshold")
    )
    .map(({ rule, message }) => `${rule}: ${message}`);
  return {
    ...maskedTrial(trial, mask),
    status,
    routed_to_human: routing_reasons.length > 0,
    routing_reasons,
    validations,
  };
}

/** The result of a trial that is no answer, and so is not judged. */
export function nonAnswerResult(
  trial: Trial,
  { evidence, ...nonAnswer }: NonAnswer,
  mask?: Mask,
): TrialResult {
  return {
    status: "errored",
    trial: { ...trial, error: nonAnswer.message },
    findings: [],
    problems: [{
      ...nonAnswer,
      severity: "error",
      ...mask && evidence && { evidence: evidence(mask) },
    }],
    unforgivable: false,
    wanting: true,
  };
}

/** For a trial that was not judged. That is no fault of the agent's, so it is not routed. */
export function noVerdict(trial: Trial, faults: readonly Diagnostic[], mask: Mask): LoggedVerdict {
  return {
    ...maskedTrial(trial, mask),
    status: "errored",
    routed_to_human: false,
    routing_reasons: [],
    validations: faults.map(({ rule, severity, message }) => ({
      rule,
      severity,
      passed: false,
      message: mask.message(message),
    })),
  };
}

function maskedTrial(
  { input = null, actual = null, calls, stop, error, metrics }: Trial,
  mask: Mask,
): Pick<LoggedVerdict, "input" | "actual" | "tool_calls" | "stop" | "error" | "metrics"> {
  return {
    input: mask.value(input),
    actual: mask.value(actual),
    tool_calls: calls?.map((call) => maskedCall(call, (value) => mask.value(value))),
    stop,
    error: error === undefined ? undefined : mask.text(error),
    metrics: Object.fromEntries(Object.entries(metrics).map(([k, v]) => [mask.message(k), v])),
  };
}

export function maskedCall(call: ToolCall, mask: (value: Json) => Json): ToolCall {
  const masked = <T extends Json>(value?: T) => value === undefined ? value : mask(value) as T;
  return {
    name: masked(call.name)!,
    args: masked(call.args),
    raw_args: masked(call.raw_args),
    result: mask(call.result),
    failed: call.failed,
  };
}
