/** Checks a suite and takes a snapshot of each case, for `approve` and `compare` alike. */

import { getOrInsert } from "../../base/maps.ts";
import type { Case } from "../../core/engine/case.ts";
import { isMarked } from "../../core/engine/failed_calls.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import { type Mark, markOf, type Score } from "../../core/engine/scores/score.ts";
import { textsOf, unanswered, withAnswerTraced } from "../../core/engine/trial.ts";
import { statIfExists } from "../../core/io/files.ts";
import { isGlob } from "../../core/io/glob.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import type { CaseResult, Report, SuiteResult } from "../../core/results/report.ts";
import { meanMetrics } from "../../core/results/statistics.ts";
import type { Metrics, Trial } from "../../core/results/trial.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { type CheckOptions, checkSuites, type Observer } from "../../core/suite/check.ts";
import { Selection } from "../../core/suite/selection.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { failuresOf, NO_RECORDING } from "./_failures.ts";
import { scored, storedMark } from "./_marks.ts";
import { distinct, mapOutput, storageMask, storedName } from "./_masking.ts";
import { byText, type Output, type Snapshot, type StoredViolation } from "./snapshot.ts";

/** Watches snapshots being taken. */
interface SnapshotObserver extends Pick<Observer, "isOfBase" | "onFiles" | "onTrial"> {
  onSnapshot(snapshot: Masked<Snapshot>, subject: Case, result: CaseResult): void;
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

/** What checking the suite came to, beside the snapshots. */
interface Checked {
  readonly result: Masked<SuiteResult>;
  readonly rules: Masked<Report>["rules"];
  /** The files that the trials came from. */
  readonly files: readonly string[];
  /** The approved cases that the filters select, and that were not judged today. */
  readonly gone: readonly Snapshot[];
  /** Today's tags of those that are still there, and have only lost the tag that selected them. */
  readonly retagged: ReadonlyMap<string, readonly Masked[]>;
}

export async function takeSnapshots(
  suite: string | SuiteFile,
  options: CheckOptions & { readonly outputs?: boolean },
  baseline: { readonly cases: ReadonlyMap<string, Snapshot> } | undefined,
  redactor: Redactor,
  observer: SnapshotObserver,
): Promise<Checked> {
  const pending = new Map<Case, PendingSnapshot>();
  const unseen = new Map(baseline?.cases);
  const retagged = new Map<string, readonly Masked[]>();
  const selection = new Selection(options);
  const names = redactor.steadyMask();
  let model: string | undefined;
  const stored = ({ id, tags }: Case) => ({
    id: storedName(model === undefined ? id : `${id} on ${model}`, names),
    tags: tags.map((tag) => storedName(tag, names)).sort(),
  });
  let scores: readonly Score[] = [];
  let files: readonly string[] = [fileOf(suite)];
  const pendingOf = (subject: Case) =>
    getOrInsert(pending, subject, () => new PendingSnapshot(subject, scores, redactor, options));
  const report = await checkSuites([suite], options, {
    isOfBase: observer.isOfBase,
    onFiles: observer.onFiles,
    onSuite(opened, named) {
      [scores, model] = [opened.scores, named];
      if (opened.caseFiles.length > 0) files = opened.caseFiles;
    },
    onRecordings: (read) => void (files = read),
    onExcluded(subject) {
      const { id, tags } = stored(subject);
      if (unseen.has(id) && selection.includes(unseen.get(id)!)) retagged.set(id, tags);
    },
    onTrial(subject, result) {
      pendingOf(subject).add(result);
      observer.onTrial?.(subject, result);
    },
    onCase(subject, result) {
      const snapshot = { ...stored(subject), ...pendingOf(subject).finish(result) };
      pending.delete(subject);
      unseen.delete(snapshot.id);
      observer.onSnapshot(snapshot, subject, result);
    },
  }, redactor);
  const gone = [...unseen.values()].filter((each) => selection.includes(each));
  // With several models, each has a result, and the limits of all must hold.
  const { suites } = report;
  const result = {
    ...suites[0],
    budgets: suites.flatMap(({ budgets }) => budgets),
    scores: suites.flatMap(({ scores }) => scores),
    warnings: suites.flatMap(({ warnings }) => warnings),
  };
  return { result, rules: report.rules, files, gone, retagged };
}

/** The snapshot of a case whose trials are still arriving, in any order. */
class PendingSnapshot {
  readonly #subject: Case;
  readonly #redactor: Redactor;
  readonly #strict: boolean;
  readonly #samples: Metrics[] = [];
  #failures?: Map<string, Masked<StoredViolation>>;
  readonly #outputs?: Masked<Output>[];
  readonly #marks: readonly (readonly [Score, Masked<Mark>[]])[];

