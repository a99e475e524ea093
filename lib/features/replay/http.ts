/** A request and its response, between the bytes that were sent and the values that are kept. */

import { Buffer } from "node:buffer";
import { tryParseJson } from "../../base/json/parse.ts";
import { valueAt } from "../../base/json/path.ts";
import { field, isObject, type Json } from "../../base/json/value.ts";
import { fingerprint, hashText } from "../../base/text/hash.ts";
import { kindOf, type TapedRequest, type TapedResponse } from "../../core/cassettes/cassette.ts";
import { unpackedText } from "../../core/io/unpack.ts";
import { STAND_IN_END } from "../../core/secrets/masked.ts";
import { withoutSession } from "../../core/traffic/coding_agents.ts";
import { stretchesOf } from "../../core/traffic/events.ts";
import { keptValue, type Received, sentText } from "../../core/traffic/exchange.ts";
import { joinRuns } from "../../core/traffic/runs.ts";
import { opensStream } from "../../core/transcripts/streams.ts";
import { cookiesIn, LOGIN_NAME } from "./cookies.ts";
import {
  FORM_TYPE,
  type IsLogin,
  isRandom,
  loginsIn,
  queryWithoutLogins,
  withoutLogins,
} from "./logins.ts";
import { SESSION_HEADER } from "./sessions.ts";

/** A request as it arrives. */
export interface Incoming {
  readonly method: string;
  readonly url: string;
  readonly headers: Headers;
  readonly bytes: Uint8Array;
  /** It came by the base address of a model's API. */
  readonly isToApi?: boolean;
  /** Whether a recorded tool made it, where its sender says. */
  readonly isFromTool?: boolean;
}

/** A response as it came. One that is too large for a cassette has its `bytes` too. */
export interface Arrived {
  readonly response: TapedResponse;
  readonly bytes?: Uint8Array;
  /** Its text, if that is not how we would write its value or its events. */
  readonly written?: string;
}

/** Nobody reads a longer body in a pull request. */
const LONGEST_INLINE = 1024 * 1024;

const TEXT_TYPE = /^text\/|xml|json|graphql|yaml/i;

/** These say what a request does, or on whose account. */
const TELLING_HEADER =
  /^(soapaction|range|x-http-method-override|x-amz-(target|copy-source|acl)|stripe-(account|context)|mcp-server)$/;

/** What a trial knows of the values in a request. */
export interface Known {
  learn(login: string): void;
  isKey(value: string): boolean;
  /** Whether a server, a model or the case has given the agent this value. */
  isData(value: string): boolean;
  /** It is sent under a name such as `auth`, and a server may have issued it under any other. */
  onSentBack(id: string, name: string): void;
}

/** Its logins are left out. Those that may be something else leave a digest, so that a change is a miss. */
export async function readRequest(incoming: Incoming, known: Known): Promise<TapedRequest> {
  const { method, url, headers } = incoming;
  const doubtful: string[] = [];
  const isLogin: IsLogin = (value, isSure, name) => {
    if (!isSure) known.onSentBack(value, name);
    const isNew = !isSure && !known.isKey(value);
    if (isNew && known.isData(value)) return false;
    if (isNew) doubtful.push(value);
    known.learn(value);
    return true;
  };
  for (const login of loginsIn(headers)) known.learn(login);
  for (const { name, value } of cookiesIn(headers)) {
    if (isRandom(value)) known.onSentBack(value, "cookie");
    // Under another name it may be an id that the agent was given and needs, such as a cart's.
    if (known.isKey(value) || (!LOGIN_NAME.test(name) && known.isData(value))) continue;
    known.learn(isRandom(value) ? value : `${name}=${value}`);
  }
  for (const [name, id] of headers) {
    if (SESSION_HEADER.test(name) && isRandom(id)) known.onSentBack(id, name);
  }
  const { body, hash } = await contentOf(incoming, isLogin);
  const kind = kindOf({ method, url, body, hash });
  const isOwn = kind === "http" || kind === "chore";
  // A client may keep its session from another trial, whose stand-in this one did not record.
  const telling = [...headers].filter(([name, value]) =>
    SESSION_HEADER.test(name)
      ? kind === "http" && (!value.endsWith(STAND_IN_END) || known.isData(value))
      : TELLING_HEADER.test(name)
  );
  const request = {
    method,
    url: queryWithoutLogins(url, isLogin, kind !== "http" || incoming.isToApi),
    ...telling.length > 0 && { headers: Object.fromEntries(telling) },
    ...hash !== undefined && { hash },
    ...body !== undefined &&
      {
        body: isOwn ? withoutLogins(body, isLogin) : kind === "model" ? withoutSession(body) : body,
      },
  };
  return doubtful.length > 0
    ? { ...request, digest: hashText(doubtful.sort().join(), 0) }
    : request;
}

async function contentOf(
  { headers, bytes }: Incoming,
  isLogin: IsLogin,
): Promise<Pick<TapedRequest, "body" | "hash">> {
  if (bytes.length === 0) return {};
  const type = headers.get("content-type") ?? "";
  const text = textIn(bytes, headers.get("content-encoding"));
  const body = text && tryParseJson(text);
  if (body !== undefined) return { body };
  if (text && FORM_TYPE.test(type)) {
    return { body: fieldsOf([...new URLSearchParams(queryWithoutLogins(text, isLogin))]) };
  }
  if (text && TEXT_TYPE.test(type) && text.length <= LONGEST_INLINE) return { body: text };
  // The boundary between a form's parts is random.
  const boundary = /boundary="?([^";]+)/.exec(type)?.[1] ?? "";
  const content = Buffer.from(text ?? bytes as never).toString("latin1");
  const hash = fingerprint(content.replaceAll(boundary, ""));
  const form = boundary &&
    await new Response(bytes as BodyInit, { headers }).formData().catch(() => {});
  if (!form) return { hash };
  const fields = [...form].map((
    [name, part],
  ): [string, Json] => [name, typeof part === "string" ? part : { file: part.name }]);
  return { body: fieldsOf(fields), ...fields.some(([, part]) => isObject(part)) && { hash } };
}

