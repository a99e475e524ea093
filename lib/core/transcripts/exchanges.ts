/** Makes one conversation of the HTTP exchanges that a program had with a model. */

import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { canonical } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json } from "../../base/json/value.ts";
import type { ToolCall } from "../results/trial.ts";
import { isServerSent } from "../traffic/events.ts";
import { type Exchange, type Received, sentText } from "../traffic/exchange.ts";
import { isHandoffSummary } from "./_agents_notes.ts";
import { readTranscript, type Transcript, TranscriptError } from "./read.ts";
import { assembleStream } from "./streams.ts";

const MODEL_PATH =
  /(\/(chat\/completions|responses|v1\/messages|interactions|converse(-stream)?|invoke(-with-response-stream)?|threads(\/[^/]+)?\/runs\b.*)|:(stream)?(GenerateContent|RawPredict))\/?$/i;
const NO_ANSWER_PATH = /(count[_-]?tokens(:rawPredict)?|input_tokens|cachedContents)$|embed/i;
/** An answer that is made in the background is fetched from here. */
const FETCH_PATH = /\/(responses|interactions)\/[^/]+$/;
const PENDING: readonly unknown[] = ["queued", "in_progress"];

const LIST_KEYS = ["messages", "contents", "input"];
const SYSTEM_KEYS = ["system", "instructions", "systemInstruction", "system_instruction"];

/** A client may put the model's reasoning before its text, so only this many last characters count. */
const COMPARED_ENDING = 40;

