/** Holds one trial to its case's contract. `check`, `run` and the library all judge here. */

import { UndecidedPattern } from "../../base/regex/pattern.ts";
import type { Concealment } from "../../base/shape/shape.ts";
import { truncate } from "../../base/text/wording.ts";
import type { Violation } from "../assertions/assertion.ts";
import { type Check, isSecurity } from "../assertions/check.ts";
import { inputError } from "../results/diagnostic.ts";
import type { Problem, Validation } from "../results/report.ts";
import { isUsable, type Trial } from "../results/trial.ts";
import type { Mask } from "../secrets/mask.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { Explainer } from "./_explain.ts";
import { type Case, placeOf } from "./case.ts";
import { concealments, reads } from "./contract.ts";
import { dueOf } from "./preamble.ts";
import { textsOf, withAnswerTraced } from "./trial.ts";

export interface JudgeOptions {
  readonly redactor: Redactor;
  /** Warnings fail a trial. */
  readonly strict?: boolean;
  /** Leave the evidence out of problems, to keep a great many of them small. */
  readonly brief?: boolean;
  /** Say how every check came out, not only those that failed. */
  readonly validate?: boolean;
  /** Nothing of the trial will be shown, so leave out its problems, and the search for secrets. */
  readonly verdictOnly?: boolean;
}

/** A violation, and the check that it is of. It is not masked. */
export interface Finding {
  readonly check: Check;
  readonly violation: Violation;
}

/** The verdict on one trial. */
export interface TrialResult {
  readonly status: "passed" | "failed" | "errored";
  /** The trial as the checks saw it. Not masked. */
  readonly trial: Trial;
  /** Everything that did not hold. Not masked. */
  readonly findings: readonly Finding[];
  /** The findings as they may be shown. */
  readonly problems: readonly Problem[];
  /** A security check failed. */
  readonly unforgivable: boolean;
  /** It is no trial of this task, so the case lacks one, which no pass rate forgives either. */
  readonly wanting?: boolean;
  /** Its case is among the first to fail for some reason, so reports show it however many fail. */
  readonly isExample?: boolean;
  /** The probable slips in the suite that it showed up. */
  readonly slips?: readonly Problem[];
  /** How each check came out, if that was asked for. Masked. */
  readonly validations?: readonly Validation[];
}

const NONE: readonly never[] = [];
const NO_ANSWER: Violation = { message: "there is no answer to check", blocked: true };

/** The mask for whatever is shown of a trial: what its contract conceals, and `more`. */
export function maskFor(
  subject: Case,
  trial: Trial,
  redactor: Redactor,
  more: Concealment = {},
): Mask {
  const all = [more, ...concealments(subject.contract.checks)];
  return withAnswerTraced(redactor.mask(all, textsOf(trial)), trial);
}

/** Throws an `InputError` if a check cannot be made. */
export function judgeTrial(subject: Case, trial: Trial, options: JudgeOptions): TrialResult {
  const { redactor, strict, brief, validate } = options;
  const all = allFindings(subject, trial, redactor);
  if (all.length === 0 && !validate) {
    return { status: "passed", trial, findings: NONE, problems: NONE, unforgivable: false };
  }

  const findings = all.filter(({ violation }) => !violation.slip && !violation.blocked);
  const failing = findings.filter(({ check }) => check.severity === "error" || strict);
  const wanting = trial.stale === "surely";
  const isErrored = trial.error !== undefined || wanting;
  const status = isErrored ? "errored" : failing.length > 0 ? "failed" : "passed";
  const unforgivable = failing.some(({ check, violation }) => isSecurity(check, violation));
  if (options.verdictOnly) {
    return { status, trial, findings, problems: NONE, unforgivable, wanting };
  }

  const mask = maskFor(subject, trial, redactor);
  if (
    findings.some(({ check, violation }) =>
      isSecurity(check, violation) && concealments([check]).some(({ patterns }) => patterns)
    )
  ) {
    redactor.learn(mask.matched);
  }
  const explainer = explainerFor(subject, trial, redactor, mask);
  return {
    status,
    trial,
    findings,
    problems: explainer.problems(findings, !brief),
    unforgivable,
    wanting,
    slips: all.filter(({ violation }) => violation.slip).map((slip) => explainer.slip(slip)),
    validations: validate ? explainer.validations(all) : undefined,
  };
}

/** A result that was judged in `brief`, with the evidence of its problems after all. */
export function withEvidence(subject: Case, result: TrialResult, redactor: Redactor): TrialResult {
  const explainer = explainerFor(subject, result.trial, redactor);
  return { ...result, problems: explainer.problems(result.findings, true) };
}

function explainerFor(
  subject: Case,
  trial: Trial,
  redactor: Redactor,
  mask = maskFor(subject, trial, redactor),
): Explainer {
  const strictMask = () => maskFor(subject, trial, redactor, { personal: true });
  return new Explainer(subject, trial, mask, strictMask);
}

function allFindings(subject: Case, trial: Trial, redactor: Redactor): Finding[] {
  const { contract } = subject;
  const findings: Finding[] = [];
  for (const check of dueOf(contract.preamble, trial)) {
    const violations = check.judge(trial);
    if (violations.length === 0 || check.applies?.((root) => reads(contract, root)) === false) {
      continue;
    }
    for (const violation of violations) findings.push({ check, violation });
  }
  // Without a usable answer the other checks would only repeat that, but a leak is still a leak.
  const usable = isUsable(trial);
  for (const check of contract.checks) {
    const violations = usable || check.security
      ? runCheck(subject, check, trial, redactor)
      : [NO_ANSWER];
    for (const violation of violations) {
      findings.push({
        check,
        violation: usable || (isSecurity(check, violation) && !violation.undecidable)
          ? violation
          : NO_ANSWER,
      });
    }
  }
  return findings;
}

function runCheck(
  subject: Case,
  check: Check,
  trial: Trial,
  redactor: Redactor,
): readonly Violation[] {
  try {
    return check.judge(trial);
  } catch (error) {
    const place = placeOf(subject, check);
    const where = `in case ${subject.id}`;
    if (error instanceof UndecidedPattern) {
      const source = truncate(redactor.name(error.source), 200);
      const help = "simplify its back-references or its nested counts";
      throw inputError(check.name, `the pattern ${source} ${error.message} ${where}`, {
        place,
        help,
      });
    }
    const reason = error instanceof Error ? error.message : String(error);
    const masked = truncate(maskFor(subject, trial, redactor).text(reason), 300);
    throw inputError(check.name, `the check could not be made ${where}: ${masked}`, { place });
  }
}
