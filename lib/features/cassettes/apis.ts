/** The model APIs whose traffic can be recorded, and the variables by which their SDKs find them. */

import { fingerprint } from "../../base/text/hash.ts";

export const APIS = {
  openai: { variable: "OPENAI_BASE_URL", hosted: "https://api.openai.com/v1" },
  anthropic: { variable: "ANTHROPIC_BASE_URL", hosted: "https://api.anthropic.com" },
  gemini: {
    variable: "GOOGLE_GEMINI_BASE_URL",
    hosted: "https://generativelanguage.googleapis.com",
  },
} as const;

export type Api = keyof typeof APIS;

export const API_NAMES = Object.keys(APIS) as Api[];

/**
 * What a program gets in place of a key. It has the form of one, so that an agent which gives its
 * key away fails `no_secrets` on replay too.
 */
export const PLACEHOLDER_KEY: string = ["sk", "proj", "replay"].join("-") +
  API_NAMES.map(fingerprint).join("");

/** An SDK refuses to start without its key, so these are set even where there is none. */
export const REQUIRED_KEYS: readonly string[] = [
  "OPENAI_API_KEY",
  "ANTHROPIC_API_KEY",
  "GEMINI_API_KEY",
  "GOOGLE_GENERATIVE_AI_API_KEY",
];

/** Every variable that we know to let a program spend on models. */
export const KEY_VARIABLES: readonly string[] = [
  ...REQUIRED_KEYS,
  ...["ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "OPENAI_ADMIN_KEY"],
  ...["AWS_BEARER_TOKEN_BEDROCK", "AZURE_OPENAI_AD_TOKEN"],
  ...`AI_GATEWAY AZURE AZURE_OPENAI CEREBRAS CO CODEX COHERE DEEPSEEK FIREWORKS GOOGLE GROQ MISTRAL
    OPENROUTER PERPLEXITY TOGETHER XAI`.split(/\s+/).map((vendor) => `${vendor}_API_KEY`),
];

/** These hold a header on each line, which may be a gateway's key. */
export const HEADER_VARIABLES: readonly string[] = [
  "ANTHROPIC_CUSTOM_HEADERS",
  "OPENAI_CUSTOM_HEADERS",
];

/** The address of `path` under `base`. Either may end in a query, as Azure's addresses do. */
export function addressUnder(base: string, path: string): string {
  const [[root, own], [rest, added]] = [base, path].map((text) => text.split(/\?(.*)/s));
  const query = [own, added].filter(Boolean).join("&");
  return `${root.replace(/\/+$/, "")}${rest}${query && `?${query}`}`;
}
