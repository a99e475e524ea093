/** Takes the credentials out of one trial's traffic. */

import { Buffer } from "node:buffer";
import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { valueAt } from "../../base/json/path.ts";
import { stringify } from "../../base/json/stringify.ts";
import { isList, isObject, type Json } from "../../base/json/value.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import { LISTED_HEADER } from "../../core/secrets/places.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { secretsInHeader } from "../../core/suite/target.ts";
import { stretchesOf } from "../../core/traffic/events.ts";
import { StreamedTexts } from "../../core/traffic/joining.ts";
import type { Incoming, ModelRequest, ModelResponse } from "./http.ts";

/** A server of one's own takes any word for a key, and no prompt is to lose that word. */
const SHORTEST_KEY = 8;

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

  value<T extends Json | undefined>(value: T): Masked<T> {
    this.#seen.push(value ?? null);
    return this.#mask.value(value);
  }

  request({ body, ...rest }: ModelRequest): Masked<ModelRequest> {
    return { ...this.#mask.wording(rest), ...body !== undefined && { body: this.value(body) } };
  }

  response({ body, events, text, base64, ...rest }: ModelResponse): Masked<ModelResponse> {
    return {
      ...this.#mask.wording(rest),
      ...body !== undefined && { body: this.json(body) },
      ...events && { events: this.json(events) },
      ...text !== undefined && { text: this.#text(text) },
      ...base64 !== undefined && { base64: this.#bytes(base64) },
    };
  }

  /** A list may be a stream. Gemini sends its own so by default. */
  json<T extends Json>(content: T): Masked<T> {
    const masked = this.value<Json>(this.#joined(content));
    return (jsonEquals(masked, content) ? masked : laidOut(withoutTokens, masked)) as Masked<T>;
  }

  /** It may be JSON Lines, or server-sent text that was not called so. */
  #text(text: string): Masked {
    const parts = [...stretchesOf(text)];
    const events = parts.map(({ text, data = text }) =>
      data.startsWith("{") ? tryParseJson(data) ?? null : null
    );
    const masked = this.json(events);
    return this.value(
      parts.map(({ text, data, event }, at) => {
        if (jsonEquals(masked[at], events[at])) return text;
        if (data === undefined) return `${stringify(masked[at])}\n`;
        return `${event ? `event: ${event}\n` : ""}data: ${stringify(masked[at])}\n`;
      }).join(""),
    );
  }

  #bytes(base64: string): Masked {
    const masked = Buffer.from(base64, "base64").toString("latin1")
      .replace(ASCII_RUN, (run) => run.length < SHORTEST_KEY ? run : this.#mask.value(run));
    return vouchedFor(Buffer.from(masked, "latin1").toString("base64"));
  }

  /** A text that comes in pieces is searched whole. If it holds a secret, its first piece gets it all. */
  #joined(content: Json): Json {
    let copy: Json | undefined;
    const texts = new StreamedTexts((whole, pieces) => {
      if (this.value(whole) === whole) return;
      copy ??= structuredClone(content);
      pieces.forEach(({ at }, index) => {
        const holder = valueAt(copy, at.slice(0, -1).map(String)) as Record<string, Json>;
        holder[at.at(-1)!] = index === 0 ? whole : "";
      });
    });
    texts.read(content, null);
    return copy ?? content;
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
