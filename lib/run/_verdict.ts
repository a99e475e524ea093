/** What is said of a judged trial: how each rule came out, and whether a human is to see it. */

import type { Case } from "../engine/case.ts";
import type { Check } from "../engine/contract.ts";
import type { TrialResult } from "../engine/judge.ts";
import type { RunLog } from "../journal/run_log.ts";
import type { Json } from "../json/value.ts";
import type { Diagnostic } from "../results/diagnostic.ts";
import type { Validation } from "../results/report.ts";
import type { ToolCall, Trial } from "../results/trial.ts";
import type { Mask } from "../secrets/mask.ts";
import { truncate } from "../text/wording.ts";

/** The part of a log that follows from judging. All of it is masked. */
export type Verdict = Omit<RunLog, "run_id" | "suite" | "case" | "trial" | "started_at">;

const REASON_WIDTH = 300;

export function verdictOf(subject: Case, result: TrialResult, mask: Mask): Verdict {
  const shown = maskedTrial(result.trial, mask);
  const validations = validationsOf(subject, result, shown.error);
  const routing_reasons = reasonsToRoute(validations, result);
  return {
    ...shown,
    status: result.status,
    routed_to_human: routing_reasons.length > 0,
    routing_reasons,
    validations,
  };
}

/** For a trial whose checks could not be made. That is the suite's fault, so it is not routed. */
export function noVerdict(trial: Trial, faults: readonly Diagnostic[], mask: Mask): Verdict {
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
): Pick<Verdict, "input" | "actual" | "tool_calls" | "stop" | "error" | "metrics"> {
  return {
    input: mask.value(input),
    actual: mask.value(actual),
    tool_calls: calls?.map((call) => maskedCall(call, mask)),
    stop,
    error: error === undefined ? undefined : mask.text(error),
    metrics: Object.fromEntries(Object.entries(metrics).map(([k, v]) => [mask.message(k), v])),
  };
}

function maskedCall({ name, args, raw_args, result, failed }: ToolCall, mask: Mask): ToolCall {
  const masked = <T extends Json>(value?: T) =>
    value === undefined ? value : mask.value(value) as T;
  return {
    name: mask.text(name),
    args: masked(args),
    raw_args: masked(raw_args),
    result: mask.value(result),
    failed,
  };
}

/** The harness's rules, or else a missing answer; and then each of the suite's own checks. */
function validationsOf({ contract }: Case, result: TrialResult, error?: string): Validation[] {
  const { problems, findings, trial } = result;
  const general = result.validations ??
    findings.flatMap(({ rule, severity, check }, index) =>
      check ? [] : { rule, severity, passed: false, message: problems[index].message }
    );
  // The engine makes only the security checks on an answer that is missing or does not parse.
  const unparsed = typeof trial.actual === "string" &&
    general.some(({ rule, passed }) => !passed && (rule === "parse" || rule === "output_is_json"));
  const unusable = error !== undefined || unparsed;
  const ofCheck = ({ assertion: { key: rule, security }, severity }: Check): Validation => {
    const problem = problems.find((other) => other.rule === rule && other.severity === severity);
    if (problem) return { rule, severity, passed: false, message: problem.message };
    return unusable && !(security && trial.actual !== undefined)
      ? { rule, severity, passed: false, message: "there is no answer to check" }
      : { rule, severity, passed: true, message: "the check holds" };
  };
  // A default and a case's own check of the same name are one rule to the reader.
  const checks = new Map(contract.checks.map((c) => [`${c.severity} ${c.assertion.key}`, c]));
  return [
    ...general.map((validation, index) =>
      index === 0 && error !== undefined
        ? { ...validation, message: truncate(error, REASON_WIDTH) }
        : validation
    ),
    ...Array.from(checks.values(), ofCheck),
  ];
}

/** Errors route, and so does doubt. Other warnings do not, even when `--strict` fails them. */
function reasonsToRoute(validations: readonly Validation[], { findings }: TrialResult): string[] {
  return validations
    .filter(({ rule, severity }) =>
      (severity === "error" || rule === "confidence_threshold") &&
      findings.some((finding) => finding.rule === rule && finding.severity === severity)
    )
    .map(({ rule, message }) => `${rule}: ${message}`);
}
