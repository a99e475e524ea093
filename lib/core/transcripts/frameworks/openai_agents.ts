/**
 * The OpenAI Agents SDK for JavaScript: its items and raw responses, which are those of the
 * Responses API under other names. Python's SDK keeps the API's own.
 */

import type { Json, JsonObject } from "../../../base/json/value.ts";
import { argumentsOf, nameOf } from "../_call.ts";
import type { Node } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { unknownAction } from "../_unread.ts";
import { isResponsesItem } from "../providers/openai_responses.ts";

const OWN_TYPES = ["function_call_result", "computer_call_result", "hosted_tool_call"];

/** Reads an item, a run item that wraps one, or a raw response. */
export const openaiAgents: Reader = {
  recognises: (entry) => entry.has("rawItem", "raw_item") || isOwnItem(entry) || isResponse(entry),

  read(entry, conversation, readEntry) {
    // A request for approval repeats a call that has an item of its own.
    if (entry.type === "tool_approval_item") return;
    const wrapped = entry.get("rawItem", "raw_item");
    if (wrapped.exists) readEntry(wrapped, conversation);
    else if (!isOwnItem(entry)) readEntry(entry.decoded(apiBody(entry)), conversation);
    else {
      const read = () => readEntry(entry.decoded(apiItem(entry)), conversation);
      if (entry.type.endsWith("_call")) conversation.accountFor(entry, read, ["output"]);
      else read();
    }
  },
};

function isOwnItem(item: Node): boolean {
  return OWN_TYPES.includes(item.type) || (item.has("callId") && isResponsesItem(item)) ||
    (item.type === "unknown" && item.has("providerData"));
}

function isResponse(entry: Node): boolean {
  return entry.get("usage").has("inputTokens") &&
    entry.get("output").some((item) => isOwnItem(item) || isResponsesItem(item));
}

function apiBody(response: Node): Json {
  const [usage, provided] = [response.get("usage"), response.get("providerData")];
  const details = usage.get("inputTokensDetails");
  return {
    object: "response",
    model: provided.get("model").value ?? null,
    status: provided.get("status").value ??
      provided.get("choices").item(0).get("finish_reason").value ?? null,
    incomplete_details: provided.get("incomplete_details").value ?? null,
    output: response.get("output").items().map((item) =>
      isOwnItem(item) ? apiItem(item) : item.object
    ),
    usage: {
      input_tokens: usage.get("inputTokens").value ?? null,
      output_tokens: usage.get("outputTokens").value ?? null,
      total_tokens: usage.get("totalTokens").value ?? null,
      input_tokens_details: (details.item(0).exists ? details.item(0) : details).object,
    },
  };
}

function apiItem(item: Node): JsonObject {
  if (item.type === "unknown") {
    throw unknownAction(item, item.get("providerData").type || item.type);
  }
  if (item.type === "hosted_tool_call") return hostedItem(item);
  const { callId = null, providerData: _provided, ...fields } = item.object;
  const output = item.get("output");
  return {
    ...fields,
    type: item.type.replace(/_result$/, "_output"),
    call_id: callId,
    ...(output.type === "text" && { output: output.get("text").text() }),
    // So the SDK marks the result of a call that it did not run.
    ...(output.exists && fields.status === "incomplete" && { status: "failed" }),
  };
}

/** The API's own item is under `providerData`, but for its status and output. */
function hostedItem(item: Node): JsonObject {
  const { id = null, status = null, output = null } = item.object;
  const name = nameOf(item.get("name"));
  const restored = { id, status, output, type: name, ...item.get("providerData").object };
  if (isResponsesItem(item.decoded(restored))) return restored;
  const { args, raw_args } = argumentsOf(item.get("arguments"));
  return { type: "mcp_call", name, arguments: args ?? raw_args ?? null, status, output };
}
