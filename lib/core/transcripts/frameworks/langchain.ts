/** LangChain messages: serialised (`lc`, `kwargs`), stored (`type`, `data`) or dumped flat. */

import { isList, isObject } from "../../../base/json/value.ts";
import { type Call, idOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { isFromModel, readContent, readPrompt, readTurn } from "../_message.ts";
import { type Node, quoted } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { REASON_KEYS, stopOf } from "../_stop.ts";
import { billedIn, tierOf } from "../_tokens.ts";
import { KNOWN_SHAPES, refuseCallsWithin, skip, streamError } from "../_unread.ts";
import {
  anthropicCounts,
  anthropicTier,
  hourWrites,
  readAnthropicBlock,
} from "../providers/anthropic.ts";
import { chatCall, readExecutedTools } from "../providers/openai_chat.ts";
import { readResponsesItem } from "../providers/openai_responses.ts";

const KIND = /^(ai|human|system|tool|function|chat|generic|remove)(?:Message(?:Chunk)?)?$/i;
const KEYS = [
  "content",
  "tool_calls",
  "invalid_tool_calls",
  "tool_call_chunks",
  "additional_kwargs",
];

/** Content blocks that repeat what `tool_calls` and `invalid_tool_calls` list. */
const CALL_BLOCKS = [
  "tool_call",
  "tool_call_chunk",
  "invalid_tool_call",
  "tool_use",
  "function_call",
  "custom_tool_call",
];

/** Its middleware writes this in the user's role. */
const SUMMARY = "Here is a summary of the conversation to date:";

/** Reads a LangChain message. */
export const langchain: Reader = {
  recognises: (entry) =>
    entry.has("lc") || (KIND.test(entry.type) && unwrap(entry).has("content", "tool_calls")),

  read(entry, conversation) {
    const name = className(entry);
    const kind = KIND.exec(name)?.[1].toLowerCase();
    if (kind === undefined) throw entry.error(`${quoted(name)} is not a message`, KNOWN_SHAPES);
    // Chunks added together keep their class, so one alone is a whole message.
    if (name === "AIMessageChunk" && className(entry.next) === name) throw streamError(entry);
    const message = unwrap(entry);
    if (!isObject(message.value)) throw message.expected("an object");
    if (kind === "tool" || kind === "function") readResult(message, conversation);
    else if (kind === "ai" || (message.has("role") && isFromModel(message))) {
      conversation.accountFor(entry, () => readAi(message, conversation));
    } else if (kind !== "remove") {
      const isSummary = message.get("content").string?.startsWith(SUMMARY);
      const reason = "a summary has replaced the earlier messages";
      if (isSummary) conversation.lacks({ calls: reason, usage: reason, user: reason });
      const role = kind === "system" || isSummary ? "system" : undefined;
      readPrompt(message, "content", conversation, readAnthropicBlock, role);
    }
  },
};

function className(entry: Node): string {
  const path = entry.get("id");
  if (!entry.has("lc") || !isList(path.value)) return entry.type;
  return path.item(path.value.length - 1).string ?? "";
}

function unwrap(entry: Node): Node {
  if (entry.has("lc")) return entry.get("kwargs");
  return entry.has("data") && !entry.has("content") ? entry.get("data") : entry;
}

function readResult(message: Node, conversation: Conversation): void {
  conversation.endTurn();
  conversation.answer(message, {
    id: idOf(message.get("tool_call_id")),
    name: message.get("name").string,
    result: resultOf(message.get("content")),
    failed: message.get("status").value === "error",
  });
}

function readAi(message: Node, conversation: Conversation): void {
  const extra = message.get("additional_kwargs");
  readTurn(message, KEYS, conversation, () => {
    const calls = callsOf(message);
    for (const item of extra.get("tool_outputs").items()) {
      if (!readResponsesItem(item, conversation)) skip(item);
    }
    readExecutedTools(extra, conversation);
    const refusal = extra.get("refusal").string ?? "";
    conversation.reply(readContent(message.get("content"), conversation, readBlock) || refusal);
    if (refusal !== "") conversation.stopped("refused");
    for (const call of calls) conversation.call(call);
    if (calls.length === 0) refuseCallsWithin(extra, ["tool_outputs", "executed_tools", "parsed"]);
  });
  const metadata = message.get("response_metadata");
  conversation.stopped(
    stopOf(metadata.get("incomplete_details").get("reason")) ??
      stopOf(metadata.get(...REASON_KEYS, "status")) ??
      stopOf(metadata.get("messageStop").get("stopReason")) ??
      stopOf(extra.get(...REASON_KEYS)),
  );
  readUsage(message, conversation);
}

function readUsage(message: Node, conversation: Conversation): void {
  const metadata = message.get("response_metadata");
  const usage = message.has("usage_metadata")
    ? message.get("usage_metadata")
    : metadata.get("token_usage", "tokenUsage");
  const details = usage.get("input_token_details");
  const model = metadata.get("model_name", "model").string ??
    message.get("additional_kwargs").get("model").string;
  // Python's client leaves `cache_creation` at 0 where it gives the writes by their lifetime.
  const writes = (lifetime: string) => details.get(`ephemeral_${lifetime}_input_tokens`).count();
  conversation.used({
    model,
    input: usage.get("input_tokens", "prompt_tokens", "promptTokens").count(),
    output: usage.get("output_tokens", "completion_tokens", "completionTokens").count(),
    total: usage.get("total_tokens", "totalTokens").count(),
    cacheRead: details.get("cache_read").count(),
    cacheWrite: details.get("cache_creation").count() || (writes("5m") ?? 0) + (writes("1h") ?? 0),
    cacheWrite1h: writes("1h") ?? hourWrites(metadata.get("usage")),
    audioInput: details.get("audio").count(),
    audioOutput: usage.get("output_token_details").get("audio").count(),
    tier: tierOf(metadata.get("service_tier")) ?? anthropicTier(metadata.get("usage")),
    billed: billedIn(metadata.get("token_usage", "usage")),
  });
  if (!metadata.get("usage").has("iterations")) return;
  const [, ...others] = anthropicCounts(metadata.get("usage"), model);
  for (const counts of others) conversation.used(counts);
}

/** The calls that the model made, each once, though a message may hold it in several places. */
function callsOf(message: Node): Call[] {
  const content = message.get("content");
  const extra = message.get("additional_kwargs");
  const calls = [
    ...message.get("tool_calls").items().map(chatCall),
    ...message.get("invalid_tool_calls").items().map((call) => ({
      ...chatCall(call),
      invalid: true,
    })),
  ];
  const copies = [
    isList(content.value) ? content.items().filter(isCallBlock) : [],
    extra.get("tool_calls").items(),
    extra.has("function_call") ? [extra.get("function_call")] : [],
    message.get("tool_call_chunks").items(),
  ];
  for (const place of copies) {
    const ids = new Set(calls.map(({ id }) => id));
    const names = new Set(calls.map(({ name }) => name));
    for (const copy of place) {
      // LangChain gives Gemini's calls ids of its own, so only the name can tell a copy.
      const call = copy.has("functionCall")
        ? { ...chatCall(copy.get("functionCall")), id: undefined }
        : { ...chatCall(copy), id: idOf(copy.get("call_id", "id")) };
      if (!(call.id === undefined ? names.has(call.name) : ids.has(call.id))) calls.push(call);
    }
  }
  return calls;
}

function isCallBlock(block: Node): boolean {
  return CALL_BLOCKS.includes(block.type) || block.has("functionCall");
}

/** Server-side calls are only in the content, in LangChain's own blocks or the provider's. */
function readBlock(block: Node, conversation: Conversation): boolean {
  if (block.type === "server_tool_call") conversation.call({ ...chatCall(block), hosted: true });
  else if (block.type === "server_tool_result") {
    conversation.settle({
      id: idOf(block.get("tool_call_id")),
      result: resultOf(block.get("output")),
      failed: block.get("status").value === "error",
    });
  } else {
    return isCallBlock(block) || readAnthropicBlock(block, conversation) ||
      readResponsesItem(block, conversation);
  }
  return true;
}
