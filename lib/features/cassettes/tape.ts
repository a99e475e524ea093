/** One trial's model traffic: answers each request from a recording, or passes it on and keeps it. */

import { jsonEquals } from "../../base/json/equals.ts";
import { canonical } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { type Pattern, UndecidedPattern } from "../../base/regex/pattern.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { TrafficMask } from "./masking.ts";
import { inSteadyOrder } from "./_order.ts";
import { relay } from "./_relay.ts";
import { contentOf, hasContent, isFailure, readRequest } from "./http.ts";
import type { Incoming, ModelRequest, ModelResponse, TapedExchange } from "./http.ts";
import { closest, comparable, isSanitizedFrom } from "./matching.ts";

/** Sends a request to the real API. */
export type Forward = (signal: AbortSignal) => Promise<Response>;

export interface TapeOptions {
  readonly recorded: Masked<TapedExchange[]>;
  readonly ignore: readonly Pattern[];
  /** Secrets that are known by their value. */
  readonly keys: readonly string[];
  /** Asked before each request is passed on. Without it, none is. */
  readonly mayForward?: () => boolean;
  /** Pass a request on only when no other is under way, so that what those cost is known. */
  readonly oneAtATime?: boolean;
}

/** A request that the agent made, and what it got. Nothing here is masked. */
export interface Heard {
  /** How many turns of the conversation came before it. */
  readonly turn: number;
  readonly request: ModelRequest;
  /** Absent if none came whole. */
  readonly response?: ModelResponse;
  /** What the response was taken from. */
  readonly replayed?: Masked<TapedExchange>;
}

/** How the traffic differs from the recording. The requests are as they were compared. */
export interface Miss {
  readonly kind: "unrecorded" | "repeated" | "not_made";
  readonly recorded?: ModelRequest;
  readonly made?: ModelRequest;
}

interface Attempt extends Heard {
  readonly masked: Masked<ModelRequest>;
  readonly key: string;
  readonly arrived: number;
  readonly givenUp: AbortController;
  response?: ModelResponse;
  /** Set once it has ended, in any way. */
  latencyMs?: number;
  optional?: boolean;
}

/** Requests that are meant to go side by side arrive closer together than this. */
const TOGETHER_MS = 100;

/** Latency is rounded up to this, so that a cassette does not change with every millisecond. */
const LATENCY_STEP_MS = 50;

export class Tape {
  readonly mask: TrafficMask;
  /** A request was refused because `mayForward` said no. */
  isCutShort = false;
  readonly #options: TapeOptions;
  readonly #unplayed: { readonly exchange: Masked<TapedExchange>; readonly key: string }[];
  readonly #attempts: Attempt[] = [];
  readonly #underWay = new Set<Promise<unknown>>();
  #isClosed = false;
  #turn = 0;
  #waitingSince = 0;
  #miss?: Miss;

