/** OpenHands: the log of one request to the model, and the events of its SDK and of version 0. */

import type { Json } from "../../../base/json/value.ts";
import { argumentsOf, idOf, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { readEntries, readEntry } from "../_entries.ts";
import { readContent, readPrompt } from "../_message.ts";
import type { Node } from "../_node.ts";
import { ENDS_IN_TURN, only, type TranscriptFormat } from "../_reader.ts";
import { toolsOf } from "../_requests.ts";
import { usdOf } from "../_tokens.ts";
import { unknownAction } from "../_unread.ts";
import { chatCall, chatCounts, readChatMessage } from "../providers/openai_chat.ts";

const FAILED_EXIT = /\[(The command completed|Command finished) with exit code [1-9]\d*\.?\]\s*$/m;
const ELSEWHERE = "the work of a sub-agent is not among the events";

/** Each request repeats the conversation, so the last log has all of it but the earlier tokens. */
export const openhandsLog: TranscriptFormat = {
  recognises: (entry) =>
    entry.has("kwargs") && entry.has("messages", "input") &&
    entry.get("response").has("choices", "output"),

  read(entries, conversation) {
    const log = only(entries);
    // For a model that has no tool calling, these are as they were before they were put into text.
    const messages = log.get("fncall_messages", "raw_messages", "messages", "input").items();
    for (const tool of toolsOf(log.has("tools") ? log.value : log.object.kwargs)) {
      conversation.offered.add(tool);
    }
    readEntries(messages, conversation);
    for (const message of messages) {
      const id = idOf(message.get("tool_call_id", "call_id"));
      const result = resultOf(message.get("content", "output"));
      if (id && typeof result === "string" && FAILED_EXIT.test(result)) {
        conversation.answer(message, { id, failed: true });
      }
    }
    if (!conversation.isEmpty) conversation.used({});
    readEntry(log.get("fncall_response", "response"), conversation);
  },
};

/** They tell of the server and the context, and not of what the model did. */
const SILENT_KINDS =
  /^(Condensation\w*|(ConversationStateUpdate|HookExecution|LLMCompletionLog|StreamingDelta|Token|Pause|Interrupt)Event)$/;

export const openhandsEvents: TranscriptFormat = {
  recognises: (entry) => isEvent(entry) || isEvent(entry.get("history").item(0)),

  read(entries, conversation) {
    const events = eventsIn(entries);
    let [awaitsModel, response, stats]: [boolean, Json?, Node?] = [false];
    for (const event of events) {
      const [kind, id] = [event.get("kind").text(), idOf(event.get("tool_call_id"))];
      if (kind === "ActionEvent") {
        // The calls of one response are an event each.
        if (response !== (response = event.object.llm_response_id)) conversation.endTurn();
        conversation.continueTurn();
        const text = readContent(event.get("thought"), conversation);
        if (text !== "") conversation.reply(text);
        const call = { ...chatCall(event.get("tool_call")), id, invalid: !event.has("action") };
        conversation.call(call);
        if (/^(delegate|task)$/.test(call.name)) conversation.lacks({ calls: ELSEWHERE });
        awaitsModel = call.name !== "finish";
      } else if (id !== undefined && event.has("observation", "rejection_reason", "error")) {
        const seen = event.get("observation");
        const result = seen.exists
          ? resultOf(seen.has("content") ? seen.get("content") : seen)
          : event.get("rejection_reason", "error").value;
        const failed = !seen.exists || seen.object.is_error === true || hasFailed(seen);
        conversation.answer(event, { id, result, failed });
      } else if (kind === "MessageEvent") {
        const [message, source] = [event.get("llm_message"), event.get("source").value];
        if (source === "agent") readChatMessage(message, conversation);
        else readPrompt(message, "content", conversation, undefined, roleOf(source));
        awaitsModel = source !== "agent";
      } else if (kind === "SystemPromptEvent") {
        conversation.prompt("system", event.get("system_prompt").get("text").text());
      } else if (kind === "ConversationErrorEvent") {
        conversation.fail("the run failed", event);
        awaitsModel = false;
      } else if (!SILENT_KINDS.test(kind)) throw unknownAction(event, kind);
      else if (event.get("key").value === "stats") stats = event.get("value");
    }
    endRun(entries[0], awaitsModel, conversation);
    for (const [, metrics] of stats?.get("usage_to_metrics").fields() ?? []) {
      readTotals(metrics, metrics.get("model_name").string, conversation);
    }
  },
};

function isEvent(entry: Node): boolean {
  return entry.has("source") && /^\w+Event$/.test(entry.get("kind").string ?? "");
}

/** A benchmark's result has them as its `history`. */
function eventsIn(entries: readonly Node[]): readonly Node[] {
  return entries[0].has("history") ? only(entries).get("history").items() : entries;
}

function endRun(result: Node, awaitsModel: boolean, conversation: Conversation): void {
  if (result.has("history") && result.object.error) conversation.fail("the run failed");
  else if (awaitsModel) conversation.breaksOff(ENDS_IN_TURN);
}

function roleOf(source: Json | undefined): "user" | "system" {
  return source === "user" ? "user" : "system";
}

/** A command that is still running has the exit code -1. */
function hasFailed(observation: Node): boolean {
  return [observation, observation.get("metadata")].some(({ object }) =>
    typeof object.exit_code === "number" && object.exit_code > 0
  );
}

function readTotals(metrics: Node, model: string | undefined, conversation: Conversation): void {
  const count = (kind: string) =>
    metrics.get("accumulated_token_usage").get(`${kind}_tokens`).count();
  if (!count("prompt")) return;
  conversation.used({
    model,
    input: count("prompt"),
    output: count("completion"),
    cacheRead: count("cache_read"),
    cacheWrite: count("cache_write"),
    isSum: true,
    estimated: usdOf(metrics.get("accumulated_cost")),
  });
}

const NO_CALLS = /^(null|change_agent_state|recall|condensation|loop_recovery)$/;

/** The tools that actions stand for, where they were saved without the model's call. */
const TOOLS = new Map([["run", "execute_bash"], ["run_ipython", "execute_ipython_cell"]]);

export const openhandsActions: TranscriptFormat = {
  recognises: (entry) => isAction(entry) || isAction(entry.get("history").item(0)),

  read(entries, conversation) {
    const events = eventsIn(entries);
    const totals = events.findLast((event) =>
      event.get("llm_metrics").get("accumulated_token_usage").get("prompt_tokens").value
    );
    const responses = new Set<Json | undefined>();
    let [awaitsModel, model]: [boolean, string?] = [false];
    for (const event of events) {
      const [action, args] = [event.get("action").string, event.get("args")];
      const [source, call] = [event.get("source").value, event.get("tool_call_metadata")];
      if (action === undefined) {
        if (readObservation(event, conversation)) awaitsModel = false;
      } else if (action === "system" || (action === "message" && source !== "agent")) {
        conversation.prompt(roleOf(source), args.get("content").text());
        awaitsModel = true;
      } else if (source === "agent" && (call.exists || !NO_CALLS.test(action))) {
        const response = call.get("model_response");
        awaitsModel = !["finish", "message", "reject"].includes(action);
        if (action === "delegate") conversation.lacks({ calls: ELSEWHERE, usage: ELSEWHERE });
        // Each action has the whole of the response that it came from.
        if (response.has("id") && responses.has(response.object.id)) continue;
        responses.add(response.object.id);
        model = response.get("model").string ?? model;
        if (!response.exists) readBareAction(event, conversation);
        else readChatMessage(response.get("choices").item(0).get("message"), conversation);
        if (!totals) conversation.used(chatCounts(response));
      }
    }
    endRun(entries[0], awaitsModel, conversation);
    if (totals) readTotals(totals.get("llm_metrics"), model, conversation);
  },
};

function isAction(event: Node): boolean {
  return event.has("source") && event.has("timestamp") &&
    (event.has("action") ? event.has("args") : event.has("observation") && event.has("extras"));
}

function readBareAction(event: Node, conversation: Conversation): void {
  const [action, args] = [nameOf(event.get("action")), event.get("args")];
  conversation.beginTurn();
  conversation.reply(args.get(action === "message" ? "content" : "thought").string ?? "");
  if (action !== "message") {
    const id = idOf(event.get("id"));
    conversation.call({ id, name: TOOLS.get(action) ?? action, ...argumentsOf(args) });
  }
  conversation.endTurn();
}

/** Says whether the run failed with it. */
function readObservation(event: Node, conversation: Conversation): boolean {
  const [kind, extras] = [event.get("observation").text(), event.get("extras")];
  const call = event.get("tool_call_metadata");
  const answer = {
    id: idOf(call.exists ? call.get("tool_call_id") : event.get("cause")),
    result: event.get("content").value,
    failed: kind === "error" || kind === "user_rejected" || hasFailed(extras),
  };
  if (call.exists) conversation.answer(event, answer);
  else if (answer.id !== undefined) conversation.settle(answer);
  const isFailure = extras.get("agent_state").value === "error";
  if (isFailure) conversation.fail("the run failed");
  return isFailure;
}
