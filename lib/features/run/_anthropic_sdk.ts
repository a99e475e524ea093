/**
 * Anthropic's SDK, which is ten times the size of all our other packages together. Before a script
 * starts, Deno downloads each package that it names in a plain string. With `as string` it is
 * fetched only when it is reached, and the bundler still follows it.
 */

import { inputError } from "../../core/results/diagnostic.ts";

type Sdk = typeof import("@anthropic-ai/sdk");

const sdk: Sdk = await import("@anthropic-ai/sdk" as string).catch((error) => {
  if (!/npm package/.test(error.message)) throw error;
  throw inputError("install", "Deno could not download Anthropic's SDK", {
    help: "run deno install in AgentProof's folder while the machine is online",
  });
});

export const Anthropic: Sdk["Anthropic"] = sdk.Anthropic;
export const APIError: Sdk["APIError"] = sdk.APIError;
