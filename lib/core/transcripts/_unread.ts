/** Looks through what a reader passes over, so that a call in a strange shape is never "no calls". */

import { isEmpty, isList, isObject } from "../../base/json/value.ts";
import type { Conversation } from "./_conversation.ts";
import { type Node, quoted } from "./_node.ts";
import type { TranscriptError } from "./transcript.ts";

const CALL_KEY =
  /^(invalid|server|mcp)?[_-]?(tool|function)[_-]?(call|use|invocation|request|execution|result|response)s?$/i;
/** Nearly every key is one of these, which saves trying the pattern on it. */
const USUAL_KEYS = new Set(["role", "content", "name", "type", "tool_call_id"]);
const CALL_TYPE = /(^|[_.-])(tool|function|mcp|calls?|invocation)($|[_.-])/;
const ACTION_KEYS = ["message", "item", "action", "command", "changes", "tool", "call_id"];
const CHUNK_TYPE = /(^|[_.-])(delta|chunk)$|^(message|content_block)_(start|stop)$|^response\./;

/** The cure for a shape that no reader knows. */
export const KNOWN_SHAPES =
  "save messages, response bodies, a stream, an agent's log or a trace in a shape that " +
  'docs/transcripts.md lists; or give the trial "actual" and "tool_calls" instead';

/** The parts of a request that instruct the model, in shapes much like calls and messages. */
export const DEFINITION_KEYS = [
  "tools",
  "functions",
  "function_call",
  "tool_choice",
  "response_format",
  "systemInstruction",
  "system_instruction",
];

/** Whether a type tag is that of an event in a stream. */
export function isChunk({ type }: Node): boolean {
  return CHUNK_TYPE.test(type);
}

/** The complaint about one piece of a streamed response. */
export function streamError(chunk: Node): TranscriptError {
  return chunk.error(
    "this is a piece of a stream that cannot be put together",
    "save the stream from its first event, or the final message that the SDK makes of it",
  );
}

/** Passes over a block or item of an unknown type, unless it could be or hold a call. */
export function skip(unknown: Node): void {
  if (isChunk(unknown)) throw streamError(unknown);
  const words = unknown.type.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();
  if (CALL_TYPE.test(words) || unknown.has("call_id", "tool_use_id", "toolCallId")) {
    throw unreadCall(unknown, unknown.type);
  }
  refuseCallsWithin(unknown);
}

/**
 * Passes over a line of an unknown type in an agent's log, unless the agent may have acted in it.
 */
export function skipLine(line: Node): void {
  if (line.type === "") throw line.get("type").expected("text");
  if (line.has(...ACTION_KEYS) || line.get("payload", "data").has(...ACTION_KEYS)) {
    throw unknownAction(line, line.type);
  }
  skip(line);
}

/**
 * The complaint about an item of an unknown type, in a place where an agent records its actions.
 */
export function unknownAction(item: Node, type: string): TranscriptError {
  return item.error(
    `the type ${quoted(type)} is not known, and may be an action`,
    'if it is none, leave it out; otherwise give the trial "actual" and "tool_calls" instead',
  );
}

/** Refuses a field that is named like a call and is not among those that were `read`. */
export function refuseCallFields(holder: Node, read: readonly string[] = []): void {
  const found = callField(holder, read);
  if (found) throw unreadCall(...found);
}

/** Refuses a call at any depth, outside the fields that were `read`. */
export function refuseCallsWithin(root: Node, read: readonly string[] = []): void {
  const found = callWithin(root, read);
  if (found) throw unreadCall(...found);
}

/**
 * Refuses calls that were saved beside a response, as in its request, outside the fields that are
 * `read`. After earlier entries with calls, these are taken to repeat them.
 */
export function refuseCallsBeside(
  response: Node,
  read: readonly string[],
  conversation: Conversation,
): void {
  if (conversation.callCount > 0) return;
  const [place] = callWithin(response, [...read, ...DEFINITION_KEYS, "usage", "metadata"]) ?? [];
  if (place === undefined) return;
  throw place.error(
    "this looks like a tool call, but is saved beside the response, where it is not read",
    "save the earlier messages and the response as one list, with the response last",
  );
}

/** Something that looks like a call, and the key or type that makes it look so. */
type Sighting = readonly [place: Node, tag: string];

function callField(holder: Node, read: readonly string[]): Sighting | undefined {
  for (const key of holder.keys) {
    if (USUAL_KEYS.has(key) || read.includes(key) || !CALL_KEY.test(key)) continue;
    const child = holder.get(key);
    const { value = null } = child;
    // Anthropic's `usage` counts the calls under such a name.
    if (isEmpty(value) || (isObject(value) && Object.values(value).every((n) => n === 0))) continue;
    if (typeof value === "object" || typeof value === "string") return [child, key];
  }
  return undefined;
}

function callWithin(root: Node, read: readonly string[]): Sighting | undefined {
  const pending = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (isList(node.value)) {
      for (const item of node.items()) pending.push(item);
    } else if (isObject(node.value)) {
      const known = node === root ? read : [];
      if (known.length === 0 && isShapedLikeCall(node)) return [node, node.type];
      const found = callField(node, known);
      if (found) return found;
      for (const key of node.keys) {
        if (typeof node.value[key] === "object" && !known.includes(key)) {
          pending.push(node.get(key));
        }
      }
    }
  }
  return undefined;
}

function isShapedLikeCall(node: Node): boolean {
  return CALL_KEY.test(node.type) ||
    (node.get("name", "tool", "toolName", "tool_name").string !== undefined &&
      node.has("arguments", "args", "input", "tool_input"));
}

function unreadCall(place: Node, tag: string): TranscriptError {
  const subject = tag === "" ? "this" : quoted(tag);
  return place.error(
    `${subject} looks like a tool call, in a shape that is not read`,
    KNOWN_SHAPES,
  );
}
