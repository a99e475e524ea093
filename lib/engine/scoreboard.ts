/** Gathers finished cases into suite results, and those into a report. */

import type { Assertion } from "../assertions/assertion.ts";
import type { Pointer } from "../json/value.ts";
import { CaseList } from "../results/case_list.ts";
import type { Place } from "../results/diagnostic.ts";
import type { CaseResult, Report, SuiteResult } from "../results/report.ts";
import { Totals } from "../results/totals.ts";
import type { Metrics } from "../results/trial.ts";
import { maskCredentials } from "../secrets/mask.ts";
import { Budgets, type Limits, PASS_RATE_BUDGET } from "./budgets.ts";

/** What scoring needs to know of a suite. */
export interface ScoredSuite {
  readonly name: string;
  readonly file: string;
  readonly budgets: Limits;
  place(pointer: Pointer): Place | undefined;
}

/** The scores of one suite. */
export class SuiteScore {
  readonly totals: Totals = new Totals();
  readonly #suite: ScoredSuite;
  readonly #cases = new CaseList();
  readonly #budgets: Budgets;
  #unforgivable = false;

  constructor(suite: ScoredSuite) {
    this.#suite = suite;
    this.#budgets = new Budgets(suite.budgets);
  }

  /** `measures` are the metrics of the case's trials. */
  add(result: CaseResult, measures: readonly Metrics[]): void {
    this.#cases.add(result);
    this.totals.add(result);
    this.#budgets.add(result, measures);
    this.#unforgivable ||= result.unforgivable;
  }

  /** The verdict, or `undefined` if no case was judged. */
  result(): SuiteResult | undefined {
    const { name, file, budgets: limits } = this.#suite;
    const { summary } = this.totals;
    if (summary.cases === 0) return undefined;
    const budgets = summary.cases === summary.skipped
      ? []
      : this.#budgets.results(summary, (name) => this.#suite.place(["budgets", name]));
    const casesHold = limits.has(PASS_RATE_BUDGET)
      ? !this.#unforgivable
      : summary.failed + summary.errored === 0;
    const holds = casesHold && budgets.every(({ status }) => status === "passed");
    const status = holds ? "passed" : "failed";
    return { suite: maskCredentials(name), file, status, summary, budgets, cases: this.#cases };
  }
}

/** The scores of every suite in one command. */
export class Scoreboard {
  readonly #suites: SuiteScore[] = [];

  open(suite: ScoredSuite): SuiteScore {
    const score = new SuiteScore(suite);
    this.#suites.push(score);
    return score;
  }

  report(assertions: readonly Assertion[]): Report {
    const suites = this.#suites.flatMap((score) => score.result() ?? []);
    const overall = new Totals();
    for (const { totals } of this.#suites) overall.merge(totals);
    const passed = suites.length > 0 && suites.every(({ status }) => status === "passed");
    return {
      status: passed ? "passed" : "failed",
      summary: overall.summary,
      suites,
      rules: new Map(
        assertions.map(({ key, description, security }) => [key, { description, security }]),
      ),
    };
  }
}
