/** Anthropic Messages: messages, and response bodies, which are messages with more fields. */

import { argumentsOf, idOf, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { readMessage } from "../_message.ts";
import type { Node } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { billedIn, type Counts, tierOf } from "../_tokens.ts";

const CALL_TYPES = ["tool_use", "server_tool_use", "mcp_tool_use"];

/** Blocks that say which tools there are, and call none. */
const LISTING_TYPES = ["mcp_tool_listing", "tool_addition", "tool_removal"];

/** Reads an Anthropic message or body. */
export const anthropic: Reader = {
  recognises: (entry) =>
    entry.has("role") &&
    (isBody(entry) ||
      entry.get("content").some((block) =>
        CALL_TYPES.includes(block.type) || isResult(block) || LISTING_TYPES.includes(block.type)
      )),

  read(message, conversation) {
    readMessage(message, "content", conversation, readAnthropicBlock);
    conversation.stopped(stopOf(message.get("stop_reason")));
    if (!isBody(message)) return;
    const model = message.get("model").string;
    for (const counts of anthropicCounts(message.get("usage"), model)) conversation.used(counts);
  },
};

/** The tokens of a response, then those of the other model calls that the server made for it. */
export function anthropicCounts(usage: Node, model: string | undefined): Counts[] {
  const iterations = usage.get("iterations").items();
  // After a fallback, several models have had a turn, and each has its own price.
  const billed = iterations.some(({ type }) => type === "fallback_message")
    ? iterations
    : [usage, ...iterations.filter(({ type }) => type !== "message")];
  const bill = billedIn(usage);
  return billed.map((each, at) => {
    const uncached = each.get("input_tokens").count();
    const cacheRead = each.get("cache_read_input_tokens").count() ?? 0;
    const cacheWrite = each.get("cache_creation_input_tokens").count() ?? 0;
    return {
      model: each.get("model").string ?? model,
      input: uncached === undefined ? undefined : uncached + cacheRead + cacheWrite,
      output: each.get("output_tokens").count(),
      cacheRead,
      cacheWrite,
      cacheWrite1h: hourWrites(each),
      searches: each.get("server_tool_use").get("web_search_requests").count(),
      tier: anthropicTier(usage),
      // A bill is for the whole response.
      billed: bill !== undefined && at > 0 ? 0 : bill,
    };
  });
}

/** Fast mode, and inference that is kept within the US, cost more. */
export function anthropicTier(usage: Node): string | undefined {
  return tierOf(usage.get("speed"), usage.get("service_tier")) ??
    (usage.get("inference_geo").value === "us" ? "us" : undefined);
}

/** The writes to the one-hour cache in Anthropic's own `usage`, which frameworks pass on. */
export function hourWrites(usage: Node): number | undefined {
  return usage.get("cache_creation").get("ephemeral_1h_input_tokens").count();
}

/** Reads a content block if it is about a tool. */
export function readAnthropicBlock(block: Node, conversation: Conversation): boolean {
  if (CALL_TYPES.includes(block.type)) {
    conversation.call({
      id: idOf(block.get("id")),
      name: nameOf(block.get("name")),
      ...argumentsOf(block.get("input")),
      hosted: block.type !== "tool_use",
    });
    return true;
  }
  if (!isResult(block)) return LISTING_TYPES.includes(block.type);
  const content = block.get("content");
  const answer = {
    id: idOf(block.get("tool_use_id")),
    result: resultOf(content),
    failed: block.get("is_error").value === true || block.get("status").value === "failed" ||
      content.type.endsWith("_tool_result_error"),
  };
  if (block.type === "tool_result") conversation.answer(block, answer);
  // A response that resumes a paused turn opens with the result of a call in the one before.
  else if (!conversation.settle(answer) && !conversation.callIds.includes(answer.id)) {
    conversation.lacks({ calls: "the response has the result of a call that is not in it" });
  }
  return true;
}

/** Loggers add the same fields to Chat Completions messages. */
function isBody(message: Node): boolean {
  return !message.has("tool_calls", "function_call") &&
    (message.has("stop_reason") || message.get("usage").has("input_tokens"));
}

function isResult({ type }: Node): boolean {
  return type === "tool_result" || type.endsWith("_tool_result");
}
