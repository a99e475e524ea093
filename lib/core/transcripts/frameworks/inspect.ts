/** One sample of an Inspect log: its messages, and the calls that only its events tell of. */

import { isList, isObject, type Json } from "../../../base/json/value.ts";
import { argumentsOf, idOf, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { isFromModel, readContent, readTurn } from "../_message.ts";
import type { Node } from "../_node.ts";
import { only, type TranscriptFormat } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { usdOf } from "../_tokens.ts";
import { chatCall, readChatMessage } from "../providers/openai_chat.ts";

const ATTACHMENT = "attachment://";

export const inspect: TranscriptFormat = {
  recognises: (entry) =>
    entry.has("epoch") && entry.has("messages") && entry.has("target", "events", "model_usage"),

  read(entries, conversation) {
    const sample = only(entries);
    const part = (key: string) => withAttachments(sample.get(key), sample.get("attachments"));
    const messages = part("messages").items();
    const events = [...agentsEvents(part("events"))];
    const unlisted = unlistedCalls(events, messages);
    readUnlisted(unlisted.get(undefined), conversation);
    for (const message of messages) {
      if (isFromModel(message)) readAssistant(message, conversation);
      else readChatMessage(message, conversation);
      for (const id of callIds(message)) {
        readUnlisted(unlisted.get(id), conversation);
        unlisted.delete(id);
      }
    }
    const said = new Set(messages.map(textOf));
    for (const holder of [...events, sample.decoded({ output: part("output").object })]) {
      const text = textOf(answerIn(holder));
      if (said.size < said.add(text).size) conversation.aside(text);
    }
    conversation.stopped(stopOf(sample.get("output").get("choices").item(0).get("stop_reason")));
    if (sample.has("limit")) conversation.stopped("cut_off");
    if (sample.has("error")) conversation.fail("the sample failed");
    for (const [model, usage] of sample.get("model_usage").fields()) {
      conversation.used({
        model,
        input: usage.get("input_tokens").count(),
        output: usage.get("output_tokens").count(),
        total: usage.get("total_tokens").count(),
        reasoning: usage.get("reasoning_tokens").count(),
        cacheRead: usage.get("input_tokens_cache_read").count(),
        cacheWrite: usage.get("input_tokens_cache_write").count(),
        isSum: true,
        estimated: usdOf(usage.get("total_cost")),
      });
    }
  },
};

/** Inspect keeps a long text once, and refers to it wherever it is used. */
function withAttachments(saved: Node, attachments: Node): Node {
  let isChanged = false;
  const resolved = (value: Json): Json => {
    if (isList(value)) return value.map(resolved);
    if (isObject(value)) {
      return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, resolved(each)]));
    }
    if (typeof value !== "string" || !value.startsWith(ATTACHMENT)) return value;
    const text = attachments.get(value.slice(ATTACHMENT.length)).string;
    isChanged ||= text !== undefined;
    return text ?? value;
  };
  const whole = resolved(saved.value ?? null);
  return isChanged ? saved.decoded(whole) : saved;
}

function callIds(message: Node): (string | undefined)[] {
  return message.get("tool_calls").items().map((call) => idOf(call.get("id")));
}

function readAssistant(message: Node, conversation: Conversation): void {
  readTurn(message, ["content", "tool_calls"], conversation, () => {
    conversation.reply(readContent(message.get("content"), conversation, readServerCall));
    for (const call of message.get("tool_calls").items()) {
      conversation.call({ ...chatCall(call), invalid: call.has("parse_error") });
    }
  });
}

function readServerCall(block: Node, conversation: Conversation): boolean {
  if (block.get("refusal").value === true) conversation.stopped("refused");
  if (block.type !== "tool_use") return false;
  conversation.call({
    name: block.get("name").string || nameOf(block.get("tool_type")),
    ...argumentsOf(block.get("arguments")),
    hosted: true,
    outcome: { result: block.get("error", "result").value, failed: block.has("error") },
  });
  return true;
}

/**
 * The calls of sub-agents, and those that were trimmed from the messages, by the id of the listed
 * call that they follow. A tool's event takes the place of the model's request for it.
 */
function unlistedCalls(
  events: readonly Node[],
  messages: readonly Node[],
): Map<string | undefined, Calls> {
  const listed = new Set(messages.flatMap(callIds));
  const unlisted = new Map<string | undefined, Calls>();
  const groupOf = new Map<string | undefined, Calls>();
  let latest: string | undefined;
  const calls = events.flatMap((event) =>
    event.get("event").value === "tool" ? event : answerIn(event).get("tool_calls").items()
  );
  for (const call of calls) {
    const id = idOf(call.get("id"));
    if (listed.has(id)) latest = id;
    else {
      if (!unlisted.has(latest)) unlisted.set(latest, new Map());
      const group = (call.has("event") && groupOf.get(id)) || unlisted.get(latest)!;
      groupOf.set(id, group.set(id, call));
    }
  }
  return unlisted;
}

type Calls = Map<string | undefined, Node>;

/** What the scorers do afterwards is not the agent's work. */
function* agentsEvents(events: Node): Generator<Node> {
  for (const event of events.items()) {
    if (event.type === "scorers" || event.type === "scorer") return;
    yield event;
    yield* agentsEvents(event.get("events"));
  }
}

function answerIn(holder: Node): Node {
  return holder.get("output").get("choices").item(0).get("message");
}

function textOf(message: Node): string {
  const content = message.get("content");
  return content.string ?? content.items().map((part) => part.get("text").string ?? "").join("");
}

function readUnlisted(calls: Calls | undefined, conversation: Conversation): void {
  for (const call of calls?.values() ?? []) {
    const outcome = {
      result: resultOf(call.get("result")),
      failed: call.has("error") || call.get("failed").value === true,
    };
    conversation.inThread(calls, () => conversation.call({ ...chatCall(call), outcome }));
  }
}
