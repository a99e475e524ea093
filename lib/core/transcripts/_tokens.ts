/** Brings the token counts of providers and frameworks into one form. */

import { numberOf } from "../../base/json/numbers.ts";
import type { Usage } from "../results/usage.ts";
import type { Node } from "./_node.ts";

/** The tokens of one model call, as far as they were saved. */
export interface Counts extends Partial<Usage> {
  readonly total?: number;
  readonly reasoning?: number;
}

/** Gives nothing unless both input and output were counted: one alone would understate the cost. */
export function usageFrom(counts: Counts): Usage | undefined {
  const { input, output, total = 0, reasoning = 0, billed, ...kinds } = counts;
  if (input === undefined || output === undefined) return undefined;
  const { cacheRead = 0, cacheWrite1h = 0 } = counts;
  const cacheWrite = Math.max(counts.cacheWrite ?? 0, cacheWrite1h);
  // Some leave cached tokens out of the input, and some reasoning out of the output. The
  // total has both, unless it was added up from those.
  const surplus = Math.max(0, total - input - output);
  const cached = cacheRead + cacheWrite;
  const isCacheApart = surplus === cached || surplus === cached + reasoning;
  const moreInput = isCacheApart || cached > input ? cached : 0;
  const usage: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(kinds)) if (value) usage[key] = value;
  return {
    ...usage,
    input: input + moreInput,
    output: output + Math.max(0, surplus - moreInput),
    ...(cacheWrite ? { cacheWrite } : {}),
    ...(billed !== undefined && { billed }),
  };
}

/** The tier that one of these fields names, if it is one with prices of its own. */
export function tierOf(...fields: readonly Node[]): string | undefined {
  return /fast|priority|flex|batch/.exec(fields.map(({ string }) => string).join().toLowerCase())
    ?.[0];
}

/** An amount of money. Anything else is none. */
export function usdOf({ value }: Node): number | undefined {
  const usd = typeof value === "string" ? numberOf(value) : value;
  return typeof usd === "number" && usd >= 0 ? usd : undefined;
}

/** What OpenRouter, Perplexity or xAI says in `usage` that it billed. */
export function billedIn(usage: Node): number | undefined {
  const cost = usdOf(usage.get("cost")) ?? usdOf(usage.get("cost").get("total_cost"));
  if (usage.get("is_byok").value === true) {
    // With a key of the user's own, `cost` is only OpenRouter's fee.
    const upstream = usdOf(usage.get("cost_details").get("upstream_inference_cost"));
    return upstream === undefined ? undefined : upstream + (cost ?? 0);
  }
  const ticks = usdOf(usage.get("cost_in_usd_ticks"));
  return cost ?? (ticks && ticks / 1e10);
}
