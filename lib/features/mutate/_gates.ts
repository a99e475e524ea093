/**
 * Holds the kept cases to a suite's pass rates, budgets and scores, with some trials swapped for
 * mutants. The engine's own session does the counting, from verdicts that are already in.
 */

import { increment } from "../../base/maps.ts";
import type { Limits } from "../../core/engine/budgets.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import type { Minimum, Score } from "../../core/engine/scores/score.ts";
import { type JudgedSuite, Session } from "../../core/engine/session.ts";
import type { Place } from "../../core/results/diagnostic.ts";
import type { BudgetResult, CaseResult, SuiteResult } from "../../core/results/report.ts";
import type { ScoreLimit } from "../../core/results/scores.ts";
import type { Kept } from "./_sample.ts";

const PASS_RATE = "min_case_pass_rate";

/** The verdicts on the trials of the cases that differ from the recordings. */
export type Swaps = ReadonlyMap<Kept, readonly Verdict[]>;

/** A budget, or a score with a minimum. */
export interface Gate {
  readonly rule: string;
  readonly place?: Place;
}

/** How a suite fares. */
interface GateResults {
  /** The budgets and scores that it fails, but for pass rates, which only follow from checks. */
  readonly broken: readonly string[];
  /** Whether it would pass despite a failed trial of this case. */
  tolerates(kept: Kept): boolean;
}

export class Gates {
  /** Those that the recordings meet. One that is broken already can catch nothing. */
  readonly held = new Map<string, Gate>();
  readonly #cases: readonly Kept[];
  /** How many of the cases each budget's tag has. */
  readonly #counts = new Map<string | undefined, number>();
  readonly #suite: JudgedSuite;

  /**
   * `whole` is the verdict on all the suite's cases, of which `cases` may be a sample. Each limit is
   * then moved, so that the sample has as much room under it as the whole suite has.
   */
  constructor(suite: JudgedSuite, whole: Pick<SuiteResult, Measured>, cases: readonly Kept[]) {
    const { name, file, budgets, scores } = suite;
    this.#cases = cases;
    this.#suite = { name, file, budgets, scores, place: () => undefined };
    if (budgets.length + scores.length === 0) return;
    const { result: sample } = this.#replay(new Map());
    this.#suite = {
      ...this.#suite,
      budgets: movedBudgets(budgets, whole.budgets, sample.budgets),
      scores: scores.map((score, at) =>
        movedScore(score, whole.scores[at]?.limits ?? [], sample.scores[at].limits)
      ).filter(({ minimums }) => minimums.length > 0),
    };
    for (const { tag } of cases.flatMap((kept) => this.#budgetsOver(kept))) {
      increment(this.#counts, tag);
    }
    for (const { tag, limits } of this.#suite.budgets) {
      for (const name of [...limits.keys()].filter((name) => name !== PASS_RATE)) {
        const at = tag === undefined ? [name] : ["by_tag", tag, name];
        this.held.set(budgetKey({ name, tag }), {
          rule: name,
          place: suite.place(["budgets", ...at]),
        });
      }
    }
    for (const { name } of this.#suite.scores) {
      const rule = `score ${name}`;
      this.held.set(rule, { rule, place: suite.place(["scores", name]) });
    }
  }

  /** Whether some pass rate applies to a case. */
  mayForgive(kept: Kept): boolean {
    return kept.subject.contract.minPassRate < 1 || this.#hasCasePassRate(kept);
  }

  outcome(swaps: Swaps): GateResults {
    const { budgets, scores } = this.#suite;
    const hasPassRate = [...swaps.keys()].some(({ subject }) => subject.contract.minPassRate < 1);
    if (budgets.length + scores.length === 0 && !hasPassRate) {
      return { broken: [], tolerates: () => false };
    }
    const { result, cases } = this.#replay(swaps);
    const failed = result.budgets.filter(({ status }) => status === "failed");
    const ratesHold = failed.every(({ name }) => name !== PASS_RATE);
    return {
      broken: [
        ...failed.filter(({ name }) => name !== PASS_RATE).map(budgetKey),
        ...result.scores.filter(({ status }) => status === "failed")
          .map(({ name }) => `score ${name}`),
      ],
      tolerates: (kept) => {
        const { status, unforgivable } = cases.get(kept)!;
        return status === "passed" || (!unforgivable && ratesHold && this.#hasCasePassRate(kept));
      },
    };
  }

  /**
   * The budgets that a lost case breaks. A mean or a score may move either way, and so sees nothing.
   * Only if the cases are the `whole` suite is it known that a tag has no other.
   */
  withoutCase(kept: Kept, whole: boolean): string[] {
    return this.#budgetsOver(kept).flatMap(({ tag, limits }) => {
      const left = this.#counts.get(tag)! - 1;
      // Any budget fails that has no case to measure.
      return [...limits]
        .filter(([name, limit]) => (name === "min_cases" && left < limit) || (whole && left === 0))
        .map(([name]) => budgetKey({ name, tag }));
    });
  }

  #budgetsOver({ subject }: Kept): Limits {
    return this.#suite.budgets.filter(({ tag }) => tag === undefined || subject.tags.includes(tag));
  }

  #hasCasePassRate(kept: Kept): boolean {
    return this.#budgetsOver(kept).some(({ limits }) => limits.has(PASS_RATE));
  }

  #replay(swaps: Swaps): { result: SuiteResult; cases: Map<Kept, CaseResult> } {
    const judging = new Session({ partial: true }).open(this.#suite);
    const cases = new Map<Kept, CaseResult>();
    for (const kept of this.#cases) {
      cases.set(kept, judging.judgeCase(kept.subject, swaps.get(kept) ?? kept.results));
    }
    return { result: judging.result(), cases };
  }
}

type Measured = "budgets" | "scores";

function budgetKey({ name, tag }: Pick<BudgetResult, "name" | "tag">): string {
  return JSON.stringify([name, tag]);
}

function movedBudgets(
  budgets: Limits,
  whole: readonly BudgetResult[],
  sample: readonly BudgetResult[],
): Limits {
  return budgets.map(({ tag, limits }) => {
    const moved = [...limits].flatMap(([name, limit]): [string, number][] => {
      const [all, some] = [whole, sample].map((results) =>
        results.find((result) => result.name === name && result.tag === tag)
      );
      if (all?.status !== "passed" || typeof some?.value !== "number") return [];
      const isCount = name === "min_cases";
      return [[name, (isCount ? shifted : scaled)(limit, all.value!, some.value)]];
    });
    return { tag, limits: new Map(moved) };
  }).filter(({ limits }) => limits.size > 0);
}

function movedScore(
  score: Score,
  whole: readonly ScoreLimit[],
  sample: readonly ScoreLimit[],
): Score {
  const minimums = score.minimums.flatMap((minimum): Minimum[] => {
    const [all, some] = [whole, sample].map((limits) =>
      limits.find(({ measure, label, min }) =>
        measure === minimum.measure && min === minimum.min && label === (minimum.label ?? label)
      )
    );
    if (all?.status !== "passed" || typeof some?.value !== "number") return [];
    const move = score.by === "value" ? shifted : scaled;
    return [{ ...minimum, min: move(minimum.min, all.value!, some.value) }];
  });
  return { ...score, minimums };
}

/** The limit that is as far from `some` as `limit` is from `all`. */
function shifted(limit: number, all: number, some: number): number {
  return some === all ? limit : some + (limit - all);
}

/** The same in proportion, so that a minimum of 0 stays one that anything meets. */
function scaled(limit: number, all: number, some: number): number {
  return some === all || all === 0 ? limit : some * (limit / all);
}
