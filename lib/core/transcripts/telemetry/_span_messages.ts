/** The messages that a span records, under any of the conventions for them. */

import { tryParseJson } from "../../../base/json/parse.ts";
import { stringify } from "../../../base/json/stringify.ts";
import { isList, isObject, type Json, setField } from "../../../base/json/value.ts";
import {
  type Answer,
  argumentsOf,
  type Call,
  idOf,
  nameOf,
  resultOf,
  TEXT_TYPES,
} from "../_call.ts";
import type { Node } from "../_node.ts";
import { refuseCallFields, refuseCallsWithin, skip } from "../_unread.ts";
import { chatCall } from "../providers/openai_chat.ts";
import { attributesOf, eventsOf, type Span } from "./_spans.ts";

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

/** What OpenInference writes in the place of content that it is told to hide. */
export const REDACTED = "__REDACTED__";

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
  if (flat.length > 0) return withHostedCalls(flat.map(readSpanMessage), attributes);
  const choices = eventsOf(node, "gen_ai.choice").map((event) => {
    const [saved, { finish_reason = null }] = [event.get("message"), event.object];
    // An agent's answer is text, though it may be JSON.
    const message = kind === "agent" && !parsed(saved).has("role") ? saved : parsed(saved);
    const whole = isObject(message.value) ? message.value : { content: contentOf(message, saved) };
    return event.decoded({ role: "assistant", finish_reason, ...whole });
  });
  if (choices.length > 0) return choices.map(readSpanMessage);
  // Google's ADK writes a Gemini content.
  const content = parsed(attributes.get("gcp.vertex.agent.llm_response")).get("content");
  if (content.exists) return [readSpanMessage(content)];
  const plain = attributes.get("output.value", "ai.response.text", "gen_ai.completion");
  const calls = parsed(attributes.get("ai.response.toolCalls"));
  if ((!plain.exists || plain.value === REDACTED) && !calls.exists) return [];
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

/** OpenInference leaves some calls of a Responses body, such as those of MCP, out of its messages. */
function withHostedCalls(messages: SpanMessage[], attributes: Node): SpanMessage[] {
  const listed = messages.flatMap(({ calls }) => calls.flatMap(({ id, name }) => [id, name]));
  const items = parsed(attributes.get("output.value")).get("output").items();
  for (const item of items.filter(({ type }) => type.endsWith("_call"))) {
    const [id, name] = [idOf(item.get("call_id", "id")), item.get("name").string ?? item.type];
    if (listed.includes(id ?? name)) continue;
    const outcome = { result: resultOf(item.get("output")), failed: item.has("error") };
    const call = { id, name, ...argumentsOf(item.get("arguments")), hosted: true, outcome };
    messages[0].calls.push(call);
  }
  return messages;
}

/** What the model was sent. A long history is often cut short, and is then passed over. */
export function inputOf({ attributes, node, kind }: Span): SpanMessage[] {
  const listed = parsed(attributes.get("gen_ai.input.messages"));
  const messages = isList(listed.value)
    ? listed.items()
    : flattened(attributes, /^(?:gen_ai\.prompt|llm\.input_messages)\.(?=\d)/);
  if (messages.length > 0) return messages.map(readSpanMessage);
  const contents = parsed(attributes.get("gcp.vertex.agent.llm_request")).get("contents").items();
  const task = kind === "agent" && attributes.get("input.mime_type").value === "text/plain"
    ? [node.decoded({ role: "user", content: attributes.object["input.value"] ?? "" })]
    : [];
  return ([contents, toldInEvents(node)].find(({ length }) => length > 0) ?? task).map(
    readSpanMessage,
  );
}

/** The older conventions have an event for each message. */
function toldInEvents(span: Node): Node[] {
  return span.get("events").items().flatMap((event) => {
    const [, role] = /^gen_ai\.(\w+)\.message$/.exec(event.get("name").string ?? "") ?? [];
    if (role === undefined) return [];
    const told = attributesOf(event);
    const content = contentOf(parsed(told.get("content")), told.get("content"));
    return event.decoded({ role, content, tool_call_id: told.object.id ?? null });
  });
}

