/** Sorts today's cases by how they differ from the baseline, and forgets those that do not. */

import type { Step } from "../../base/json/path.ts";
import { canonical } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { Case } from "../../core/engine/case.ts";
import { concealments } from "../../core/engine/contract.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import { textsOf } from "../../core/engine/trial.ts";
import { type CaseResult, isFailing } from "../../core/results/report.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { changeOf, type Found, missingCase, newCase, type Today } from "./_change.ts";
import { type DiffOptions, diffOutputs } from "./_diff.ts";
import { maskedAs, storageMask } from "./_masking.ts";
import { Movements } from "./_movements.ts";
import { ScoreMovements } from "./_score_movements.ts";
import type { KnownFailure, Standing } from "./results.ts";
import type { Pair } from "./significance.ts";
import { answered, knownFailure, type Output, type Snapshot, standing } from "./snapshot.ts";

/** What the tests see of a case, if it has answers on both sides. */
export function pairOf(before: Standing, after: Standing): Pair | undefined {
  const pair = [answered(before), answered(after)] as const;
  return pair.every(({ trials }) => trials > 0) ? pair : undefined;
}

/** A case that was judged on both sides. */
interface Both {
  readonly before: Snapshot;
  readonly after: Snapshot;
  readonly subject: Case;
  readonly today: Today;
  /** What its patterns matched in its trials: all that a later mask needs of them. */
  readonly matched?: readonly string[];
}

type Approved = { readonly cases: ReadonlyMap<string, Snapshot> };

export class Sorter {
  readonly found: Found[] = [];
  readonly unchanged: string[] = [];
  readonly knownFailures: KnownFailure[] = [];
  readonly pairs: Pair[] = [];
  readonly movements = new Movements();
  readonly scoreMovements = new ScoreMovements();
  /** How many cases have trials on both sides. */
  shared = 0;
  /** The cases whose outputs could not be compared. */
  readonly withoutOutputs: string[] = [];
  readonly #baseline: Approved;
  readonly #ignored: readonly (readonly Step[])[];
  readonly #redactor: Redactor;
  readonly #matched = new Map<Case, string[]>();
  /** Their outputs differ, but perhaps only in a leak that a later case will show to be one. */
  readonly #waiting: Both[] = [];

  constructor(
    baseline: Approved,
    ignored: readonly (readonly Step[])[],
    redactor: Redactor,
  ) {
    this.#baseline = baseline;
    this.#ignored = ignored;
    this.#redactor = redactor;
  }

  addTrial(subject: Case, { trial }: Verdict): void {
    if (!concealments(subject.contract.checks).some(({ patterns }) => patterns)) return;
    const { matched } = storageMask(subject, textsOf(trial), this.#redactor);
    if (matched.length > 0) {
      this.#matched.set(subject, matched.concat(this.#matched.get(subject) ?? []));
    }
  }

  addCase(after: Snapshot, subject: Case, { problems, samples }: CaseResult): void {
    const today = samples ? { problems, samples } : { problems };
    const before = this.#baseline.cases.get(after.id);
    const matched = this.#matched.get(subject);
    this.#matched.delete(subject);
    const wasJudged = before !== undefined && before.status !== "skipped";
    if (after.status === "skipped") {
      if (wasJudged) this.found.push(missingCase(before, after));
      return;
    }
    if (!wasJudged) return void this.found.push(newCase(after, today, before));

    if (before.trials > 0 && after.trials > 0) this.shared++;
    this.movements.add(before, after);
    const pair = pairOf(standing(before), standing(after));
    if (pair) this.pairs.push(pair);
    if (!before.outputs) this.withoutOutputs.push(after.id);
    const both = { before, after, subject, today, matched };
    this.scoreMovements.add(before, after, this.#remasking(both));
    if (before.outputs && canonical(before.outputs) !== canonical(after.outputs!)) {
      this.#waiting.push(both);
    } else this.#sort(both, []);
  }

  /** Call it once every case is in. With `filtered`, the case that leaked may not have been judged. */
  finish(filtered: boolean, diffOptions: DiffOptions): void {
    const knowsLeaks = !filtered && this.#redactor.hasLeaks;
    const mayHideMore = !knowsLeaks &&
      (filtered || [...this.#baseline.cases.values()].some(hasLeaked));
    for (const both of this.#waiting) {
      const { before, after } = both;
      const aligned = (output: Output) =>
        before.outputs!.reduce(
          (today, old) => maskedAs(old as Json, today as Json) as Output,
          output,
        );
      // Where the case itself leaked, what now stands in the place of the leak is news.
      this.#sort(
        both,
        mayHideMore && !hasLeaked(before) ? after.outputs!.map(aligned) : after.outputs!,
        diffOptions,
      );
    }
  }

  /** Masks approved text by today's contract. */
  #remasking({ before, subject, matched }: Both): (text: string) => Masked {
    let mask: Mask | undefined;
    return (text) => {
      mask ??= storageMask(subject, (before.outputs ?? []) as Json, this.#redactor, matched);
      return this.#redactor.withoutLeaks(mask.again(text));
    };
  }

  #sort(both: Both, outputs: readonly Output[], diffOptions?: DiffOptions): void {
    const { before, after, today } = both;
    const remask = this.#remasking(both);
    const shown = diffOutputs(before.outputs ?? [], outputs, this.#ignored, remask, diffOptions);
    const found = changeOf(before, after, today, shown, remask);
    if (found) this.found.push(found);
    else this.unchanged.push(after.id);
    const stillFails = isFailing(after) && found?.change !== "regressed";
    if (stillFails) this.knownFailures.push(knownFailure(after));
  }
}

function hasLeaked({ failed_checks }: Snapshot): boolean {
  return failed_checks.some(({ security }) => security);
}
