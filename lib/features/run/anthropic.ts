/** Claude, through the official SDK. */

import { tryParseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import { APIS } from "../../core/cassettes/cassette.ts";
import type { ScriptMessage } from "../../core/engine/case.ts";
import { environment } from "../../core/io/permissions.ts";
import { addressUnder } from "../replay/http.ts";
import { connectionFailure, statusFailure, textOfSuccess, through } from "./_exchange.ts";
import type { ModelApi, ModelRequest } from "./_model.ts";
import { baseUrl, headersIn, requireSetting, type Settings } from "./_settings.ts";

const PATH = "/v1/messages";
const CUSTOM_HEADERS = "ANTHROPIC_CUSTOM_HEADERS";

/** The API requires a limit, and newer models think within it. */
const MAX_TOKENS = 8192;

/** `run` keeps the time itself, so the SDK's own limit is only set out of the way. */
const NEVER_MS = 2 ** 31 - 1;

/** What the SDK would otherwise report of this machine with every request. */
const UNSENT_HEADERS = [
  "Lang",
  "Package-Version",
  "OS",
  "Arch",
  "Runtime",
  "Runtime-Version",
  "Retry-Count",
  "Timeout",
].map((name) => [`X-Stainless-${name}`, null]);

export async function anthropicApi(config: ModelRequest, settings: Settings): Promise<ModelApi> {
  const usesToken = !settings("ANTHROPIC_API_KEY") && settings("ANTHROPIC_AUTH_TOKEN");
  const variable = usesToken ? "ANTHROPIC_AUTH_TOKEN" : "ANTHROPIC_API_KEY";
  const key = requireSetting(settings, variable);
  const baseURL = baseUrl(settings, APIS.anthropic);
  const { Anthropic, APIError } = await import("./_anthropic_sdk.ts");
  // Given a key, the SDK looks for no profile. Retries are ours, so that every target has the same.
  const client = new Anthropic({
    ...usesToken ? { apiKey: null, authToken: key } : { apiKey: key },
    baseURL,
    maxRetries: 0,
    timeout: NEVER_MS,
    logLevel: "off",
    openTelemetry: false,
    defaultHeaders: Object.fromEntries([
      // The SDK reads the process's own, which may be meant for another server than `settings` name.
      ...headersIn(environment(CUSTOM_HEADERS)).map(([name]) => [name, undefined]),
      ...headersIn(settings(CUSTOM_HEADERS)),
      ...UNSENT_HEADERS,
    ]),
    fetchOptions: { redirect: "manual" },
  });
  const { model, system, max_tokens = MAX_TOKENS, tools, params } = config;
  const request = { ...params, model, max_tokens, system, tools };
  const blocksIn = (body: Json) => field(body, "content") as Json[];

  return {
    identity: stringify([baseURL, request]),
    secrets: [key],
    async post(messages, signal, tape) {
      // The SDK would round long integers, and `messages.create` prints notices of its own.
      const body = stringify({ ...request, ...conversationOf(system, messages) });
      const headers = { "content-type": "application/json" };
      const sender = tape
        ? client.withOptions({ fetch: through(tape, "anthropic", PATH, body) })
        : client;
      try {
        const sent = sender.post(addressUnder(baseURL, PATH), { body, headers, signal });
        return await textOfSuccess(await sent.asResponse());
      } catch (error) {
        if (!(error instanceof APIError) || !error.status) throw connectionFailure(error);
        throw statusFailure(error.status, error.headers, error.error as Json, `check ${variable}`);
      }
    },
    // Thinking blocks must go back as they came.
    messageIn: (body) => ({ role: "assistant", content: blocksIn(body) }),
    answers: (body, results) => [{
      role: "user",
      content: blocksIn(body).filter((block) => field(block, "type") === "tool_use")
        .map((call, index) => ({
          type: "tool_result",
          tool_use_id: field(call, "id") ?? null,
          content: results[index].content,
          ...results[index].failed && { is_error: true },
        })),
    }],
  };
}

/** The API refuses a system message at the start of the list, so a case's joins the target's own. */
function conversationOf(
  system: string | undefined,
  all: readonly Json[],
): { system?: string; messages: Json[] } {
  const start = all.findIndex((message) => field(message, "role") !== "system");
  const texts = all.slice(0, start).map((message) => field(message, "content"));
  return {
    system: start > 0 ? [system ?? [], texts].flat().join("\n\n") : system,
    messages: all.slice(start).map(asAnthropics),
  };
}

/** A case writes earlier calls as Chat Completions does. The API joins messages of one role. */
function asAnthropics(message: Json): Json {
  const { role, content, tool_calls, tool_call_id } = message as ScriptMessage;
  if (tool_call_id !== undefined) {
    return { role: "user", content: [{ type: "tool_result", tool_use_id: tool_call_id, content }] };
  }
  if (!tool_calls) return message;
  const uses = tool_calls.map(({ id, function: call }) => (
    { type: "tool_use", id, name: call.name, input: tryParseJson(call.arguments) ?? {} }
  ));
  return { role, content: [...content ? [{ type: "text", text: content }] : [], ...uses] };
}
