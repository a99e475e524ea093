/** Signs a request by the Standard Webhooks scheme, for which receivers have libraries. */

import { createHmac } from "node:crypto";
import { inputError } from "../../core/results/diagnostic.ts";

const ENCODED = "whsec_";

/**
 * The keys that a secret may stand for. After `whsec_` it is base64. Otherwise the key is its text,
 * but the scheme's libraries decode that too, so where they can there are two keys.
 */
export function signingKeys(secret: string): Uint8Array[] {
  if (!secret.startsWith(ENCODED)) {
    // `atob` passes over spaces, but a phrase is not base64 to those libraries.
    return [new TextEncoder().encode(secret), ...secret.includes(" ") ? [] : decoded(secret)];
  }
  const keys = decoded(secret.slice(ENCODED.length));
  if (keys.length > 0) return keys;
  throw inputError("webhook", `the webhook's secret begins with ${ENCODED}, but is not base64`, {
    help: "copy the whole secret again",
  });
}

/** The bytes of `base64`, in a list that is empty if it holds none. */
function decoded(base64: string): Uint8Array[] {
  try {
    const key = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    return key.length > 0 ? [key] : [];
  } catch {
    return [];
  }
}

/** The headers that name a message, date it and sign it with each key. */
export function signedHeaders(
  id: string,
  body: string,
  time: Date,
  keys: readonly Uint8Array[],
): Record<string, string> {
  const timestamp = String(Math.floor(time.getTime() / 1000));
  const headers = { "idempotency-key": id, "webhook-id": id, "webhook-timestamp": timestamp };
  if (keys.length === 0) return headers;
  const signatures = keys.map((key) =>
    `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64")}`
  );
  return { ...headers, "webhook-signature": signatures.join(" ") };
}
