/** Tries again after a failure that may pass, waiting as long as the server asks. */

import { pause } from "./pause.ts";

/** What a failed attempt says about the next. */
export interface RetryAdvice {
  /** Another attempt may well succeed. */
  readonly transient?: boolean;
  /** How long the server asked us to wait. */
  readonly retryAfterMs?: number;
}

export interface RetryPolicy {
  /** How many attempts may follow the first. */
  readonly retries: number;
  /** The wait before a retry, counted from 0, if the server names none. */
  backoffMs(retry: number): number;
  /** Whether to give up rather than wait. `totalMs` includes this wait. */
  isTooLong(waitMs: number, totalMs: number): boolean;
  /** No new attempt is to be made. */
  readonly signal?: AbortSignal;
}

/** The last attempt, and how it came to be the last. */
export interface Retried<Result> {
  readonly result: Result;
  readonly attempts: number;
  /** What the waits would have come to, if that is why it gave up. */
  readonly tooLongMs?: number;
}

/** `failureIn` is `undefined` for a success. The result is `undefined` if the signal stopped it. */
export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  failureIn: (result: Result) => RetryAdvice | undefined,
  { retries, backoffMs, isTooLong, signal }: RetryPolicy,
): Promise<Retried<Result> | undefined> {
  let totalMs = 0;
  for (let attempts = 1; !signal?.aborted; attempts++) {
    const result = await attempt();
    const failure = failureIn(result);
    // Ctrl-C may be what ended the attempt, which says nothing of the server.
    if (failure && signal?.aborted) break;
    if (!failure?.transient || attempts > retries) return { result, attempts };
    const waitMs = failure.retryAfterMs ?? backoffMs(attempts - 1);
    totalMs += waitMs;
    if (isTooLong(waitMs, totalMs)) return { result, attempts, tooLongMs: totalMs };
    await pause(waitMs, signal);
  }
}

/** The wait that a response asks for: in the model providers' milliseconds, in seconds or by a date. */
export function retryAfterMs(headers: Headers): number | undefined {
  const written = headers.get("retry-after") ?? "";
  return [
    Number(headers.get("retry-after-ms") || NaN),
    Number(written || NaN) * 1000,
    Date.parse(written) - Date.now(),
  ].find((wait) => wait >= 0);
}