/** Whether a request asks a model for an answer. One in a shape that is not read must not be skipped. */
export function asksModel(method: string, url: string, request: Json | undefined): boolean {
  const path = url.replace(/^\w+:\/\/[^/]*|[?#].*/gs, "");
  if (/^get$/i.test(method)) return FETCH_PATH.test(path);
  if (/^(delete|head|options)$/i.test(method)) return false;
  if (/\/chat\/completions$/.test(path)) return true;
  if (NO_ANSWER_PATH.test(path)) return false;
  return MODEL_PATH.test(path) || (field(request, "model") !== undefined &&
    ["messages", "contents", "prompt"].some((key) => field(request, key) !== undefined));
}

/**
 * For each exchange, the entries that it adds to the transcript: what its request newly says, and
 * its response. Throws a `TranscriptError` whose place is the index of the exchange.
 */
export function entriesOfExchanges(exchanges: readonly Exchange[]): Json[][] {
  const history = new History();
  let system: string | undefined;
  return exchanges.map((exchange, index) => {
    const said = messagesOf(exchange.request.body);
    const later = exchanges.slice(index + 1);
    const isRetried = exchange.response.status >= 300 &&
      later.some(({ request }) => jsonEquals(messagesOf(request.body), said));
    if (isRetried) return [];
    const added = history.newIn(said);
    const instructions = systemOf(exchange.request.body);
    if (instructions !== undefined && instructions !== system) {
      added.unshift({ role: "system", content: system = instructions });
    }
    const isFetchedLater = later.some(({ request }) => request.body === undefined);
    const bodies = bodiesOf(exchange.response, index)
      .filter((body) => !(isFetchedLater && PENDING.includes(field(body, "status"))));
    history.add(bodies);
    return [...added, ...bodies];
  });
}

/**
 * What the model has said and called so far. Each request sends the conversation again, and a
 * message in it that repeats an earlier response is called an echo here.
 */
class History {
  readonly #callKeys = new Set<string>();
  readonly #answered = new Set<Json>();
  readonly #sent = new Set<string>();
  #text = "";

  add(entries: readonly Json[]): void {
    const { calls = [], replies = [] } = readable(entries) ?? {};
    for (const call of calls) this.#callKeys.add(callKey(call));
    this.#text += replies.join("").replace(/\s/g, "");
  }

  /**
   * What follows an echo was sent before, unless that echo is the last. A program's own words in
   * the model's role may pass for an echo, so a result is also known by its id.
   */
  newIn(said: readonly Json[]): Json[] {
    const isEcho = said.map((entry) => isFromModel(entry) ? this.#has(entry) : undefined);
    const lastEcho = isEcho.lastIndexOf(true);
    // A request may end with the opening of the answer, such as "{", which the model has said before.
    const prefilledFrom = isEcho.at(-1) ? isEcho.slice(0, -1).lastIndexOf(true) : said.length;
    let followsNew = false;
    const added = said.filter((entry, at) => {
      if (isEcho[at] !== undefined) return followsNew = !isEcho[at];
      const known = this.#answered.size;
      for (const id of answeredBy(entry)) this.#answered.add(id);
      if (this.#answered.size > known) return true;
      if (field(entry, "call_id") !== undefined) return false;
      return followsNew || at > lastEcho ||
        (at > prefilledFrom && !this.#sent.has(canonical(entry)));
    });
    for (const entry of added) this.#sent.add(canonical(entry));
    for (const entry of added.filter(isFromModel)) this.add([entry]);
    return added;
  }

  #has(entry: Json): boolean {
    if (field(entry, "type") === "reasoning" || field(entry, "type") === "item_reference") {
      return true;
    }
    const { calls, replies = [] } = readable([entry]) ?? {};
    if (calls?.length) return calls.every((call) => this.#callKeys.has(callKey(call)));
    return calls !== undefined &&
      this.#text.includes(replies.join("").replace(/\s/g, "").slice(-COMPARED_ENDING));
  }
}

/** The ids of the calls whose results an entry holds. */
function answeredBy(entry: Json): Json[] {
  const blocks = [field(entry, "content")].flat().map((block) => field(block, "tool_use_id"));
  return [field(entry, "call_id"), field(entry, "tool_call_id"), ...blocks].filter((id) =>
    id != null
  );
}

function callKey({ name, args = null }: ToolCall): string {
  return canonical([name, args]);
}

/** What cannot be read here is kept, and is refused when the whole transcript is read. */
function readable(entries: readonly Json[]): Transcript | undefined {
  try {
    return readTranscript(entries);
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
  }
}

function messagesOf(request: Json | undefined): readonly Json[] {
  const list = LIST_KEYS.map((key) => field(request, key)).find((value) => value != null) ?? [];
  return isList(list) ? list : [isObject(list) ? list : { role: "user", content: list }];
}

function systemOf(request: Json | undefined): string | undefined {
  const given = SYSTEM_KEYS.map((key) => field(request, key)).find((value) => value != null);
  const parts = field(given, "parts") ?? given;
  if (parts === undefined) return undefined;
  return [parts].flat().map((part) => field(part, "text") ?? part)
    .filter((text) => typeof text === "string").join("\n");
}

/** An item of the Responses API has no role, and is the model's unless it answers a call. */
function isFromModel(entry: Json): boolean {
  const [role, type] = [field(entry, "role"), field(entry, "type")];
  if (isHandoffSummary(field(entry, "content"))) return false;
  if (role !== undefined) return role === "assistant" || role === "model";
  return typeof type === "string" && !/_(output|response|result)$/.test(type);
}

function bodiesOf(response: Received, index: number): readonly Json[] {
  const [{ status }, text] = [response, sentText(response)];
  if (status >= 300) return [{ error: { code: `http_${status}` } }];
  if (isServerSent(text)) {
    try {
      return assembleStream(text);
    } catch (error) {
      throw error instanceof TranscriptError
        ? new TranscriptError(error.message, [index], error.help)
        : error;
    }
  }
  const parsed = tryParseJson(text);
  if (isObject(parsed)) return [parsed];
  if (isList(parsed) && parsed.length > 0) return parsed;
  throw new TranscriptError(
    "the response's body is missing, or is neither JSON nor server-sent text",
    [index],
    "record it again, with the bodies of responses",
  );
}
