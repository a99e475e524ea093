/** The messages that a span records, under any of the conventions for them. */

import { tryParseJson } from "../../../base/json/parse.ts";
import { isList, isObject, type Json, setField } from "../../../base/json/value.ts";
import { type Answer, argumentsOf, type Call, idOf, nameOf, resultOf } from "../_call.ts";
import type { Node } from "../_node.ts";
import { refuseCallFields, refuseCallsWithin, skip } from "../_unread.ts";
import { chatCall } from "../providers/openai_chat.ts";
import { attributesOf, type Span } from "./_spans.ts";

/** One message to or from a model. */
export interface SpanMessage {
  /** As it was saved, if that was as one value. */
  readonly node?: Node;
  readonly role?: string;
  text: string;
  readonly calls: Call[];
  readonly answers: Answer[];
  readonly reason: Node;
}

export function isModels({ role }: SpanMessage): boolean {
  return role === "assistant" || role === "model";
}

/** What the model or agent answered. Empty if the span does not say. */
export function outputOf({ attributes, node, kind }: Span): SpanMessage[] {
  const listed = attributes.get("gen_ai.output.messages");
  if (listed.exists) {
    const messages = parsed(listed);
    if (isList(messages.value)) return messages.items().map(readSpanMessage);
    throw listed.error(
      '"gen_ai.output.messages" is not a JSON list, so it may have been cut short',
      "raise the exporter's limit on the length of attribute values",
    );
  }
  const flat = flattened(attributes, /^(?:gen_ai\.completion|llm\.output_messages)\.(?=\d)/);
  if (flat.length > 0) return flat.map(readSpanMessage);
  const choices = node.get("events").items()
    .filter((event) => event.get("name").value === "gen_ai.choice")
    .map((event) => parsed(attributesOf(event).get("message")));
  if (choices.length > 0) return choices.map(readSpanMessage);
  // Google's ADK writes a Gemini content.
  const content = parsed(attributes.get("gcp.vertex.agent.llm_response")).get("content");
  if (content.exists) return [readSpanMessage(content)];
  const plain = attributes.get("output.value", "ai.response.text", "gen_ai.completion");
  const calls = parsed(attributes.get("ai.response.toolCalls"));
  if (!plain.exists && !calls.exists) return [];
  // `output.value` may be the provider's whole body, or an agent's whole state.
  if (attributes.get("output.mime_type").value === "application/json") {
    if (kind === "model") refuseCallsWithin(parsed(plain));
    return [];
  }
  return [{
    text: plain.string ?? "",
    calls: calls.items().map((call) => ({
      id: idOf(call.get("toolCallId")),
      name: nameOf(call.get("toolName")),
      ...argumentsOf(call.get("input", "args")),
    })),
    answers: [],
    reason: attributes.get("ai.response.finishReason"),
  }];
}

/** What the model was sent. A long history is often cut short, and is then passed over. */
export function inputOf({ attributes }: Span): SpanMessage[] {
  const listed = parsed(attributes.get("gen_ai.input.messages"));
  const messages = isList(listed.value)
    ? listed.items()
    : flattened(attributes, /^(?:gen_ai\.prompt|llm\.input_messages)\.(?=\d)/);
  return messages.map(readSpanMessage);
}

/** An attribute's value, or the JSON that its text holds. */
export function parsed(attribute: Node): Node {
  if (attribute.string === undefined) return attribute;
  return attribute.decoded(tryParseJson(attribute.string) ?? attribute.string);
}

function readSpanMessage(message: Node): SpanMessage {
  if (!isObject(message.value)) throw message.expected("a message");
  refuseCallFields(message, ["tool_calls", "function_call"]);
  const role = message.get("role").string;
  const read: SpanMessage = {
    node: message,
    role,
    text: "",
    calls: message.get("tool_calls").items().map(chatCall),
    answers: [],
    reason: message.get("finish_reason"),
  };
  if (message.has("function_call")) read.calls.push(chatCall(message.get("function_call")));
  const content = message.get("parts", "contents", "content");
  if (content.string !== undefined) read.text = content.string;
  else for (const part of content.items()) readPart(part, read);
  if (role === "tool" && read.answers.length === 0) {
    read.answers.push({ id: idOf(message.get("tool_call_id")), result: read.text });
  }
  return read;
}

function readPart(part: Node, message: SpanMessage): void {
  const id = idOf(part.get("id"));
  if (part.has("function_call")) message.calls.push(chatCall(part.get("function_call")));
  else if (part.type === "tool_call") message.calls.push(chatCall(part));
  else if (part.type === "server_tool_call") {
    const args = argumentsOf(part.get("server_tool_call", "arguments"));
    message.calls.push({ id, name: nameOf(part.get("name")), ...args, hosted: true });
  } else if (part.type === "tool_call_response" || part.type === "server_tool_call_response") {
    const result = resultOf(part.get("response", "result", "server_tool_call_response"));
    message.answers.push({ id, result });
  } else if (part.type === "text" || (part.type === "" && part.has("text"))) {
    if (part.get("thought").value !== true) {
      message.text += part.get("content", "text").string ?? "";
    }
  } else if (part.type !== "tool_use" || message.calls.length === 0) {
    // OpenInference may mark where in the content a call that it lists was made.
    skip(part);
  }
}

/** OpenInference's keys name each list's item, as in `tool_calls.0.tool_call.id`. */
const ITEM_NAME = /(?<=^\d+\.|\.\d+\.)(?:message|message_content|tool_call)\./g;

/** Deeper than any convention goes, and shallow enough to recurse over. */
const MAX_KEY_PARTS = 16;

type Tree = Map<string, Tree | Json>;

/** Rebuilds the list that attributes such as `PREFIX.0.tool_calls.1.name` spell out. */
function flattened(attributes: Node, prefix: RegExp): Node[] {
  const root: Tree = new Map();
  for (const [key, { value = null }] of attributes.fields()) {
    if (!prefix.test(key)) continue;
    const path = key.replace(prefix, "").replace(ITEM_NAME, "")
      .replace(/\bfunction_call_(name|arguments)(?:_json)?$/, "function_call.$1")
      .split(".", MAX_KEY_PARTS);
    let tree = root;
    for (const step of path.slice(0, -1)) {
      if (!(tree.get(step) instanceof Map)) tree.set(step, new Map());
      tree = tree.get(step) as Tree;
    }
    tree.set(path[path.length - 1], value);
  }
  return attributes.decoded(toJson(root)).items();
}

function toJson(tree: Tree | Json): Json {
  if (!(tree instanceof Map)) return tree;
  const entries = [...tree];
  if (entries.every(([key]) => /^\d+$/.test(key))) {
    return entries.sort(([a], [b]) => Number(a) - Number(b)).map(([, item]) => toJson(item));
  }
  const object: Record<string, Json> = {};
  for (const [key, value] of entries) setField(object, key, toJson(value));
  return object;
}
