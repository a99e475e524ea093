/** Counts which label was taken for which, and works the usual measures out from that. */

import { formatCount, withoutFloatNoise } from "../../../base/text/wording.ts";
import type { ClassCounts, Confusion, ScoreResult } from "../../results/scores.ts";
import { rateInterval } from "../../results/statistics.ts";

/** An answer in free text is a new label every time, and each one takes memory. */
const MOST_LABELS = 100_000;
/** The matrix grows by the square. */
const MOST_IN_MATRIX = 1000;
const MOST_CONFUSIONS = 20;

interface Class {
  expected: number;
  predicted: number;
  /** How often each label was given where this one was expected. `undefined` is no answer. */
  readonly given: Map<string | undefined, number>;
}

export class Classification {
  readonly #classes = new Map<string, Class>();

  has(label: string): boolean {
    return this.#classes.has(label);
  }

  /** Throws a `RangeError` if there are too many labels. */
  add(expected: string, actual: string | undefined): void {
    const own = this.#classOf(expected);
    own.expected++;
    own.given.set(actual, (own.given.get(actual) ?? 0) + 1);
    if (actual !== undefined) this.#classOf(actual).predicted++;
  }

  #classOf(label: string): Class {
    let found = this.#classes.get(label);
    if (found) return found;
    if (this.#classes.size >= MOST_LABELS) {
      throw new RangeError(`there are more than ${formatCount(MOST_LABELS)} different labels`);
    }
    this.#classes.set(label, found = { expected: 0, predicted: 0, given: new Map() });
    return found;
  }

  /** The labels as they are recorded, sorted: by value if all are numbers. */
  labels(): string[] {
    const labels = [...this.#classes.keys()].sort();
    const areNumbers = labels.every((label) => String(Number(label)) === label);
    return areNumbers ? labels.sort((a, b) => Number(a) - Number(b)) : labels;
  }

  /** `trials` includes those with no expected label. `shown` gives each label a name of its own. */
  measures(
    trials: number,
    shown: (label: string) => string,
  ): Pick<ScoreResult, "values" | "interval" | "labels" | "classes" | "confusion" | "confusions"> {
    const labels = this.labels();
    const classes = labels.map((label): ClassCounts => {
      const { expected, predicted, given } = this.#classes.get(label)!;
      return { label: shown(label), expected, predicted, right: given.get(label) ?? 0 };
    });
    const f1 = ({ right, expected, predicted }: ClassCounts) =>
      ratio(2 * right, expected + predicted);
    const sum = (term: (counts: ClassCounts) => number) =>
      classes.reduce((total, each) => total + term(each), 0);
    const byLabel = (measure: (counts: ClassCounts) => number) =>
      Object.fromEntries(classes.map((each) => [each.label, measure(each)]));
    const right = sum(({ right }) => right);
    return {
      values: {
        accuracy: ratio(right, trials),
        macro_f1: ratio(sum(f1), classes.length),
        weighted_f1: ratio(sum((each) => f1(each) * each.expected), trials),
        precision: byLabel(({ right, predicted }) => ratio(right, predicted)),
        recall: byLabel(({ right, expected }) => ratio(right, expected)),
        f1: byLabel(f1),
      },
      interval: rateInterval(right, trials),
      labels: classes.map(({ label }) => label),
      classes,
      confusion: labels.length > MOST_IN_MATRIX
        ? undefined
        : labels.map((row) =>
          labels.map((column) => this.#classes.get(row)!.given.get(column) ?? 0)
        ),
      confusions: this.#confusions(labels, shown),
    };
  }

  #confusions(labels: readonly string[], shown: (label: string) => string): Confusion[] {
    const all = labels.flatMap((expected) =>
      [...this.#classes.get(expected)!.given].filter(([actual]) => actual !== expected)
        .sort(([a = ""], [b = ""]) => a < b ? -1 : 1)
        .map(([actual, trials]) => ({ expected, actual, trials }))
    );
    return all.sort((a, b) => b.trials - a.trials).slice(0, MOST_CONFUSIONS).map((
      { expected, actual, trials },
    ) => ({
      expected: shown(expected),
      actual: actual === undefined ? null : shown(actual),
      trials,
    }));
  }
}

/** As in scikit-learn, a share of nothing is 0. */
function ratio(part: number, whole: number): number {
  return whole === 0 ? 0 : withoutFloatNoise(part / whole);
}
