/** What is said of a judged trial: how each rule came out, and whether a human is to see it. */

import type { Explained } from "../../core/engine/explain.ts";
import type { Violated } from "../../core/engine/judge.ts";
import { markOf, type Score, worthOf } from "../../core/engine/scores/score.ts";
import { headlineOf } from "../../core/reporters/check/scores.ts";
import type { Diagnostic } from "../../core/results/diagnostic.ts";
import { maskedCall, maskedRequest, type Trial } from "../../core/results/trial.ts";
import { type Mask, maskCredentials } from "../../core/secrets/mask.ts";
import { type Masked, ours } from "../../core/secrets/masked.ts";
import type { RunLog } from "../journal/run_log.ts";
import type { NonAnswer } from "./_attempts.ts";

/** The part of a log that follows from judging. */
export type LoggedVerdict = Masked<
  Omit<RunLog, "run_id" | "suite" | "case" | "trial" | "started_at">
>;

export function verdictOf(
  { status, trial, violations, validations = [], problems = [] }: Explained,
  mask: Mask,
): LoggedVerdict {
  // Errors route, and so does doubt. Other warnings do not, even when `--strict` fails them.
  const doubts = violations.flatMap(({ check }) => check.isDoubt ? check.name : []);
  const routing_reasons = validations
    .filter(({ rule, severity, passed, code }) =>
      !passed && code !== "blocked" && (severity === "error" || doubts.includes(rule))
    )
    .map(({ rule, message }) => ours`${rule}: ${message}`);
  const shown = problems.flatMap(({ rule, severity, message, evidence }) =>
    evidence && (severity === "error" || doubts.includes(rule)) ? { rule, message, evidence } : []
  );
  return {
    ...maskedTrial(trial, mask),
    status,
    routed_to_human: routing_reasons.length > 0,
    routing_reasons,
    problems: shown.length > 0 ? shown : undefined,
    validations,
    failed_on_calls: violations.some(isOfCalls) || undefined,
  };
}

const CONDUCT: readonly unknown[] = ["@calls", "@requests"];

/** A violation with no place of its own, as of `any_of` or `expr`, goes by what its check reads. */
function isOfCalls({ check, violation: { path, calls } }: Violated): boolean {
  if (check.severity !== "error") return false;
  if (calls || path) return Boolean(calls) || CONDUCT.includes(path![0]);
  return check.notes.some((note) => note.kind === "root" && CONDUCT.includes(note.name));
}

/** What a trial adds to each score. One that cannot be measured ends the run, once it is logged. */
export function loggedScores(scores: readonly Score[], trial: Trial): RunLog["scores"] {
  try {
    return scores.map((score) => (
      { name: score.name, measure: headlineOf(score), value: worthOf(markOf(score, trial)) }
    ));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
}

/** The result of a trial that is no answer, and so is not judged. */
export function nonAnswerResult(
  trial: Trial,
  { evidence, ...nonAnswer }: NonAnswer,
  mask?: Mask,
): Explained {
  return {
    status: "errored",
    trial: { ...trial, error: nonAnswer.message },
    violations: [],
    problems: [{
      ...maskCredentials(nonAnswer),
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
      rule: maskCredentials(rule),
      severity,
      passed: false,
      message: mask.wording(message),
    })),
  };
}

function maskedTrial(
  { input = null, actual = null, calls, requests, stop, error, metrics }: Trial,
  mask: Mask,
): Omit<LoggedVerdict, "status" | "routed_to_human" | "routing_reasons" | "validations"> {
  return {
    input: mask.value(input),
    actual: mask.value(actual),
    tool_calls: calls?.map((call) => maskedCall(call, (value) => mask.value(value))),
    requests: requests?.map((request) => maskedRequest(request, (value) => mask.value(value))),
    stop,
    error: mask.value(error),
    metrics: Object.fromEntries(Object.entries(metrics).map(([k, v]) => [mask.wording(k), v])),
  };
}
