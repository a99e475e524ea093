/**
 * Reads a list in which each entry stands by itself: messages, items and bodies, in any mixture.
 */

import { describeType, isObject } from "../../base/json/value.ts";
import { listed } from "../../base/text/wording.ts";
import { assembled } from "./_assemble.ts";
import type { Conversation } from "./_conversation.ts";
import { type Node, quoted } from "./_node.ts";
import type { Reader } from "./_reader.ts";
import { notedStop } from "./_stop.ts";
import { threadEntry } from "./_thread_entry.ts";
import { isChunk, KNOWN_SHAPES, skip, streamError } from "./_unread.ts";
import { langchain } from "./frameworks/langchain.ts";
import { openaiAgents } from "./frameworks/openai_agents.ts";
import { vercel } from "./frameworks/vercel.ts";
import { anthropic } from "./providers/anthropic.ts";
import { batch } from "./providers/batch.ts";
import { bedrock } from "./providers/bedrock.ts";
import { errorBody } from "./providers/error_body.ts";
import { gemini } from "./providers/gemini.ts";
import { geminiInteractions } from "./providers/gemini_interactions.ts";
import { geminiHistory } from "./providers/gemini_stream.ts";
import { openaiChat } from "./providers/openai_chat.ts";
import { openaiResponses } from "./providers/openai_responses.ts";
import { BROKEN_OFF, GIVEN_KEY, type TranscriptError } from "./transcript.ts";

/** The first to recognise an entry reads it. A plain `{role, content}` falls to `openaiChat`. */
const READERS: readonly Reader[] = [
  threadEntry,
  batch,
  langchain,
  vercel,
  gemini,
  openaiAgents,
  geminiInteractions,
  anthropic,
  bedrock,
  openaiResponses,
  openaiChat,
  errorBody,
];

export function readerOf(entry: Node): Reader | undefined {
  return READERS.find((reader) => reader.recognises(entry));
}

export function readEntry(entry: Node, conversation: Conversation, reader = readerOf(entry)): void {
  if (reader === undefined) throw isChunk(entry) ? streamError(entry) : unrecognised(entry);
  reader.read(entry, conversation, readEntry);
  if (entry.has(BROKEN_OFF)) conversation.breaksOff("the stream ends before the response does");
  if (isAssistant(entry)) conversation.stopped(notedStop(entry, true));
}

function isAssistant(entry: Node): boolean {
  const { role } = entry.object;
  return role === "assistant" || role === "model";
}

export function readEntries(saved: readonly Node[], conversation: Conversation): void {
  const entries = assembled(assembled(saved), geminiHistory);
  const readers = entries.map(readerOf);
  const isAnyKnown = readers.some(Boolean);
  for (const [index, entry] of entries.entries()) {
    if (entry.type === "compaction" && conversation.isEmpty) {
      conversation.lacks({ calls: "the earlier turns have been compacted" });
    }
    // Item lists gain new types all the time. One that has content could be a message, though.
    if (!readers[index] && entry.type !== "" && !entry.has("content", "message", "text")) {
      conversation.accountFor(entry, () => skip(entry));
      if (isAnyKnown) continue;
    }
    const { callCount, usageCount } = conversation;
    readEntry(entry, conversation, readers[index]);
    // A message with only text may be an example in the prompt, but a call took a request to make.
    const hasCalled = conversation.callCount > callCount && !entry.has(GIVEN_KEY);
    if (hasCalled && conversation.usageCount === usageCount) {
      conversation.used({});
    }
  }
}

function unrecognised(entry: Node): TranscriptError {
  const keys = entry.keys.map(quoted);
  const found = entry.type !== ""
    ? `an object of type ${quoted(entry.type)}`
    : isObject(entry.value) && keys.length > 0
    ? `an object with ${listed(keys, "and", 5)}`
    : describeType(entry.value ?? null);
  return entry.error(`${found} is not a known shape of transcript`, KNOWN_SHAPES);
}
