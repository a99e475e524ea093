/** What all providers' messages share: a role, and content that is text or a list of parts. */

import { stringify } from "../../base/json/stringify.ts";
import { isList, isObject } from "../../base/json/value.ts";
import type { Message } from "../results/trial.ts";
import { TEXT_TYPES } from "./_call.ts";
import { Conversation } from "./_conversation.ts";
import { type Node, quoted } from "./_node.ts";
import { refuseCallFields, refuseCallsWithin, skip } from "./_unread.ts";
import { SAID_KEY } from "./transcript.ts";

/** What each role is called in `@messages`. A tool's message is the result of a call. */
const ROLES = new Map<string, Message["role"] | "tool">([
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["user", "user"],
  ["system", "system"],
  ["developer", "system"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const AUDIO_TYPES = ["audio", "output_audio", "input_audio"];

/** Reads a part in a provider's own shape, and says whether it was one. */
type ReadPart = (part: Node, conversation: Conversation) => boolean;

export function hasKnownRole(message: Node): boolean {
  return ROLES.has(message.get("role").string ?? "");
}

/** Whether the model wrote a message. An unknown role could be its, so that is an error. */
export function isFromModel(message: Node): boolean {
  const role = message.get("role");
  const speaker = ROLES.get(role.text());
  if (speaker !== undefined) return speaker === "assistant";
  throw role.error(
    `unknown role ${quoted(role.text())}`,
    `the roles are ${[...ROLES.keys()].join(", ")}`,
  );
}

/** Reads a message whose calls and results are all among the parts under `key`. */
export function readMessage(
  message: Node,
  key: string,
  conversation: Conversation,
  readPart?: ReadPart,
): void {
  if (!isFromModel(message)) return readPrompt(message, key, conversation, readPart);
  readTurn(message, [key], conversation, () => {
    conversation.reply(readContent(message.get(key), conversation, readPart));
  });
}

/** Reads a message to the model. One that only carries tool results is no message of its own. */
export function readPrompt(
  message: Node,
  key: string,
  conversation: Conversation,
  readPart?: ReadPart,
  role = ROLES.get(message.get("role").string ?? "user"),
): void {
  conversation.endTurn();
  refuseCallFields(message);
  const content = message.get(key);
  let hasResults = false;
  let text = content.string ?? "";
  if (isObject(content.value)) {
    refuseCallFields(content);
    text = content.get("text").string ?? stringify(content.value);
  } else if (isList(content.value)) {
    text = readParts(content.items(), conversation, (part) => {
      const isRead = readPart?.(part, conversation) ?? false;
      hasResults ||= isRead;
      return isRead;
    });
  }
  if ((role === "user" || role === "system") && (text !== "" || !hasResults)) {
    const said = message.get(SAID_KEY);
    conversation.prompt(
      role,
      text,
      said.exists ? said.items().map((each) => each.text()) : undefined,
    );
  }
}

/** Whether a message's content has some of an agent's own `notices`, and nothing else. */
export function isAllNotices(content: Node, notices: RegExp): boolean {
  const parts = content.string === undefined ? content.items() : [content];
  const texts = parts.map((part) => part.string ?? part.get("text").string);
  return texts.some(Boolean) && texts.every((text) => text?.replace(notices, "").trim() === "");
}

/**
 * Runs `read` as one turn, then makes sure that no call hides outside the `keys` it knows, and that
 * no text is lost. The `ignored` keys hold what the model did not write.
 */
export function readTurn(
  message: Node,
  keys: readonly string[],
  conversation: Conversation,
  read: () => void,
  ignored?: readonly string[],
): void {
  const before = conversation.callCount;
  conversation.beginTurn();
  conversation.accountFor(message, read, ignored);
  conversation.endTurn();
  // Loggers often keep the raw response beside a message, which repeats the calls that were read.
  if (conversation.callCount > before) refuseCallFields(message, keys);
  else refuseCallsWithin(message, keys);
}

/** The program may have used any of a response's choices, and only the first is read. */
export function readFurtherChoices(
  [, ...further]: readonly Node[],
  conversation: Conversation,
  read: (choice: Node, conversation: Conversation) => void,
): void {
  if (further.length === 0) return;
  const apart = new Conversation();
  for (const choice of further) read(choice, apart);
  const { replies, reasoning, calls } = apart.finish();
  const reason = "the response has several choices, and only the first is read";
  for (const text of [...replies, ...reasoning]) conversation.aside(text);
  conversation.doubtReply(reason);
  if (calls.length > 0) conversation.lacks({ calls: reason });
}

/** Reads a message's content and returns its text. */
export function readContent(
  content: Node,
  conversation: Conversation,
  readPart?: ReadPart,
): string {
  if (content.string !== undefined) return content.string;
  if (content.exists && !isList(content.value)) throw content.expected("text or a list of parts");
  return readParts(content.items(), conversation, readPart);
}

/** Reads parts in order and returns their text. */
export function readParts(
  parts: readonly Node[],
  conversation: Conversation,
  readPart?: ReadPart,
): string {
  let text = "";
  for (const part of parts) {
    if (part.string !== undefined) text += part.string;
    else if (!isObject(part.value)) throw part.expected("text or an object");
    else if (readPart?.(part, conversation)) continue;
    else if (TEXT_TYPES.includes(part.type) || (part.type === "" && part.has("text"))) {
      refuseCallFields(part);
      text += part.get("text").text();
    } else if (part.type === "refusal") {
      conversation.stopped("refused");
      text += part.get("refusal").string ?? "";
    } else if (AUDIO_TYPES.includes(part.type)) text += part.get("transcript").string ?? "";
    else skip(part);
  }
  return text;
}
