/** Adds up tokens and costs, in all and by model. */

import { Sum } from "../../core/results/statistics.ts";
import type { Metrics, Trial } from "../../core/results/trial.ts";
import { usageMetrics } from "../../core/results/usage.ts";
import type { Spending } from "./results.ts";

export class Spent {
  readonly #counts = { conversations: 0, input_tokens: 0, output_tokens: 0, costed: 0 };
  readonly #cost = new Sum();

  /** Takes in one conversation. */
  add({ input_tokens = 0, output_tokens = 0, cost_usd }: Metrics): void {
    const counts = this.#counts;
    counts.conversations++;
    counts.input_tokens += input_tokens;
    counts.output_tokens += output_tokens;
    if (cost_usd !== undefined) counts.costed++;
    this.#cost.add(cost_usd ?? 0);
  }

  get totals(): Spending {
    const [{ costed, ...counts }, cost] = [this.#counts, this.#cost.value];
    const cost_usd = costed === counts.conversations ? cost : null;
    return { ...counts, cost_usd, known_cost_usd: cost, conversations_with_cost: costed };
  }
}

/** What a conversation used of each model. A record's own figures are those of its only model. */
export function usageByModel({ charges = [], metrics }: Trial): [string | undefined, Metrics][] {
  const used = charges.filter(({ input, output, usd }) => input + output > 0 || usd);
  const byModel = [...Map.groupBy(used, ({ model }) => model)];
  if (byModel.length > 1) return byModel.map(([model, own]) => [model, usageMetrics(own)]);
  const { input_tokens, output_tokens, cost_usd } = metrics;
  return input_tokens || output_tokens || cost_usd
    ? [[(used[0] ?? charges[0])?.model, metrics]]
    : [];
}
