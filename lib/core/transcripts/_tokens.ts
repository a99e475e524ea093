/** Brings the token counts of providers and frameworks into one form. */

import type { Usage } from "../results/usage.ts";

/** The tokens of one model call, as far as they were saved. */
export interface Counts extends Partial<Usage> {
  readonly total?: number;
  readonly reasoning?: number;
}

/** Gives nothing unless both input and output were counted: one alone would understate the cost. */
export function usageFrom(counts: Counts): Usage | undefined {
  const { model, input, output, total = 0, reasoning = 0 } = counts;
  if (input === undefined || output === undefined) return undefined;
  const { cacheRead = 0, cacheWrite1h = 0 } = counts;
  const cacheWrite = Math.max(counts.cacheWrite ?? 0, cacheWrite1h);
  // Some leave cached tokens out of the input, and some reasoning out of the output. The
  // total has both.
  const surplus = Math.max(0, total - input - output);
  const cached = cacheRead + cacheWrite;
  const isCacheApart = surplus === cached || surplus === cached + reasoning;
  const moreInput = isCacheApart ? cached : 0;
  return {
    ...(model ? { model } : {}),
    input: input + moreInput,
    output: output + surplus - moreInput,
    ...(cacheRead ? { cacheRead } : {}),
    ...(cacheWrite ? { cacheWrite } : {}),
    ...(cacheWrite1h ? { cacheWrite1h } : {}),
  };
}