function textIn(bytes: Uint8Array, encoding: string | null): string | undefined {
  try {
    return unpackedText(bytes, encoding ?? "");
  } catch {
    return undefined;
  }
}

/** A name that comes more than once has a list. */
function fieldsOf(form: readonly (readonly [string, Json])[]): Json {
  return Object.fromEntries(
    Array.from(
      Map.groupBy(form, ([name]) => name),
      ([name, all]) => [name, all.length > 1 ? all.map(([, value]) => value) : all[0][1]],
    ),
  );
}

/** `isInline` keeps even a large body in the cassette, as a model's must be to be read there. */
export function readResponse(
  { status, headers: all }: Response,
  raw: Buffer,
  isInline: boolean,
): Arrived {
  const headers: Record<string, string> = {};
  // The answer to a HEAD has a length, and no body to tell it by.
  const implied = raw.length > 0 || all.get("content-length") === "0"
    ? /^content-(type|length)$/
    : /^content-type$/;
  for (const [name, value] of passedOn(all).filter(([name]) => !implied.test(name))) {
    headers[name] = Object.hasOwn(headers, name) ? `${headers[name]}\n${value}` : value;
  }
  const head = { status, type: all.get("content-type") ?? "", headers };
  const response = { ...head, ...contentIn(raw, head.type) };
  if (isInline) return { response };
  if (raw.length > LONGEST_INLINE) return { response, bytes: raw };
  const written = response.events ? raw.toString().replace(COMMENT, "") : raw.toString();
  return response.base64 || sentText(response) === written ? { response } : { response, written };
}

function contentIn(raw: Buffer, type: string): Omit<Received, "status"> {
  const text = raw.toString();
  // Only UTF-8 comes back from decoding as the same bytes. Deno 1.41 has no `isUtf8`.
  if (text.includes("\ufffd") && !raw.equals(Buffer.from(text))) {
    return { base64: raw.toString("base64") };
  }
  if (!/^text\/event-stream/i.test(type)) {
    const body = keptValue(text);
    return body === undefined ? { text } : { body };
  }
  // Comments only keep a connection open, and `obfuscation` is random padding.
  const events = [...stretchesOf(text)].flatMap(({ event, data }) =>
    data === undefined
      ? []
      : { ...event && { event }, data: keptValue(data.replace(PADDING, "")) ?? data }
  );
  return { events: joinRuns(events) };
}

const COMMENT = /(?<=^|\n\r?\n)(:.*\r?\n)+(\r?\n)?/g;
const PADDING = /, ?"obfuscation": ?"[^"]*"/;

/** They are about one connection, and the next sets its own. */
const OF_THE_CONNECTION =
  /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding|expect|te|upgrade|alt-svc|proxy-.*)$/;

/** The headers of a request that is sent on. */
export function sentOn(headers: Headers): [string, string][] {
  return [...headers].filter(([name]) => !OF_THE_CONNECTION.test(name));
}

/** The headers of a response that is passed back. `fetch` has unpacked its body. */
export function passedOn(headers: Headers): [string, string][] {
  const length = !headers.has("content-encoding") && headers.get("content-length");
  const others = sentOn(headers).filter(([name]) => name !== "content-encoding");
  return length ? [...others, ["content-length", length]] : others;
}

export interface LargeBody {
  readonly content: ReadableStream<Uint8Array> | Uint8Array;
  readonly size: number;
}

export function responseOf(response: TapedResponse, large?: LargeBody): Response {
  const { status, type, headers = {} } = response;
  const content = large?.content ?? sentContent(response);
  const length = large && { "content-length": `${large.size}` };
  const lines = Object.entries({ ...headers, ...length, ...type && { "content-type": type } })
    .flatMap(([name, values]) =>
      values.split("\n").map((value): [string, string] => [name, value])
    );
  return new Response(hasContent(status) && content !== "" ? content as BodyInit : null, {
    status,
    headers: lines,
  });
}

export function sentContent(response: TapedResponse): string | Buffer {
  return response.base64 === undefined
    ? sentText(response)
    : Buffer.from(response.base64, "base64");
}

export function hasContent(status: number): boolean {
  return ![204, 205, 304].includes(status);
}

/** Whether a model failed: by its status, in its body, or by a stream that has no end. */
export function isFailure({ status, body, events = [] }: TapedResponse): boolean {
  const all = events.map(({ data }) => data);
  const last = body ?? all.findLast((data) => data !== "[DONE]");
  if (status >= 300 || field(last, "error") || field(last, "type") === "error") return true;
  return all.length > 0 && opensStream(all[0]) && !all.some(endsResponse);
}

function endsResponse(event: Json): boolean {
  return /^(message_stop|(response|interaction)\.(completed|incomplete))$/.test(
    `${field(event, "type") ?? field(event, "event_type")}`,
  ) ||
    event === "[DONE]" || [
    ["choices", "0", "finish_reason"],
    ["candidates", "0", "finishReason"],
    ["promptFeedback", "blockReason"],
  ].some((path) => valueAt(event, path));
}

/** The address of `path` under `base`. Either may end in a query, as Azure's addresses do. */
export function addressUnder(base: string, path: string): string {
  const [[root, own], [rest, added]] = [base, path].map((text) => text.split(/\?(.*)/s));
  const query = [own, added].filter(Boolean).join("&");
  return `${root.replace(/\/+$/, "")}${rest}${query && `?${query}`}`;
}
