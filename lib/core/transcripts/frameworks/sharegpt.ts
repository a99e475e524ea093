/** ShareGPT's conversations, with calls as LLaMA-Factory and Hermes write them. */

import { tryParseJson } from "../../../base/json/parse.ts";
import { isList } from "../../../base/json/value.ts";
import type { Conversation } from "../_conversation.ts";
import { readTurn } from "../_message.ts";
import { type Node, quoted } from "../_node.ts";
import { only, type TranscriptFormat } from "../_reader.ts";
import { toolsOf } from "../_requests.ts";
import { refuseCallFields, refuseCallsWithin } from "../_unread.ts";
import { chatCall } from "../providers/openai_chat.ts";

const MODEL = /^(gpt|assistant|model|chatgpt|bing|bard)$/;
const RESULT = /^(observation|tool|function_response)$/;
const CALL_TAG = /<tool_call>([^]*?)<\/tool_call>/g;
const RESULT_TAG = /<tool_response>([^]*?)<\/tool_response>/g;

export const shareGpt: TranscriptFormat = {
  recognises: (entry) => isTurn(entry) || isTurn(entry.get("conversations").item(0)),

  read(entries, conversation) {
    const turns = isTurn(entries[0]) ? entries : turnsOf(only(entries), conversation);
    let calls = 0;
    for (const turn of turns) {
      const [from, text] = [turn.get("from").text().toLowerCase(), turn.get("value").text()];
      const before = conversation.callCount;
      if (MODEL.test(from) || from === "function_call") {
        readTurn(turn, ["value"], conversation, () => readAnswer(turn, conversation), [
          "value",
          "from",
        ]);
        calls = conversation.callCount - before;
        continue;
      }
      refuseCallFields(turn);
      if (from === "system") conversation.prompt("system", text);
      else if (from === "human" || from === "user") conversation.prompt("user", text);
      else if (RESULT.test(from)) readResults(turn, calls, conversation);
      else {
        throw turn.get("from").error(
          `unknown speaker ${quoted(from)}`,
          "the speakers are system, human, gpt, function_call and observation",
        );
      }
    }
  },
};

function isTurn(entry: Node): boolean {
  return entry.get("value").string !== undefined &&
    /^(system|human|user|gpt)$/i.test(entry.get("from").string ?? "");
}

/** In a set of preferences, the last answer is the one that was `chosen`. */
function turnsOf(record: Node, conversation: Conversation): Node[] {
  refuseCallsWithin(record, ["conversations", "tools", "chosen", "rejected"]);
  const { string: system } = record.get("system");
  const { string: written, value } = record.get("tools");
  if (system) conversation.prompt("system", system);
  const tools = written === undefined ? value : tryParseJson(written);
  if (isList(tools)) { for (const tool of toolsOf({ tools })) conversation.offered.add(tool); }
  const chosen = record.get("chosen");
  return [...record.get("conversations").items(), ...chosen.has("from") ? [chosen] : []];
}

/** A call that is not JSON stays in the text, where it is found to be one that was not read. */
function readAnswer(turn: Node, conversation: Conversation): void {
  const value = turn.get("value");
  const calls: Node[] = [];
  const take = (written: string) => {
    const found = value.decoded([tryParseJson(written) ?? null].flat()).items();
    const isRead = found.length > 0 && found.every((call) => call.has("name", "function"));
    if (isRead) calls.push(...found);
    return isRead;
  };
  const isCall = turn.get("from").text().toLowerCase() === "function_call";
  const text = value.text().replace(CALL_TAG, (whole, inner) => take(inner) ? "" : whole);
  const isBare = isCall && calls.length === 0;
  if (isBare && !take(text)) {
    throw value.error("this call is not JSON", 'write it as {"name": ..., "arguments": ...}');
  }
  conversation.reply(isBare ? "" : calls.length > 0 ? text.trim() : text);
  for (const call of calls) conversation.call(chatCall(call));
}

/** One turn has the results of all the `calls` before it. */
function readResults(turn: Node, calls: number, conversation: Conversation): void {
  const text = turn.get("value").text();
  const tagged = Array.from(text.matchAll(RESULT_TAG), ([, inner]) => inner.trim());
  const listed = calls > 1 ? tryParseJson(text) : undefined;
  const isListed = isList(listed) && listed.length === calls;
  const results = tagged.length > 0 ? tagged : isListed ? listed : calls > 1 ? [] : [text];
  for (const result of results) {
    if (conversation.settle({ result })) continue;
    conversation.lacks({ calls: "a result answers a call that was not read" });
  }
}
