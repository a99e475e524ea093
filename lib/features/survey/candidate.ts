/** A contract that is proposed, and is tried by the same engine as a written one. */

import type { JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import type { Check } from "../../core/assertions/check.ts";
import type { Case } from "../../core/engine/case.ts";
import { judgeTrial } from "../../core/engine/judge.ts";
import { isUsable, type Trial } from "../../core/results/trial.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";

/** A case with these checks in place of its own. */
export function withChecks(subject: Case, checks: readonly Check[]): Case {
  return { ...subject, contract: { ...subject.contract, checks } };
}

export class Candidate {
  /** Some trial has failed it. */
  isRefuted = false;

  /** It is `undefined` if a suite that held `contract` would be refused, or draw a warning. */
  static async of(
    suite: SuiteFile,
    contract: JsonObject,
    strict = false,
  ): Promise<Candidate | undefined> {
    await suite.reader.loadFor({ assert: contract });
    const reading = new Reading();
    const checks = reading.read(suite.reader.shapes.checks.error, contract);
    if (reading.mistakes.length > 0) return undefined;
    const hasSlip = checks?.some(({ notes }) => notes.some(({ kind }) => kind === "slip"));
    return checks?.length && !hasSlip ? new Candidate(contract, checks, strict) : undefined;
  }

  private constructor(
    readonly contract: JsonObject,
    readonly checks: readonly Check[],
    readonly strict: boolean,
  ) {}

  /** Holds a recorded trial to it, and tells whether it still stands. One with no answer says nothing. */
  tryOn(subject: Case, trial: Trial): boolean {
    if (this.isRefuted || !isUsable(trial)) return !this.isRefuted;
    const { violations, crash } = judgeTrial({ ...subject.contract, checks: this.checks }, trial);
    // Reading the calls or the metrics can bring on one of the engine's own checks.
    this.isRefuted =
      violations.some(({ check }) =>
        check.source || (check.applies && (this.strict || check.severity === "error"))
      ) ||
      crash !== undefined;
    return !this.isRefuted;
  }
}
