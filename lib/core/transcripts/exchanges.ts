/** Makes one conversation of the HTTP exchanges that a program had with a model. */

import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { canonical } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { isServerSent } from "../traffic/events.ts";
import { type Exchange, type Received, sentText } from "../traffic/exchange.ts";
import { isBilledOnly } from "../traffic/models.ts";
import { keysOf } from "./_call.ts";
import { History, type Read, readable } from "./_history.ts";
import {
  answeredBy,
  isFromModel,
  messagesOf,
  mustCall,
  systemOf,
  textFrom,
  toolsOf,
} from "./_requests.ts";
import { inThread, lacking, offering } from "./_thread_entry.ts";
import { type Known, type ModelCall, threadsOf } from "./_threads.ts";
import { assembleStream, serverSentEvents } from "./streams.ts";
import { GIVEN_KEY, SAID_KEY, TranscriptError } from "./transcript.ts";

const PENDING: readonly unknown[] = ["queued", "in_progress"];

export interface Asked extends Known {
  /** What the user said in that turn. */
  readonly told?: readonly string[];
  /** The case gave it earlier calls too. */
  readonly hasGivenCalls?: boolean;
  /** The program is known to have made no more requests. */
  readonly hasEnded?: boolean;
}

/**
 * For each exchange, the entries that it adds to the transcript: what its request newly says, and
 * its response. Throws a `TranscriptError` whose place is the index of the exchange.
 */
export function entriesOfExchanges(exchanges: readonly Exchange[], asked: Asked = {}): Json[][] {
  const all = answersIn(exchanges);
  const answers = all.filter(({ isSilent }) => !isSilent);
  const calls = answers.map(modelCallOf);
  const from = answers.filter(({ index }) => index < (asked.from ?? 0)).length;
  const { numbers, origins, notTheUsers, gaps } = threadsOf(calls, { ...asked, from });
  const entries: Json[][] = exchanges.map(() => []);
  const histories = new Map<number, History>();
  let [system, told, opening]: [string?, (readonly string[])?, Json[]?] = [undefined, asked.told];

  const withUsersWords = (entry: Json): Json => {
    const prompt = textFrom(entry, "user");
    if (prompt === undefined || !(told || notTheUsers.has(prompt))) return entry;
    const said = told ?? [];
    told &&= [];
    return { ...entry as JsonObject, [SAID_KEY]: said };
  };
  answers.forEach(({ index, request, bodies, read }, at) => {
    const history = histories.get(origins[at]) ??
      histories.set(origins[at], new History()).get(origins[at])!;
    const isKept = SERVER_KEYS.some((key) => field(request, key));
    let added = history.newIn(messagesOf(request), isKept);
    history.add(read);
    if (numbers[at] === 0) {
      const instructions = systemOf(request) ?? system;
      if (at >= from) added = added.map(withUsersWords);
      if (instructions !== system) {
        added.unshift({ role: "system", content: system = instructions! });
      }
      // The user spoke before any other thread began.
      if (at >= from && !opening) {
        // A result stays after its call, which may be in a thread that this request goes on from.
        const result = origins[at] === at
          ? -1
          : added.findIndex((entry) => answeredBy(entry).length > 0);
        opening = added.splice(0, result === -1 ? added.length : result).map((entry) =>
          asked.hasGivenCalls && isFromModel(entry)
            ? { ...entry as JsonObject, [GIVEN_KEY]: true }
            : entry
        );
      }
    }
    // What it continues may be in an earlier turn, which is read by itself.
    const whole = origins[at] === at ? bodies : bodies.map(withoutPrevious);
    entries[index] = inThread(numbers[at], [...added, ...whole]);
  });
  for (const { index, request, bodies: [body] } of all.filter(({ isSilent }) => isSilent)) {
    const [model = null, usage = null] = [field(request, "model"), field(body, "usage")];
    entries[index] = inThread(all.length, [{ object: "response", output: [], model, usage }]);
  }
  const isCut = !asked.hasEnded &&
    [...new Set(numbers)].map((thread) => numbers.lastIndexOf(thread))
      .some((last) => calls[last].awaits.length > 0 && !mustCall(answers[last].request));
  const cut = isCut ? "the recording ends while the model waits for a tool" : undefined;
  entries[answers[from]?.index]?.unshift(...opening ?? []);
  entries.at(-1)?.push(...offering(answers.flatMap(({ request }) => toolsOf(request))));
  entries.at(-1)?.push(...lacking(
    asked.told ? { ...gaps, user: undefined } : { usage: cut, ending: cut, ...gaps },
  ));
  return entries;
}

