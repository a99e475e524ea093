/** Limits over a whole suite. */

import type { Pointer } from "../../base/json/value.ts";
import { described, entriesOf, object, refine } from "../../base/shape/combinators.ts";
import { amount, count, name, share } from "../../base/shape/scalars.ts";
import type { Shape, Slip } from "../../base/shape/shape.ts";
import { nearest } from "../../base/text/spelling.ts";
import { formatCount, listed, withoutFloatNoise } from "../../base/text/wording.ts";
import type { Place } from "../results/diagnostic.ts";
import { isFailing } from "../results/report.ts";
import type { BudgetResult, CaseResult, Problem, Unit } from "../results/report.ts";
import { type Metrics, totalTokens } from "../results/trial.ts";
import { againstLimit } from "../results/units.ts";
import { Gauge, MOST_NAMED } from "./_gauge.ts";
import type { Case } from "./case.ts";
import { PREAMBLE } from "./preamble.ts";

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
const PASS_RATE_BUDGET = "min_case_pass_rate";

/** Limits by budget name, in the order written, for the whole suite or for the cases with a tag. */
export type Limits = readonly {
  readonly tag?: string;
  readonly limits: ReadonlyMap<string, number>;
}[];

export function limitsCost(budgets: Limits): boolean {
  return budgets.some(({ limits }) =>
    [...limits.keys()].some((key) => MAXIMUMS[key]?.[1] === COST)
  );
}

const FIELDS = {
  ...Object.fromEntries(
    Object.entries(MAXIMUMS).map(([name, [what, { unit }]]) => [
      name,
      described(`The most for the ${what} over all trials, in ${unit}.`, amount),
    ]),
  ),
  [PASS_RATE_BUDGET]: described("Tolerates failed cases down to this share of passes.", share),
  min_cases: described("The fewest cases that there must be, so that none is lost unseen.", count),
};

export const limitsShape: Shape<Limits> = refine(
  object({
    ...FIELDS,
    by_tag: described("Budgets for the cases with each tag.", entriesOf(name, object(FIELDS))),
  }),
  ({ by_tag = [], ...own }) =>
    [[undefined, own] as const, ...by_tag]
      .map(([tag, limits]) => ({
        tag,
        limits: new Map(Object.entries(limits as Record<string, number>)),
      }))
      .filter(({ limits }) => limits.size > 0),
);

/** Measures a suite against its budgets as its cases finish. */
export class Budgets {
  readonly #groups: readonly Group[];

  constructor(limits: Limits) {
    this.#groups = limits.map(({ tag, limits }) => new Group(limits, tag));
  }

  /** Tells whether some pass rate tolerates the case, should it have failed. */
  add(subject: Case, result: CaseResult, measures: readonly Metrics[]): boolean {
    let isTolerated = false;
    for (const group of this.#groups) {
      if (!group.covers(subject)) continue;
      group.add(result, measures);
      group.isChecked ||= subject.contract.checks.length > 0 ||
        subject.contract.preamble !== PREAMBLE;
      isTolerated ||= group.limits.has(PASS_RATE_BUDGET);
    }
    return isTolerated;
  }

  /** Counts a case that the filters or the shard leave out, which is not lost. */
  passOver(subject: Case): void {
    for (const group of this.#groups) if (group.covers(subject)) group.passedOver++;
  }

  /** `tags` are those that the cases have. `place` finds a part of `budgets`. */
  results(tags: readonly string[], place: (pointer: Pointer) => Place | undefined): BudgetResult[] {
    return this.#groups.flatMap((group) =>
      group.results(tags).map((result) => ({
        ...result,
        place: place([...group.pointer, result.name]),
      }))
    );
  }

  /** The budgets that hold less than they seem to. */
  slips(tags: readonly string[], place: (pointer: Pointer) => Place | undefined): Problem[] {
    return this.#groups.flatMap((group) =>
      group.slips(tags).map((slip): Problem => ({
        rule: "budgets",
        severity: "error",
        ...slip,
        place: place(group.pointer),
      }))
    );
  }
}

