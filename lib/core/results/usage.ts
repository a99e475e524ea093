/** Token counts, and what they cost at a suite's prices. */

import { withoutFloatNoise } from "../../base/text/wording.ts";
import type { Metrics } from "./trial.ts";

/** The tokens of one model call. `input` includes the cached ones. */
export interface Usage {
  readonly model?: string;
  readonly input: number;
  readonly output: number;
  readonly cacheRead?: number;
  readonly cacheWrite?: number;
  /** Those of the writes that are kept for an hour. */
  readonly cacheWrite1h?: number;
}

/** USD per million tokens. Cached tokens without a price of their own cost the same as input. */
export interface Price {
  readonly input: number;
  readonly output: number;
  readonly cache_read?: number;
  readonly cache_write?: number;
  /** It is far above the others, so none of them stands in for it. */
  readonly cache_write_1h?: number;
}

/** Prices by model name. */
export type Prices = ReadonlyMap<string, Price>;

/** A model's price, under its own name or under that name without a closing date. */
export function priceOf(model: string | undefined, prices: Prices): Price | undefined {
  if (model === undefined) return undefined;
  return prices.get(model) ?? prices.get(model.replace(/-\d{4}-?\d\d-?\d\d$/, ""));
}

/** The token metrics of some model calls, and their cost if every one has a price. */
export function usageMetrics(calls: readonly Usage[], prices: Prices): Metrics {
  if (calls.length === 0) return {};
  let [input_tokens, output_tokens, microdollars] = [0, 0, 0];
  for (const { model, input, output, cacheRead = 0, cacheWrite = 0, cacheWrite1h = 0 } of calls) {
    const price = priceOf(model, prices);
    input_tokens += input;
    output_tokens += output;
    microdollars += price === undefined ? NaN : output * price.output +
      Math.max(0, input - cacheRead - cacheWrite) * price.input +
      cacheRead * (price.cache_read ?? price.input) +
      (cacheWrite - cacheWrite1h) * (price.cache_write ?? price.input) +
      (cacheWrite1h && cacheWrite1h * (price.cache_write_1h ?? NaN));
  }
  if (Number.isNaN(microdollars)) return { input_tokens, output_tokens };
  return { input_tokens, output_tokens, cost_usd: withoutFloatNoise(microdollars / 1e6) };
}
