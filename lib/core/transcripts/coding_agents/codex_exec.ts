/**
 * What `codex exec --json` and the Codex SDK print: turns, and the items that start and complete in
 * them.
 */

import { argumentsOf, type Call, type CallResult, nameOf, resultOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import type { Node } from "../_node.ts";
import { ENDS_IN_TURN, type TranscriptFormat } from "../_reader.ts";
import { skipLine, unknownAction } from "../_unread.ts";
import { codexCounts, hasFailed, SUBAGENTS_ELSEWHERE } from "./_codex.ts";

const ITEM_EVENTS = ["item.started", "item.updated", "item.completed"];
const OPENINGS = ["thread.started", "session.created", "turn.started"];
const REPLIES = ["agent_message", "assistant_message"];
const SILENT_ITEMS = ["reasoning", "todo_list", "plan", "error"];

/** The fields that are the arguments of each action that has no name but its type. */
const ACTIONS = new Map([
  ["command_execution", ["command"]],
  ["file_change", ["changes"]],
  ["web_search", ["query", "action"]],
]);

export const codexExec: TranscriptFormat = {
  recognises: (line) =>
    OPENINGS.includes(line.type) ? !line.has("session") : ITEM_EVENTS.includes(line.type),

  read(lines, conversation) {
    // Each turn may number its items anew.
    const turns: Node[][] = [[]];
    for (const line of lines) {
      if (OPENINGS.includes(line.type)) turns.push([]);
      turns[turns.length - 1].push(line);
    }
    if (
      turns[0].some((line) => /^item_[1-9]/.test(line.get("item").get("id").string ?? "")) &&
      !turns[0].some((line) => line.get("item").get("id").value === "item_0")
    ) {
      conversation.lacks({ calls: "the log begins within a turn" });
    }
    for (const turn of turns) readCodexTurn(turn, conversation);
  },
};

function readCodexTurn(lines: readonly Node[], conversation: Conversation): void {
  const idOfItem = (line: Node) => line.get("item").get("id").text();
  const itemLines = lines.filter(({ type }) => ITEM_EVENTS.includes(type));
  // An item is read where it starts, but only its last line has all of it.
  const latest = new Map(itemLines.map((line) => [idOfItem(line), line.get("item")]));
  const started = new Set<string>();
  conversation.endTurn();
  for (const line of lines) {
    if (ITEM_EVENTS.includes(line.type)) {
      const id = idOfItem(line);
      if (!started.has(id)) readItem(latest.get(id)!, conversation);
      started.add(id);
      if (line.type !== "item.completed") continue;
      if (conversation.settle({ id, ...outcomeOf(line.get("item")) })) conversation.endTurn();
    } else if (line.type === "turn.completed") {
      conversation.used({ ...codexCounts(line.get("usage")), isSum: true });
    } else if (![...OPENINGS, "turn.failed", "error"].includes(line.type)) skipLine(line);
  }
  const has = (type: string) => lines.some((line) => line.type === type);
  // An `error` line may only be the notice of a retry.
  if (has("turn.completed")) return;
  if (has("turn.failed") || has("error")) conversation.fail("the turn failed");
  else if (has("turn.started") || itemLines.length > 0) conversation.breaksOff(ENDS_IN_TURN);
  else return;
  conversation.used({});
}

function typeOfItem(item: Node): string {
  return item.get("type", "item_type").text();
}

function readItem(item: Node, conversation: Conversation): void {
  const type = typeOfItem(item);
  if (SILENT_ITEMS.includes(type)) return;
  conversation.continueTurn();
  conversation.accountFor(item, () => {
    if (REPLIES.includes(type)) conversation.reply(item.get("text").text());
    else conversation.call({ id: item.get("id").text(), ...callOf(item), hosted: true });
  }, ["server", "result", "aggregated_output", "error", "agents_states"]);
  if (type === "collab_tool_call") conversation.lacks(SUBAGENTS_ELSEWHERE);
}

function callOf(item: Node): Call {
  const type = typeOfItem(item);
  const picked = (keys: readonly string[]) =>
    Object.fromEntries(Object.entries(item.object).filter(([key]) => keys.includes(key)));
  if (ACTIONS.has(type)) return { name: type, args: picked(ACTIONS.get(type)!) };
  if (type === "mcp_tool_call") {
    return { name: nameOf(item.get("tool")), ...argumentsOf(item.get("arguments"), {}) };
  }
  if (type !== "collab_tool_call") throw unknownAction(item, type);
  return { name: nameOf(item.get("tool")), args: picked(["prompt", "receiver_thread_ids"]) };
}

function outcomeOf(item: Node): CallResult {
  const result = item.has("result")
    ? item.get("result").get("content")
    : item.get("aggregated_output", "error", "agents_states");
  return { result: resultOf(result), failed: hasFailed(item) };
}
