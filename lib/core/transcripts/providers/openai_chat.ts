/** OpenAI Chat Completions, and the servers that copy it: messages and response bodies. */

import { isList, isObject, type Json, type JsonObject } from "../../../base/json/value.ts";
import { isHandoffSummary, readHandoffSummary } from "../_agents_notes.ts";
import { argumentsOf, type Call, idOf, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { SPEECH_KEY } from "../_left_over.ts";
import { isFromModel, readContent, readFurtherChoices, readPrompt, readTurn } from "../_message.ts";
import { Node } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { billedIn, type Counts, tierOf } from "../_tokens.ts";
import { KNOWN_SHAPES, refuseCallFields, refuseCallsBeside, streamError } from "../_unread.ts";
import { isChatChunk } from "./openai_chat_stream.ts";

const KEYS = ["content", "tool_calls", "function_call", "refusal", "audio"];
const PLAIN_KEYS = new Set([...KEYS, "role", "name", "tool_call_id", "annotations"]);

/** Reads a Chat Completions message or body, or a body from Ollama's own API. */
export const openaiChat: Reader = {
  recognises: (entry) =>
    entry.has("role") || isList(entry.get("choices").value) ||
    (entry.has("done") && entry.has("message")),

  read(entry, conversation) {
    if (entry.has("role")) readChatMessage(entry, conversation);
    else if (entry.has("choices")) readBody(entry, conversation);
    else readOllamaBody(entry, conversation);
  },
};

/** Whether a message has nothing that another reader could claim. Most saved messages are such. */
export function isPlainMessage(message: Json): boolean {
  if (!isObject(message) || typeof message.role !== "string" || isList(message.content)) {
    return false;
  }
  for (const key in message) if (!PLAIN_KEYS.has(key)) return false;
  return true;
}

/** Reads plain messages. Over half have only a role and a text, and need no search for calls. */
export function readPlainMessages(list: Node, conversation: Conversation): void {
  (list.value as readonly JsonObject[]).forEach((message, index) => {
    const { role, content, tool_call_id: answered } = message;
    const keys = Object.keys(message).length;
    const isText = typeof content === "string" && keys === 2;
    if (isText && (role === "user" || role === "system")) conversation.prompt(role, content);
    else if (isText && role === "assistant" && !isHandoffSummary(content)) {
      conversation.beginTurn();
      conversation.reply(content);
      conversation.endTurn();
    } else if (isPlainCalling(message)) {
      conversation.beginTurn();
      conversation.reply(content as string | null ?? "");
      for (const { id, function: { name, arguments: args } } of message.tool_calls) {
        conversation.call({ id: id || undefined, name, ...argumentsOf(new Node(args)) });
      }
      conversation.endTurn();
    } else if (
      role === "tool" && keys === 3 && typeof content === "string" && typeof answered === "string"
    ) {
      conversation.endTurn();
      conversation.answer(list.item(index), { id: answered || undefined, result: content });
    } else readChatMessage(list.item(index), conversation);
  });
}

type PlainCall = { id: string; function: { name: string; arguments: Json } };

/** Whether a message has its text and its calls, and nothing that a search could find beside them. */
function isPlainCalling(message: JsonObject): message is JsonObject & { tool_calls: PlainCall[] } {
  const { role, content, tool_calls: calls } = message;
  return role === "assistant" && typeof (content ?? "") === "string" && isList(calls) &&
    hasOnly(message, ["role", "content", "tool_calls"]) &&
    calls.every((call) =>
      hasOnly(call, ["id", "type", "function"]) && typeof call.id === "string" &&
      hasOnly(call.function, ["name", "arguments"]) && typeof call.function.name === "string" &&
      call.function.name !== ""
    );
}

function hasOnly(value: Json | undefined, keys: readonly string[]): value is JsonObject {
  if (!isObject(value)) return false;
  for (const key in value) if (!keys.includes(key) && value[key] !== null) return false;
  return true;
}

/** One item of `tool_calls`, or a legacy `function_call`. */
export function chatCall(call: Node): Call {
  const id = idOf(call.get("id"));
  const custom = call.get("custom");
  // A custom tool takes free text, which is not meant to be JSON.
  if (custom.exists) {
    return { id, name: nameOf(custom.get("name")), args: custom.get("input").value };
  }
  // Inspect has the tool's name under `function`.
  const name = call.get("function").string || nameOf(functionOf(call).get("name"));
  return {
    id,
    name,
    ...argumentsOf(functionOf(call).get("arguments", "args", "input", "parameters")),
  };
}

function functionOf(call: Node): Node {
  return isObject(call.get("function").value) ? call.get("function") : call;
}

function readBody(body: Node, conversation: Conversation): void {
  const choice = body.get("choices").item(0);
  if (isChatChunk(body)) throw streamError(body);
  refuseCallsBeside(body, ["choices", "error"], conversation);
  const error = (body.has("error") ? body : choice).get("error");
  // The TypeScript SDKs of Mistral and OpenRouter rename the API's fields.
  const stop = stopOf(choice.get("finish_reason", "finishReason"));
  if (choice.has("message")) {
    conversation.accountFor(choice, () => readAssistant(choice.get("message"), conversation), [
      "error",
      "content_filter_results",
    ]);
  } else if (stop === "refused") conversation.beginTurn();
  else if (!error.exists) throw choice.error("the response has no message", KNOWN_SHAPES);
  refuseCallFields(choice);
  readFurtherChoices(
    body.get("choices").items(),
    conversation,
    (further, apart) => further.has("message") && readAssistant(further.get("message"), apart),
  );
  conversation.stopped(stop);
  if (error.exists) conversation.fail("the response failed", error);
  conversation.used(chatCounts(body));
}

/** The tokens of a body. LiteLLM, DeepSeek and Moonshot have their own names for cached ones. */
export function chatCounts(body: Node): Counts {
  const usage = body.get("usage");
  const [input, output] = ["prompt", "completion"].map((side) =>
    usage.get(`${side}_tokens_details`)
  );
  return {
    model: body.get("model").string,
    input: usage.get("prompt_tokens").count(),
    output: usage.get("completion_tokens").count(),
    total: usage.get("total_tokens").count(),
    cacheRead: input.get("cached_tokens").count() ||
      usage.get("cache_read_input_tokens", "prompt_cache_hit_tokens", "cached_tokens").count(),
    cacheWrite: input.get("cache_write_tokens", "cache_creation_tokens").count() ||
      usage.get("cache_creation_input_tokens").count(),
    cacheWrite1h: input.get("cache_creation_token_details").get("ephemeral_1h_input_tokens")
      .count(),
    audioInput: input.get("audio_tokens").count(),
    audioOutput: output.get("audio_tokens").count(),
    imageOutput: output.get("image_tokens").count(),
    searches: usage.get("server_tool_use").get("web_search_requests").count(),
    tier: tierOf(body.get("service_tier"), usage.get("speed")),
    billed: billedIn(usage),
  };
}

function readOllamaBody(body: Node, conversation: Conversation): void {
  if (body.get("done").value !== true) throw streamError(body);
  refuseCallsBeside(body, ["message"], conversation);
  readAssistant(body.get("message"), conversation);
  conversation.stopped(stopOf(body.get("done_reason")));
  conversation.used({
    model: body.get("model").string,
    input: body.get("prompt_eval_count").count(),
    output: body.get("eval_count").count(),
  });
}

export function readChatMessage(message: Node, conversation: Conversation): void {
  const role = message.get("role").value;
  const content = message.get("content");
  if (role === "assistant" && isHandoffSummary(content.value) && message.keys.length === 2) {
    readHandoffSummary(content.value, conversation);
  } else if (isFromModel(message)) {
    readAssistant(message, conversation);
    conversation.stopped(stopOf(message.get("finish_reason")));
  } else if (role === "tool" || role === "function") {
    conversation.endTurn();
    refuseCallFields(message);
    conversation.answer(message, {
      id: idOf(message.get("tool_call_id")),
      name: message.get("name", "tool_name").string || undefined,
      result: resultOf(content),
      failed: Boolean(message.get("error").value) || message.get("is_error").value === true ||
        message.get("status").value === "error",
    });
  } else readPrompt(message, "content", conversation);
}

/** Some servers write every field of a message, with blanks where they have nothing to say. */
function isFilledIn(call: Node): boolean {
  return call.exists && !(call.get("name").value === "" && !call.get("arguments").value);
}

/** The built-in tools that Groq ran. A stream sends each twice, the second time with its output. */
export function readExecutedTools(holder: Node, conversation: Conversation): void {
  if (!holder.object.executed_tools) return;
  const tools = holder.get("executed_tools").items();
  for (
    const tool of new Map(tools.map((tool) => [tool.get("index").value ?? tool, tool])).values()
  ) {
    conversation.call({
      name: nameOf(tool.get("name", "type")),
      ...argumentsOf(tool.get("arguments"), {}),
      hosted: true,
      outcome: { result: tool.get("output").value },
    });
  }
}

function readAssistant(message: Node, conversation: Conversation): void {
  readTurn(message, KEYS, conversation, () => {
    readExecutedTools(message, conversation);
    const refusal = message.get("refusal").string ?? "";
    const text = readContent(message.get("content"), conversation);
    conversation.reply(text || refusal || (message.get("audio").get("transcript").string ?? ""));
    if (refusal !== "") conversation.stopped("refused");
    const calls = message.get("tool_calls").items().map(chatCall);
    const legacy = isFilledIn(message.get("function_call")) &&
      chatCall(message.get("function_call"));
    // Some proxies write a call both ways.
    if (legacy && !calls.some(({ name }) => name === legacy.name)) calls.push(legacy);
    for (const call of calls) conversation.call(call);
  });
  // With its text under some other key, the message would pass for one that said nothing.
  const { keys } = message;
  if (!keys.some((key) => KEYS.includes(key)) && keys.join() !== "role") {
    throw message.error('this message has neither "content" nor "tool_calls"', KNOWN_SHAPES);
  }
  const { content, tool_calls } = message.object;
  const stray = !content && !tool_calls &&
    keys.find((key) => SPEECH_KEY.test(key) && message.get(key).string);
  if (stray) throw message.get(stray).error('this text is not under "content"', KNOWN_SHAPES);
}
