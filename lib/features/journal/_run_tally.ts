/** Adds up runs, keeping of each only its latency. */

import { withoutFloatNoise } from "../../base/text/wording.ts";
import { addCounts, percentile, Sum } from "../../core/results/statistics.ts";
import type { Latencies, RunTotals, ScoreMean } from "./results.ts";
import type { RunLog } from "./run_log.ts";

export class RunTally {
  readonly #counts = { runs: 0, passed: 0, errored: 0, routed: 0, costed: 0, input: 0, output: 0 };
  readonly #cost = new Sum();
  readonly #latencies: number[] = [];
  /** By name and measure. Their values are sums. */
  readonly #scores = new Map<string, ScoreMean>();

  add(
    { status, routed_to_human, metrics, scores = [] }: Pick<
      RunLog,
      "status" | "routed_to_human" | "metrics" | "scores"
    >,
  ): void {
    const { latency_ms, cost_usd, input_tokens = 0, output_tokens = 0 } = metrics;
    const counts = this.#counts;
    counts.runs++;
    if (status !== "failed") counts[status]++;
    if (routed_to_human) counts.routed++;
    if (latency_ms !== undefined) this.#latencies.push(latency_ms);
    if (cost_usd !== undefined) counts.costed++;
    this.#cost.add(cost_usd ?? 0);
    counts.input += input_tokens;
    counts.output += output_tokens;
    for (const score of scores) this.#addScore({ ...score, runs: 1 });
  }

  #addScore({ name, measure, value, runs }: ScoreMean): void {
    const key = `${measure} ${name}`;
    const sum = this.#scores.get(key) ?? { value: 0, runs: 0 };
    this.#scores.set(key, { name, measure, value: sum.value + value, runs: sum.runs + runs });
  }

  absorb(other: RunTally): void {
    addCounts(this.#counts, other.#counts);
    this.#cost.add(other.#cost.value);
    for (const latency of other.#latencies) this.#latencies.push(latency);
    for (const score of other.#scores.values()) this.#addScore(score);
  }

  get totals(): RunTotals {
    const { runs, passed, errored, routed, costed, input, output } = this.#counts;
    const scores = [...this.#scores.values()]
      .map((sum) => ({ ...sum, value: withoutFloatNoise(sum.value / sum.runs) }));
    return {
      runs,
      passed,
      failed: runs - passed,
      errored,
      routed_to_human: routed,
      pass_rate: passed / runs,
      handoff_rate: routed / runs,
      ...scores.length > 0 && { scores },
      latency_ms: latenciesOf(this.#latencies),
      cost_usd: costed > 0 ? this.#cost.value : null,
      runs_with_cost: costed,
      input_tokens: input,
      output_tokens: output,
    };
  }
}

function latenciesOf(values: number[]): Latencies | null {
  if (values.length === 0) return null;
  values.sort((a, b) => a - b);
  return {
    mean: withoutFloatNoise(values.reduce((sum, value) => sum + value) / values.length),
    p50: percentile(values, 50),
    p95: percentile(values, 95),
    p99: percentile(values, 99),
    max: values.at(-1)!,
  };
}
