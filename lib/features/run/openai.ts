/** OpenAI's Chat Completions, and the servers that copy it: Ollama, vLLM, llama.cpp. */

import { valueAt } from "../../base/json/path.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, type Json, type JsonObject } from "../../base/json/value.ts";
import { APIS } from "../../core/cassettes/cassette.ts";
import { addressUnder } from "../replay/http.ts";
import { type Endpoint, post, through } from "./_exchange.ts";
import type { ModelApi, ModelRequest } from "./_model.ts";
import { baseUrl, headersIn, requireSetting, secretsIn, sendable } from "./_settings.ts";
import type { Settings } from "./_settings.ts";

const PATH = "/chat/completions";

const ACCOUNT_HEADERS = [
  ["openai-organization", "OPENAI_ORG_ID"],
  ["openai-project", "OPENAI_PROJECT_ID"],
];

export function openaiApi(config: ModelRequest, settings: Settings): ModelApi {
  const base = baseUrl(settings, APIS.openai);
  const { hostname, searchParams } = new URL(base);
  const hosted = /(^|\.)(openai|azure)\.com$/.test(hostname);
  const custom = headersIn(settings("OPENAI_CUSTOM_HEADERS"))
    .map(([name, value]) => [name, sendable(value, "OPENAI_CUSTOM_HEADERS")] as const);
  const hasOtherKey = secretsIn([...custom, ...searchParams]).length > 0;
  // A server of one's own may want no key.
  const key = (hosted && !hasOtherKey) || settings("OPENAI_API_KEY") !== undefined
    ? requireSetting(settings, "OPENAI_API_KEY")
    : undefined;
  const endpoint: Endpoint = {
    url: addressUnder(base, PATH),
    headers: [
      ...key === undefined ? [] : [["authorization", `Bearer ${key}`] as const],
      ...ACCOUNT_HEADERS.filter(([, variable]) => settings(variable))
        .map(([name, variable]) => [name, requireSetting(settings, variable)] as const),
      ...custom,
    ],
    keyHelp: `${key === undefined ? "set" : "check"} OPENAI_API_KEY`,
  };
  const { model, system, max_tokens, tools, params } = config;
  const requestWith = (limit: string) => ({
    ...params,
    model,
    tools,
    ...max_tokens && { [limit]: max_tokens },
  });
  // OpenAI's reasoning models refuse the older name, and Ollama knows no other.
  const request = requestWith(hosted ? "max_completion_tokens" : "max_tokens");
  const opening = system === undefined ? [] : [{ role: "system", content: system }];

  return {
    identity: stringify([base, request, opening]),
    secrets: key === undefined ? [] : [key],
    post(said, signal, tape) {
      const messages = [...opening, ...said.map(withoutFailureMark)];
      // A cassette has the one name, so that it can be replayed without the address it came from.
      const send = tape &&
        through(tape, "openai", PATH, stringify({ ...requestWith("max_tokens"), messages }));
      return post(endpoint, { ...request, messages }, signal, { send });
    },
    messageIn(body) {
      const { content = null, tool_calls, reasoning_content, reasoning_details } = messageOf(body);
      // Some servers want their reasoning back, and others refuse the fields that they added.
      const kept = Object.entries({ tool_calls, reasoning_content, reasoning_details })
        .filter(([, value]) => value && (value as Json[]).length > 0);
      return { role: "assistant", content, ...Object.fromEntries(kept) };
    },
    answers: (body, results) =>
      results.map(({ content, failed }, index) => ({
        role: "tool",
        tool_call_id: field(valueAt(messageOf(body), ["tool_calls", `${index}`]), "id") ?? null,
        content,
        ...failed && { is_error: true },
      })),
  };
}

function messageOf(body: Json): JsonObject {
  return valueAt(body, ["choices", "0", "message"]) as JsonObject ?? {};
}

/** The API has no word for a tool that failed, so the mark is for the transcript alone. */
function withoutFailureMark(message: Json): Json {
  const { is_error: _mark, ...sent } = message as JsonObject;
  return sent;
}
