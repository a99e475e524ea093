/** Sends one task until it is answered: a time limit for each call, and back-off between calls. */

import { pause } from "../io/pause.ts";
import type { Json } from "../json/value.ts";
import { formatCount } from "../text/wording.ts";
import { CallFailure, type Target, type Task } from "./target.ts";

export interface Patience {
  readonly timeoutMs: number;
  readonly retries: number;
  /** No new attempt is to be made. */
  readonly stopped: AbortSignal;
  /** The attempt under way is to be given up too. */
  readonly abandoned: AbortSignal;
}

/** The last attempt at a task. */
export interface Outcome {
  readonly result: { readonly record: Json } | CallFailure;
  /** How long that attempt alone took. */
  readonly latencyMs: number;
}

// The providers' own clients back off like this.
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 8000;
const JITTER = 0.25;

/** The most that one task waits in all. Rate limits are by the minute; a longer wait is a quota. */
const MOST_WAITING_MS = 120_000;

/** It is `undefined` if the run was stopped before the task had its chance. */
export async function send(
  target: Target,
  task: Task,
  patience: Patience,
): Promise<Outcome | undefined> {
  let waited = 0;
  for (let attempts = 1; !patience.stopped.aborted; attempts++) {
    const start = performance.now();
    const result = await attempt(target, task, patience);
    const latencyMs = Math.round((performance.now() - start) * 10) / 10;
    if (!(result instanceof CallFailure)) return { result, latencyMs };
    // Ctrl-C may be what ended the call, which says nothing of the agent.
    if (patience.stopped.aborted) break;

    const { message, consequence } = result;
    const givenUp = (remark: string) => ({
      result: new CallFailure(`${message}, ${remark}`, consequence),
      latencyMs,
    });
    if (!consequence.transient || patience.retries === 0) return { result, latencyMs };
    if (attempts > patience.retries) return givenUp(`after ${attempts} attempts`);
    const wait = consequence.retryAfterMs ?? backOff(attempts);
    if ((waited += wait) > MOST_WAITING_MS) {
      return givenUp(`and ${seconds(Math.round(waited))} is too long to wait`);
    }
    await pause(wait, patience.stopped);
  }
}

async function attempt(target: Target, task: Task, patience: Patience): Promise<Outcome["result"]> {
  const { timeoutMs, abandoned } = patience;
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
    const answered = target.call(task, controller.signal).then((record) => ({ record }));
    return await Promise.race([late, answered]);
  } catch (error) {
    if (error instanceof CallFailure) return error;
    throw error;
  } finally {
    clearTimeout(timer);
    abandoned.removeEventListener("abort", giveUp);
  }
}

function backOff(attempts: number): number {
  const full = Math.min(FIRST_PAUSE_MS * 2 ** (attempts - 1), LONGEST_PAUSE_MS);
  return full * (1 - JITTER * Math.random());
}

function seconds(milliseconds: number): string {
  return `${formatCount(milliseconds / 1000)} s`;
}
