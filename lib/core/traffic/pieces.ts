/**
 * Finds the text that an event of a stream carries a piece of. It knows more streams than can be
 * assembled, since a secret may be split in any of them.
 */

import { valueAt } from "../../base/json/path.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json, type Pointer } from "../../base/json/value.ts";

/** What one event adds to a response. */
export interface StreamEvent {
  readonly pieces: readonly Piece[];
  /** The response's id, where that tells one from the next. */
  readonly response?: Json;
  readonly isLast: boolean;
  /** For each choice that it ends, how the `of` of that choice's pieces begins. */
  readonly ends?: readonly string[];
}

interface Piece {
  /** The same for all the pieces of one text in a response. */
  readonly of: string;
  readonly at: Pointer;
  readonly text: string;
}

/**
 * JSON text without one of these has no piece. It may be escaped. The last five letters of each
 * come first, since V8 looks for words of one length ten times as fast.
 */
export const SIGN_OF_PIECES: RegExp =
  /(?:[dD]elta|dates|parts|"done|Chunk|etion|_text|_slot|ished)(?<=elta|"(?:candidates|parts|done|generated_text|id_slot|is_finished)|MessageChunk|text_completion)\\*"/;

const DELTA_TYPE = /(^|[_.-])delta$/;
const END_TYPE =
  /^(message[_-](start|stop|end)|(response|interaction)\.(created|completed|incomplete|failed)|finish(-step)?|stream-end|RUN_FINISHED)$/;

export const TEXT_KEYS: ReadonlySet<string> = new Set(
  `text content thinking reasoning reasoning_content refusal response transcript token delta
  textDelta inputTextDelta argsTextDelta arguments args input partial_json stringValue tool_plan`
    .split(/\s+/),
);
/** These hold whole values, or alternatives to the text. */
const WHOLE_KEYS = new Set(
  `args arguments input functionResponse function_response groundingMetadata top_logprobs`
    .split(" "),
);
/** These say which of a response's texts is meant. */
const POSITION_KEYS =
  `index output_index content_index summary_index contentBlockIndex toolCallId thought jsonPath`
    .split(" ");

/** `undefined` if the value neither adds to a response nor ends one. */
export function streamEventOf(value: Json): StreamEvent | undefined {
  if (!isObject(value)) return undefined;
  const type = [value.type, value.event_type].find((tag) => typeof tag === "string") ?? "";
  if (END_TYPE.test(type) || "messageStop" in value) return { pieces: [], isLast: true };
  if (isObject(value.token) && "generated_text" in value) {
    // In Text Generation Inference, `index` counts the events.
    return { pieces: piecesIn(value.token, ["token"], ""), isLast: value.generated_text !== null };
  }
  const choices = [value.choices ?? []].flat();
  const candidates = [value.candidates ?? []].flat();
  const isLangChain = type === "AIMessageChunk" || valueAt(value, ["id", "2"]) === "AIMessageChunk";
  const isEvent = DELTA_TYPE.test(type) || isLangChain || "contentBlockDelta" in value ||
    value.object === "text_completion" ||
    choices.some((choice) => isObject(field(choice, "delta"))) ||
    candidates.some((candidate) => isObject(field(candidate, "content"))) ||
    (value.role === "model" && "parts" in value) ||
    ((value.partial === true || value.delta === true) && "content" in value) ||
    // AG-UI, llama.cpp's own API, and Cohere's first.
    (typeof value.delta === "string" && ("messageId" in value || "toolCallId" in value)) ||
    (typeof value.stop === "boolean" && "id_slot" in value) || type === "text-generation" ||
    (typeof value.done === "boolean" && "model" in value);
  // In a Gemini history, the model has finished once another speaks.
  if (!isEvent) {
    return "parts" in value && "role" in value ? { pieces: [], isLast: true } : undefined;
  }
  const response = isLangChain
    ? field(value.kwargs ?? value.data ?? value, "id")
    : value.responseId ?? value.response_id;
  const ends = choices.filter((choice) => field(choice, "finish_reason")).map(positionOf);
  const hasEnded = value.done === true || value.stop === true ||
    candidates.some((each) => field(each, "finishReason") ?? field(each, "finish_reason"));
  return { pieces: piecesIn(value, [], ""), response, ends, isLast: hasEnded && response == null };
}

function positionOf(holder: Json): string {
  return POSITION_KEYS.filter((key) => field(holder, key) != null)
    .map((key) => `${key}=${stringify(field(holder, key)!)} `).join("");
}

function piecesIn(value: Json, at: Pointer, position: string): Piece[] {
  if (isList(value)) return value.flatMap((item, n) => piecesIn(item, [...at, n], position));
  if (!isObject(value)) return [];
  position += positionOf(value);
  return Object.entries(value).flatMap(([key, text]): Piece[] => {
    if (typeof text !== "string") {
      return WHOLE_KEYS.has(key) ? [] : piecesIn(text, [...at, key], position);
    }
    return TEXT_KEYS.has(key) && text ? [{ of: position + key, at: [...at, key], text }] : [];
  });
}
