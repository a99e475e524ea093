/**
 * Pydantic AI's messages, as `all_messages_json()` writes them: requests and responses, with parts.
 */

import { argumentsOf, idOf, nameOf } from "../_call.ts";
import type { Conversation } from "../_conversation.ts";
import { readContent } from "../_message.ts";
import type { Node } from "../_node.ts";
import type { TranscriptFormat } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { unknownAction } from "../_unread.ts";

const SILENT_PARTS = ["thinking", "file", "compaction"];

export const pydanticAi: TranscriptFormat = {
  recognises: (entry) =>
    entry.has("parts") && ["request", "response"].includes(entry.get("kind").string ?? ""),

  read(messages, conversation) {
    let instructions: string | undefined;
    for (const message of messages) {
      const kind = message.get("kind").text();
      if (kind === "response") {
        conversation.accountFor(message, () => readResponse(message, conversation), [
          "provider_details",
          "provider_url",
        ]);
      } else if (kind === "request") {
        // Every request repeats them.
        const given = message.get("instructions").string;
        if (given && given !== instructions) conversation.prompt("system", instructions = given);
        for (const part of message.get("parts").items()) readRequestPart(part, conversation);
      } else throw unknownAction(message, kind);
    }
  },
};

function readRequestPart(part: Node, conversation: Conversation): void {
  const [kind, content] = [part.get("part_kind").text(), part.get("content")];
  if (kind === "system-prompt") conversation.prompt("system", content.text());
  else if (kind === "user-prompt") conversation.prompt("user", readContent(content, conversation));
  else if (kind === "retry-prompt" && !part.has("tool_name")) {
    conversation.prompt("system", content.string ?? "");
  } else if (kind === "tool-return" || kind === "retry-prompt") readResult(part, conversation);
  else throw unknownAction(part, kind);
}

function readResult(part: Node, conversation: Conversation): void {
  conversation.answer(part, {
    id: idOf(part.get("tool_call_id", "tool_id")),
    name: part.get("tool_name").string,
    result: part.get("content").value,
    failed: part.get("part_kind").value === "retry-prompt" ||
      (part.get("outcome").value ?? "success") !== "success",
  });
}

function readResponse(response: Node, conversation: Conversation): void {
  conversation.beginTurn();
  let text = "";
  for (const part of response.get("parts").items()) {
    const kind = part.get("part_kind").text();
    if (kind === "text") text += part.get("content").text();
    else if (kind === "tool-call" || kind === "builtin-tool-call") {
      conversation.call({
        id: idOf(part.get("tool_call_id", "tool_id")),
        name: nameOf(part.get("tool_name")),
        ...argumentsOf(part.get("args"), {}),
        hosted: kind !== "tool-call",
      });
    } else if (kind === "builtin-tool-return") readResult(part, conversation);
    else if (!SILENT_PARTS.includes(kind)) throw unknownAction(part, kind);
  }
  conversation.reply(text);
  conversation.endTurn();
  const reason = response.get("finish_reason");
  const provided = response.get("provider_details", "vendor_details").get("finish_reason");
  const isWhole = (response.get("state").value ?? "complete") === "complete";
  conversation.stopped(isWhole ? stopOf(reason) ?? stopOf(provided) : "cut_off");
  if (reason.value === "error") conversation.fail("the response failed");
  const usage = response.get("usage");
  conversation.used({
    model: response.get("model_name").string,
    // Zero is what the field holds when the provider gave no count.
    input: usage.get("input_tokens", "request_tokens").count() || undefined,
    output: usage.get("output_tokens", "response_tokens").count(),
    total: usage.get("total_tokens").count(),
    cacheRead: usage.get("cache_read_tokens").count(),
    cacheWrite: usage.get("cache_write_tokens").count(),
    audioInput: usage.get("input_audio_tokens").count(),
    audioOutput: usage.get("output_audio_tokens").count(),
  });
}
