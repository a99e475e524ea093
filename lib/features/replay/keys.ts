/** The variables that let a program spend on models, and what stands in for their values. */

import { mapStrings } from "../../base/json/texts.ts";
import { PLACEHOLDER_KEY } from "../../core/cassettes/stand_ins.ts";
import { PLACEHOLDER } from "../../core/secrets/mask.ts";

/** An SDK refuses to start without its key, so these are set if the agent had its own from a file. */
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

/** A token must have the form of one, so that an agent which gives it away fails `no_secrets`. */
export function withPlaceholders<T>(masked: T): T {
  return mapStrings(masked, (text) => text.replace(PLACEHOLDER, PLACEHOLDER_KEY));
}
