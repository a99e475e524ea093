/**
 * One simulation of tau2-bench. Its user is a model too, whose calls and tokens are not the
 * agent's.
 */

import type { Stop } from "../../results/trial.ts";
import type { Conversation } from "../_conversation.ts";
import type { Node } from "../_node.ts";
import { only, type TranscriptFormat } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { usdOf } from "../_tokens.ts";
import { readChatMessage } from "../providers/openai_chat.ts";

/** Any other reason for the end is a failure. */
const ENDINGS = new Map<string, Stop | undefined>([
  ["user_stop", undefined],
  ["agent_stop", undefined],
  ["max_steps", "cut_off"],
  ["timeout", "cut_off"],
  ["context_window_exceeded", "cut_off"],
  ["too_many_errors", "other"],
]);

export const tau2: TranscriptFormat = {
  recognises: (entry) =>
    entry.has("termination_reason") && entry.has("task_id") && entry.has("messages", "ticks"),

  read(entries, conversation) {
    const simulation = only(entries);
    if (simulation.get("ticks").item(0).exists && !simulation.get("messages").item(0).exists) {
      throw simulation.get("ticks").error(
        "a voice simulation's ticks are not read",
        'save its "messages"',
      );
    }
    for (const message of simulation.get("messages").items()) {
      const several = message.get("tool_messages");
      for (const each of several.exists ? several.items() : [message]) readSaid(each, conversation);
    }
    const reason = simulation.get("termination_reason").text();
    if (ENDINGS.has(reason)) conversation.stopped(ENDINGS.get(reason));
    else conversation.fail("the simulation failed", simulation.decoded({ code: reason }));
  },
};

function readSaid(message: Node, conversation: Conversation): void {
  const role = message.get("role").value;
  if (role === "user") {
    if (message.has("content")) conversation.prompt("user", message.get("content").text());
    return;
  }
  if (message.get("requestor").value === "user") return;
  const read = () => readChatMessage(message, conversation);
  if (role !== "assistant") return read();
  conversation.accountFor(message, read, ["raw_data"]);
  const [raw, usage] = [message.get("raw_data"), message.get("usage")];
  const choice = raw.has("choices") ? raw.get("choices").item(0) : raw;
  conversation.stopped(stopOf(choice.get("finish_reason")));
  // The opening greeting is scripted.
  if (!raw.exists && !usage.exists) return;
  conversation.used({
    model: raw.get("model").string,
    input: usage.get("prompt_tokens").count(),
    // The model wrote something, so zero means that the provider gave no count.
    output: usage.get("completion_tokens").count() || undefined,
    estimated: usdOf(message.get("cost")),
  });
}
