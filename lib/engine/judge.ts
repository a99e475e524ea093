/** Holds one trial to its case's contract. `check`, `run` and the library all judge here. */

import type { Violation } from "../assertions/assertion.ts";
import { parseEmbeddedJson } from "../json/embedded.ts";
import { JsonError } from "../json/parse.ts";
import { UndecidedPattern } from "../regex/pattern.ts";
import { inputError, type Place, type Severity } from "../results/diagnostic.ts";
import type { Problem, Validation } from "../results/report.ts";
import type { Trial } from "../results/trial.ts";
import { type Concealment, maskCredentials } from "../secrets/mask.ts";
import { positionsIn } from "../text/lines.ts";
import { plural, truncate } from "../text/wording.ts";
import { Explainer } from "./_explain.ts";
import { type Case, maskFor } from "./case.ts";
import type { Check } from "./contract.ts";
import { applyHarness } from "./harness.ts";

export interface JudgeOptions {
  /** Warnings fail a trial. */
  readonly strict?: boolean;
  /** Leave the evidence out of problems, to keep a great many of them small. */
  readonly brief?: boolean;
  /** What to mask besides what the contract conceals. */
  readonly conceal?: Concealment;
}

/** A violation, and the rule that it breaks. It is not masked. */
export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  readonly violation: Violation;
  /** Absent for the harness's rules, a recorded error and an output that does not parse. */
  readonly check?: Check;
}

/** The verdict on one trial. */
export interface TrialResult {
  readonly status: "passed" | "failed" | "errored";
  /** The trial as the checks saw it, its output parsed if the contract says so. Not masked. */
  readonly trial: Trial;
  /** Everything that did not hold. Not masked. */
  readonly findings: readonly Finding[];
  /** The findings as they may be shown. */
  readonly problems: readonly Problem[];
  /** A security check failed. */
  readonly unforgivable: boolean;
  /** What the patterns matched, if `forbidden` failed. Never to be shown. */
  readonly leaks?: readonly string[];
  /** How each of the harness's rules came out, if there is a harness. Masked. */
  readonly validations?: readonly Validation[];
}

/** A `*` over a long list may fail for every item; this many say all that there is to say. */
const MOST_PROBLEMS_PER_CHECK = 50;
const NONE: readonly never[] = [];

/** Throws an `InputError` if a check cannot be decided. */
export function judgeTrial(
  subject: Case,
  recorded: Trial,
  options: JudgeOptions = {},
): TrialResult {
  const { contract } = subject;
  const { trial, parseFault } = contract.parse ? withParsedOutput(recorded) : { trial: recorded };
  const findings: Finding[] = [];

  const outcomes = contract.harness && applyHarness(contract.harness, trial, parseFault);
  if (outcomes) {
    for (const { rule, severity, passed, blocked, message, actual } of outcomes) {
      if (!passed && !blocked) findings.push({ rule, severity, violation: { message, actual } });
    }
  } else if (trial.error !== undefined) {
    const violation = { message: "the attempt did not complete", actual: trial.error };
    findings.push({ rule: "error", severity: "error", violation });
  } else if (parseFault !== undefined) {
    const violation = { path: [], message: `is not JSON: ${parseFault}`, actual: trial.actual };
    findings.push({ rule: "parse", severity: "error", violation });
  }

  // Without a usable answer the other checks would only repeat that, but a leak is still a leak.
  const unusable = trial.error !== undefined || parseFault !== undefined;
  for (const check of contract.checks) {
    if (unusable && !check.assertion.security) continue;
    for (const violation of runCheck(subject, check, trial, options)) {
      if (unusable && violation.unrecorded) continue;
      findings.push({ rule: check.assertion.key, severity: check.severity, violation, check });
    }
  }
  if (findings.length === 0 && !outcomes) {
    return { status: "passed", trial, findings: NONE, problems: NONE, unforgivable: false };
  }

  const failing = findings.filter(({ severity }) => severity === "error" || options.strict);
  const mask = maskFor(contract, trial, options.conceal);
  const explainer = new Explainer(trial, mask);
  return {
    status: trial.error !== undefined ? "errored" : failing.length > 0 ? "failed" : "passed",
    trial,
    findings,
    problems: problemsOf(subject, findings, explainer, !options.brief),
    unforgivable: failing.some(({ check }) => check?.assertion.security),
    leaks: findings.some(({ check }) => check?.concealment?.patterns) ? mask.matched : undefined,
    validations: outcomes?.map(({ rule, severity, passed, message }) => ({
      rule,
      severity,
      passed,
      message: explainer.sentence(message),
    })),
  };
}

/** Each leak is looked for in all that the other trials show. */
const MOST_LEAKS = 1000;

/** Adds what `forbidden` found in a trial to what is to be hidden from the whole report. */
export function rememberLeaks(known: Set<string>, { leaks = NONE }: TrialResult): void {
  for (const leak of leaks) if (known.size < MOST_LEAKS) known.add(leak);
}

function withParsedOutput(trial: Trial): { trial: Trial; parseFault?: string } {
  if (typeof trial.actual !== "string") return { trial };
  try {
    return { trial: { ...trial, actual: parseEmbeddedJson(trial.actual) } };
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const { line, column } = positionsIn(trial.actual)(error.offset);
    return { trial, parseFault: `${error.message} (line ${line}, column ${column})` };
  }
}

function placeOf(subject: Case, check?: Check, violation?: Violation): Place | undefined {
  if (!check) return subject.place([]);
  const section = check.severity === "error" ? "assert" : "warn";
  return subject.place([section, check.assertion.key, ...violation?.at ?? []], check.inherited);
}

function runCheck(
  subject: Case,
  check: Check,
  trial: Trial,
  options: JudgeOptions,
): readonly Violation[] {
  try {
    return check.judge(trial);
  } catch (error) {
    const { key } = check.assertion;
    const place = placeOf(subject, check);
    const where = `in case ${maskCredentials(subject.id)}`;
    if (error instanceof UndecidedPattern) {
      const source = truncate(maskCredentials(error.source), 200);
      const help = "simplify its back-references or its nested counts";
      throw inputError(key, `the pattern ${source} ${error.message} ${where}`, { place, help });
    }
    const reason = error instanceof Error ? error.message : String(error);
    const masked = truncate(maskFor(subject.contract, trial, options.conceal).text(reason), 300);
    throw inputError(key, `the check could not be made ${where}: ${masked}`, { place });
  }
}

function problemsOf(
  subject: Case,
  findings: readonly Finding[],
  explainer: Explainer,
  withEvidence: boolean,
): Problem[] {
  const problems: Problem[] = [];
  const counts = new Map<Check | undefined, number>();
  for (const { rule, severity, violation, check } of findings) {
    const count = counts.set(check, (counts.get(check) ?? 0) + 1).get(check)!;
    if (count > MOST_PROBLEMS_PER_CHECK) continue;
    const place = placeOf(subject, check, violation);
    problems.push({ rule, severity, ...explainer.describe(violation, withEvidence), place });
  }
  for (const [check, count] of counts) {
    if (!check || count <= MOST_PROBLEMS_PER_CHECK) continue;
    problems.push({
      rule: check.assertion.key,
      severity: check.severity,
      message: `the check fails in ${plural(count - MOST_PROBLEMS_PER_CHECK, "more place")}`,
      place: placeOf(subject, check),
    });
  }
  return problems;
}
