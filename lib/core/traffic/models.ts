/** Knows a model's traffic by its shape, at whatever host. */

import { field, type Json } from "../../base/json/value.ts";

/** No other service has paths like these. */
const SURE_PATH =
  /(\/chat\/completions|\/model\/.+\/(converse(-stream)?|invoke(-with-response-stream)?)|\/threads(\/thread_[^/]+)?\/runs\b.*|:(stream)?(GenerateContent|RawPredict))\/?$/i;
/** A survey or a help desk may have these too, so the body decides. */
const LIKELY_PATH =
  /\/(completions|responses|v1\/messages|interactions|api\/generate|threads\/[^/]+\/runs\b.*)\/?$/;
const MODEL_KEYS = ["model", "agent", "assistant_id", "previous_response_id", "prompt"];

/** These spend tokens, and say nothing to anyone. */
const BILLED_PATH = /\/(responses\/compact|decisions|images\/(generations|edits|variations))$/;
/** An answer that is made in the background is fetched from here. */
const FETCH_PATH = /(\/responses\/resp[_-]|\/v1[ab]\w+\/interactions\/)[^/]+$/;

const EMBEDDING_PATH = /(\/embeddings|:(batch)?embedContents?|(embed[^/]*[/:](invoke|predict)))$/i;
const SERVICE_PATH =
  /(count[_-]?tokens(:rawPredict)?|input_tokens|cachedContents|\/moderations|\/audio\/(speech|trans\w+))$/i;

export function pathOf(url: string): string {
  return url.replace(/^\w+:\/\/[^/]*|[?#].*/gs, "");
}

/** Whether a request asks a model for an answer. */
export function asksModel(method: string, url: string, body: Json | undefined): boolean {
  const path = pathOf(url);
  if (/^get$/i.test(method)) return FETCH_PATH.test(path);
  if (/^(delete|head|options)$/i.test(method) || servesModel(url, body)) return false;
  const has = (key: string) => field(body, key) !== undefined;
  if (BILLED_PATH.test(path)) return body === undefined || has("model") || has("prompt");
  return SURE_PATH.test(path) || (has("model") && (has("messages") || has("contents"))) ||
    (path.endsWith("/responses") && has("conversation")) ||
    (LIKELY_PATH.test(path) && (body === undefined || MODEL_KEYS.some(has)));
}

/** Of another tool's recording only these are read, so one that is in doubt must not be skipped. */
export function mayAskModel(method: string, url: string, body: Json | undefined): boolean {
  const path = pathOf(url);
  if (/^get$/i.test(method)) return /\/(responses|interactions)\/[^/]+$/.test(path);
  const isPrompted = field(body, "model") !== undefined && field(body, "prompt") !== undefined;
  return asksModel(method, url, body) ||
    (/^post$/i.test(method) && !servesModel(url, body) && (isPrompted || LIKELY_PATH.test(path)));
}

export function isBilledOnly(url: string): boolean {
  return BILLED_PATH.test(pathOf(url));
}

export function asksForEmbedding(url: string, body: Json | undefined): boolean {
  const path = pathOf(url);
  return EMBEDDING_PATH.test(path) || (path.endsWith("/embed") && field(body, "model") != null);
}

/** Whether a request goes to a model for something that is no part of a conversation. */
export function servesModel(url: string, body: Json | undefined): boolean {
  return SERVICE_PATH.test(pathOf(url)) || asksForEmbedding(url, body);
}

const MODERATION_CODES: readonly unknown[] = ["content_filter", "content_policy_violation"];

/** The response that stands for a request which the provider's moderation turned away. */
export const MODERATED: Json = {
  object: "chat.completion",
  choices: [{ message: { role: "assistant", content: null }, finish_reason: "content_filter" }],
  usage: { prompt_tokens: 0, completion_tokens: 0 },
};

/** OpenRouter says so with a 403 and its reasons, and Azure with a 400 and a code. */
export function isModerated(status: number, body: Json | undefined): boolean {
  const error = field(body, "error") ?? body;
  const message = field(error, "message") ?? error;
  const isFlagged = field(field(error, "metadata"), "reasons") !== undefined ||
    (typeof message === "string" && /\b(moderation|flagged)\b/i.test(message));
  return (status === 403 && isFlagged) ||
    ([400, 403].includes(status) && MODERATION_CODES.includes(field(error, "code")));
}
