/**
 * An object with a list of messages in it: a request, or the state of a framework such as
 * LangGraph.
 */

import { stringify } from "../../base/json/stringify.ts";
import { isList } from "../../base/json/value.ts";
import type { Conversation } from "./_conversation.ts";
import { readerOf } from "./_entries.ts";
import { readContent } from "./_message.ts";
import type { Node } from "./_node.ts";
import { toolsOf } from "./_requests.ts";
import { notedStop } from "./_stop.ts";
import { DEFINITION_KEYS, refuseCallsWithin } from "./_unread.ts";
import { errorBody } from "./providers/error_body.ts";

const LIST_KEYS = ["messages", "contents"];

/** Where a system prompt is kept that is not among the messages. */
const SYSTEM_KEYS = ["system", "systemInstruction", "system_instruction"];

/** Where LangGraph's snapshots and checkpoints keep the state. */
const STATE_KEYS = ["values", "channel_values"];

/** LangGraph's notes on calls that wait for approval, which the messages have too. */
const INTERRUPT_KEY = "__interrupt__";

export function holdsMessages(value: Node): boolean {
  return stateOf(value).has(...LIST_KEYS);
}

/** Reads what stands beside the messages, and has `readList` read those. */
export function readHolder(
  saved: Node,
  conversation: Conversation,
  readList: (list: Node, conversation: Conversation) => void,
): void {
  const holder = stateOf(saved);
  const key = LIST_KEYS.find((key) => holder.has(key))!;
  const read = [key, INTERRUPT_KEY, ...DEFINITION_KEYS];
  const others = holder.fields().filter(([key]) => !read.includes(key)).map(([, node]) => node);
  // A response kept beside the messages may or may not be among them too.
  const response = [holder, ...others].find(isResponse);
  if (response !== undefined) {
    throw response.error(
      `the transcript has both "${key}" and a response`,
      `save them as one list with the response last, or take "${key}" alone`,
    );
  }
  refuseCallsWithin(holder, read);
  if (holder !== saved) {
    refuseCallsWithin(saved, [...STATE_KEYS, "tasks", "interrupts", "metadata"]);
  }
  for (const tool of toolsOf(holder.value)) conversation.offered.add(tool);
  const system = holder.get(...SYSTEM_KEYS);
  const instructions = system.has("parts") ? system.get("parts") : system;
  if (instructions.string !== undefined || isList(instructions.value)) {
    conversation.prompt("system", readContent(instructions, conversation));
  }
  readList(holder.get(key), conversation);
  // A request of its own may have made this, of which the messages show nothing.
  const { value: structured = null } = holder.spelt("structuredResponse");
  if (structured !== null) conversation.aside(stringify(structured));
  conversation.stopped(notedStop(holder));
  noteGaps(saved, conversation);
  if (errorBody.recognises(holder)) conversation.fail("the run failed", holder.get("error"));
  if (saved.get("tasks").some((task) => holder !== saved && task.has("error"))) {
    conversation.fail("a step of the graph failed");
  }
}

function stateOf(saved: Node): Node {
  const state = saved.get(...STATE_KEYS);
  return state.has("messages") && !saved.has(...LIST_KEYS) ? state : saved;
}

function isResponse(node: Node): boolean {
  const role = node.get("role").value ?? "assistant";
  return (role === "assistant" || role === "model") && (readerOf(node) ?? errorBody) !== errorBody;
}

function noteGaps(saved: Node, conversation: Conversation): void {
  if (saved.has(...STATE_KEYS) && saved.get("next").item(0).exists) {
    const reason = "the graph had steps left to run";
    conversation.lacks({ calls: reason, usage: reason });
  }
  const isVercelResponse = saved.has("modelId") && saved.has("timestamp");
  if (isVercelResponse && conversation.callCount === 0) {
    conversation.lacks({
      calls: 'from version 7, the AI SDK\'s "response" has only the last step',
    });
  }
}
