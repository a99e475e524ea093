/** Gemini CLI's saved sessions, as one document or as lines, and what `stream-json` prints. */

import type { Json } from "../../../base/json/value.ts";
import { argumentsOf, type CallResult, idOf, nameOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { isFromModel, readContent, readTurn } from "../_message.ts";
import type { Node } from "../_node.ts";
import { ENDS_IN_TURN, SUBAGENT_ALONE, type TranscriptFormat } from "../_reader.ts";
import { refuseCallFields, skipLine, unknownAction } from "../_unread.ts";

const SUBAGENT = /^(invoke_agent|delegate_to_agent|codebase_investigator|generalist|cli_help)$/;
const UNFINISHED = /^(validating|scheduled|awaiting_approval|executing)$/;
const ELSEWHERE = "the work of a sub-agent is in a session of its own";

/** What the CLI itself tells the model, in the user's role. */
const CONTEXT = /^\s*<(session_context|hook_context|state_snapshot)>/;

export const geminiSession: TranscriptFormat = {
  recognises: (entry) => entry.has("projectHash") && entry.has("sessionId"),

  read(lines, conversation) {
    if (lines.some((line) => line.get("kind").value === "subagent")) {
      conversation.lacks(SUBAGENT_ALONE);
    }
    const messages = messagesIn(lines);
    const made = new Set<string | undefined>();
    let model = messages.find((message) => message.has("model"))?.get("model").string;
    let awaitsModel = false;
    for (const [at, message] of messages.entries()) {
      if (message.type === "user") {
        if (isCopy(messages[at + 1])) continue;
        const text = textOf(message, conversation, (part) => part.has("functionResponse"));
        if (text !== "") conversation.prompt(CONTEXT.test(text) ? "system" : "user", text);
        // A command such as /stats is not sent to the model.
        awaitsModel ||= !/^\/|^$/.test(text) && !CONTEXT.test(text);
      } else if (isCopy(message)) {
        conversation.aside(textOf(message, conversation, callReader(made, conversation)));
      } else if (message.type === "gemini") {
        model = message.get("model").string ?? model;
        readResponse(message, model, made, conversation);
        awaitsModel = message.get("toolCalls").item(0).exists;
      } else if (message.type === "error" && awaitsModel) {
        conversation.fail("the request failed");
        awaitsModel = false;
      } else if (["info", "warning", "error"].includes(message.type)) refuseCallFields(message);
      else throw unknownAction(message, message.type);
    }
    if (awaitsModel) conversation.breaksOff(ENDS_IN_TURN);
  },
};

/**
 * A message is written again each time that it grows. Rewinding, masking and compressing change
 * only what the model is shown, and undo nothing that it did, so they are passed over.
 */
function messagesIn(lines: readonly Node[]): Node[] {
  const byId = new Map<Json | Node, Node>();
  const keyOf = (message: Node) => message.get("id").value ?? message;
  for (const line of lines) {
    if (line.has("projectHash", "$set")) {
      for (const message of (line.has("$set") ? line.get("$set") : line).get("messages").items()) {
        if (!byId.has(keyOf(message))) byId.set(keyOf(message), message);
      }
    } else if (!line.has("$rewindTo", "$patch")) byId.set(keyOf(line), line);
  }
  return [...byId.values()];
}

/** When the history is replaced, it is saved again under new ids, as bare parts. */
function isCopy(message: Node | undefined): boolean {
  return message?.type === "gemini" && !message.has("model", "tokens", "toolCalls") &&
    message.get("content").string === undefined;
}

function textOf(
  message: Node,
  conversation: Conversation,
  readPart: (part: Node) => boolean,
): string {
  const content = message.get("content");
  const parts = content.keys.length > 0 ? content.decoded([content.object]) : content;
  return readContent(parts, conversation, (part) => part.object.thought === true || readPart(part));
}

/** Reads a part that is a call, unless its id is among those that were `made`. */
function callReader(made: Set<string | undefined>, conversation: Conversation) {
  return (part: Node): boolean => {
    const call = part.get("functionCall");
    const id = idOf(call.get("id"));
    if (call.exists && !(id === undefined ? made.has(call.get("name").string) : made.has(id))) {
      conversation.call({ name: nameOf(call.get("name")), ...argumentsOf(call.get("args"), {}) });
      made.add(id);
    }
    return call.exists;
  };
}

function readResponse(
  message: Node,
  model: string | undefined,
  made: Set<string | undefined>,
  conversation: Conversation,
): void {
  const calls = message.get("toolCalls").items();
  for (const call of calls) made.add(idOf(call.get("id"))).add(call.get("name").string);
  readTurn(message, ["content", "toolCalls", "tokens"], conversation, () => {
    conversation.reply(textOf(message, conversation, callReader(made, conversation)));
    for (const call of calls) {
      const name = nameOf(call.get("name"));
      const outcome = UNFINISHED.test(call.get("status").string ?? "")
        ? undefined
        : outcomeOf(call);
      conversation.call({
        id: idOf(call.get("id")),
        name,
        ...argumentsOf(call.get("args")),
        outcome,
      });
      if (call.has("agentId") || SUBAGENT.test(name)) lacksSubagent(conversation);
    }
  }, ["toolCalls", "thoughts"]);
  const count = (key: string) => message.get("tokens").get(key).count() ?? 0;
  conversation.used({
    model,
    // Zero is what it saves when the API gave no count.
    input: count("input") + count("tool") || undefined,
    output: count("output") + count("thoughts"),
    cacheRead: count("cached"),
  });
}

function outcomeOf(call: Node): CallResult {
  const saved = call.get("result");
  const parts = Array.isArray(saved.value) ? saved.items() : [saved];
  // Once masked, it has the results of all the calls of its message.
  const answers = parts.map((part) => part.get("functionResponse")).filter(({ exists }) => exists);
  const own = answers.find(({ object }) => object.id === call.object.id) ?? answers[0];
  const response = own?.get("response") ?? saved;
  const { value: result, string = "" } = response.has("error", "output")
    ? response.get("error", "output")
    : response;
  const failed = ["error", "cancelled"].includes(call.get("status").string ?? "") ||
    response.has("error") ||
    (call.object.name === "run_shell_command" && /^Exit Code: -?[1-9]/m.test(string));
  return { result, failed };
}

function lacksSubagent(conversation: Conversation): void {
  conversation.lacks({ calls: ELSEWHERE, usage: ELSEWHERE });
}

export const geminiEvents: TranscriptFormat = {
  recognises: (line) =>
    line.has("timestamp") &&
    (line.type === "init" ? line.has("session_id") : line.has("tool_id") && line.has("tool_name")),

  read(lines, conversation) {
    let text = "";
    const endText = () => {
      if (text !== "") conversation.reply(text);
      text = "";
    };
    for (const line of lines) {
      if (line.type === "message" && isFromModel(line)) {
        conversation.continueTurn();
        refuseCallFields(line);
        text += line.get("content").text();
      } else if (line.type !== "error") {
        endText();
        readEvent(line, conversation);
      }
    }
    endText();
    if (lines.at(-1)!.type !== "result") conversation.breaksOff(ENDS_IN_TURN);
  },
};

function readEvent(line: Node, conversation: Conversation): void {
  const [id, failed] = [idOf(line.get("tool_id")), line.get("status").value === "error"];
  if (line.type === "message") conversation.prompt("user", line.get("content").text());
  else if (line.type === "tool_use") {
    const name = nameOf(line.get("tool_name"));
    conversation.continueTurn();
    conversation.call({ id, name, ...argumentsOf(line.get("parameters")) });
    if (SUBAGENT.test(name)) lacksSubagent(conversation);
  } else if (line.type === "tool_result") {
    const answer = { id, failed, result: line.get("error").object.message ?? line.object.output };
    conversation.endTurn();
    // A result that is not text, such as a diff, is left out, which is not the same as empty.
    if (!conversation.settle(answer)) conversation.answer(line, answer);
  } else if (line.type === "result") {
    if (failed) conversation.fail("the run failed", line.get("error"));
    const stats = line.get("stats");
    const byModel = stats.has("models") ? stats.get("models").fields() : [["", stats] as const];
    for (const [model, counts] of byModel) {
      conversation.used({
        model,
        input: counts.get("input_tokens").count(),
        output: counts.get("output_tokens").count(),
        total: counts.get("total_tokens").count(),
        cacheRead: counts.get("cached").count(),
        isSum: true,
      });
    }
  } else if (line.has("content")) throw unknownAction(line, line.type);
  else if (line.type !== "init") skipLine(line);
}
