/** A request and its response, between the bytes that were sent and the values that are kept. */

import { Buffer } from "node:buffer";
import { tryParseJson } from "../../base/json/parse.ts";
import { valueAt } from "../../base/json/path.ts";
import { field, type Json } from "../../base/json/value.ts";
import { fingerprint } from "../../base/text/hash.ts";
import { namesASecret } from "../../core/suite/target.ts";
import { stretchesOf } from "../../core/traffic/events.ts";
import { type Exchange, keptValue, type Received, sentText } from "../../core/traffic/exchange.ts";
import { opensStream } from "../../core/transcripts/streams.ts";
import type { Api } from "./apis.ts";

/** A request as it arrives. Its `path` is what follows the API's base address. */
export interface Incoming {
  readonly api: Api;
  readonly method: string;
  readonly path: string;
  readonly headers: Headers;
  readonly bytes: Uint8Array;
}

/** All that decides what a request is. Headers do not, and are never kept. */
export type ModelRequest = {
  readonly api: Api;
  readonly method: string;
  readonly path: string;
  readonly body?: Json;
  /** Stands for a body that is not JSON, such as an upload. */
  readonly hash?: string;
};

/** An exchange as a cassette keeps it. */
export interface TapedExchange extends Exchange {
  readonly request: ModelRequest;
  readonly response: ModelResponse;
  /** How long the agent waited for it, and for no other response. */
  readonly latency_ms: number;
  /** A credential was taken out of the response, so a replay is not what the agent first got. */
  readonly masked?: boolean;
  /** The agent asked again before this was answered, so it may have given up on it. */
  readonly optional?: boolean;
}

export type ModelResponse = Received & { readonly type: string };

export function readRequest({ api, method, path, headers, bytes }: Incoming): ModelRequest {
  const request = { api, method, path: withoutKey(path) };
  if (bytes.length === 0) return request;
  const body = tryParseJson(new TextDecoder().decode(bytes));
  if (body !== undefined) return { ...request, body };
  // The boundary between a form's parts is random.
  const boundary = /boundary="?([^";]+)/.exec(headers.get("content-type") ?? "")?.[1] ?? "";
  const content = Buffer.from(bytes).toString("latin1").replaceAll(boundary, "");
  return { ...request, hash: fingerprint(content) };
}

const PAGE_TOKEN = /(page|next|continuation)[-_]?token$/i;

/** Gemini takes its key in the query too. A page's token is no key, and tells requests apart. */
function withoutKey(path: string): string {
  const [route, query] = path.split(/\?(.*)/s);
  const kept = new URLSearchParams(
    [...new URLSearchParams(query)].filter(([name]) =>
      !namesASecret(name) || PAGE_TOKEN.test(name)
    ),
  );
  kept.sort();
  return kept.size === 0 ? route : `${route}?${kept}`;
}

export function readResponse(status: number, type: string, bytes: Uint8Array): ModelResponse {
  // Only UTF-8 comes back from decoding as the same bytes. Deno 1.41 has no `isUtf8`.
  const raw = Buffer.from(bytes);
  if (!raw.equals(Buffer.from(raw.toString()))) {
    return { status, type, base64: raw.toString("base64") };
  }
  const text = new TextDecoder().decode(bytes);
  if (/^text\/event-stream/i.test(type)) {
    // Comments, which only keep a connection open, are left out.
    const events = [...stretchesOf(text)].flatMap(({ event, data }) =>
      data === undefined ? [] : { ...event && { event }, data: keptValue(data) ?? data }
    );
    return { status, type, events };
  }
  const body = keptValue(text);
  return body === undefined ? { status, type, text } : { status, type, body };
}

export function contentOf(response: Received): string | Uint8Array {
  return response.base64 === undefined
    ? sentText(response)
    : Buffer.from(response.base64, "base64");
}

export function hasContent(status: number): boolean {
  return ![204, 205, 304].includes(status);
}

/** Whether the server failed: by its status, in its body, or by a model's stream that has no end. */
export function isFailure({ status, body, events = [] }: ModelResponse): boolean {
  const all = events.map(({ data }) => data);
  const last = body ?? all.findLast((data) => data !== "[DONE]");
  if (status >= 300 || field(last, "error") || field(last, "type") === "error") return true;
  return all.length > 0 && opensStream(all[0]) && !all.some(endsResponse);
}

function endsResponse(event: Json): boolean {
  return /^(message_stop|response\.(completed|incomplete))$/.test(`${field(event, "type")}`) ||
    event === "[DONE]" || [
    ["choices", "0", "finish_reason"],
    ["candidates", "0", "finishReason"],
    ["promptFeedback", "blockReason"],
  ].some((path) => valueAt(event, path));
}
