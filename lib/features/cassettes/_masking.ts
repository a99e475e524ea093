/** Takes the credentials out of one trial's traffic. */

import { Buffer } from "node:buffer";
import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { valueAt } from "../../base/json/path.ts";
import { stringify } from "../../base/json/stringify.ts";
import { isList, isObject, type Json, type Pointer } from "../../base/json/value.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { LISTED_HEADER } from "../../core/secrets/places.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { secretsInHeader } from "../../core/suite/target.ts";
import { streamEventOf } from "../../core/transcripts/pieces.ts";
import type { Incoming, ModelRequest, ModelResponse } from "./exchange.ts";

/** A server of one's own takes any word for a key, and no prompt is to lose that word. */
const SHORTEST_KEY = 8;

/** An event on a line of its own: in JSON Lines, or in server-sent text that was not called so. */
const EVENT_LINE = /(?<=^|^data: ?)(\{[^\r\n]*)/m;

/** What could be a credential among bytes that are not UTF-8. `{8,}` would overflow on a long one. */
const ASCII_RUN = /[\t\r\n -~]+/g;

export class TrafficMask {
  readonly #keys = new Set<string>();
  /** What has passed through, from which a new mask learns what the old one knew. */
  readonly #seen: Json[] = [];
  #mask: Mask;

  constructor(keys: readonly string[]) {
    for (const key of keys) this.#keys.add(key);
    this.#mask = this.#newMask();
  }

  /** An agent may have a key of its own, which shows only in what it sends. */
  learnFrom({ headers, path }: Incoming): void {
    const known = this.#keys.size;
    for (const [name, value] of [...headers, ...new URLSearchParams(path.split("?")[1])]) {
      if (!logsIn(name)) continue;
      for (const key of secretsInHeader(name, value)) this.#keys.add(key);
    }
    if (this.#keys.size > known) this.#mask = this.#newMask();
  }

  /** The secrets that are known by their value. */
  get keys(): string[] {
    return [...this.#keys].filter((key) => key.length >= SHORTEST_KEY);
  }

  value(value: Json): Json {
    this.#seen.push(value);
    return this.#mask.value(value);
  }

  request(request: ModelRequest): ModelRequest {
    const { path, body } = request;
    const safe = { ...request, path: this.#mask.text(path) };
    return body === undefined ? safe : { ...safe, body: this.value(body) };
  }

  /** Gives the very same response if it holds nothing to mask. */
  response(response: ModelResponse): ModelResponse {
    const { body, events, text, base64 } = response;
    const masked = {
      ...response,
      ...body !== undefined && { body: this.#json(body) },
      ...events && { events: this.#json(events, ["data"]) },
      ...text !== undefined && { text: this.#text(text) },
      ...base64 !== undefined && { base64: this.#bytes(base64) },
    };
    return jsonEquals(masked, response) ? response : masked;
  }

  /** A list may be a stream, with an event `within` each item. Gemini sends its own so by default. */
  #json<T extends Json>(content: T, within: readonly string[] = []): T {
    const masked = this.value(isList(content) ? this.#joined(content, within) : content);
    return jsonEquals(masked, content) ? content : withoutTokens(masked) as T;
  }

  #text(text: string): string {
    const parts = text.split(EVENT_LINE);
    const events = parts.map((part, index) => index % 2 === 1 ? tryParseJson(part) ?? null : null);
    this.#json(events).forEach((masked, index) => {
      if (!jsonEquals(masked, events[index])) parts[index] = stringify(masked);
    });
    return this.value(parts.join("")) as string;
  }

  #bytes(base64: string): string {
    const masked = Buffer.from(base64, "base64").toString("latin1")
      .replace(ASCII_RUN, (run) => run.length < SHORTEST_KEY ? run : this.#mask.text(run));
    return Buffer.from(masked, "latin1").toString("base64");
  }

  /** A text that comes in pieces is searched whole. If it holds a secret, its first piece gets it all. */
  #joined(events: readonly Json[], within: readonly string[]): Json {
    const texts = new Map<string, { at: Pointer; text: string }[]>();
    events.forEach((event, index) => {
      for (const { of, at, text } of streamEventOf(valueAt(event, within)!)?.pieces ?? []) {
        if (!texts.has(of)) texts.set(of, []);
        texts.get(of)!.push({ at: [index, ...within, ...at], text });
      }
    });
    let copy: Json | undefined;
    for (const pieces of texts.values()) {
      const whole = pieces.map(({ text }) => text).join("");
      if (this.value(whole) === whole) continue;
      copy ??= structuredClone(events);
      pieces.forEach(({ at }, index) => {
        const holder = valueAt(copy, at.slice(0, -1).map(String)) as Record<string, Json>;
        holder[at.at(-1)!] = index === 0 ? whole : "";
      });
    }
    return copy ?? events;
  }

  #newMask(): Mask {
    return new Redactor({ keys: this.keys }).steadyMask([], this.#seen);
  }
}

/** Whether a header carries a login. A cache's key does not, and a prompt may well have its words. */
function logsIn(name: string): boolean {
  return LISTED_HEADER.test(`header ${name}`) || /auth$/i.test(name);
}

/** Log probabilities spell the text out again, token by token. */
function withoutTokens(value: Json): Json {
  if (isList(value)) return value.map(withoutTokens);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).filter(([key]) => !/^logprobs(Result)?$/.test(key))
      .map(([key, item]) => [key, withoutTokens(item)]),
  );
}
