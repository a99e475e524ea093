/** The bundler can put a package behind a lazy import only if a local module stands for it. */

export { Anthropic, APIError } from "@anthropic-ai/sdk";