/** The blocks that some text holds, as Strands writes them, or else that text. */
function contentOf(content: Node, saved: Node): Json {
  const isBlock = (block: Node) => block.has("text", "type", "toolUse", "toolResult");
  return (content.some(isBlock) ? content.value : saved.value) ?? null;
}

/** A tool's result. Strands saves its text as a list of blocks with no type. */
export function blocksAsText(result: Node): Json | undefined {
  const isText = (block: Node) => block.keys.join() === "text";
  const blocks = result.string?.startsWith('[{"text":') ? parsed(result) : result;
  return blocks.some(isText) && blocks.items().every(isText)
    ? blocks.items().map((block) => block.get("text").string).join("")
    : resultOf(result);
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
  // LangChain's handlers leave the provider's own calls where they found them.
  const holder = message.get("tool_calls").item(0).exists || !message.has("additional_kwargs")
    ? message
    : message.get("additional_kwargs");
  const read: SpanMessage = {
    node: message,
    role: role ?? (message.type.endsWith("_call") ? "assistant" : undefined),
    text: "",
    calls: holder.get("tool_calls").items().map(chatCall),
    answers: [],
    reason: message.get("finish_reason"),
  };
  if (holder.has("function_call")) read.calls.push(chatCall(holder.get("function_call")));
  const content = message.get("parts", "contents", "content");
  // The Responses API has calls and results beside its messages.
  if (role === undefined && message.type !== "") readPart(message, read);
  else if (isObject(content.value)) read.text = stringify(content.value);
  else if (content.string !== undefined) read.text = content.string;
  else for (const part of content.items()) readPart(part, read);
  if (role === "tool" && read.answers.length === 0) {
    const id = idOf(message.get("tool_call_id"));
    const name = id === undefined ? message.get("name").string : undefined;
    read.answers.push({ id, name, result: read.text });
  }
  return read;
}

const ID_KEYS = ["call_id", "tool_use_id", "toolUseId", "toolCallId", "id"];
const CALL_TYPE = /^(tool[_-]?(call|use)|(function|custom_tool)_call)$/i;
const RESULT_TYPE = /^(tool[_-]?result|\w*tool_call_response|\w+_call_output)$/i;

/** A part, in the words of the conventions or of the provider whose message was saved as it was. */
function readPart(saved: Node, message: SpanMessage): void {
  const call = saved.get("function_call", "functionCall", "toolUse");
  const answer = saved.get("function_response", "functionResponse", "toolResult");
  const part = [call, answer].find(({ exists }) => exists) ?? saved;
  const id = idOf(part.get(...ID_KEYS));
  // OpenInference may mark where in the content a call that it lists was made.
  if (part.type === "tool_use" && !part.has("name") && message.calls.length > 0) return;
  if (part.has("toolName") && !RESULT_TYPE.test(part.type)) {
    const name = nameOf(part.get("toolName"));
    message.calls.push({ id, name, ...argumentsOf(part.get("input", "args")) });
  } else if (call.exists || CALL_TYPE.test(part.type)) {
    const isListed = id !== undefined && message.calls.some((each) => each.id === id);
    if (!isListed || part.type === "tool_call") message.calls.push({ ...chatCall(part), id });
  } else if (part.type === "server_tool_call") {
    const args = argumentsOf(part.get("server_tool_call", "arguments"));
    message.calls.push({ id, name: nameOf(part.get("name")), ...args, hosted: true });
  } else if (answer.exists || RESULT_TYPE.test(part.type)) {
    const result = part.get("response", "result", "server_tool_call_response", "content", "output");
    const failed = part.object.is_error === true || part.object.status === "error";
    const name = id === undefined ? part.get("name").string : undefined;
    message.answers.push({ id, name, result: blocksAsText(result), failed });
  } else if (TEXT_TYPES.includes(part.type) || (part.type === "" && part.has("text"))) {
    if (part.get("thought").value !== true) {
      message.text += part.get("content", "text").string ?? "";
    }
  } else if (part.string !== undefined) message.text += part.string;
  else skip(part);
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
