/** Makes the requests of one trial: a time limit for each attempt, and back-off between attempts. */

import type { Json } from "../../base/json/value.ts";
import { formatCount } from "../../base/text/wording.ts";
import { withRetries } from "../../core/io/retry.ts";
import type { Evidence, Place } from "../../core/results/diagnostic.ts";
import type { Hidden } from "../../core/results/trial.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { CallFailure, type NextRequest, type Reply, type Target } from "./target.ts";

export interface CallLimits {
  readonly timeoutMs: number;
  readonly retries: number;
  /** No new attempt is to be made. */
  readonly stopped: AbortSignal;
  /** The attempt under way is to be given up too. */
  readonly abandoned: AbortSignal;
}

/** How a trial ended. */
export interface Ending {
  /** As far as it came. */
  readonly record?: Json;
  /** What is masked in the record, if it is a stored one. */
  readonly hidden?: Hidden;
  readonly failure?: CallFailure;
  readonly nonAnswer?: NonAnswer;
  /** The run was stopped, or its money spent, before the next request. */
  readonly isCutShort?: boolean;
  /** How long the last attempts at its requests took. */
  readonly latencyMs: number;
  /** How long the responses that were replayed had taken when they were recorded. */
  readonly replayedMs?: number;
}

/** The last attempt at a request. */
interface Attempted {
  readonly result: Reply | CallFailure;
  readonly latencyMs: number;
}

// The providers' own clients back off like this.
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;
const JITTER = 0.25;

/** The most that one request waits in all. Rate limits are by the minute; a longer wait is a quota. */
const MOST_WAITING_MS = 120_000;

/** `mayGoOn` is asked between two requests, with the record so far. */
export async function converse(
  target: Target,
  first: NextRequest,
  limits: CallLimits,
  mayGoOn: (record: Json) => Promise<boolean>,
): Promise<Ending> {
  let record: Json | undefined;
  let latencyMs = 0;
  for (let step = first, sent; (sent = await send(target, step, limits));) {
    const { result } = sent;
    latencyMs += sent.latencyMs;
    if (result instanceof CallFailure) return { record, failure: result, latencyMs };
    record = result.record;
    if (!result.next) return { record, latencyMs };
    if (!await mayGoOn(record)) break;
    step = result.next;
  }
  return { record, isCutShort: true, latencyMs };
}

/** It is `undefined` if the run was stopped before the request had its chance. */
async function send(
  target: Target,
  step: NextRequest,
  limits: CallLimits,
): Promise<Attempted | undefined> {
  const retried = await withRetries(
    async (): Promise<Attempted> => {
      const start = performance.now();
      const result = await attempt(target, step, limits);
      return { result, latencyMs: performance.now() - start };
    },
    ({ result }) => result instanceof CallFailure ? result.consequence : undefined,
    {
      retries: limits.retries,
      backoffMs,
      isTooLong: (_, totalMs) => totalMs > MOST_WAITING_MS,
      signal: limits.stopped,
    },
  );
  if (!retried) return undefined;
  const { result: { result, latencyMs }, attempts, tooLongMs } = retried;
  if (!(result instanceof CallFailure) || !result.consequence.transient || limits.retries === 0) {
    return { result, latencyMs };
  }
  const remark = tooLongMs === undefined
    ? `after ${attempts} attempts`
    : `and ${seconds(Math.round(tooLongMs))} is too long to wait`;
  return { result: new CallFailure(`${result.message}, ${remark}`, result.consequence), latencyMs };
}

async function attempt(
  target: Target,
  step: NextRequest,
  limits: CallLimits,
): Promise<Reply | CallFailure> {
  const { timeoutMs, abandoned } = limits;
  const controller = new AbortController();
  let giveUp!: () => void;
  // A function may pay no heed to its signal, so it is not waited for.
  const late = new Promise<CallFailure>((resolve) => {
    giveUp = () => {
      const transient = target.repeatable;
      resolve(new CallFailure(`there was no answer in ${seconds(timeoutMs)}`, { transient }));
      controller.abort();
    };
  });
  const timer = setTimeout(giveUp, timeoutMs);
  abandoned.addEventListener("abort", giveUp);
  try {
    return await Promise.race([late, step(controller.signal)]);
  } catch (error) {
    if (error instanceof CallFailure) return error;
    throw error;
  } finally {
    clearTimeout(timer);
    abandoned.removeEventListener("abort", giveUp);
  }
}

function backoffMs(retry: number): number {
  const full = Math.min(FIRST_PAUSE_MS * 2 ** retry, LONGEST_PAUSE_MS);
  return full * (1 - JITTER * Math.random());
}

function seconds(milliseconds: number): string {
  return `${formatCount(milliseconds / 1000)} s`;
}

/** Why a trial is no answer of the agent's. No pass rate forgives it, and no reviewer sees it. */
export interface NonAnswer {
  readonly rule: string;
  readonly code: string;
  readonly message: string;
  readonly place?: Place;
  readonly help?: string;
  evidence?(mask: Mask): Masked<Evidence[]>;
}
