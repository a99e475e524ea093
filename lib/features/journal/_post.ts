/** One POST to a webhook. The runtime's errors quote the URL, so none of their text is kept. */

import { type RetryAdvice, retryAfterMs } from "../../core/io/retry.ts";

/** Why a request was not accepted. */
export interface Undelivered extends RetryAdvice {
  readonly reason: string;
  /** It is this message that was refused, and the next may be taken. */
  readonly ofMessage?: boolean;
  /** The receiver answered, as it might to a signature that it cannot verify. */
  readonly mayBeOfSignature?: boolean;
}

/** Resolves to `undefined` once the receiver has answered with a 2xx status. */
export async function post(
  url: URL,
  request: { readonly headers: Record<string, string>; readonly body: string },
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<Undelivered | undefined> {
  const attempt = new AbortController();
  const abort = () => attempt.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener("abort", abort);
  try {
    // A redirect would take the run to a place that nobody named.
    const response = await fetch(url, {
      ...request,
      method: "POST",
      redirect: "manual",
      signal: attempt.signal,
    });
    await response.body?.cancel().catch(() => {});
    return response.ok ? undefined : refusal(response);
  } catch (error) {
    if (/^Requires net access/.test((error as Error).message)) {
      return { reason: "Deno was not given --allow-net for it", transient: false };
    }
    const reason = attempt.signal.aborted ? "it did not answer in time" : "the connection failed";
    return { reason, transient: true };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

function refusal({ status, headers }: Response): Undelivered {
  if (status < 400) {
    return { reason: "it answered with a redirect, which is not followed", transient: false };
  }
  return {
    reason: `it answered with status ${status}`,
    transient: status === 408 || status === 429 || status >= 500,
    ofMessage: [400, 409, 413, 422, 500].includes(status),
    mayBeOfSignature: status <= 500 && status !== 408 && status !== 429,
    retryAfterMs: retryAfterMs(headers),
  };
}