  constructor(options: TapeOptions) {
    this.#options = options;
    this.mask = new TrafficMask(options.keys);
    this.#unplayed = options.recorded.toSorted((a, b) =>
      Number(!!a.optional) - Number(!!b.optional)
    )
      // A request may have been recorded before a value in it was known for a secret.
      .map((exchange) => ({ ...exchange, request: this.mask.request(exchange.request) }))
      .map((exchange) => ({ exchange, key: canonical(this.#compared(exchange.request)) }));
  }

  /** In the order of their arrival, without the attempts that were retried. */
  get heard(): readonly Heard[] {
    return this.#attempts;
  }

  /** It rejects as `forward` does. */
  async answer(incoming: Incoming, forward: Forward): Promise<Response> {
    const { mayForward, oneAtATime } = this.#options;
    const request = readRequest(incoming);
    this.mask.learnFrom(incoming);
    const masked = this.mask.request(request);
    const compared = this.#compared(masked);
    const key = canonical(compared);
    const [arrived, givenUp] = [performance.now(), new AbortController()];
    const attempt = { request, masked, key, turn: this.#turn, arrived, givenUp };
    const exact = this.#unplayed.findIndex((each) => each.key === key);
    const index = exact >= 0
      ? exact
      : this.#unplayed.findIndex(({ exchange }) =>
        isSanitizedFrom(this.#compared(exchange.request), compared)
      );
    if (index >= 0) {
      const [{ exchange }] = this.#unplayed.splice(index, 1);
      this.#attempts.push({ ...attempt, response: exchange.response, replayed: exchange });
      return responseOf(exchange.response);
    }
    if (!mayForward) {
      this.#miss ??= this.#missOf(compared, key);
      return refusal("this request is not in the cassette");
    }
    this.#dropRetried(attempt, Number(incoming.headers.get("x-stainless-retry-count")) > 0);
    while (oneAtATime && this.#underWay.size > 0) await Promise.all(this.#underWay);
    this.isCutShort ||= this.#isClosed || !mayForward();
    if (this.isCutShort) return refusal("the run was stopped, or its money is spent");
    return await this.#record(attempt, forward);
  }

  /** Waits for the responses that are still arriving, since an agent need not read one to its end. */
  async endTurn(): Promise<void> {
    const unawaited = this.#attempts.filter((each) =>
      each.optional && each.latencyMs === undefined
    );
    for (const attempt of unawaited) this.#drop(attempt);
    while (this.#underWay.size > 0) await Promise.all(this.#underWay);
    this.#turn++;
  }

  /** Gives up what is still under way. */
  close(): void {
    this.#isClosed = true;
    for (const { givenUp } of this.#attempts) givenUp.abort();
  }

  /** The first request that was not recorded, if there was one. */
  get miss(): Miss | undefined {
    return this.#miss;
  }

  /** The first recorded request that has not been made, if there is one. */
  get leftOver(): Miss | undefined {
    const [first] = this.#unplayed;
    if (!first || first.exchange.optional) return undefined;
    const recorded = this.#compared(first.exchange.request);
    const others = this.#attempts.filter(({ key }) => key !== first.key);
    const made = closest(recorded, others.map(({ masked }) => this.#compared(masked)));
    return { kind: "not_made", recorded, made };
  }

  /** What to keep, once every request has its response. `before` is what it is to replace. */
  exchanges(before: readonly TapedExchange[]): Masked<TapedExchange>[] {
    return inSteadyOrder(this.#attempts).map(
      ({ masked: request, response: whole, replayed, latencyMs, optional }) => {
        if (replayed) return replayed;
        const response = this.mask.response(whole!);
        const same = before.find((old) =>
          jsonEquals(old.response, response) && jsonEquals(old.request, request)
        );
        const latency_ms = Math.ceil(latencyMs! / LATENCY_STEP_MS) * LATENCY_STEP_MS;
        // The same traffic keeps its latency, unless it has really become slower or quicker.
        const isSteady = same && Math.abs(same.latency_ms - latency_ms) <= 2 * LATENCY_STEP_MS;
        return {
          request,
          response,
          latency_ms: isSteady ? same.latency_ms : latency_ms,
          masked: !jsonEquals(response, whole!) || undefined,
          optional,
        };
      },
    );
  }

  #compared(request: ModelRequest): ModelRequest {
    const { path, body } = request;
    try {
      const compared = comparable([path, body ?? null], this.#options.ignore) as [string, Json];
      return { ...request, path: compared[0], body: compared[1] };
    } catch (error) {
      // Then nothing is ignored, which can only make a miss.
      if (error instanceof UndecidedPattern) return request;
      throw error;
    }
  }

  #missOf(made: ModelRequest, key: string): Miss {
    if (this.#attempts.some((attempt) => attempt.key === key)) return { kind: "repeated", made };
    const candidates = this.#unplayed.length > 0
      ? this.#unplayed.map(({ exchange }) => exchange)
      : this.#options.recorded;
    const recorded = closest(made, candidates.map(({ request }) => this.#compared(request)));
    return { kind: "unrecorded", recorded, made };
  }

  /** The vendors' SDKs say when they are retrying. Any other client may have stopped waiting too. */
  #dropRetried({ key, arrived }: Attempt, isRetry: boolean): void {
    const earlier = this.#attempts.filter((each) => each.key === key && !each.replayed);
    const failed = earlier.find(({ response, latencyMs }) =>
      response ? isFailure(response) : latencyMs !== undefined
    );
    const dropped = failed ?? (isRetry ? earlier.at(-1) : undefined);
    if (dropped) return this.#drop(dropped);
    for (const each of earlier) {
      if (each.latencyMs === undefined && arrived - each.arrived > TOGETHER_MS) {
        each.optional = true;
      }
    }
  }

  #drop(attempt: Attempt): void {
    this.#attempts.splice(this.#attempts.indexOf(attempt), 1);
    attempt.givenUp.abort();
  }

  #record(attempt: Attempt, forward: Forward): Promise<Response> {
    this.#attempts.push(attempt);
    if (this.#underWay.size === 0) this.#waitingSince = performance.now();
    let end!: () => void;
    const ended = new Promise<void>((resolve) => end = resolve);
    this.#underWay.add(ended);
    return relay(forward(attempt.givenUp.signal), (response) => {
      // Time in which two requests were under way counts once.
      const since = this.#waitingSince;
      attempt.latencyMs = (this.#waitingSince = performance.now()) - since;
      attempt.response = response;
      this.#underWay.delete(ended);
      end();
    });
  }
}

function responseOf(response: ModelResponse): Response {
  const { status, type } = response;
  const content = hasContent(status) ? contentOf(response) as BodyInit : null;
  return new Response(content, { status, headers: { "content-type": type } });
}

/** An error that every SDK can read, and none retries. */
function refusal(reason: string): Response {
  const error = { type: "invalid_request_error", code: 400, message: `AgentProof: ${reason}` };
  return Response.json({ type: "error", error }, {
    status: 400,
    headers: { "x-should-retry": "false" },
  });
}
