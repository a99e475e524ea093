/** Adds up runs, keeping of each only its latency. */

import { withoutFloatNoise } from "../../base/text/wording.ts";
import { percentile, Sum } from "../../core/results/statistics.ts";
import type { Latencies, RunTotals } from "./results.ts";
import type { RunLog } from "./run_log.ts";

/** What the totals need of a run. */
export type Counted = Pick<RunLog, "status" | "routed_to_human" | "metrics">;

export class RunTally {
  #runs = 0;
  #passed = 0;
  #errored = 0;
  #routed = 0;
  #costed = 0;
  #inputTokens = 0;
  #outputTokens = 0;
  readonly #cost = new Sum();
  readonly #latencies: number[] = [];

  add({ status, routed_to_human, metrics }: Counted): void {
    const { latency_ms, cost_usd, input_tokens = 0, output_tokens = 0 } = metrics;
    this.#runs++;
    if (status === "passed") this.#passed++;
    if (status === "errored") this.#errored++;
    if (routed_to_human) this.#routed++;
    if (latency_ms !== undefined) this.#latencies.push(latency_ms);
    if (cost_usd !== undefined) this.#costed++;
    this.#cost.add(cost_usd ?? 0);
    this.#inputTokens += input_tokens;
    this.#outputTokens += output_tokens;
  }

  absorb(other: RunTally): void {
    this.#runs += other.#runs;
    this.#passed += other.#passed;
    this.#errored += other.#errored;
    this.#routed += other.#routed;
    this.#costed += other.#costed;
    this.#cost.add(other.#cost.value);
    this.#inputTokens += other.#inputTokens;
    this.#outputTokens += other.#outputTokens;
    for (const latency of other.#latencies) this.#latencies.push(latency);
  }

  get totals(): RunTotals {
    return {
      runs: this.#runs,
      passed: this.#passed,
      failed: this.#runs - this.#passed,
      errored: this.#errored,
      routed_to_human: this.#routed,
      pass_rate: this.#passed / this.#runs,
      handoff_rate: this.#routed / this.#runs,
      latency_ms: latenciesOf(this.#latencies),
      cost_usd: this.#costed > 0 ? this.#cost.value : null,
      runs_with_cost: this.#costed,
      input_tokens: this.#inputTokens,
      output_tokens: this.#outputTokens,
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
