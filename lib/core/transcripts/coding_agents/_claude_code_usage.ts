/**
 * Counts Claude Code's tokens: from the totals in its results where it has them, else by message.
 */

import type { Conversation } from "../_conversation.ts";
import type { Node } from "../_node.ts";
import { type Counts, usdOf } from "../_tokens.ts";
import { anthropicCounts } from "../providers/anthropic.ts";

export class ClaudeCodeUsage {
  /** By session. Each result has the totals so far, sub-agents included. */
  readonly #totals = new Map<string | undefined, Node>();
  /** What results without such totals gave. */
  readonly #settled: Counts[] = [];
  /** The messages since the last result. */
  #pending: { message: Node; isDelegated: boolean }[] = [];
  /** By model, for totals that do not say how long their cache writes are kept. */
  readonly #writes = new Map<string | undefined, { short: number; hour: number }>();
  /** The same for totals that do not say whether some calls were in a dearer tier. */
  readonly #tiers = new Map<string | undefined, string>();

  get hasTotals(): boolean {
    return this.#totals.size > 0 && this.#pending.length === 0;
  }

  /** Takes the last line of a message, which has its highest count. */
  addMessage(message: Node, isDelegated: boolean): void {
    this.#pending.push({ message, isDelegated });
    for (const { model, cacheWrite = 0, cacheWrite1h = 0, tier } of countsOf(message)) {
      if (tier) this.#tiers.set(model, tier);
      const { short = 0, hour = 0 } = this.#writes.get(model) ?? {};
      this.#writes.set(model, {
        short: short + cacheWrite - cacheWrite1h,
        hour: hour + cacheWrite1h,
      });
    }
  }

  addResult(result: Node): void {
    const [byModel, usage] = [result.get("modelUsage"), result.get("usage")];
    // A run that crashed reports zeros.
    if (byModel.fields().some(([, each]) => each.get("outputTokens").count())) {
      this.#totals.set(result.get("session_id").string, byModel);
      this.#pending = [];
    } else if (usage.get("output_tokens").count()) {
      const own = this.#pending.findLast(({ isDelegated }) => !isDelegated);
      for (const counts of anthropicCounts(usage, own?.message.get("model").string)) {
        this.#settled.push({ ...counts, isSum: true });
      }
      this.#pending = this.#pending.filter(({ isDelegated }) => isDelegated);
    }
  }

  report(conversation: Conversation): void {
    for (const byModel of this.#totals.values()) {
      for (const [model, total] of byModel.fields()) {
        conversation.used(this.#countsIn(total, model));
      }
    }
    for (const counts of this.#settled) conversation.used(counts);
    for (const { message } of this.#pending) {
      for (const counts of countsOf(message)) conversation.used(counts);
      if (message.has("stop_reason")) continue;
      conversation.lacks({ usage: "messages were logged before their output tokens were counted" });
    }
  }

  #countsIn(total: Node, model: string): Counts {
    const count = (key: string) => total.get(key).count() ?? 0;
    const [cacheRead, cacheWrite] = [
      count("cacheReadInputTokens"),
      count("cacheCreationInputTokens"),
    ];
    // The totals may add the size of the context window to the name, as in `m[1m]`.
    const plain = model.replace(/\[\w+\]$/, "");
    const { short = 0, hour = 0 } = this.#writes.get(plain) ?? {};
    return {
      model,
      input: count("inputTokens") + cacheRead + cacheWrite,
      output: count("outputTokens"),
      cacheRead,
      cacheWrite,
      // Writes that no message shows are taken to be of the dearer kind, if the model made
      // any such.
      cacheWrite1h: total.get("cacheCreationEphemeral1hInputTokens").count() ??
        (hour > 0 ? Math.max(0, cacheWrite - short) : 0),
      searches: count("webSearchRequests"),
      tier: this.#tiers.get(plain),
      isSum: true,
      estimated: usdOf(total.get("costUSD")),
    };
  }
}

function countsOf(message: Node): Counts[] {
  return anthropicCounts(message.get("usage"), message.get("model").string);
}
