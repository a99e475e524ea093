/** Feeds a suite's trials to its scores, and its cases to the pass rates by tag. */

import type { Pointer } from "../../base/json/value.ts";
import { inputError, type Place } from "../results/diagnostic.ts";
import type { CaseResult } from "../results/report.ts";
import type { ScoreResult, TagResult, TrialMark } from "../results/scores.ts";
import type { Trial } from "../results/trial.ts";
import type { Masked } from "../secrets/masked.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Case } from "./case.ts";
import { maskFor } from "./explain.ts";
import { type Mark, markOf, type Score, worthOf } from "./scores/score.ts";
import { ScoreTotals } from "./scores/totals.ts";
import { unanswered } from "./trial.ts";

/** A column of ids may be mapped to `tags`. */
const MOST_TAGS = 10_000;

export class Scoring {
  readonly #totals: ReadonlyMap<Score, ScoreTotals>;
  readonly #redactor: Redactor;
  readonly #place: (pointer: Pointer) => Place | undefined;
  readonly #tags = new Map<string, { cases: number; passed: number }>();

  /** `place` finds a part of the suite. */
  constructor(
    scores: readonly Score[],
    redactor: Redactor,
    place: (pointer: Pointer) => Place | undefined,
  ) {
    this.#totals = new Map(scores.map((score) => [score, new ScoreTotals(score)]));
    this.#redactor = redactor;
    this.#place = place;
  }

  /** Gives the trial's mark in each score. Throws an `InputError` if one cannot be measured. */
  addTrial(subject: Case, trial: Trial): Masked<TrialMark>[] | undefined {
    if (this.#totals.size === 0) return undefined;
    const marks: Masked<TrialMark>[] = [];
    for (const [score, totals] of this.#totals) {
      try {
        const mark = markOf(score, trial);
        totals.add(mark, (label) => maskFor(subject, trial, this.#redactor).value(label));
        marks.push(this.#shown(score, mark, totals));
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        throw inputError(
          "score",
          `the score cannot be measured in case ${subject.id}: ${error.message}`,
          {
            place: this.#place(["scores", score.name]),
            help: 'check that its "actual" and "expected" lead to the answers, and no more',
          },
        );
      }
    }
    return marks;
  }

  #shown({ name, by }: Score, mark: Mark, totals: ScoreTotals): Masked<TrialMark> {
    const [score, value] = [this.#redactor.names(name), worthOf(mark)];
    if (by !== "classification") return { score, value };
    // The totals masked each label when they first met it.
    const label = (given: Mark["actual"]) =>
      given === undefined ? null : this.#redactor.names(totals.shown(String(given)));
    return { score, value, expected: label(mark.expected), actual: label(mark.actual) };
  }

  addCase(subject: Case, { status }: CaseResult): void {
    for (const tag of subject.tags.length > 1 ? new Set(subject.tags) : subject.tags) {
      if (!this.#tags.has(tag) && this.#tags.size < MOST_TAGS) {
        this.#tags.set(tag, { cases: 0, passed: 0 });
      }
      const counts = this.#tags.get(tag);
      if (counts) counts.cases++;
      if (counts && status === "passed") counts.passed++;
    }
  }

  passOver(subject: Case): void {
    for (const [score, totals] of this.#totals) totals.passOver(markOf(score, unanswered(subject)));
  }

  /** Call it only if some case was judged. */
  scores(): ScoreResult[] {
    return Array.from(this.#totals, ([score, totals]) =>
      totals.result({
        hide: (label) => this.#redactor.withoutLeaks(this.#redactor.names(label)),
        place: (pointer) => this.#place(["scores", score.name, "min", ...pointer]),
      }));
  }

  tags(): TagResult[] {
    return [...this.#tags.keys()].sort().map((tag) => ({
      tag,
      ...this.#tags.get(tag)!,
    }));
  }
}
