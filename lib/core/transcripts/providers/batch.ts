/** One line of a batch's results, from Anthropic or OpenAI. */

import type { Conversation } from "../_conversation.ts";
import { type Node, quoted } from "../_node.ts";
import type { ReadEntry, Reader } from "../_reader.ts";

const FAILURES = new Map([
  ["errored", "the batch request failed"],
  ["expired", "the batch request expired"],
  ["canceled", "the batch request was cancelled"],
]);

/** Reads a batch result line. */
export const batch: Reader = {
  recognises: (entry) => entry.has("custom_id") && entry.has("result", "response", "error"),

  read(line, conversation, readEntry) {
    conversation.tier = "batch";
    if (line.has("result")) readAnthropic(line.get("result"), conversation, readEntry);
    else readOpenai(line, conversation, readEntry);
  },
};

function readAnthropic(result: Node, conversation: Conversation, readEntry: ReadEntry): void {
  if (result.type === "succeeded") return readEntry(result.get("message"), conversation);
  const failure = FAILURES.get(result.get("type").text());
  if (failure === undefined) throw result.error(`unknown batch result ${quoted(result.type)}`);
  const error = result.get("error");
  conversation.fail(failure, error.has("error") ? error.get("error") : error);
}

function readOpenai(line: Node, conversation: Conversation, readEntry: ReadEntry): void {
  const status = line.get("response").get("status_code").value;
  const body = line.get("response").get("body");
  if (line.has("error")) conversation.fail("the batch request failed", line.get("error"));
  else if (typeof status === "number" && status >= 300) {
    conversation.fail(`the batch request failed with status ${status}`, body.get("error"));
  } else readEntry(body, conversation);
}
