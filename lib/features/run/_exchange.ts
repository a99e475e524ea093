/** One HTTP request to an agent, and what each way of failing means. */

import { tryParseJson } from "../../base/json/parse.ts";
import { stringify, type Writable } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import { type Api, APIS } from "../../core/cassettes/cassette.ts";
import { retryAfterMs } from "../../core/io/retry.ts";
import { isModerated } from "../../core/traffic/models.ts";
import { VERSION } from "../../version.ts";
import type { Tape } from "../replay/tape.ts";
import { MOST_BYTES, readAnswer } from "./_output.ts";
import { CallFailure } from "./target.ts";

/** Where requests go. */
export interface Endpoint {
  readonly url: string;
  readonly headers: readonly (readonly [name: string, value: string])[];
  /** What to do if the server turns the key away. */
  readonly keyHelp: string;
}

const SPENDING_CAPS: readonly unknown[] = [
  "enforced_spend_limit_reached",
  "contract_spend_limit_reached",
  "insufficient_quota",
  "credit_balance_exhausted",
  "organization_spend_limit_exceeded",
  "project_spend_limit_exceeded",
  "organization_usage_limit_exceeded",
  "billing_not_active",
];

/** Gives nothing in place of that failure, since it is the task's answer. */
export function unlessModerated<T>(response: Promise<T>): Promise<T | undefined> {
  return response.catch((error) => {
    if (!(error instanceof CallFailure && error.consequence.moderated)) throw error;
    return undefined;
  });
}

/** A `fetch` that asks a tape first, which knows the request as `body`, at the vendor's own address. */
export function through(tape: Tape, api: Api, path: string, body: string): typeof fetch {
  const bytes = new TextEncoder().encode(body);
  return (url, init) =>
    tape.answer(
      { method: "POST", url: APIS[api].hosted + path, headers: new Headers(), bytes },
      () => fetch(url, init),
    );
}

/** Posts JSON, and gives the text of a successful response. `onHeaders` sees its headers first. */
export async function post(
  endpoint: Endpoint,
  body: Writable,
  signal: AbortSignal,
  { send = fetch, onHeaders }: { send?: typeof fetch; onHeaders?(headers: Headers): void } = {},
): Promise<string> {
  const headers = new Headers({
    "content-type": "application/json",
    "user-agent": `agentproof/${VERSION}`,
  });
  for (const [name, value] of endpoint.headers) headers.set(name, value);
  try {
    const response = await send(endpoint.url, {
      method: "POST",
      headers,
      body: stringify(body),
      redirect: "manual",
      signal,
    });
    onHeaders?.(response.headers);
    if (response.ok) return await textOfSuccess(response);
    const error = await textIn(response).then(tryParseJson, () => undefined);
    throw statusFailure(response.status, response.headers, error, endpoint.keyHelp);
  } catch (error) {
    throw connectionFailure(error);
  }
}

/** A proxy's sign-in page comes with status 200, and would pass any check for absence. */
export async function textOfSuccess(response: Response): Promise<string> {
  const text = await textIn(response);
  const isPage = /^text\/html/i.test(response.headers.get("content-type") ?? "") &&
    /^\s*</.test(text);
  if (isPage) throw new CallFailure("the server answered with an HTML page");
  return text;
}

/** Reading in one step is much quicker, but safe only where the length is known and within bounds. */
function textIn(response: Response): Promise<string> {
  const { headers } = response;
  const length = headers.has("content-encoding")
    ? NaN
    : Number(headers.get("content-length") ?? NaN);
  return length <= MOST_BYTES ? response.text() : readAnswer(response.body?.getReader());
}

/** `body` is the response's JSON, if it had any. */
export function statusFailure(
  status: number,
  headers: Headers,
  body: Json | undefined,
  keyHelp: string,
): CallFailure {
  const error = field(body, "error") ?? body;
  const code = field(field(error, "details"), "error_code") ?? field(error, "code");
  const message = field(error, "message") ?? error;
  const detail = typeof message === "string" ? message : undefined;
  if (isModerated(status, body)) {
    return new CallFailure(`the request was moderated (HTTP ${status})`, { moderated: true });
  }
  const isBroke = status === 402 ||
    [code, field(error, "type")].some((tag) => SPENDING_CAPS.includes(tag)) ||
    (status === 400 && /credit balance is too low/i.test(detail ?? ""));
  if (isBroke) {
    return new CallFailure(`the account has reached its spending limit (HTTP ${status})`, {
      fatal: "add credit, or raise the limit, with the provider",
    });
  }
  // What a server says of a key is never passed on, since it often quotes a part of it.
  // Google answers a wrong key with a 400.
  if (status === 401 || status === 403 || /^API key (not valid|expired)/.test(detail ?? "")) {
    return new CallFailure(`the target refused access (HTTP ${status})`, { fatal: keyHelp });
  }
  if (status < 400) {
    return new CallFailure(`HTTP ${status}: a redirect is not followed; give the final address`);
  }
  return new CallFailure(`HTTP ${status}`, {
    detail,
    transient: ([408, 409, 429].includes(status) || status >= 500) &&
      headers.get("x-should-retry") !== "false",
    retryAfterMs: retryAfterMs(headers),
  });
}

const CONNECTION_FAULTS: readonly (readonly [RegExp, string])[] = [
  [/refused/i, "the connection was refused"],
  [/dns error|lookup address|ENOTFOUND|EAI_AGAIN/i, "the host was not found"],
  [/certificate|\btls\b/i, "the secure connection could not be made"],
];

/** The runtime's own messages quote the address, which may hold a key. */
export function connectionFailure(error: unknown): CallFailure {
  if (error instanceof CallFailure) return error;
  let said = "";
  for (let cause = error; cause instanceof Error; cause = cause.cause) said += ` ${cause.message}`;
  if (/Requires net access/.test(said)) {
    return new CallFailure("Deno was not given permission to reach the target", {
      fatal: "add --allow-net",
    });
  }
  const fault = CONNECTION_FAULTS.find(([pattern]) => pattern.test(said))?.[1];
  return new CallFailure(fault ?? "the connection was lost", { transient: true });
}