/** A request for an answer, and what came of it in the end. */
interface Answer {
  readonly index: number;
  readonly request?: Json;
  readonly isSilent: boolean;
  bodies: readonly Json[];
  read?: Read;
}

/** A request that failed and was sent again counts once, and so does an answer that was fetched. */
function answersIn(exchanges: readonly Exchange[]): Answer[] {
  const answers: Answer[] = [];
  exchanges.forEach(({ request: { method = "", url = "", body: request }, response }, index) => {
    const isRetried = response.status >= 300 &&
      exchanges.slice(index + 1).some((later) =>
        jsonEquals(messagesOf(later.request.body), messagesOf(request))
      );
    if (isRetried) return;
    const bodies = bodiesOf(response, index);
    const id = /^get$/i.test(method) ? field(bodies[0], "id") : undefined;
    const fetched = id && answers.findLast(({ bodies }) => field(bodies[0], "id") === id);
    if (!fetched) {
      answers.push({ index, request, bodies, isSilent: isBilledOnly(url) });
    } else if (!PENDING.includes(field(bodies[0], "status"))) fetched.bodies = bodies;
  });
  return answers.map((answer) => ({ ...answer, read: readable(answer.bodies) }));
}

/** By these a request names a history that the server keeps. */
const SERVER_KEYS = ["previous_response_id", "previous_interaction_id", "conversation"];

function modelCallOf({ request, bodies, read }: Answer): ModelCall {
  const messages = messagesOf(request);
  const ids = (values: readonly (Json | undefined)[]) =>
    values.flatMap((id) => id ? `#${canonical(id)}` : []);
  const echoes = messages.filter(isFromModel).slice(-3).reverse();
  const items = bodies.flatMap((body) => [body, ...[field(body, "output") ?? []].flat()]);
  const { calls = [], replies = [], text = "", stop } = read ?? {};
  return {
    system: systemOf(request) ??
      messages.map((entry) => textFrom(entry, "system", "developer")).find(Boolean),
    tools: toolsOf(request).sort().join(),
    prompts: messages.filter(isObject).flatMap(promptIn),
    repeats: [
      ...echoes.flatMap((entry) => {
        const { calls = [], replies = [] } = readable([entry]) ?? {};
        return [...keysOf(calls, replies), ...ids([field(entry, "id")])];
      }),
      ...ids(SERVER_KEYS.map((key) => field(request, key))),
    ],
    keys: [
      ...keysOf(calls, [...replies, replies.join("")]),
      ...ids([...items.map((item) => field(item, "id")), field(request, "conversation")]),
    ],
    text,
    awaits: stop === "tool_call" ? calls.map(({ name }) => name) : [],
  };
}

/** Under `run`, requests share their messages, and a copy of each text for each request would fill memory. */
const PROMPTS = new WeakMap<JsonObject, readonly string[]>();

function promptIn(entry: JsonObject): readonly string[] {
  return PROMPTS.get(entry) ??
    PROMPTS.set(entry, [textFrom(entry, "user") ?? []].flat()).get(entry)!;
}

function withoutPrevious(body: Json): Json {
  return field(body, "previous_response_id")
    ? { ...body as JsonObject, previous_response_id: null }
    : body;
}

function bodiesOf(response: Received, index: number): readonly Json[] {
  const [{ status }, text] = [response, sentText(response)];
  if (status >= 300) return [{ error: { code: `http_${status}` } }];
  if (isServerSent(text)) {
    try {
      return assembleStream(serverSentEvents(text).map((event) => asChat(event, "delta")));
    } catch (error) {
      throw error instanceof TranscriptError
        ? new TranscriptError(error.message, [index], error.help)
        : error;
    }
  }
  const parsed = tryParseJson(text);
  if (isObject(parsed)) return [asChat(parsed, "message")];
  if (isList(parsed) && parsed.length > 0) return parsed;
  throw new TranscriptError(
    "the response's body is missing, or is neither JSON nor server-sent text",
    [index],
    "record it again, with the bodies of responses",
  );
}

/** An answer of the older Completions API, or a piece of one, in the form of a chat's. */
function asChat(body: Json, key: "message" | "delta"): Json {
  const choices = field(body, "choices");
  if (field(body, "object") !== "text_completion" || !isList(choices)) return body;
  return {
    ...body as JsonObject,
    object: key === "delta" ? "chat.completion.chunk" : "chat.completion",
    choices: (choices as readonly JsonObject[]).map(({ text = null, ...choice }) => (
      { ...choice, [key]: { role: "assistant", content: text } }
    )),
  };
}
