/** Passes a live response on to the agent as it comes, and keeps it. */

import { Buffer } from "node:buffer";
import { hasContent, type ModelResponse, readResponse } from "./http.ts";

/** A picture or a recording of speech may be this long. */
const MOST_BYTES = 64 * 1024 * 1024;

/** They describe the bytes that we were sent, or would take the agent round the recording. */
const UNPASSED_HEADERS =
  /^(content-(encoding|length)|transfer-encoding|connection|keep-alive|location)$/;

/**
 * Gives the response for the agent, and rejects as `upstream` does. `onEnd` is given the whole
 * response, or nothing if it broke off, before the agent can know that it has ended.
 */
export function relay(
  upstream: Promise<Response>,
  onEnd: (whole: ModelResponse | undefined) => void,
): Promise<Response> {
  const unbounded = { highWaterMark: Infinity };
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({}, {}, unbounded);
  const writer = writable.getWriter();
  const ended = upstream.then((response) => copy(response, writer)).catch(() => undefined)
    .then((whole) => {
      onEnd(whole);
      return whole ? writer.close() : writer.abort(new Error("the response broke off"));
    }).catch(() => {});
  return upstream.then(async ({ status, headers: all }) => {
    // A client retries as soon as it has seen the status, and the failure must be known by then.
    if (status >= 300) await ended;
    const headers = [...all].filter(([name]) => !UNPASSED_HEADERS.test(name));
    return new Response(hasContent(status) ? readable : null, { status, headers });
  });
}

/** The agent may have stopped listening, and the response is still read to its end. */
async function copy(
  response: Response,
  writer: WritableStreamDefaultWriter<Uint8Array>,
): Promise<ModelResponse | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    if ((size += chunk.length) > MOST_BYTES) return undefined;
    chunks.push(chunk);
    writer.write(chunk).catch(() => {});
  }
  const type = response.headers.get("content-type") ?? "";
  return readResponse(response.status, type, Buffer.concat(chunks));
}
