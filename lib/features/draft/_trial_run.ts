/** Holds the recordings to a draft, with the very code that `check` runs. */

import type { JsonObject } from "../../base/json/value.ts";
import { BUILT_IN } from "../../core/assertions/built_in.ts";
import type { Case } from "../../core/engine/case.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import type { Report } from "../../core/results/report.ts";
import type { Trial } from "../../core/results/trial.ts";
import { checkSuites } from "../../core/suite/check.ts";
import { SuiteFile } from "../../core/suite/suite.ts";
import { streamTrials } from "../../core/suite/trials.ts";
import { pathOfKey } from "../survey/structure.ts";

/** A draft is not saved yet and its folder may not exist, so its recordings are named apart. */
export async function openDraft(
  suite: JsonObject,
  file: string,
  mistakes = new Mistakes(),
): Promise<SuiteFile> {
  const source = { value: suite, place: () => ({ file }) };
  const opened = await SuiteFile.of(file, source, BUILT_IN, mistakes);
  mistakes.throwIfAny();
  return opened!;
}

/** Hands over each trial in the recordings, as `check` would read it. */
export async function readTrials(
  suite: JsonObject,
  file: string,
  recordings: readonly string[],
  onTrial: (subject: Case, trial: Trial) => void,
): Promise<void> {
  const mistakes = new Mistakes();
  await streamTrials(await openDraft(suite, file, mistakes), recordings, mistakes, {
    open: (subject) => ({ subject }),
    add: ({ subject }, trial) => onTrial(subject, trial),
  });
  mistakes.throwIfAny();
}

/** Checks a draft against the recordings. */
export async function checkDraft(
  suite: JsonObject,
  file: string,
  recordings: readonly string[],
  onTrial: (result: Verdict) => void,
): Promise<Report> {
  return await checkSuites([await openDraft(suite, file)], { recordings }, {
    onTrial: (_, result) => onTrial(result),
  });
}

/** What a draft found wrong with the recordings that it came from. The counts are of trials. */
export class Shortfalls {
  errored = 0;
  readonly leaks = { no_secrets: 0, no_pii: 0 };
  /** Where a guard had nothing that it could search, such as arguments that are not JSON. */
  readonly unsearched = { no_secrets: 0, no_pii: 0 };
  /** Some trial has no text at all. */
  wordless = false;
  /** The output's own fields that hold personal data. */
  readonly personalFields = new Set<string>();
  /** Any other check that failed, which is a fault of the draft. */
  readonly unexpected = new Set<string>();

  /** `mayFail` are the checks that compare with the right answers, which no model always meets. */
  constructor(readonly mayFail: readonly string[]) {}

  add({ status, violations }: Verdict): void {
    if (status === "errored") this.errored++;
    for (const guard of ["no_secrets", "no_pii"] as const) {
      const own = violations.flatMap(({ check, violation }) =>
        check.name === guard ? violation : []
      );
      if (own.some(({ undecidable }) => !undecidable)) this.leaks[guard]++;
      if (own.some(({ undecidable }) => undecidable)) this.unsearched[guard]++;
      this.wordless ||= own.some(({ code }) => code === "not_recorded");
    }
    for (const { check: { name: rule, source }, violation: { path } } of violations) {
      if (rule === "no_pii" && path?.length) this.personalFields.add(pathOfKey(String(path[0])));
      if (source && !(rule in this.leaks) && !this.mayFail.includes(rule)) {
        this.unexpected.add(rule);
      }
    }
  }
}
