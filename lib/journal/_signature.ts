/** Signs a request by the Standard Webhooks scheme, for which receivers have libraries. */

import { createHmac } from "node:crypto";
import { inputError } from "../results/diagnostic.ts";

const ENCODED = "whsec_";

/** The key in a secret: what follows `whsec_`, decoded from base64, or else the text itself. */
export function signingKey(secret: string): Uint8Array {
  if (!secret.startsWith(ENCODED)) return new TextEncoder().encode(secret);
  try {
    const key = Uint8Array.from(atob(secret.slice(ENCODED.length)), (byte) => byte.charCodeAt(0));
    if (key.length > 0) return key;
  } catch {
    // It is refused below, like an empty one.
  }
  throw inputError("webhook", `the webhook's secret begins with ${ENCODED}, but is not base64`, {
    help: "copy the whole secret again",
  });
}

/** The headers that name a message, date it and, given a key, sign it. */
export function signedHeaders(
  id: string,
  body: string,
  time: Date,
  key?: Uint8Array,
): Record<string, string> {
  const timestamp = String(Math.floor(time.getTime() / 1000));
  const headers = { "idempotency-key": id, "webhook-id": id, "webhook-timestamp": timestamp };
  if (key === undefined) return headers;
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { ...headers, "webhook-signature": `v1,${signature}` };
}
