/** Follows one metric over a whole suite, for its budgets. */

import { withoutFloatNoise } from "../../base/text/wording.ts";
import type { BudgetResult } from "../results/report.ts";
import { percentile, Sum } from "../results/statistics.ts";
import type { Metrics } from "../results/trial.ts";

export const MOST_NAMED = 5;

export class Gauge {
  /** The cases with the greatest values, greatest first. */
  readonly heaviest: BudgetResult["contributors"][number][] = [];
  /** The first few cases in which some trial lacks the metric. */
  readonly lacking: string[] = [];
  lackingCases = 0;
  readonly #values: number[] = [];
  readonly #sum = new Sum();
  #sorted?: Float64Array;

  /** `weigh` combines a case's trials: costs add up, and of latencies the slowest counts. */
  constructor(
    readonly measure: (metrics: Metrics) => number | undefined,
    readonly weigh: (a: number, b: number) => number,
  ) {}

  add(id: string, measures: readonly Metrics[]): void {
    let weight = 0;
    let complete = measures.length > 0;
    for (const metrics of measures) {
      const value = this.measure(metrics);
      if (value === undefined) complete = false;
      else {
        this.#values.push(value);
        this.#sum.add(value);
        weight = this.weigh(weight, value);
      }
    }
    if (!complete && ++this.lackingCases <= MOST_NAMED) this.lacking.push(id);
    if (weight <= (this.heaviest[MOST_NAMED - 1]?.value ?? 0)) return;
    this.heaviest.push({ id, value: withoutFloatNoise(weight) });
    this.heaviest.sort((a, b) => b.value - a.value).splice(MOST_NAMED);
  }

  total(): number {
    return this.#sum.value;
  }

  mean(): number {
    return withoutFloatNoise(this.#sum.value / this.#values.length);
  }

  percentile(percent: number): number {
    return percentile(this.#sorted ??= Float64Array.from(this.#values).sort(), percent);
  }
}
