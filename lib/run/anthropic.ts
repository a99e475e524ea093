/** Claude, through the official SDK. */

import { stringify } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";
import type { TargetConfig } from "../suite/target.ts";
import { connectionFailure, recordOfBody, statusFailure, textOfSuccess } from "./_exchange.ts";
import { textOf } from "./_output.ts";
import { baseUrl, requireSetting, secretsInHeader, type Settings } from "./_settings.ts";
import type { Target } from "./target.ts";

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

export async function anthropicTarget(
  config: TargetConfig<"anthropic">,
  settings: Settings,
): Promise<Target> {
  const apiKey = requireSetting(settings, "ANTHROPIC_API_KEY");
  const baseURL = baseUrl(settings, "ANTHROPIC_BASE_URL", "https://api.anthropic.com");
  const { Anthropic, APIError } = await import("./_anthropic_sdk.ts");
  // Given a key, the SDK looks for no profile. Retries are ours, so that every target has the same.
  const client = new Anthropic({
    apiKey,
    baseURL,
    maxRetries: 0,
    timeout: NEVER_MS,
    logLevel: "off",
    openTelemetry: false,
    defaultHeaders: Object.fromEntries(UNSENT_HEADERS),
    fetchOptions: { redirect: "manual" },
  });
  const { model, system, max_tokens = MAX_TOKENS, tools, params } = config;
  const request = { ...params, model, max_tokens, system, tools };
  const gatewaySecrets = (settings("ANTHROPIC_CUSTOM_HEADERS") ?? "").split("\n")
    .flatMap((line) => secretsInHeader(line.split(":")[0], line.replace(/^.*?:/, "")));

  return {
    identity: stringify([baseURL, request]),
    secrets: [apiKey, ...gatewaySecrets],
    repeatable: true,
    async call({ input }, signal) {
      // The SDK would round long integers, and `messages.create` prints notices of its own.
      const body = stringify({ ...request, messages: [{ role: "user", content: textOf(input) }] });
      const headers = { "content-type": "application/json" };
      try {
        const response = await client.post("/v1/messages", { body, headers, signal }).asResponse();
        return recordOfBody(await textOfSuccess(response));
      } catch (error) {
        if (!(error instanceof APIError) || !error.status) throw connectionFailure(error);
        const help = "check ANTHROPIC_API_KEY";
        throw statusFailure(error.status, error.headers, error.error as Json, help);
      }
    },
  };
}
