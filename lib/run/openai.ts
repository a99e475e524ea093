/** OpenAI's Chat Completions, and the servers that copy it: Ollama, vLLM, llama.cpp. */

import { stringify } from "../json/stringify.ts";
import type { TargetConfig } from "../suite/target.ts";
import { type Endpoint, post, recordOfBody } from "./_exchange.ts";
import { textOf } from "./_output.ts";
import { baseUrl, requireSetting, type Settings } from "./_settings.ts";
import type { Target } from "./target.ts";

export function openaiTarget(config: TargetConfig<"openai">, settings: Settings): Target {
  const base = baseUrl(settings, "OPENAI_BASE_URL", "https://api.openai.com/v1");
  const hosted = /(^|\.)(openai|azure)\.com$/.test(new URL(base).hostname);
  // A server of one's own may want no key.
  const key = hosted || settings("OPENAI_API_KEY") !== undefined
    ? requireSetting(settings, "OPENAI_API_KEY")
    : undefined;
  const endpoint: Endpoint = {
    url: `${base}/chat/completions`,
    headers: key === undefined ? [] : [["authorization", `Bearer ${key}`]],
    keyHelp: `${key === undefined ? "set" : "check"} OPENAI_API_KEY`,
  };
  const { model, system, max_tokens, tools, params } = config;
  // OpenAI's reasoning models refuse the older name, and Ollama knows no other.
  const limit = hosted ? "max_completion_tokens" : "max_tokens";
  const request = { ...params, model, tools, ...max_tokens && { [limit]: max_tokens } };
  const opening = system === undefined ? [] : [{ role: "system", content: system }];

  return {
    identity: stringify([base, request, opening]),
    secrets: key === undefined ? [] : [key],
    repeatable: true,
    async call({ input }, signal) {
      const messages = [...opening, { role: "user", content: textOf(input) }];
      return recordOfBody(await post(endpoint, { ...request, messages }, signal));
    },
  };
}
