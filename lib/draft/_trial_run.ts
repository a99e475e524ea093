/** Holds the recordings to a draft, with the very code that `check` runs. */

import { BUILT_IN } from "../assertions/built_in.ts";
import type { TrialResult } from "../engine/judge.ts";
import type { JsonObject } from "../json/value.ts";
import type { Report } from "../results/report.ts";
import { checkSuites } from "../suite/check.ts";
import { Mistakes } from "../suite/mistakes.ts";
import { SuiteFile } from "../suite/suite.ts";
import { pathOfKey } from "./_structure.ts";

/** Checks a suite that is not saved yet. Its folder may not exist, so `recordings` are given. */
export async function checkDraft(
  suite: JsonObject,
  file: string,
  recordings: readonly string[],
  onTrial: (id: string, result: TrialResult) => void,
): Promise<Report> {
  const mistakes = new Mistakes();
  const source = { value: suite, place: () => ({ file }) };
  const opened = await SuiteFile.of(file, source, BUILT_IN, mistakes);
  mistakes.throwIfAny();
  return await checkSuites([opened!], { recordings }, {
    onTrial: ({ id }, result) => onTrial(id, result),
  });
}

/** What a draft found wrong with the recordings that it came from. The counts are of trials. */
export class Faults {
  errored = 0;
  readonly leaks = { no_secrets: 0, no_pii: 0 };
  /** Where a guard had nothing that it could search, such as arguments that are not JSON. */
  readonly unsearched = { no_secrets: 0, no_pii: 0 };
  /** The output's own fields that hold personal data. */
  readonly personalFields = new Set<string>();
  /** Any other check that failed, which is a fault of the draft. */
  readonly unexpected = new Set<string>();

  add({ status, findings }: TrialResult): void {
    if (status === "errored") this.errored++;
    for (const guard of ["no_secrets", "no_pii"] as const) {
      const violations = findings.filter(({ rule }) => rule === guard).map((f) => f.violation);
      if (violations.some(({ unrecorded }) => !unrecorded)) this.leaks[guard]++;
      if (violations.some(({ unrecorded }) => unrecorded)) this.unsearched[guard]++;
    }
    for (const { rule, violation: { path } } of findings) {
      if (rule === "no_pii" && path?.length) this.personalFields.add(pathOfKey(String(path[0])));
      if (rule !== "error" && !(rule in this.leaks)) this.unexpected.add(rule);
    }
  }
}
