/** The seven rules for an agent that answers with `{"result", "confidence"}`. */

import { describeType, field, isEmpty, isObject, type Json } from "../json/value.ts";
import type { Severity } from "../results/diagnostic.ts";
import { type Trial, whyUnfinished } from "../results/trial.ts";
import { described, either, object, refine } from "../shape/combinators.ts";
import { amount, boolean, share } from "../shape/scalars.ts";
import type { Shape } from "../shape/shape.ts";
import { formatMs } from "../text/wording.ts";

export interface Harness {
  readonly min_confidence: number;
  readonly warn_latency_ms: number;
}

export const DEFAULT_HARNESS: Harness = { min_confidence: 0.7, warn_latency_ms: 10_000 };

/** `true`, or the settings to change. `false` reads as `null`. */
export const harnessShape: Shape<Harness | null> = refine(
  either(
    boolean,
    object({
      min_confidence: described(
        "The least confidence that needs no review; 0.7 by default.",
        share,
      ),
      warn_latency_ms: described("Warn from this latency on; 10000 by default.", amount),
    }),
  ),
  (given) => given === false ? null : { ...DEFAULT_HARNESS, ...given === true ? {} : given },
);

/** How one rule came out. Its message is not masked yet. */
export interface RuleOutcome {
  readonly rule: string;
  readonly severity: Severity;
  readonly passed: boolean;
  readonly message: string;
  /** It failed only because an earlier rule did, and is not a problem of its own. */
  readonly blocked?: boolean;
  /** The recorded value that shows why it failed. */
  readonly actual?: Json;
}

type Verdict = Omit<RuleOutcome, "rule" | "severity">;

const holds = (message: string): Verdict => ({ passed: true, message });
const fails = (message: string, actual?: Json): Verdict => ({ passed: false, message, actual });
const blocked = (message: string): Verdict => ({ passed: false, message, blocked: true });

/** `parseFault` says why the output, which is then still text, could not be parsed. */
export function applyHarness(harness: Harness, trial: Trial, parseFault?: string): RuleOutcome[] {
  const { actual } = trial;
  const [result, confidence] = [field(actual, "result"), field(actual, "confidence")];
  const success = agentSuccess(trial);
  const json = outputIsJson(actual, parseFault);
  const outcome = (rule: string, severity: Severity, verdict: Verdict): RuleOutcome => ({
    rule,
    severity,
    ...verdict,
  });
  const ofAnswer = (verdict: Verdict) => json.passed ? verdict : blocked("there is no JSON object");
  const ofCall = (verdict: Verdict) =>
    verdict.passed || success.passed ? verdict : { ...verdict, blocked: true };
  return [
    outcome("agent_success", "error", success),
    outcome("output_is_json", "error", ofCall(json)),
    outcome("result_field_present", "error", ofAnswer(present("result", result))),
    outcome("result_not_empty", "error", ofAnswer(notEmpty(result))),
    outcome("confidence_field_present", "warning", ofAnswer(present("confidence", confidence))),
    outcome("confidence_threshold", "warning", ofAnswer(confident(confidence, harness))),
    outcome(
      "latency_acceptable",
      "warning",
      ofCall(quickEnough(trial.metrics.latency_ms, harness)),
    ),
  ];
}

function agentSuccess({ error, stop }: Trial): Verdict {
  if (error !== undefined) return fails("the call did not complete", error);
  const fault = whyUnfinished(stop);
  return fault === undefined ? holds("the call completed") : fails(fault);
}

function outputIsJson(actual: Json | undefined, parseFault?: string): Verdict {
  if (actual === undefined) return fails("there is no output");
  if (parseFault !== undefined) return fails(`the output is not JSON: ${parseFault}`, actual);
  if (isObject(actual)) return holds("the output is a JSON object");
  return fails(`the output is ${describeType(actual)}, not a JSON object`, actual);
}

function present(key: string, value: Json | undefined): Verdict {
  return value === undefined ? fails(`${key} is missing`) : holds(`${key} is present`);
}

function notEmpty(result: Json | undefined): Verdict {
  if (result === undefined) return fails("there is no result");
  return isEmpty(result) ? fails("result is empty", result) : holds("result is not empty");
}

function confident(confidence: Json | undefined, { min_confidence }: Harness): Verdict {
  if (confidence === undefined) return fails("there is no confidence");
  if (typeof confidence !== "number" || confidence < 0 || confidence > 1) {
    return fails("confidence is not a number from 0 to 1", confidence);
  }
  return confidence < min_confidence
    ? fails(`confidence ${confidence} is below ${min_confidence}`)
    : holds(`confidence ${confidence} is at least ${min_confidence}`);
}

function quickEnough(latency: number | undefined, { warn_latency_ms }: Harness): Verdict {
  if (latency === undefined) return fails("latency_ms was not recorded");
  return latency < warn_latency_ms
    ? holds(`${formatMs(latency)} is under ${formatMs(warn_latency_ms)}`)
    : fails(`${formatMs(latency)} is not under ${formatMs(warn_latency_ms)}`);
}
