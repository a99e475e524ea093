/** The seven rules for an agent that answers with `{"result", "confidence"}`. */

import { describeType, field, isEmpty, isObject, type Json } from "../../base/json/value.ts";
import { described, either, object, refine } from "../../base/shape/combinators.ts";
import { amount, boolean, share } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { formatMs } from "../../base/text/wording.ts";
import { HOLDS, type Violation } from "../assertions/assertion.ts";
import type { Check } from "../assertions/check.ts";
import type { Severity } from "../results/diagnostic.ts";
import type { Validation } from "../results/report.ts";
import { type Trial, whyUnfinished } from "../results/trial.ts";
import { ON_THE_RECORD, PREAMBLE } from "./preamble.ts";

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

/** The violation, or else what to say of a trial that meets the rule. */
type Rule = (trial: Trial) => Violation | string;

const RESULT_RULE = "result_field_present";

/** The preamble of every contract under the harness. */
export function harnessChecks({ min_confidence, warn_latency_ms }: Harness): Check[] {
  return [
    check("agent_success", "error", agentSuccess, { voids: "trial" }),
    check("output_is_json", "error", ofCall(outputIsJson), { voids: "answer" }),
    check(RESULT_RULE, "error", ofField("result", present("result"))),
    check("result_not_empty", "error", ofField("result", notEmpty)),
    check("confidence_field_present", "warning", ofField("confidence", present("confidence"))),
    check("confidence_threshold", "warning", ofField("confidence", confident(min_confidence)), {
      isDoubt: true,
    }),
    check("latency_acceptable", "warning", ofCall(quickerThan(warn_latency_ms))),
    ...ON_THE_RECORD,
  ];
}

/** The engine's own check of that name, for the stored results that know it by nothing else. */
export function ownCheck(name: string): Check | undefined {
  return OWN_CHECKS.find((check) => check.name === name);
}

const OWN_CHECKS = [...PREAMBLE, ...harnessChecks(DEFAULT_HARNESS)];

/** Whether a logged trial was asked for `{"result", "confidence"}`. */
export function hadHarness(
  { validations }: { readonly validations: readonly Validation[] },
): boolean {
  return validations.some(({ rule }) => rule === RESULT_RULE);
}

function check(name: string, severity: Severity, rule: Rule, more?: Partial<Check>): Check {
  return {
    ...more,
    name,
    severity,
    notes: rule === agentSuccess ? [{ kind: "root", name: "@stop", at: [] }] : [],
    judge(trial) {
      const outcome = rule(trial);
      return typeof outcome === "string" ? HOLDS : [outcome];
    },
    holds: (trial) => rule(trial) as string,
  };
}

/** A rule whose failure is no news once the call has failed. */
function ofCall(rule: Rule): Rule {
  return (trial) => {
    const outcome = rule(trial);
    const stands = typeof outcome === "string" || typeof agentSuccess(trial) === "string";
    return stands ? outcome : { ...outcome, blocked: true };
  };
}

type FieldRule = (value: Json | undefined) => Violation | string;

function ofField(key: string, rule: FieldRule): Rule {
  return ({ actual }) =>
    isObject(actual)
      ? rule(field(actual, key))
      : { message: "there is no JSON object", blocked: true };
}

function agentSuccess({ error, stop }: Trial): Violation | string {
  if (error !== undefined) {
    return { code: "error", message: "the call did not complete", actual: error };
  }
  const message = whyUnfinished(stop);
  return message === undefined ? "the call completed" : { code: stop, message };
}

function outputIsJson({ actual, unparsed }: Trial): Violation | string {
  if (actual === undefined) return { code: "not_recorded", message: "there is no output" };
  if (isObject(actual) && !unparsed) return "the output is a JSON object";
  return unparsed === undefined
    ? {
      code: "wrong_type",
      message: `the output is ${describeType(actual)}, not a JSON object`,
      actual,
    }
    : { code: unparsed.code, message: `the output ${unparsed.message}`, actual };
}

function present(key: string): FieldRule {
  return (value) =>
    value === undefined ? { code: "missing", message: `${key} is missing` } : `${key} is present`;
}

function notEmpty(actual: Json | undefined): Violation | string {
  if (actual === undefined) return { code: "missing", message: "there is no result" };
  return isEmpty(actual)
    ? { code: "empty", message: "result is empty", actual }
    : "result is not empty";
}

function confident(least: number): FieldRule {
  return (actual) => {
    if (actual === undefined) return { code: "missing", message: "there is no confidence" };
    if (typeof actual !== "number" || actual < 0 || actual > 1) {
      return { code: "wrong_type", message: "confidence is not a number from 0 to 1", actual };
    }
    return actual < least
      ? { code: "below_min", message: `confidence ${actual} is below ${least}` }
      : `confidence ${actual} is at least ${least}`;
  };
}

function quickerThan(limit: number): Rule {
  return ({ metrics: { latency_ms } }) => {
    if (latency_ms === undefined) {
      return { code: "not_recorded", message: "latency_ms was not recorded" };
    }
    return latency_ms < limit
      ? `${formatMs(latency_ms)} is under ${formatMs(limit)}`
      : { code: "over_limit", message: `${formatMs(latency_ms)} is not under ${formatMs(limit)}` };
  };
}
