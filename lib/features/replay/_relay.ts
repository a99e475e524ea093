/** Passes a live response on to the agent as it comes, and keeps it. */

import { Buffer } from "node:buffer";
import { hasContent, passedOn } from "./http.ts";

/** A picture or a recording of speech may be this long. */
const MOST_BYTES = 64 * 1024 * 1024;

/** What came of a request: all of its response, or what `error` left of it. */
export interface Relayed {
  readonly head?: Response;
  readonly bytes: Buffer;
  readonly error?: unknown;
}

/**
 * Gives the response for the agent, and rejects as `upstream` does. `onEnd` is called before the
 * agent can know that it has ended. The agent may stop listening, and it is still read to its end.
 */
export function relay(
  upstream: Promise<Response>,
  onEnd: (end: Relayed) => void,
): Promise<Response> {
  const unbounded = { highWaterMark: Infinity };
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({}, {}, unbounded);
  const writer = writable.getWriter();
  const chunks: Uint8Array[] = [];
  let [head, size]: [Response | undefined, number] = [undefined, 0];
  const ended = upstream.then(async (response) => {
    for await (const chunk of (head = response).body ?? []) {
      if ((size += chunk.length) > MOST_BYTES) throw new RangeError("it was over 64 MB");
      chunks.push(chunk);
      writer.write(chunk).catch(() => {});
    }
  }).then(() => undefined, (error) => error ?? "").then((error) => {
    onEnd({ head, bytes: Buffer.concat(chunks.splice(0)), error });
    return error === undefined ? writer.close() : writer.abort(new Error("the response broke off"));
  }).catch(() => {});
  return upstream.then(async ({ status, headers }) => {
    // A client retries as soon as it has seen the status, and the failure must be known by then.
    if (status >= 300 || !hasContent(status)) await ended;
    return new Response(hasContent(status) ? readable : null, {
      status,
      headers: passedOn(headers),
    });
  });
}
