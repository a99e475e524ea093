/** How often a tool was called. Its size does not grow with the number of trials. */

import type { ToolCall } from "../../core/results/trial.ts";

export class ToolCount {
  calls = 0;
  failed = 0;
  /** How many trials call it. */
  trials = 0;
  /** The most calls in one trial. */
  most = 0;
}

/** Counts one trial's calls, each in the count that `countOf` gives for its tool. */
export function countCalls(calls: readonly ToolCall[], countOf: (tool: string) => ToolCount): void {
  for (const [name, own] of Map.groupBy(calls, ({ name }) => name)) {
    const count = countOf(name);
    count.trials++;
    count.calls += own.length;
    count.failed += own.filter(({ failed }) => failed).length;
    count.most = Math.max(count.most, own.length);
  }
}
