/** Token counts, and what they cost. */

import { withoutFloatNoise } from "../../base/text/wording.ts";

/** The tokens of one model call. `input` and `output` include those of every kind below. */
export interface Usage {
  readonly model?: string;
  readonly input: number;
  readonly output: number;
  readonly cacheRead?: number;
  readonly cacheWrite?: number;
  /** Those of the writes that are kept for an hour. */
  readonly cacheWrite1h?: number;
  readonly audioInput?: number;
  readonly audioOutput?: number;
  readonly imageOutput?: number;
  /** The provider's own web searches, which it bills beside the tokens. */
  readonly searches?: number;
  /** Another of the provider's tools ran, whose fee the response does not let us work out. */
  readonly hasOtherFees?: boolean;
  /** The service that it was billed as, if not the standard one: `fast`, `batch` or the like. */
  readonly tier?: string;
  /** It is the sum of several calls, so the length of each prompt is not known. */
  readonly isSum?: boolean;
  /** What the provider says that it billed, in USD. */
  readonly billed?: number;
  /** What the program that wrote the log worked out, in USD. */
  readonly estimated?: number;
  /** Names the call, in a log that may be forked. */
  readonly id?: string;
  /** The `id` that it has in the log that this one was forked from, if it is there. */
  readonly copyOf?: string;
}

/** USD per million tokens. Cached tokens without a price of their own cost the same as input. */
export interface Price {
  readonly input: number;
  readonly output: number;
  readonly cache_read?: number;
  readonly cache_write?: number;
  /** These four are far above the others, so none of those stands in for them. */
  readonly cache_write_1h?: number;
  readonly input_audio?: number;
  readonly output_audio?: number;
  readonly output_image?: number;
  /** USD per thousand. */
  readonly web_searches?: number;
}

/** Prices by model name. */
export type Prices = ReadonlyMap<string, Price>;

/** The day whose list prices apply, so that no verdict goes by the clock. Move it with the list. */
export const PRICE_LIST_DAY = "2026-12-31";

/** The price of a call on the list of hosted models. */
export type PriceList = (call: Usage) => Price | undefined;

/** Where the price of a call may be found. */
export interface Pricing {
  /** The suite's. */
  readonly prices: Prices;
  readonly list?: PriceList;
  /** The model that was asked for. A server may answer under another name, as llama.cpp does. */
  readonly model?: string;
  /** It is an agent, which may ask other models too. */
  readonly isAgent?: boolean;
}

/** The record itself, the provider's bill, the suite's `prices`, or the built-in list. */
export type CostSource = "recorded" | "billed" | "prices" | "list";

/** A model call with its cost, if that is known. */
export interface Charge extends Usage {
  readonly usd?: number;
  readonly source?: CostSource;
}

/** These cost less than the standard service, whose price may therefore stand in for theirs. */
export const CHEAPER_TIERS: readonly (string | undefined)[] = [undefined, "flex", "batch"];

/** The first source that covers every token of a call gives its cost. */
export function chargeFor(call: Usage, { prices, list, model, isAgent }: Pricing): Charge {
  if (call.billed !== undefined) return { ...call, usd: call.billed, source: "billed" };
  const named = { ...call, model: call.model ?? model };
  const own = priceOf(named, prices) ??
    (isAgent && list?.(named) ? undefined : priceOf({ ...call, model }, prices));
  const priced = costAt(own && list ? completed(own, named, list) : own, call);
  if (priced !== undefined) return { ...call, usd: priced, source: "prices" };
  if (call.estimated) return { ...call, usd: call.estimated, source: "recorded" };
  const listed = costAt(list?.(named), call);
  return listed === undefined ? call : { ...call, usd: listed, source: "list" };
}

/** A suite's price, under the model's own name or under that name without a closing date. */
function priceOf({ model, tier }: Usage, prices: Prices): Price | undefined {
  if (model === undefined || prices.size === 0) return undefined;
  const under = (ending: string) =>
    prices.get(model + ending) ?? prices.get(model.replace(/-\d{4}-?\d\d-?\d\d$/, "") + ending);
  return (tier ? under(`:${tier}`) : undefined) ??
    (CHEAPER_TIERS.includes(tier) ? under("") : undefined);
}

/** A suite that has the vendor's plain price says nothing of long prompts, nor of what it omits. */
function completed(own: Price, call: Usage, list: PriceList): Price | undefined {
  const plain = { ...call, hasOtherFees: false };
  const short = list({ ...plain, input: 0 });
  if (short?.input !== own.input || short.output !== own.output) return own;
  const { cache_write = short.cache_write, web_searches = short.web_searches || 0 } = own;
  return list(plain)?.input === own.input ? { ...own, cache_write, web_searches } : undefined;
}

function costAt(price: Price | undefined, call: Usage): number | undefined {
  if (price === undefined) return undefined;
  const { cacheRead = 0, cacheWrite = 0, cacheWrite1h = 0, searches = 0 } = call;
  const { audioInput = 0, audioOutput = 0, imageOutput = 0 } = call;
  const kinds: [count: number, perMillion: number | undefined][] = [
    [call.input - cacheRead - cacheWrite - audioInput, price.input],
    [cacheRead, price.cache_read ?? price.input],
    [cacheWrite - cacheWrite1h, price.cache_write ?? price.input],
    [cacheWrite1h, price.cache_write_1h],
    [audioInput, price.input_audio],
    [call.output - audioOutput - imageOutput, price.output],
    [audioOutput, price.output_audio],
    [imageOutput, price.output_image],
    [searches, (price.web_searches ?? 0) * 1000],
  ];
  let microdollars = 0;
  for (const [count, each = NaN] of kinds) if (count > 0) microdollars += count * each;
  return Number.isNaN(microdollars) ? undefined : microdollars / 1e6;
}

/** The token metrics of some model calls, and their cost if that of every one is known. */
export function usageMetrics(calls: readonly Charge[]): Record<string, number> {
  if (calls.length === 0) return {};
  let [input_tokens, output_tokens, cost] = [0, 0, 0];
  for (const { input, output, usd = NaN } of calls) {
    input_tokens += input;
    output_tokens += output;
    cost += usd;
  }
  if (Number.isNaN(cost)) return { input_tokens, output_tokens };
  return { input_tokens, output_tokens, cost_usd: withoutFloatNoise(cost) };
}

/**
 * A forked log opens with a copy of its parent's calls, which were paid for once. They are free if
 * they are among the `counted` ids, to which this adds.
 */
export function countedOnce(call: Usage, counted: Set<string>): Usage {
  const isCopy = call.copyOf !== undefined && counted.has(call.copyOf);
  if (call.id !== undefined) counted.add(call.id);
  return isCopy ? { model: call.model, input: 0, output: 0 } : call;
}
