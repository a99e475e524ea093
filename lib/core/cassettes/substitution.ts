/** Puts one run's values in the place of another's: its folders, its addresses, its random ids. */

import { jsonEquals } from "../../base/json/equals.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { isList, isNumber, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { keptValue } from "../traffic/exchange.ts";
import { withTextsJoined } from "../traffic/joining.ts";
import type { TapedExchange, TapedRequest, TapedResponse } from "./cassette.ts";
import { byParts } from "./parts.ts";

export class Substitution {
  readonly #pairs = new Map<string, string>();
  #pattern?: RegExp;
  #body = byParts((part) => this.value(part));

  constructor(pairs: Iterable<readonly [from: string, to: string]> = []) {
    for (const [from, to] of pairs) this.add(from, to);
  }

  add(from: string, to: string): void {
    if (from === to || from === "" || this.#pairs.get(from) === to) return;
    // A call's arguments are JSON within a text.
    const escaped = (text: string) => JSON.stringify(text).slice(1, -1);
    this.#pairs.set(escaped(from), escaped(to)).set(from, to);
    [this.#pattern, this.#body] = [undefined, byParts((part) => this.value(part))];
  }

  get(from: string): string | undefined {
    return this.#pairs.get(from);
  }

  text(text: string): string {
    if (this.#pairs.size === 0) return text;
    this.#pattern ??= wholeWords([...this.#pairs.keys()]);
    return text.replace(this.#pattern, (found) => this.#pairs.get(found)!);
  }

  value<T extends Json | undefined>(value: T): T {
    if (this.#pairs.size === 0 || value === undefined) return value;
    if (typeof value === "string") return this.text(value) as T;
    if (isNumber(value)) {
      const paired = this.#pairs.get(`${value}`);
      return (paired === undefined ? value : tryParseJson(paired) ?? value) as T;
    }
    if (isList(value)) return value.map((item) => this.value(item)) as Json as T;
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => [this.text(key), this.value(item)]);
    return Object.fromEntries(entries);
  }

  request(request: TapedRequest): TapedRequest {
    const { url, headers, body } = request;
    if (this.#pairs.size === 0) return request;
    return {
      ...request,
      url: this.text(url),
      ...headers && { headers: this.value(headers) },
      ...body !== undefined && { body: this.#body(body) },
    };
  }

  response(response: TapedResponse): TapedResponse {
    if (this.#pairs.size === 0) return response;
    // Escapes such as `\/` may hide a value in a text of JSON, which then loses its layout.
    const body = response.text?.includes("\\") ? keptValue(response.text) : undefined;
    const meant = this.value(body);
    if (meant && !jsonEquals(meant, keptValue(this.text(response.text!)) ?? null)) {
      response = { ...response, text: undefined, body };
    }
    const { status: _status, type: _type, base64: _base64, file: _file, ...content } = response;
    const joined = withTextsJoined(content as Json, (whole) => this.text(whole) !== whole);
    return { ...response, ...this.value(joined) as JsonObject };
  }

  exchange(exchange: TapedExchange): TapedExchange {
    const { request, response } = exchange;
    return { ...exchange, request: this.request(request), response: this.response(response) };
  }
}

/** The longest first, so that a folder is taken before the one that it is in. */
function wholeWords(texts: string[]): RegExp {
  const any = texts.sort((a, b) => b.length - a.length)
    .map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return new RegExp(
    `(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[\\dA-F]{2}))(?:${any})(?![A-Za-z0-9])`,
    "g",
  );
}
