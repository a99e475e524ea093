/** Writes the checks and budgets that a survey supports, and says which it does not. */

import type { Json } from "../../base/json/value.ts";
import { formatCount, plural } from "../../base/text/wording.ts";
import { percentile } from "../../core/results/statistics.ts";
import { isToolName } from "../survey/copying.ts";
import { suiteLimit, trialLimit } from "../survey/limits.ts";
import { Structure } from "../survey/structure.ts";
import type { Survey } from "../survey/survey.ts";
import { Evidence, FEWEST_CASES } from "./evidence.ts";

export class Terms {
  parse = false;
  readonly checks: Record<string, Json> = {};
  readonly budgets: Record<string, number> = {};
  /** What was left out, and why. */
  readonly notes: string[] = [];
  readonly evidence = new Evidence();
  readonly #survey: Survey;

  constructor(survey: Survey) {
    this.#survey = survey;
    if (this.#isInEveryTrial("an output", survey.outputs.count)) this.#describeOutput();
    const { calls, latency, cost, tokens } = survey.measures;
    if (this.#isInEveryTrial("tool calls", calls.length)) this.#allowTools();
    this.#limit("max_tool_calls", calls);
    if (this.#limit("max_latency_ms", latency, "latency")) {
      const p95 = percentile(Float64Array.from(latency).sort(), 95);
      if (p95 > 0) this.#budget("max_p95_latency_ms", p95);
    }
    if (this.#limit("max_cost_usd", cost, "cost")) {
      const mean = cost.reduce((sum, amount) => sum + amount) / cost.length;
      this.#budget("max_mean_cost_usd", mean);
    }
    this.#limit("max_tokens", tokens, "token counts");
    if (survey.cases.size >= FEWEST_CASES) {
      this.budgets.min_cases = survey.cases.size;
      this.evidence.add(["budgets", "min_cases"], "as many as were recorded");
    }
  }

  get #trials(): string {
    return plural(this.#survey.trials, "trial");
  }

  #budget(name: string, measured: number): void {
    this.budgets[name] = suiteLimit(measured);
    this.evidence.add(["budgets", name], `it was ${figure(measured)} over ${this.#trials}`);
  }

  /** A check on what a trial did not record would fail it. */
  #isInEveryTrial(what: string, count: number): boolean {
    const { trials } = this.#survey;
    if (count > 0 && count < trials) {
      const share = `${formatCount(count)} of ${plural(trials, "trial")}`;
      this.notes.push(`only ${share} recorded ${what}, so the draft has no check on that`);
    }
    return count === trials;
  }

  #describeOutput(): void {
    const { outputs, parsed, embedded, trials } = this.#survey;
    this.parse = embedded > 0 && parsed.count === trials;
    if (!this.parse && embedded * 2 >= trials) {
      const share = `${formatCount(embedded)} of ${plural(trials, "output")}`;
      this.notes.push(
        `only ${share} hold JSON in their text, so no field is checked; ` +
          "to check them, draft from those records alone",
      );
    }
    const { required, notEmpty, oneOf, schema, withheld } = new Structure(
      this.parse ? parsed : outputs,
    );
    if (required.length > 0) this.checks.required = required;
    if (notEmpty.length > 0) this.checks.not_empty = notEmpty;
    if (oneOf.size > 0) this.checks.one_of = Object.fromEntries(oneOf);
    this.checks.schema = schema;
    const all = plural(trials, "output");
    this.evidence.add(["defaults", "parse"], `JSON in all of ${all}`);
    this.evidence.onCheck(["required"], `in all of ${all}`);
    this.evidence.onCheck(["not_empty"], `never blank in ${all}`);
    this.evidence.onCheck(["schema"], `the types and fields of ${all}`);
    for (const path of oneOf.keys()) {
      this.evidence.onCheck(["one_of", path], `no other in ${all}, and each in several cases`);
    }
    if (withheld > 0) {
      this.notes.push(
        `${plural(withheld, "key")} may be data, so the schema checks the type without the name`,
      );
    }
  }

  #allowTools(): void {
    const tools = [...this.#survey.tools.keys()].sort();
    if (tools.every(isToolName)) {
      this.checks.allowed_tools = tools;
      this.evidence.onCheck(["allowed_tools"], `no other was called in ${this.#trials}`);
    } else this.notes.push("a tool's name may hold private data, so there is no allowed_tools");
  }

  /** Limits a measure that every trial has. One that is always 0 was not really measured. */
  #limit(check: string, values: readonly number[], what?: string): boolean {
    const everywhere = what
      ? this.#isInEveryTrial(what, values.length)
      : values.length === this.#survey.trials;
    const most = values.reduce((a, b) => Math.max(a, b), 0);
    if (!everywhere || most === 0) return false;
    this.checks[check] = trialLimit(most);
    this.evidence.onCheck([check], `at most ${figure(most)} in ${this.#trials}`);
    return true;
  }
}

function figure(value: number): string {
  return formatCount(Number(value.toPrecision(4)));
}
