/** One score's running totals, which take no more room for a million trials than for ten. */

import type { Pointer } from "../../../base/json/value.ts";
import { withoutFloatNoise } from "../../../base/text/wording.ts";
import type { Place } from "../../results/diagnostic.ts";
import type { ScoreResult } from "../../results/scores.ts";
import { Sum, Z_95 } from "../../results/statistics.ts";
import { cutSafely } from "../../secrets/cut.ts";
import { Classification } from "./_classification.ts";
import { limitOf } from "./_limits.ts";
import type { Mark, Score } from "./score.ts";

/** A longer label is cut. */
export const LABEL_WIDTH = 100;

/** How the totals become a result. */
interface ResultOptions {
  /** Hides in a label what has been found to be a leak since it was first seen. */
  hide?(label: string): string;
  /** Where a part of the score's `min` is written. */
  place?(pointer: Pointer): Place | undefined;
}

export class ScoreTotals {
  readonly #score: Omit<Score, "actual" | "expected">;
  readonly #labels = new Classification();
  /** The labels that may not be shown as they are. They are counted unmasked, or two could become one. */
  readonly #masked = new Map<string, string>();
  readonly #sums = [new Sum(), new Sum()];
  /** The labels with a minimum that cases which were not judged have, or may have. */
  readonly #elsewhere = new Set<string>();
  #trials = 0;
  #unanswered = 0;
  #unlabelled = 0;

  constructor(score: Omit<Score, "actual" | "expected">) {
    this.#score = score;
  }

  /** `mask` is called only for a label that is new. Throws a `RangeError` if there are too many. */
  add(
    { expected, actual, unlabelled }: Mark,
    mask: (label: string) => string = (label) => label,
  ): void {
    this.#trials++;
    if (unlabelled) return void this.#unlabelled++;
    if (actual === undefined) this.#unanswered++;
    if (typeof actual === "number") {
      this.#sums[0].add(actual);
      this.#sums[1].add(actual ** 2);
    } else if (expected !== undefined) {
      for (const label of [expected, actual]) {
        const masked = label === undefined || this.#labels.has(label) ? label : mask(label);
        if (masked !== label) this.#masked.set(label!, masked!);
      }
      this.#labels.add(expected, actual);
    }
  }

  /** A label that was added, masked and cut. Unlike in the result, two may come out alike. */
  shown(label: string): string {
    return cutSafely(this.#masked.get(label) ?? label, LABEL_WIDTH);
  }

  /** Notes a case that is not judged. Its label is not known if only its record has it. */
  passOver({ expected }: Mark): void {
    for (const { label } of this.#score.minimums) {
      if (label !== undefined && label === (expected ?? label)) this.#elsewhere.add(label);
    }
  }

  /** Call it only once some trial has been added. */
  result({ hide = (label) => label, place }: ResultOptions = {}): ScoreResult {
    const { name, by, minimums } = this.#score;
    const names = this.#shownLabels(hide);
    const shown = (label: string) => names.get(label) ?? hide(label);
    const measured = {
      trials: this.#trials,
      unanswered: this.#unanswered,
      unlabelled: this.#unlabelled,
      ...by === "classification" ? this.#labels.measures(this.#trials, shown) : this.#mean(),
    };
    const limits = minimums.filter(({ label }) =>
      label === undefined || names.has(label) || !this.#elsewhere.has(label)
    )
      .map((minimum) => ({
        ...limitOf(minimum, minimum.label && shown(minimum.label), measured),
        place: place?.(minimum.at),
      }));
    const status = limits.every(({ status }) => status === "passed") ? "passed" : "failed";
    return { name, by, status, ...measured, limits };
  }

  /** Two labels that are masked or cut alike are numbered. */
  #shownLabels(hide: (label: string) => string): Map<string, string> {
    const uses = new Map<string, number>();
    return new Map(
      this.#labels.labels().map((label) => {
        const shown = cutSafely(hide(this.#masked.get(label) ?? label), LABEL_WIDTH);
        const use = uses.set(shown, (uses.get(shown) ?? 0) + 1).get(shown)!;
        return [label, use === 1 ? shown : `${shown} (${use})`];
      }),
    );
  }

  #mean(): Pick<ScoreResult, "values" | "interval"> {
    const trials = this.#trials;
    const [mean, meanSquare] = this.#sums.map(({ value }) => value / trials);
    const spread = Z_95 * Math.sqrt(Math.max(0, meanSquare - mean ** 2) / (trials - 1));
    const [least, most] = this.#score.by === "value" ? [-Infinity, Infinity] : [0, 1];
    return {
      values: { mean: withoutFloatNoise(mean) },
      interval: trials > 1
        ? [Math.max(least, mean - spread), Math.min(most, mean + spread)]
        : undefined,
    };
  }
}
