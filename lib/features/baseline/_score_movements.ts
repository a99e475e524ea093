/** Follows each score and each tag from baseline to today, over the cases in both. */

import { getOrInsert } from "../../base/maps.ts";
import { formatP, plural, withoutFloatNoise } from "../../base/text/wording.ts";
import { type Mark, worthOf } from "../../core/engine/scores/score.ts";
import { ScoreTotals } from "../../core/engine/scores/totals.ts";
import { headlineOf } from "../../core/reporters/check/scores.ts";
import type { ScoreValues } from "../../core/results/scores.ts";
import { Sum } from "../../core/results/statistics.ts";
import { maskedAs } from "./_masking.ts";
import type { IncreaseLimit, ScoreMovement, TagMovement } from "./results.ts";
import { differenceTest, type Pair, suiteTest, valuePairs } from "./significance.ts";
import { byText, type PassCount, type Scored, type Snapshot } from "./snapshot.ts";

type Rewrite = (label: string) => string;

/** Today's mark, masked as the approved one is: today's command may not find the leak that it hides. */
function labelledAs(approved: Mark | undefined, today: Mark): Mark {
  if (today.expected === undefined) return today;
  const aligned = maskedAs(approved, today) as Mark;
  // Any word fits a mask, so an answer that has become right or wrong must be left as it is.
  return worthOf(aligned) === worthOf(today) ? aligned : today;
}

function unansweredShare(marks: readonly Mark[]): number {
  return marks.filter(({ actual }) => actual === undefined).length / marks.length;
}

/** One score on both sides. A case counts on both or on neither. */
class ScoreTrend {
  readonly #score: Pick<Scored, "name" | "by">;
  readonly #measure: "accuracy" | "mean";
  /** For each case, how many trials each side has and what they add up to. */
  readonly #cases: Pair[] = [];
  /** Absent unless both sides have labels, which a baseline without outputs does not. */
  #classes?: ScoreTotals[];
  #lacking = 0;
  /** The cases that have lost a value below 0. Its trial counts as 0, which looks like a rise. */
  #lost = 0;

  constructor({ name, by }: Scored) {
    this.#score = { name, by };
    this.#measure = headlineOf({ by });
    if (by !== "classification") return;
    this.#classes = [0, 1].map(() => new ScoreTotals({ name, by, minimums: [] }));
  }

  add(before: Snapshot, marks: readonly Mark[], remask: Rewrite): void {
    const { name, by } = this.#score;
    const approved = before.scores?.find((each) => each.name === name && each.by === by)?.marks;
    if (!approved) return void this.#lacking++;
    const today = marks.map((mark, index) => labelledAs(approved[index], mark));
    const [was, now] = [approved, today].map((side) => ({
      trials: side.length,
      trials_passed: withoutFloatNoise(side.reduce((sum, mark) => sum + worthOf(mark), 0)),
    }));
    this.#cases.push([was, now]);
    const hadNegative = approved.some((mark) => worthOf(mark) < 0);
    if (hadNegative && unansweredShare(today) > unansweredShare(approved)) this.#lost++;
    if (approved.some(({ actual }) => typeof actual === "number")) this.#classes = undefined;
    this.#classes?.forEach((totals, side) => {
      for (const mark of side === 0 ? approved : today) totals.add(mark, remask);
    });
  }

  movement(hide: Rewrite): ScoreMovement {
    const [cases, lacking] = [this.#cases.length, this.#lacking];
    const [before, after] = [0, 1].map((side) => cases === 0 ? {} : this.#values(side, hide));
    return { ...this.#score, cases, lacking, before, after, chance: differenceTest(this.#pairs()) };
  }

  #values(side: number, hide: Rewrite): ScoreValues {
    if (this.#classes) return this.#classes[side].result({ hide }).values;
    const sum = (key: keyof PassCount) => Sum.of(this.#cases.map((pair) => pair[side][key]));
    return { [this.#measure]: withoutFloatNoise(sum("trials_passed") / sum("trials")) };
  }

  #pairs(): readonly Pair[] {
    if (this.#score.by === "classification") return this.#cases;
    return valuePairs(this.#cases.map((pair) => {
      const [was, now] = pair.map((side) => withoutFloatNoise(side.trials_passed / side.trials));
      return now - was;
    }));
  }

  limit(level: number): IncreaseLimit {
    const named = { name: "significance", score: this.#score.name, limit: level } as const;
    const unknown = (why: string): IncreaseLimit => (
      { ...named, status: "failed", message: `the change in ${this.#measure} is not known: ${why}` }
    );
    if (this.#lacking > 0) {
      return unknown(`the baseline lacks the score for ${plural(this.#lacking, "case")}`);
    }
    if (this.#lost > 0) {
      return unknown(`${plural(this.#lost, "case has", "cases have")} lost a value below 0`);
    }
    const { verdict, p_value } = suiteTest(this.#pairs(), level);
    const finding = verdict === "worse"
      ? `${this.#measure} fell by more than chance explains`
      : verdict === "too_little_data"
      ? `too few cases moved to tell whether ${this.#measure} fell`
      : `${this.#measure} did not fall by more than chance explains`;
    const message = `${finding} (${formatP(p_value)}, level ${level})`;
    return { ...named, status: verdict === "worse" ? "failed" : "passed", message };
  }
}

export class ScoreMovements {
  readonly #scores = new Map<string, ScoreTrend>();
  readonly #tags = new Map<string, { cases: number; before: number; after: number }>();

  /** `remask` hides in an approved label what today's contract forbids. */
  add(before: Snapshot, after: Snapshot, remask: Rewrite): void {
    for (const scored of after.scores ?? []) {
      const trend = getOrInsert(this.#scores, scored.name, () => new ScoreTrend(scored));
      trend.add(before, scored.marks, remask);
    }
    // By today's tags on both sides, or retagging a case would move two pass rates.
    for (const tag of new Set(after.tags)) {
      const counts = getOrInsert(this.#tags, tag, () => ({ cases: 0, before: 0, after: 0 }));
      counts.cases++;
      if (before.status === "passed") counts.before++;
      if (after.status === "passed") counts.after++;
    }
  }

  /** `hide` takes out of a label the leaks that were found since it was added. */
  scores(hide: Rewrite): ScoreMovement[] {
    return Array.from(this.#scores.values(), (trend) => trend.movement(hide));
  }

  tags(): TagMovement[] {
    return Array.from(this.#tags, ([tag, { cases, before, after }]) => (
      { tag, cases, passed_before: before, passed_after: after }
    )).sort((a, b) => byText(a.tag, b.tag));
  }

  /** Under a significance level, the verdict on whether each score fell. */
  limits(level: number | undefined): IncreaseLimit[] {
    return level === undefined
      ? []
      : Array.from(this.#scores.values(), (each) => each.limit(level));
  }
}
