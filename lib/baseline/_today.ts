/** Checks a suite and takes a snapshot of each case, for `approve` and `compare` alike. */

import type { Case } from "../engine/case.ts";
import type { TrialResult } from "../engine/judge.ts";
import { withOwnAssertions } from "../engine/plugins.ts";
import { statIfExists } from "../io/files.ts";
import { isGlob } from "../io/glob.ts";
import { canonical } from "../json/stringify.ts";
import { inputError } from "../results/diagnostic.ts";
import { CASE_METRICS, type CaseResult, type SuiteResult } from "../results/report.ts";
import { Sum } from "../results/statistics.ts";
import type { Metrics } from "../results/trial.ts";
import { type CheckOptions, checkSuites, type Observer } from "../suite/check.ts";
import { Mistakes } from "../suite/mistakes.ts";
import { Selection } from "../suite/selection.ts";
import { SuiteFile } from "../suite/suite.ts";
import { withoutFloatNoise } from "../text/wording.ts";
import { failuresOf, NO_RECORDING } from "./_failures.ts";
import { mapOutput, PERSONAL, storageMask, storedName } from "./_masking.ts";
import type { Baseline } from "./file.ts";
import { byText, type Failure, type Output, type Snapshot } from "./snapshot.ts";

/** Watches snapshots being taken. */
export interface SnapshotObserver extends Pick<Observer, "onFiles" | "onTrial"> {
  onSnapshot(snapshot: Snapshot, subject: Case, result: CaseResult): void;
}

/** The file of the one suite that a baseline belongs to. */
export function fileOf(suite: string | SuiteFile): string {
  if (typeof suite !== "string") return suite.file;
  const found = statIfExists(suite);
  if (found ? !found.isDirectory : !isGlob(suite)) return suite;
  throw inputError("usage", `${suite} is not one suite file`, {
    help: "each suite has a baseline of its own; name one at a time",
  });
}

/** Checks the suite, and gives its result and the baseline's cases that it should have had. */
export async function takeSnapshots(
  suite: string | SuiteFile,
  options: CheckOptions & { readonly outputs?: boolean },
  baseline: Baseline | undefined,
  observer: SnapshotObserver,
): Promise<{ readonly result: SuiteResult; readonly gone: readonly Snapshot[] }> {
  const drafts = new Map<Case, Draft>();
  const unseen = new Map(baseline?.cases);
  const report = await checkSuites([suite], options, {
    conceal: PERSONAL,
    onFiles: observer.onFiles,
    onTrial(subject, result) {
      if (!drafts.has(subject)) drafts.set(subject, new Draft(subject, options));
      drafts.get(subject)!.add(result);
      observer.onTrial?.(subject, result);
    },
    onCase(subject, result) {
      const snapshot = (drafts.get(subject) ?? new Draft(subject, options)).finish(result);
      drafts.delete(subject);
      unseen.delete(snapshot.id);
      observer.onSnapshot(snapshot, subject, result);
    },
  });
  // A case that has only lost its tag is outside the filter, and not gone.
  if (options.tags?.length && unseen.size > 0) {
    const mistakes = new Mistakes();
    const opened = typeof suite === "string"
      ? await SuiteFile.open(suite, withOwnAssertions(options.assertions), mistakes)
      : suite;
    await opened?.forEachCase(mistakes, ({ id }) => unseen.delete(storedName(id)));
  }
  const selection = new Selection(options);
  const gone = [...unseen.values()].filter((each) => selection.includes(each));
  return { result: report.suites[0], gone };
}

/** The snapshot of a case whose trials are still arriving, in any order. */
class Draft {
  readonly #subject: Case;
  readonly #strict: boolean;
  readonly #samples: Metrics[] = [];
  #failures?: Map<string, Failure>;
  readonly #outputs?: Map<string, Output>;

  constructor(subject: Case, { strict = false, outputs = true }) {
    this.#subject = subject;
    this.#strict = strict;
    if (outputs) this.#outputs = new Map();
  }

  add({ trial, findings }: TrialResult): void {
    this.#samples.push(trial.metrics);
    const mask = storageMask(this.#subject, trial);
    const failures = findings.filter(({ severity }) => severity === "error" || this.#strict)
      .flatMap((finding) => failuresOf(finding, trial, mask));
    for (const failure of new Map(failures.map((each) => [each.key, each])).values()) {
      this.#count(failure);
    }
    if (!this.#outputs) return;
    const { actual, calls: tool_calls } = trial;
    const output = mapOutput({ actual, tool_calls }, (text) => mask.text(text));
    this.#outputs.set(canonical(output), output);
  }

  #count(failure: Failure): void {
    const known = (this.#failures ??= new Map()).get(failure.key);
    // Trials may mask the same subject differently, and their order must not decide.
    const kept = known && byText(title(known), title(failure)) < 0 ? known : failure;
    // A subject can tell what an output holds.
    const subject = this.#outputs && kept.subject;
    this.#failures.set(failure.key, { ...kept, subject, trials: (known?.trials ?? 0) + 1 });
  }

  finish({ status, trials, trials_passed }: CaseResult): Snapshot {
    const { id, tags } = this.#subject;
    const failures = [...this.#failures?.values() ?? []].sort((a, b) => byText(title(a), title(b)));
    const outputs = this.#outputs && [...this.#outputs].sort(([a], [b]) => byText(a, b));
    return {
      id: storedName(id),
      tags: tags.map(storedName).sort(),
      status,
      trials,
      trials_passed,
      failed_checks: trials === 0 && status !== "skipped" ? [NO_RECORDING] : failures,
      metrics: completeMeans(this.#samples),
      outputs: outputs?.map(([, output]) => output),
    };
  }
}

function title({ rule, subject = [], key }: Failure): string {
  return [rule, ...subject, key].join("\0");
}

/** A mean over only some of the trials could not be compared like for like. */
function completeMeans(samples: readonly Metrics[]): Metrics {
  const means: Record<string, number> = {};
  for (const name of samples.length > 0 ? CASE_METRICS : []) {
    if (samples.some((metrics) => metrics[name] === undefined)) continue;
    const sum = new Sum();
    for (const value of samples.map((each) => each[name]).sort((a, b) => a - b)) sum.add(value);
    means[name] = withoutFloatNoise(sum.value / samples.length);
  }
  return means;
}
