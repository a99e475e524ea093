/** Follows the pass rate and the metrics from baseline to today, over the cases in both. */

import { formatCount, listed, withoutFloatNoise } from "../../base/text/wording.ts";
import type { Unit } from "../../core/results/report.ts";
import { Sum } from "../../core/results/statistics.ts";
import { totalTokens } from "../../core/results/trial.ts";
import { formatMeasure } from "../../core/results/units.ts";
import type { IncreaseLimit, Movement, Sides } from "./results.ts";
import { passRate, type Snapshot } from "./snapshot.ts";

const MOST_NAMED = 5;

/** One measure on both sides. A case counts on both or on neither. */
class Trend {
  #cases = 0;
  readonly #sums = [new Sum(), new Sum()];
  /** The cases that lack it in the baseline, and those that lack it today. */
  readonly #lacking: string[][] = [[], []];

  constructor(
    readonly name: Movement["name"],
    readonly unit: Unit,
    readonly measure: (snapshot: Snapshot) => number | undefined,
  ) {}

  add(before: Snapshot, after: Snapshot): void {
    const values = [this.measure(before), this.measure(after)];
    values.forEach((value, side) => value === undefined && this.#lacking[side].push(after.id));
    if (values.includes(undefined)) return;
    this.#cases++;
    values.forEach((value, side) => this.#sums[side].add(value!));
  }

  movement(): Movement | undefined {
    const [{ name, unit }, cases] = [this, this.#cases];
    if (cases === 0) return undefined;
    const [before, after] = this.#sums.map(({ value }) => withoutFloatNoise(value / cases));
    // Without the rounding, a rise from 0.1 to 0.11 might not fit a limit of 10%.
    const percent = after === before ? 0 : Number(((after / before - 1) * 100).toFixed(9));
    return {
      name,
      unit,
      cases,
      before,
      after,
      increase_percent: before || !after ? percent : null,
    };
  }

  limit(name: IncreaseLimit["name"], what: string, limit: number, sides?: Sides): IncreaseLimit {
    const where = sides
      ? [`in ${sides.before}`, `in ${sides.after}`]
      : ["in the baseline", "today"];
    const movement = this.movement();
    const gaps = this.#lacking.flatMap((ids, side) =>
      ids.length === 0 ? [] : `${where[side]} for ${listed(ids, "and", MOST_NAMED)}`
    );
    if (!movement || gaps.length > 0) {
      const reason = gaps.length > 0
        ? `${this.name} was not recorded ${gaps.join(", nor ")}`
        : "no case is in both the baseline and today's results";
      const message = `the change in ${what} is not known: ${reason}`;
      return { name, status: "failed", limit, message };
    }
    const { increase_percent: percent, after } = movement;
    const holds = percent !== null && percent <= limit;
    const moved = percent === null
      ? `rose from nothing to ${formatMeasure(after, this.unit)}`
      : describeRise(percent, limit);
    const message = `mean ${what} ${moved}, ${holds ? "within" : "over"} the limit of ${limit}%`;
    return { name, status: holds ? "passed" : "failed", limit, message };
  }
}

/** With more digits where rounding would hide an excess. */
function describeRise(percent: number, limit: number): string {
  if (percent === 0) return "did not change";
  const short = Math.round(percent * 10) / 10;
  const shown = percent > limit === short > limit ? short : percent;
  return `${percent > 0 ? "rose" : "fell"} by ${formatCount(Math.abs(shown))}%`;
}

export class Movements {
  readonly #cost = new Trend("cost_usd", "usd", ({ metrics }) => metrics.cost_usd);
  readonly #latency = new Trend("latency_ms", "ms", ({ metrics }) => metrics.latency_ms);
  readonly #trends = [
    new Trend("pass_rate", "share", passRate),
    this.#cost,
    this.#latency,
    new Trend("tokens", "tokens", ({ metrics }) => totalTokens(metrics)),
  ];

  add(before: Snapshot, after: Snapshot): void {
    for (const trend of this.#trends) trend.add(before, after);
  }

  results(): Movement[] {
    return this.#trends.flatMap((trend) => trend.movement() ?? []);
  }

  /** The verdicts on those limits, in percent, that are given. */
  limits(cost: number | undefined, latency: number | undefined, sides?: Sides): IncreaseLimit[] {
    return [
      cost !== undefined && this.#cost.limit("max_cost_increase", "cost", cost, sides),
      latency !== undefined &&
      this.#latency.limit("max_latency_increase", "latency", latency, sides),
    ].filter((limit) => limit !== false);
  }
}
