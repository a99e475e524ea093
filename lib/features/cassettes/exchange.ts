/** A request and its response, between the bytes that were sent and the values that are kept. */

import { Buffer } from "node:buffer";
import { tryParseJson } from "../../base/json/parse.ts";
import { valueAt } from "../../base/json/path.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import { fingerprint } from "../../base/text/hash.ts";
import { namesASecret } from "../../core/suite/target.ts";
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

/** One server-sent event. Its `data` is text if it is no JSON object, as `[DONE]` is not. */
export type ServerEvent = { readonly event?: string; readonly data: Json };

/** A response, with one of its four kinds of content. */
export type ModelResponse = {
  readonly status: number;
  readonly type: string;
  readonly body?: Json;
  readonly events?: readonly ServerEvent[];
  readonly text?: string;
  readonly base64?: string;
};

export interface Exchange {
  readonly request: ModelRequest;
  readonly response: ModelResponse;
  /** How long the agent waited for it, and for no other response. */
  readonly latency_ms: number;
  /** A credential was taken out of the response, so a replay is not what the agent first got. */
  readonly masked?: boolean;
  /** The agent asked again before this was answered, so it may have given up on it. */
  readonly optional?: boolean;
}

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
  if (/^text\/event-stream/i.test(type)) return { status, type, events: eventsIn(text) };
  const body = valueOf(text);
  return body === undefined ? { status, type, text } : { status, type, body };
}

/** Comments, which only keep a connection open, are left out. */
function eventsIn(text: string): ServerEvent[] {
  return text.replace(/\r\n?/g, "\n").split("\n\n").flatMap((block) => {
    const [[event], lines] = ["event:", "data:"].map((name) =>
      block.split("\n").filter((line) => line.startsWith(name))
        .map((line) => line.slice(name.length).replace(/^ /, ""))
    );
    const data = lines.join("\n");
    return lines.length === 0 ? [] : { ...event && { event }, data: valueOf(data) ?? data };
  });
}

/** The content of a response, as it is sent. */
export function contentOf({ body, events, text = "", base64 }: ModelResponse): string | Uint8Array {
  if (base64 !== undefined) return Buffer.from(base64, "base64");
  if (events === undefined) return body === undefined ? text : textOf(body);
  return events.map(({ event, data }) => {
    const lines = typeof data === "string" ? data.replaceAll("\n", "\ndata: ") : textOf(data);
    return `${event === undefined ? "" : `event: ${event}\n`}data: ${lines}\n\n`;
  }).join("");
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

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const KEPT_NUMBER = /\{"\$number":"([\d.eE+-]+)"\}/g;

/**
 * The object or list in a text. A number that we would write in another way is kept as it stands,
 * since to a Python agent `20.0` and `20` are not the same argument.
 */
function valueOf(text: string): Json | undefined {
  const value = /^\s*[[{]/.test(text) ? tryParseJson(text) : undefined;
  const marked = value && text.replace(
    STRING_OR_NUMBER,
    (token) =>
      token[0] === '"' || String(Number(token)) === token ? token : `{"$number":"${token}"}`,
  );
  return marked && marked !== text ? tryParseJson(marked as string) : value;
}

function textOf(value: Json): string {
  return stringify(value).replace(KEPT_NUMBER, "$1");
}
