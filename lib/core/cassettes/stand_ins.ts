/** What a cassette, or an agent that is replayed from one, has in the place of a secret. */

import { fingerprint } from "../../base/text/hash.ts";

/**
 * What a program gets in place of a key. It has the form of one, so that an agent which gives its
 * key away fails `no_secrets` on replay too.
 */
export const PLACEHOLDER_KEY: string = ["sk", "proj", "replay"].join("-") +
  ["openai", "anthropic", "gemini"].map(fingerprint).join("");

/** Ends each made-up id that stands in for a session's. It is hexadecimal, so a UUID stays one. */
export const STAND_IN_END = "0ff0ff";

export function hasMask(text: string): boolean {
  return text.includes("[masked:") || text.includes(PLACEHOLDER_KEY);
}

export function hasMaskOrStandIn(text: string): boolean {
  return hasMask(text) || text.includes(STAND_IN_END);
}