  constructor(
    subject: Case,
    scores: readonly Score[],
    redactor: Redactor,
    { strict = false, outputs = true },
  ) {
    this.#redactor = redactor;
    this.#subject = subject;
    this.#strict = strict;
    this.#marks = scores.map((score) => [score, []]);
    if (outputs) this.#outputs = [];
  }

  add({ trial, violations }: Verdict): void {
    this.#samples.push(trial.metrics);
    const mask = withAnswerTraced(
      storageMask(this.#subject, textsOf(trial), this.#redactor),
      trial,
    );
    // A stale record of an error is one errored trial, and must not be counted as two.
    const voiding = violations.findLast(({ check }) => check.voids === "trial");
    const failures = violations.filter((each) => each.check.voids !== "trial" || each === voiding)
      .filter(({ check }) => check.severity === "error" || this.#strict)
      .flatMap((each) => failuresOf(each, mask));
    for (const failure of new Map(failures.map((each) => [each.key, each])).values()) {
      this.#count(failure);
    }
    this.#mark(trial, mask);
    if (!this.#outputs) return;
    const { actual, calls, requests } = trial;
    // Results are not stored, and so neither is what they say.
    const tool_calls = calls?.map((call) => ({ ...call, failed: isMarked(call) }));
    this.#outputs.push(mapOutput({ actual, tool_calls, requests }, (text) => mask.value(text)));
  }

  #mark(trial: Trial, mask: Mask): void {
    for (const [score, marks] of this.#marks) {
      marks.push(storedMark(markOf(score, trial), this.#outputs && ((text) => mask.value(text))));
    }
  }

  #count(failure: Masked<StoredViolation>): void {
    const known = (this.#failures ??= new Map()).get(failure.key);
    // Trials may mask the same subject differently, and their order must not decide.
    const kept = known && byText(title(known), title(failure)) < 0 ? known : failure;
    // A subject can tell what an output holds.
    const subject = this.#outputs && kept.subject;
    this.#failures.set(failure.key, { ...kept, subject, trials: (known?.trials ?? 0) + 1 });
  }

  finish({ status, trials, trials_passed }: CaseResult): Masked<Omit<Snapshot, "id" | "tags">> {
    const failures = [...this.#failures?.values() ?? []].sort((a, b) => byText(title(a), title(b)));
    const isScored = this.#marks.length > 0 && status !== "skipped";
    if (isScored && trials === 0) {
      const trial = unanswered(this.#subject);
      this.#mark(trial, storageMask(this.#subject, textsOf(trial), this.#redactor));
    }
    return {
      status,
      trials,
      trials_passed,
      failed_checks: trials === 0 && status !== "skipped" ? [NO_RECORDING] : failures,
      // A mean over only some of the trials could not be compared like for like.
      metrics: meanMetrics(this.#samples, { ofAll: true }),
      scores: isScored ? this.#marks.map(([score, marks]) => scored(score, marks)) : undefined,
      outputs: this.#outputs && distinct(this.#outputs),
    };
  }
}

function title({ rule, subject = [], key }: StoredViolation): string {
  return [rule, ...subject, key].join("\0");
}