/** The budgets of all the cases, or of those with one tag. */
class Group {
  passedOver = 0;
  /** Some case has a check, or the harness, and does not only feed a score. */
  isChecked = false;
  readonly #gauges = new Map<Metric, Gauge>();
  /** The first few cases that did not pass, with the share of their trials that did. */
  readonly #failing: { id: string; value: number }[] = [];
  #cases = 0;
  #passed = 0;

  constructor(readonly limits: ReadonlyMap<string, number>, readonly tag?: string) {
    for (const name of limits.keys()) {
      const metric = MAXIMUMS[name]?.[1];
      if (metric) this.#gauges.set(metric, metric.gauge());
    }
  }

  get pointer(): Pointer {
    return this.tag === undefined ? [] : ["by_tag", this.tag];
  }

  slips(tags: readonly string[]): Slip[] {
    const own = this.tag?.toLowerCase();
    const stray = tags.find((tag) =>
      tag !== this.tag && tag.toLowerCase().split(/\s*[,;|]\s*/).includes(own!)
    );
    const isIdle = this.limits.has(PASS_RATE_BUDGET) && this.#cases > 0 && !this.isChecked;
    return [
      ...stray === undefined ? [] : [{
        code: "doubtful_tag",
        message: `the budgets for "${this.tag}" leave out the cases tagged "${stray}"`,
        help: 'spell them alike; for several tags in a cell, give its column the type "list"',
      }],
      ...!isIdle ? [] : [{
        code: "idle_budget",
        message: `${PASS_RATE_BUDGET} counts cases that have no checks, so a wrong answer passes`,
        help: 'add a check, such as "equals": {"$": {"$from": "@expected"}}',
      }],
    ];
  }

  covers({ tags, skip }: Case): boolean {
    return skip === undefined && (this.tag === undefined || tags.includes(this.tag));
  }

  add(result: CaseResult, measures: readonly Metrics[]): void {
    this.#cases++;
    for (const gauge of this.#gauges.values()) gauge.add(result.id, measures);
    if (!isFailing(result)) this.#passed++;
    else if (this.#failing.length < MOST_NAMED) {
      this.#failing.push({ id: result.id, value: result.trials_passed / (result.trials || 1) });
    }
  }

  results(tags: readonly string[]): BudgetResult[] {
    const { tag } = this;
    if (this.#cases === 0 && (this.passedOver > 0 || tag === undefined)) return [];
    return Array.from(this.limits, ([name, limit]) => {
      const { status, value, unit, message, contributors } = this.#measure(name, limit, tags);
      const [own, lead] = tag === undefined ? [{}, ""] : [{ tag }, `for the tag ${tag}, `];
      return { name, ...own, status, value, limit, unit, message: lead + message, contributors };
    });
  }

  #measure(name: string, limit: number, tags: readonly string[]): Measured {
    const unit = name === "min_cases" ? "cases" : MAXIMUMS[name]?.[1].unit ?? "share";
    if (this.#cases === 0) {
      const similar = nearest(this.tag!, tags);
      const message = `there is no case${
        similar === undefined ? "" : `, though some have the tag ${similar}`
      }`;
      return { status: "failed", unit, value: null, message, contributors: [] };
    }
    if (unit !== "cases" && unit !== "share") return this.#maximum(name, limit);
    const [what, value] = unit === "cases"
      ? ["the count", this.#cases + this.passedOver]
      : ["the case pass rate", withoutFloatNoise(this.#passed / this.#cases)];
    const holds = value >= withoutFloatNoise(limit);
    const relation = `${holds ? "meeting" : "under"} the minimum of`;
    return {
      status: holds ? "passed" : "failed",
      unit,
      value,
      message: `${what} is ${againstLimit(value, relation, limit, unit)}`,
      contributors: unit === "share" ? this.#failing : [],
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
