/** OpenAI Responses: bodies, and the items of their `input` and `output` lists. */

import { isList, isObject, type Json } from "../../../base/json/value.ts";
import { argumentsOf, idOf, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { isFromModel, readContent, readPrompt } from "../_message.ts";
import type { Node } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { billedIn, tierOf } from "../_tokens.ts";
import { refuseCallFields, refuseCallsBeside, skip } from "../_unread.ts";

type ReadItem = (item: Node, conversation: Conversation) => void;

/** Built-in tools that OpenAI runs. They have no name, so a call goes by its item's type. */
const HOSTED = ["web_search", "file_search", "code_interpreter", "image_generation", "tool_search"];

const WITH_FEES = /^(file_search|code_interpreter|image_generation)_call$/;

/** Built-in tools that the caller runs, and answers with an item of its own. */
const LOCAL = [
  "computer",
  "shell",
  "local_shell",
  "apply_patch",
  "clock",
  "video_metadata",
  "video_read",
];

const RESULT_KEYS = ["output", "outputs", "result", "results", "tools"];
const NOT_THE_MODELS = [...RESULT_KEYS.slice(1), "error", "server_label", "pending_safety_checks"];
const BOOKKEEPING_KEYS = [
  "type",
  "id",
  "call_id",
  "status",
  "container_id",
  "index",
  "fingerprint",
];

const ITEMS = new Map<string, ReadItem>([
  ["message", readItemMessage],
  ["reasoning", (_, conversation) => conversation.continueTurn()],
  ["mcp_list_tools", () => {}],
  ["additional_tools", () => {}],
  ["function_call", readNamedCall],
  ["custom_tool_call", readNamedCall],
  ["mcp_approval_request", readNamedCall],
  ["mcp_approval_response", readApproval],
  ["mcp_call", readMcpCall],
  ["tool_search_output", readOutput],
  ["program", readBuiltInCall],
  ["program_output", readOutput],
  ...[...HOSTED, ...LOCAL].map((tool) => [`${tool}_call`, readBuiltInCall] as const),
  ...["function", "custom_tool", ...LOCAL].map((tool) =>
    [`${tool}_call_output`, readOutput] as const
  ),
]);

/** Reads a Responses body or item. */
export const openaiResponses: Reader = {
  recognises: (entry) => isResponsesItem(entry) || isBody(entry),

  read(entry, conversation) {
    if (!readResponsesItem(entry, conversation)) readBody(entry, conversation);
  },
};

export function isResponsesItem({ type }: Node): boolean {
  return ITEMS.has(type);
}

/** Reads an item if its type is known. */
export function readResponsesItem(item: Node, conversation: Conversation): boolean {
  const read = ITEMS.get(item.type);
  if (read && isModelsItem(item)) {
    conversation.accountFor(item, () => read(item, conversation), NOT_THE_MODELS);
  } else read?.(item, conversation);
  return read !== undefined;
}

function isModelsItem(item: Node): boolean {
  return item.type === "message" ? isFromModel(item) : !/_(output|response|tools)$/.test(item.type);
}

function isBody(entry: Node): boolean {
  return entry.get("object").value === "response" ||
    entry.get("output").some(isResponsesItem);
}

function readBody(body: Node, conversation: Conversation): void {
  const output = body.get("output");
  const failed = body.has("error") || body.get("status").value === "failed";
  if (!isList(output.value) && !failed) throw output.expected("a list");
  refuseCallFields(body);
  refuseCallsBeside(body, ["output", "output_parsed", "text", "error"], conversation);
  conversation.follows(body.get("id").value, body.get("previous_response_id").value);
  conversation.beginTurn();
  for (const item of output.items()) {
    if (item.type === "") throw item.get("type").expected("text");
    if (!readResponsesItem(item, conversation)) conversation.accountFor(item, () => skip(item));
  }
  conversation.endTurn();
  const stop = stopOf(body.get("incomplete_details").get("reason")) ?? stopOf(body.get("status"));
  // A response that is "completed" must not overrule a message in it that is "incomplete".
  if (stop !== "finished") conversation.stopped(stop);
  if (failed) conversation.fail("the response failed", body.get("error"));
  const usage = body.get("usage");
  const details = usage.get("input_tokens_details");
  conversation.used({
    model: body.get("model").string,
    input: usage.get("input_tokens").count(),
    output: usage.get("output_tokens").count(),
    total: usage.get("total_tokens").count(),
    cacheRead: details.get("cached_tokens").count(),
    cacheWrite: details.get("cache_write_tokens").count(),
    searches: body.get("output").items().filter(({ type }) => type === "web_search_call").length,
    hasOtherFees: output.some(({ type }) => WITH_FEES.test(type)),
    tier: tierOf(body.get("service_tier")),
    billed: billedIn(usage),
  });
}

function readItemMessage(message: Node, conversation: Conversation): void {
  if (!isFromModel(message)) return readPrompt(message, "content", conversation);
  refuseCallFields(message);
  conversation.continueTurn();
  conversation.reply(readContent(message.get("content"), conversation));
  if (message.get("status").value === "incomplete") conversation.stopped("cut_off");
}

function readNamedCall(item: Node, conversation: Conversation): void {
  conversation.continueTurn();
  conversation.call({
    id: idOf(item.get("call_id", "id")),
    name: nameOf(item.get("name")),
    ...(item.type === "custom_tool_call"
      ? { args: item.get("input").value }
      : argumentsOf(item.get("arguments"))),
  });
}

function readMcpCall(item: Node, conversation: Conversation): void {
  conversation.continueTurn();
  const outcome = { result: item.get("error", "output").value, failed: hasFailed(item) };
  // A call that needed approval was counted when the model asked for it.
  const id = idOf(item.get("approval_request_id"));
  if (id !== undefined && conversation.settle({ id, ...outcome })) return;
  const args = argumentsOf(item.get("arguments"));
  conversation.call({ name: nameOf(item.get("name")), ...args, hosted: true, outcome });
}

function readApproval(item: Node, conversation: Conversation): void {
  conversation.endTurn();
  if (item.get("approve").value !== false) return;
  const id = idOf(item.get("approval_request_id"));
  conversation.answer(item, { id, result: item.get("reason").value, failed: true });
}

function readBuiltInCall(item: Node, conversation: Conversation): void {
  conversation.continueTurn();
  const answeredLater = item.has("call_id") || item.type === "tool_search_call";
  conversation.call({
    id: idOf(item.get("call_id")),
    name: item.type,
    args: builtInArguments(item),
    hosted: !item.has("call_id"),
    outcome: answeredLater
      ? undefined
      : { result: item.get(...RESULT_KEYS).value, failed: hasFailed(item) },
  });
}

function builtInArguments(item: Node): Json {
  const { value } = item.get("action", "operation", "arguments");
  if (isObject(value)) return value;
  return Object.fromEntries(
    item.fields().flatMap(([key, { value }]) =>
      value === undefined || RESULT_KEYS.includes(key) || BOOKKEEPING_KEYS.includes(key)
        ? []
        : [[key, value]]
    ),
  );
}

function readOutput(item: Node, conversation: Conversation): void {
  const searched = item.type === "tool_search_output";
  if (!searched) conversation.endTurn();
  conversation.answer(item, {
    id: idOf(item.get("call_id")) ?? (searched ? undefined : idOf(item.get("id"))),
    name: searched ? "tool_search_call" : undefined,
    result: resultOf(item.get(...RESULT_KEYS)),
    failed: hasFailed(item),
  });
}

function hasFailed(item: Node): boolean {
  return item.has("error") || item.get("status").value === "failed";
}
