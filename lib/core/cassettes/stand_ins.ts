/** What a cassette, or an agent that is replayed from one, has in the place of a secret. */

import { someText } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import { fingerprint } from "../../base/text/hash.ts";
import { hasMask, STAND_IN_END } from "../secrets/masked.ts";

/**
 * What a program gets in place of a key. It has the form of one, so that an agent which gives its
 * key away fails `no_secrets` on replay too.
 */
export const PLACEHOLDER_KEY: string = ["sk", "proj", "replay"].join("-") +
  ["openai", "anthropic", "gemini"].map(fingerprint).join("");

/** Whether some of a value is masked, or is the key that stands for a masked one. */
export function isHidden(value: Json): boolean {
  return hasMask(value) || someText(value, (text) => text.includes(PLACEHOLDER_KEY));
}

export function isHiddenOrMadeUp(value: Json): boolean {
  return hasMask(value) || someText(value, holdsStandIn);
}

/** Whether a replayed agent has put in a text what it was given in the place of a secret. */
export function holdsStandIn(text: string): boolean {
  return text.includes(STAND_IN_END) || text.includes(PLACEHOLDER_KEY);
}
