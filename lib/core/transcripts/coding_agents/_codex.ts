/** What Codex's two formats share. */

import type { Gaps } from "../../results/trial.ts";
import type { Node } from "../_node.ts";
import type { Counts } from "../_tokens.ts";

const ELSEWHERE = "the work of a sub-agent is in a rollout of its own";

export const SUBAGENTS_ELSEWHERE: Gaps = { calls: ELSEWHERE, usage: ELSEWHERE };

/** The tokens in `usage`, less those of an `earlier` running total. */
export function codexCounts(usage: Node, earlier?: Node): Counts {
  const count = (key: string) => {
    const now = usage.get(key).count();
    return now === undefined ? now : Math.max(0, now - (earlier?.get(key).count() ?? 0));
  };
  return {
    input: count("input_tokens"),
    output: count("output_tokens"),
    cacheRead: count("cached_input_tokens"),
    cacheWrite: count("cache_write_input_tokens"),
  };
}

/** Whether the item or event that ends an action says that it failed. */
export function hasFailed(end: Node): boolean {
  const result = end.get("result");
  return ["failed", "declined"].includes(end.get("status").string ?? "") || end.has("error") ||
    Boolean(end.get("exit_code").value) || end.get("success").value === false ||
    result.has("Err") || result.get("Ok").get("isError", "is_error").value === true;
}
