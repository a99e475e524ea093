/** Amazon Bedrock's Converse API: bodies and messages, whose blocks have no `type` but one key. */

import { argumentsOf, idOf, nameOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { isFromModel, readParts, readPrompt, readTurn } from "../_message.ts";
import type { Node } from "../_node.ts";
import type { Reader } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { refuseCallsBeside } from "../_unread.ts";

/** Blocks that say which tools there are, and call none. */
const LISTING_KEYS = ["toolAddition", "toolRemoval"];

/** Reads a Converse body or message. */
export const bedrock: Reader = {
  recognises: (entry) =>
    entry.has("role")
      ? entry.get("content").some((block) => block.has("toolUse", "toolResult", "citationsContent"))
      : entry.has("stopReason") && entry.get("output").has("message"),

  read(entry, conversation) {
    if (entry.has("role")) readConverseMessage(entry, conversation);
    else readBody(entry, conversation);
  },
};

function readBody(body: Node, conversation: Conversation): void {
  refuseCallsBeside(body, ["output", "trace"], conversation);
  readConverseMessage(body.get("output").get("message"), conversation);
  conversation.stopped(stopOf(body.get("stopReason")));
  const usage = body.get("usage");
  const uncached = usage.get("inputTokens").count();
  const cacheRead = usage.get("cacheReadInputTokens").count() ?? 0;
  const cacheWrite = usage.get("cacheWriteInputTokens").count() ?? 0;
  const hour = usage.get("cacheDetails").items().find((each) => each.get("ttl").value === "1h");
  conversation.used({
    // The API does not name the model, but whoever saves the body can.
    model: body.get("modelId").string,
    input: uncached === undefined ? undefined : uncached + cacheRead + cacheWrite,
    output: usage.get("outputTokens").count(),
    cacheRead,
    cacheWrite,
    cacheWrite1h: hour?.get("inputTokens").count(),
  });
}

function readConverseMessage(message: Node, conversation: Conversation): void {
  if (!isFromModel(message)) return readPrompt(message, "content", conversation, readBlock);
  const blocks = message.get("content").items().flatMap((block) =>
    block.has("citationsContent") ? block.get("citationsContent").get("content").items() : [block]
  );
  readTurn(message, ["content"], conversation, () => {
    conversation.reply(readParts(blocks, conversation, readBlock));
  });
}

function readBlock(block: Node, conversation: Conversation): boolean {
  const [call, answer] = [block.get("toolUse"), block.get("toolResult")];
  if (call.exists) {
    conversation.call({
      id: idOf(call.get("toolUseId")),
      name: nameOf(call.get("name")),
      ...argumentsOf(call.get("input")),
      hosted: call.type === "server_tool_use",
    });
  }
  if (answer.exists) {
    const content = answer.get("content");
    const texts = content.items().map((each) => each.get("text").string);
    const json = texts.length === 1 ? content.item(0).get("json").value : undefined;
    conversation.answer(answer, {
      id: idOf(answer.get("toolUseId")),
      result: json ?? (texts.includes(undefined) ? content.value : texts.join("")),
      failed: answer.get("status").value === "error",
    });
  }
  return call.exists || answer.exists || block.has(...LISTING_KEYS);
}
