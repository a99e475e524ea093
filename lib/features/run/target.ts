/** What every kind of agent is to `run`: something that turns a task into an answer. */

import type { Json } from "../../base/json/value.ts";
import type { Said } from "../../core/cassettes/cassette.ts";
import type { Script } from "../../core/engine/case.ts";
import type { RetryAdvice } from "../../core/io/retry.ts";
import type { Tape } from "../replay/tape.ts";

/** One trial of one case, to be sent. */
export interface Task {
  /** The case's id. */
  readonly id: string;
  /** Which of the case's trials this is, from 1. */
  readonly trial: number;
  readonly input: Json;
  readonly script?: Script;
  /** An empty folder that lasts through its follow-ups, if the target `keepsState`. */
  readonly stateFolder?: string;
}

/** Variables for an agent. One that is `undefined` is taken away from it. */
export type Variables = Readonly<Record<string, string | undefined>>;

export type Asking<T> = (signal: AbortSignal, variables?: Variables) => Promise<T>;

/** How a trial's traffic reaches its cassette. */
export interface Wiring {
  readonly tape: Tape;
  /** What the agent has answered so far, for the cassette to keep. */
  readonly said: Said[];
  /** Asks the agent, with the variables that lead its traffic to the tape. */
  connected<T>(ask: Asking<T>, signal: AbortSignal): Promise<T>;
}

/** One request of a trial. Each call is an attempt at it, which may throw a `CallFailure`. */
export type NextRequest = (signal: AbortSignal) => Promise<Reply>;

export interface Reply {
  /** The whole trial so far, as in a recordings file. */
  readonly record: Json;
  /** The next request, if the conversation goes on. */
  readonly next?: NextRequest;
}

export interface Target {
  /** All that decides its answers and can be known here, so that `--resume` can tell two apart. */
  readonly identity: Json;
  /** The keys that it was given, which must reach no file, report or error. */
  readonly secrets: readonly string[];
  /** Whether a call that timed out may be made again. A program may have done half its work. */
  readonly repeatable: boolean;
  readonly keepsState?: boolean;
  /** The first request of a trial. */
  begin(task: Task, wiring?: Wiring): NextRequest;
}

/** What follows from a failure, beyond this attempt. */
export interface Consequence extends RetryAdvice {
  /** What the agent said of it. It may hold anything, and is masked before it is cut. */
  readonly detail?: string;
  /** Every other task would fail alike, so the run stops. This is the cure. */
  readonly fatal?: string;
  /** The provider's moderation turned this one request away. */
  readonly moderated?: boolean;
}

/** An attempt gave no answer. The message is our own, and quotes nothing. */
export class CallFailure extends Error {
  override name = "CallFailure";

  constructor(message: string, readonly consequence: Consequence = {}) {
    super(message);
  }
}
