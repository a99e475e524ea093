/** Limits over a whole suite. */

import type { Place } from "../results/diagnostic.ts";
import {
  type BudgetResult,
  type CaseResult,
  isFailing,
  type Summary,
  type Unit,
} from "../results/report.ts";
import { type Metrics, totalTokens } from "../results/trial.ts";
import { againstLimit } from "../results/units.ts";
import { described, object, refine } from "../shape/combinators.ts";
import { amount, share } from "../shape/scalars.ts";
import type { Shape } from "../shape/shape.ts";
import { formatCount, listed, withoutFloatNoise } from "../text/wording.ts";
import { Gauge, MOST_NAMED } from "./_gauge.ts";

interface Metric {
  readonly name: string;
  readonly unit: Unit;
  readonly gauge: () => Gauge;
}

const add = (a: number, b: number) => a + b;
const COST: Metric = {
  name: "cost_usd",
  unit: "usd",
  gauge: () => new Gauge((m) => m.cost_usd, add),
};
const TOKENS: Metric = {
  name: "input_tokens or output_tokens",
  unit: "tokens",
  gauge: () => new Gauge(totalTokens, add),
};
const LATENCY: Metric = {
  name: "latency_ms",
  unit: "ms",
  gauge: () => new Gauge((m) => m.latency_ms, Math.max),
};

const MAXIMUMS: Record<string, readonly [what: string, Metric, (gauge: Gauge) => number]> = {
  max_total_cost_usd: ["total cost", COST, (gauge) => gauge.total()],
  max_mean_cost_usd: ["mean cost", COST, (gauge) => gauge.mean()],
  max_total_tokens: ["total use", TOKENS, (gauge) => gauge.total()],
  max_mean_latency_ms: ["mean latency", LATENCY, (gauge) => gauge.mean()],
  max_p50_latency_ms: ["p50 latency", LATENCY, (gauge) => gauge.percentile(50)],
  max_p95_latency_ms: ["p95 latency", LATENCY, (gauge) => gauge.percentile(95)],
  max_p99_latency_ms: ["p99 latency", LATENCY, (gauge) => gauge.percentile(99)],
};

/** The one budget that loosens a suite: it tolerates failed cases down to that share. */
export const PASS_RATE_BUDGET = "min_case_pass_rate";

/** Limits by budget name, in the order written. */
export type Limits = ReadonlyMap<string, number>;

export const limitsShape: Shape<Limits> = refine(
  object({
    ...Object.fromEntries(
      Object.entries(MAXIMUMS).map(([name, [what, { unit }]]) => [
        name,
        described(`The most for the ${what} over all trials, in ${unit}.`, amount),
      ]),
    ),
    [PASS_RATE_BUDGET]: described("Tolerates failed cases down to this share of passes.", share),
  }),
  (limits) => new Map(Object.entries(limits as Record<string, number>)),
);

/** Measures a suite against its budgets as its cases finish. */
export class Budgets {
  readonly #limits: Limits;
  readonly #gauges = new Map<Metric, Gauge>();
  /** The first few cases that did not pass, with the share of their trials that did. */
  readonly #failing: { id: string; value: number }[] = [];

  constructor(limits: Limits) {
    this.#limits = limits;
    for (const name of limits.keys()) {
      const metric = MAXIMUMS[name]?.[1];
      if (metric) this.#gauges.set(metric, metric.gauge());
    }
  }

  add(result: CaseResult, measures: readonly Metrics[]): void {
    if (this.#limits.size === 0 || result.status === "skipped") return;
    for (const gauge of this.#gauges.values()) gauge.add(result.id, measures);
    if (isFailing(result) && this.#failing.length < MOST_NAMED) {
      this.#failing.push({ id: result.id, value: result.trials_passed / (result.trials || 1) });
    }
  }

  results(summary: Summary, place: (name: string) => Place | undefined): BudgetResult[] {
    return Array.from(this.#limits, ([name, limit]) => ({
      name,
      limit,
      ...name === PASS_RATE_BUDGET ? this.#passRate(summary, limit) : this.#maximum(name, limit),
      place: place(name),
    }));
  }

  #passRate({ passed, cases, skipped }: Summary, limit: number): Measured {
    const value = withoutFloatNoise(passed / (cases - skipped));
    const holds = value >= withoutFloatNoise(limit);
    const relation = `${holds ? "meeting" : "under"} the minimum of`;
    return {
      status: holds ? "passed" : "failed",
      unit: "share",
      value,
      message: `the case pass rate is ${againstLimit(value, relation, limit, "share")}`,
      contributors: this.#failing,
    };
  }

  #maximum(name: string, limit: number): Measured {
    const [what, metric, measure] = MAXIMUMS[name];
    const gauge = this.#gauges.get(metric)!;
    const { lacking, lackingCases, heaviest: contributors } = gauge;
    const { unit } = metric;
    if (lackingCases > 0) {
      const unnamed = lackingCases - lacking.length;
      const cases = listed(unnamed > 0 ? [...lacking, `${formatCount(unnamed)} more`] : lacking);
      const message = `${what} is not known: ${metric.name} was not recorded in ${cases}`;
      return { status: "failed", unit, value: null, message, contributors };
    }
    const value = measure(gauge);
    const relation = `${value <= limit ? "within" : "over"} the limit of`;
    const message = `${what} is ${againstLimit(value, relation, limit, unit)}`;
    return { status: value <= limit ? "passed" : "failed", unit, value, message, contributors };
  }
}

type Measured = Omit<BudgetResult, "name" | "limit" | "place">;
