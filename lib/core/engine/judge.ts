/** Holds one trial to a contract. It needs nothing else, and neither masks nor explains. */

import type { Violation } from "../assertions/assertion.ts";
import { type Check, isSecurity } from "../assertions/check.ts";
import { outcomeOf } from "../assertions/violation.ts";
import { isStale, isUsable, type Trial } from "../results/trial.ts";
import { concealments, type Contract, reads } from "./contract.ts";
import { gapsUnder } from "./gaps.ts";
import { dueOf, UNMASKED } from "./preamble.ts";
import { orWaive } from "./waivers.ts";

/** A violation, and the check that it is of. */
export interface Violated {
  readonly check: Check;
  readonly violation: Violation;
}

/** What a contract makes of one trial. Nothing in it is masked. */
export interface Verdict {
  readonly status: "passed" | "failed" | "errored";
  /** The trial as the checks saw it. */
  readonly trial: Trial;
  /** Everything that did not hold. */
  readonly violations: readonly Violated[];
  /** The checks that had nothing to judge, which is no fault of its own. */
  readonly remarks?: readonly Violated[];
  /** No pass rate forgives it: a security check failed. */
  readonly unforgivable: boolean;
  /** It is no trial of this task, so its case has too few, whatever the pass rate. */
  readonly wanting?: boolean;
  /** A check threw, so the trial counts as errored, and a command exits with 2. */
  readonly crash?: { readonly check: Check; readonly error: unknown };
}

const NONE: readonly never[] = [];
const NO_ANSWER: Violation = { message: "there is no answer to check", blocked: true };

/** With `strict`, warnings fail the trial. */
export function judgeTrial(contract: Contract, trial: Trial, strict = false): Verdict {
  const all = ofPreamble(contract, trial);
  // Without a usable answer the other checks would only repeat that, but a leak is still a leak.
  const usable = isUsable(trial);
  for (const check of contract.checks) {
    try {
      let found = usable || check.security ? check.judge(trial) : [NO_ANSWER];
      if (trial.gaps && outcomeOf(found) === "holds") {
        found = [...found, ...gapsUnder(check, trial)];
      }
      for (const violation of found.length === 0 ? found : withSlipsDecided(found, contract)) {
        const counts = usable || (isSecurity(check, violation) && !violation.undecidable);
        all.push({ check, violation: counts ? violation : NO_ANSWER });
      }
    } catch (error) {
      return {
        status: "errored",
        trial,
        violations: NONE,
        unforgivable: true,
        crash: { check, error },
      };
    }
  }
  if (trial.hidden === "found" && !isStale(trial) && !all.some(isFinding)) {
    all.push({ check: UNMASKED, violation: UNMASKED.judge(trial)[0] });
  }
  if (all.length === 0) return { status: "passed", trial, violations: NONE, unforgivable: false };

  const isRemark = ({ violation }: Violated) => violation.blocked;
  const violations = all.filter((each) => !isRemark(each));
  const failing = violations.filter(({ check }) => check.severity === "error" || strict);
  const wanting = isStale(trial);
  const isErrored = trial.error !== undefined || wanting;
  return {
    status: isErrored ? "errored" : failing.length > 0 ? "failed" : "passed",
    trial,
    violations,
    remarks: all.filter(isRemark),
    unforgivable: trial.hidden === "leak" ||
      failing.some(({ check, violation }) => isSecurity(check, violation)),
    wanting,
  };
}

/** Whether it is personal data or a forbidden text that was found. */
export function isFinding({ check, violation }: Violated): boolean {
  return isSecurity(check, violation) && !violation.undecidable &&
    concealments([check]).some(({ patterns, personal }) => patterns ?? personal);
}

/** A check that holds only by a probable slip is undecidable, unless the slip is meant. */
function withSlipsDecided(found: readonly Violation[], { waivers }: Contract): Violation[] {
  return found.flatMap((violation) => {
    if (!violation.slip) return violation;
    const { slip: _slip, path: _path, ...rest } = violation;
    return waivers?.includes(rest.code!)
      ? []
      : { ...rest, note: orWaive(rest.note, rest.code), undecidable: true };
  });
}

function ofPreamble(contract: Contract, trial: Trial): Violated[] {
  const all: Violated[] = [];
  for (const check of dueOf(contract.preamble, trial)) {
    const violations = check.judge(trial);
    if (violations.length === 0 || check.applies?.((root) => reads(contract, root)) === false) {
      continue;
    }
    for (const violation of withSlipsDecided(violations, contract)) all.push({ check, violation });
  }
  return all;
}
