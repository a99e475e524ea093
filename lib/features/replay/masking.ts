/** Takes the credentials out of one trial's traffic. */

import { Buffer } from "node:buffer";
import { jsonEquals } from "../../base/json/equals.ts";
import { parseJson, tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { TapedRequest, TapedResponse } from "../../core/cassettes/cassette.ts";
import { byParts } from "../../core/cassettes/parts.ts";
import { Substitution } from "../../core/cassettes/substitution.ts";
import { withoutLogprobs } from "../../core/secrets/logprobs.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, STAND_IN_END, vouchedFor } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { stretchesOf } from "../../core/traffic/events.ts";
import { withTextsJoined } from "../../core/traffic/joining.ts";
import { SESSION_HEADER, spellingsOf } from "./sessions.ts";

/** A server of one's own takes any word for a key, and no prompt is to lose that word. */
const SHORTEST_KEY = 8;

/** What could be a credential among bytes that are not UTF-8. `{8,}` would overflow on a long one. */
const ASCII_RUN = /[\t\r\n -~]{8}[\t\r\n -~]*/g;

export class TrafficMask {
  /** All that it has learnt, however short. */
  readonly logins: Set<string> = new Set();
  readonly #keys = new Set<string>();
  readonly #standIns = new Substitution();
  /** What has passed through, from which a new mask learns what the old one knew. */
  readonly #seen: Json[] = [];
  /** It is made when it is next needed, since one response may have thousands of logins. */
  #current?: { readonly mask: Mask; readonly body: (body: Json) => Json };

  constructor(keys: readonly string[]) {
    for (const key of keys) this.#keys.add(key);
  }

  /** An agent may have a key of its own, which shows only in its traffic. It says if that is masked. */
  readonly learn = (key: string): boolean => {
    if (this.isMadeUp(key)) return false;
    this.logins.add(key);
    if (key.length < SHORTEST_KEY || this.#keys.has(key) || key.includes("[masked")) return true;
    this.#keys.add(key);
    this.#current = undefined;
    return true;
  };

  /** The id is a key too, so it is masked where its stand-in cannot be put, as in base64. */
  replace(id: string, standIn: string): void {
    if (this.#keys.has(id) || !this.learn(id)) return;
    for (const spelling of spellingsOf(id)) this.#standIns.add(spelling, standIn);
  }

  /** Whether a value is a stand-in, or has one. */
  isMadeUp(value: string): boolean {
    return (this.#standIns.get(value) ?? value).includes(STAND_IN_END);
  }

  /** The secrets that are known by their value. */
  get keys(): string[] {
    return [...this.#keys].filter((key) => key.length >= SHORTEST_KEY);
  }

  value<T extends Json | undefined>(value: T): Masked<T> {
    const replaced = this.#standIns.value(value);
    this.#seen.push(replaced ?? null);
    return this.#mask.value(replaced);
  }

  /** A session's header is kept only with an id that a server issued, since any other may be random. */
  request({ body, headers = {}, ...rest }: TapedRequest): Masked<TapedRequest> {
    const kept = Object.entries(headers)
      .filter(([name, value]) => !SESSION_HEADER.test(name) || this.isMadeUp(value));
    const head = { ...rest, ...kept.length > 0 && { headers: Object.fromEntries(kept) } };
    const masked = body !== undefined && { body: this.#masks.body(body) as Masked<Json> };
    return { ...this.#mask.wording(this.#standIns.value(head)), ...masked };
  }

  response({ body, events, text, base64, ...rest }: TapedResponse): Masked<TapedResponse> {
    return {
      ...this.#mask.wording(this.#standIns.value(rest)),
      ...body !== undefined && { body: this.json(body) },
      ...events && { events: this.json(events) },
      ...text !== undefined && { text: this.#text(text) },
      ...base64 !== undefined && { base64: this.#base64(base64) },
    };
  }

  /** A list may be a stream. Gemini sends its own so by default. */
  json<T extends Json>(content: T): Masked<T> {
    const masked = this.value<Json>(
      withTextsJoined(content, (whole) => this.value(whole) !== whole),
    );
    return (jsonEquals(masked, content) ? masked : laidOut(withoutTokens, masked)) as Masked<T>;
  }

  /** It may be JSON Lines, or server-sent text that was not called so. */
  #text(text: string): Masked {
    if (!text.includes("{")) return this.value(text);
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

  #base64(base64: string): Masked {
    const text = Buffer.from(base64, "base64").toString("latin1");
    const masked = text.replace(ASCII_RUN, (run) => this.#mask.value(run));
    return vouchedFor(masked === text ? base64 : Buffer.from(masked, "latin1").toString("base64"));
  }

  get #mask(): Mask {
    return this.#masks.mask;
  }

  get #masks() {
    return this.#current ??= {
      mask: new Redactor({ keys: this.keys }).steadyMask([], this.#seen),
      body: byParts((part) => this.value(part)),
    };
  }
}

function withoutTokens(value: Json): Json {
  return parseJson(withoutLogprobs(stringify(value)));
}
