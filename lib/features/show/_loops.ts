/** Finds where an agent goes round in circles. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { ToolCall } from "../../core/results/trial.ts";
import type { Loop } from "./results.ts";

/** One more try is no loop. */
const FEWEST_CALLS = 3;
const LONGEST_ROUND = 4;

/**
 * A call repeats the one just before it if it has the same arguments. One from further back must
 * also get the same result, since it is progress to run the tests again after each edit.
 */
export function loopsIn(calls: readonly ToolCall[]): Loop[] {
  const loops: Loop[] = [];
  for (const indexes of Map.groupBy(calls.keys(), (index) => calls[index].thread).values()) {
    const chains: number[][] = [];
    for (const [at, index] of indexes.entries()) {
      let back = 1;
      const reach = Math.min(at, LONGEST_ROUND);
      while (back <= reach && !repeats(calls[index], calls[indexes[at - back]], back)) back++;
      const chain = chains[at] = back <= reach ? chains[at - back] : [];
      if (chain.push(index) === FEWEST_CALLS) loops.push({ tool: calls[index].name, calls: chain });
    }
  }
  return loops;
}

function repeats(call: ToolCall, earlier: ToolCall, back: number): boolean {
  const [args, before] = [call.raw_args ?? call.args, earlier.raw_args ?? earlier.args];
  if (call.name !== earlier.name || args === undefined || before === undefined) return false;
  return jsonEquals(args, before) &&
    (back === 1 || jsonEquals(call.result ?? null, earlier.result ?? null));
}
