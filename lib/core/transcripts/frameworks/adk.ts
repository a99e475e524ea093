/**
 * Google's Agent Development Kit: a session, or its events, each of which holds a Gemini content.
 */

import type { Conversation } from "../_conversation.ts";
import { readPrompt } from "../_message.ts";
import type { Node } from "../_node.ts";
import type { TranscriptFormat } from "../_reader.ts";
import { stopOf } from "../_stop.ts";
import { refuseCallFields } from "../_unread.ts";
import { readCandidate, readGeminiPart, readGeminiUsage } from "../providers/gemini.ts";

export const adk: TranscriptFormat = {
  recognises: (entry) => isEvent(entry) || isEvent(entry.get("events").item(0)),

  read(entries, conversation) {
    const events = entries.flatMap((entry) =>
      entry.has("events") ? entry.get("events").items() : [entry]
    );
    // Streamed pieces are followed by an event that has them all, unless the stream broke off.
    const pieces = new Map<string, Node[]>();
    for (const event of events) {
      if (event.has("error") && !event.has("author")) {
        conversation.fail("the run failed");
        continue;
      }
      const author = event.get("author").text();
      if (author === "user") readBrokenOff(pieces, conversation);
      if (event.get("partial").value === true) {
        if (!pieces.has(author)) pieces.set(author, []);
        pieces.get(author)!.push(event);
      } else {
        if (partsOf(event).length > 0) pieces.delete(author);
        readEvent(event, conversation);
      }
    }
    readBrokenOff(pieces, conversation);
  },
};

function isEvent(entry: Node): boolean {
  return entry.has("author") &&
    (entry.spelt("invocationId").exists || entry.get("content").has("parts"));
}

function partsOf(event: Node): Node[] {
  return event.get("content").get("parts").items();
}

function readEvent(event: Node, conversation: Conversation): void {
  refuseCallFields(event);
  const parts = partsOf(event);
  const code = event.spelt("errorCode");
  const isAnswer = parts.some((part) => part.spelt("functionResponse").exists);
  if (isAnswer || event.get("author").value === "user") {
    if (parts.length === 0) return;
    return readPrompt(event.get("content"), "parts", conversation, readGeminiPart, "user");
  }
  if (parts.length > 0) readCandidate(event, conversation);
  else if (code.exists) conversation.beginTurn();
  if (event.spelt("usageMetadata").exists) readGeminiUsage(event, conversation);
  // The code is the model's reason for stopping, where it had one.
  const stop = stopOf(code);
  if (stop === "other") {
    conversation.fail("the response failed", event.decoded({ code: code.value! }));
  } else conversation.stopped(event.get("interrupted").value === true ? "cut_off" : stop);
}

function readBrokenOff(pieces: Map<string, Node[]>, conversation: Conversation): void {
  for (const events of pieces.values()) {
    const parts = events.flatMap(partsOf).map(({ object }) => object);
    readCandidate(events[0].decoded({ content: { parts } }), conversation);
    conversation.breaksOff("the stream ends before the response does");
  }
  pieces.clear();
}
