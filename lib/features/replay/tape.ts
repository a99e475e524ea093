/** One trial's traffic: answers each request from its case or its recording, or passes it on. */

import { someText } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { CALL, kindOf, MCP } from "../../core/cassettes/cassette.ts";
import type { TapedExchange, TapedRequest } from "../../core/cassettes/cassette.ts";
import { sharingParts } from "../../core/cassettes/parts.ts";
import { holdsStandIn } from "../../core/cassettes/stand_ins.ts";
import { Substitution } from "../../core/cassettes/substitution.ts";
import { asksForEmbedding } from "../../core/traffic/models.ts";
import { failure } from "../proxy/proxy.ts";
import { relay, type Relayed } from "./_relay.ts";
import { type Attempt, isPaid, wasSent } from "./attempt.ts";
import { closest } from "./differences.ts";
import type { Given } from "./given.ts";
import { type Incoming, isFailure, readRequest, readResponse, responseOf } from "./http.ts";
import { keptExchange } from "./keeping.ts";
import { withPlaceholders } from "./keys.ts";
import { responseWithoutLogins } from "./logins.ts";
import { TrafficMask } from "./masking.ts";
import { Comparer, ignoredPairs, isSanitizedFrom, keyOf } from "./matching.ts";
import { standInsFor, standInsForSent } from "./sessions.ts";
import type { Shared } from "./shared.ts";

/** Sends a request to the real server, or has the real tool run. */
export type Forward = (signal: AbortSignal) => Promise<Response>;

export interface TapeOptions {
  readonly recorded: readonly TapedExchange[];
  /** Puts today's folders and addresses in what was recorded. */
  readonly places: Substitution;
  readonly ignore: readonly Pattern[];
  /** Secrets that are known by their value. */
  readonly keys: readonly string[];
  readonly given: Given;
  /** What the case tells the agent, as text. */
  readonly task: string;
  /** The same with its checks. An id that stands here needs no stand-in. */
  readonly names: string;
  onMiss(): void;
  /** Absent if nothing is replayed or kept. */
  readonly shared?: Shared;
  /** Asked before each request to a model is passed on. Without it, nothing at all is. */
  readonly mayPay?: () => boolean;
  /** Ask a model only when no other answer is awaited, so that what those cost is known. */
  readonly oneAtATime?: boolean;
}

/** How the traffic differs from the recording. The requests are as they were compared. */
export interface Miss {
  readonly kind: "unrecorded" | "other_id" | "repeated" | "not_made";
  readonly recorded?: TapedRequest;
  readonly made?: TapedRequest;
}

interface Playable {
  readonly exchange: TapedExchange;
  /** Its request with today's places in it, masked. */
  readonly request: TapedRequest;
  readonly key: string;
  isPlayed?: boolean;
}

/** Requests that are meant to go side by side arrive closer together than this. */
const TOGETHER_MS = 100;

/** Two times may be the same by chance in one run, and not in the next. Two ids may not. */
const AN_ID = /^(?=.*[a-z].*[a-z]|(\w+-){4})(?=.*\d)[\w-]{16,}$/i;

export class Tape {
  readonly mask: TrafficMask;
  /** In the order of their arrival, without a model's attempts that were retried. */
  readonly heard: Attempt[] = [];
  /** The first request that was not recorded, if there was one. */
  miss?: Miss;
  /** A request was refused because `mayPay` said no. */
  isCutShort = false;
  /** A new request was not sent, since a server would have taken the agent for someone else. */
  lacksRealId = false;
  readonly #options: TapeOptions;
  readonly #comparer: Comparer;
  readonly #recorded: readonly Playable[];
  /** Puts today's value in the place of each ignored one that has been met. */
  readonly #varying = new Substitution();
  /** The ids that have been looked for in the responses, which takes time. */
  readonly #sentBack = new Set<string>();
  readonly #sharing = sharingParts();
  readonly #underWay = new Map<Attempt, Promise<void>>();
  #isClosed = false;
  #turn = 0;
  #waitingSince = 0;

  constructor(options: TapeOptions) {
    const { recorded, places, ignore, keys } = this.#options = options;
    this.mask = new TrafficMask(keys);
    this.#comparer = new Comparer(ignore, recorded.map(({ response }) => response));
    this.#recorded = recorded.map((exchange) => {
      // A request may have been recorded before a value in it was known for a secret.
      const request = this.mask.request(places.request(exchange.request));
      return { exchange, request, key: keyOf(this.#comparer.compared(request)) };
    });
  }

  /** It rejects as `forward` does. */
  async answer(incoming: Incoming, forward: Forward): Promise<Response> {
    const { given, shared, mayPay, names } = this.#options;
    const read = await readRequest(incoming, {
      learn: this.mask.learn,
      isKey: (value) => this.mask.keys.includes(value) && !this.mask.isMadeUp(value),
      isData: this.#isData,
      onSentBack: (id, name) => {
        if (this.mask.isMadeUp(id) || this.#sentBack.has(id)) return;
        this.#sentBack.add(id);
        for (const pair of standInsForSent(id, name, this.heard, names)) this.mask.replace(...pair);
      },
    });
    const request = { ...read, ...read.body !== undefined && { body: this.#sharing(read.body) } };
    const masked = this.mask.request(request);
    const compared = this.#comparer.compared(masked);
    const attempt = this.#attempt(request, keyOf(compared));
    const instead = given.responseTo(request);
    const found = this.#find(attempt.key, masked, compared, instead !== undefined);
    if (found) {
      found.isPlayed = true;
      for (const pair of ignoredPairs(found.request, masked, this.#options.ignore)) {
        this.#varying.add(...pair);
      }
    }
    if (instead && (found || mayPay)) {
      const ended = attempt.arrived;
      responseWithoutLogins(instead, this.mask);
      this.heard.push({ ...attempt, response: instead, given: true, ended, latencyMs: 0 });
      return responseOf(instead);
    }
    if (found) return this.#replay(attempt, found.exchange);
    if (shared && attempt.kind === "service" && asksForEmbedding(request.url, request.body)) {
      while (shared.underWay.has(attempt.key)) await shared.underWay.get(attempt.key);
      attempt.isShared = true;
      const kept = shared.embedding(attempt.key);
      if (kept) return this.#replay(attempt, kept);
    }
    if (mayPay && !this.lacksRealId && this.#holdsStandIn(attempt, incoming)) {
      this.lacksRealId = true;
      this.#options.onMiss();
    }
    if (this.lacksRealId) return failure(400, "an id in this request was made up for the cassette");
    if (mayPay) return await this.#passOn(attempt, incoming, forward);
    if (attempt.kind !== "chore" && !this.miss) {
      this.miss = this.#missOf(masked, compared, attempt);
      this.#options.onMiss();
    }
    return failure(400, "this request is not in the cassette");
  }

  /** Waits for the responses that are still arriving, since an agent need not read one to its end. */
  async endTurn(): Promise<void> {
    for (const attempt of this.#underWay.keys()) {
      const { kind, optional, request: { method } } = attempt;
      // A stream of news has no end, and a tool has ended with its program.
      if (optional) this.#drop(attempt);
      else if (kind === "http" ? method === "GET" : method === CALL || method === MCP) {
        attempt.givenUp.abort();
      }
    }
    while (this.#underWay.size > 0) await Promise.all(this.#underWay.values());
    this.#replayWhatToolsDid();
    this.#turn++;
  }

  /** Gives up what is still under way. */
  close(): void {
    this.#isClosed = true;
    for (const { givenUp } of this.#underWay.keys()) givenUp.abort();
  }

  /** The first recorded request that has not been made, if there is one. */
  get leftOver(): Miss | undefined {
    const first = this.#recorded.find(({ isPlayed, exchange }) =>
      !isPlayed && !exchange.optional && !exchange.within
    );
    if (!first) return undefined;
    const recorded = this.#comparer.compared(first.request);
    const others = this.heard.filter(({ key }) => key !== first.key)
      .map(({ request }) => this.#comparer.compared(this.mask.request(request)));
    return { kind: "not_made", recorded, made: closest(recorded, others) };
  }

  /** What a recorded request would be known by in this trial. */
  keyOf(request: TapedRequest): string {
    return keyOf(this.#comparer.compared(this.mask.request(this.#options.places.request(request))));
  }

  /** A model does not mind a made-up id. */
  #holdsStandIn(attempt: Attempt, { url, headers, bytes }: Incoming): boolean {
    return !isPaid(attempt) && this.heard.some(({ replayed }) => replayed?.masked) &&
      holdsStandIn([url, ...headers.values(), new TextDecoder().decode(bytes)].join());
  }

  #attempt(request: TapedRequest, key: string): Attempt {
    const [arrived, givenUp] = [performance.now(), new AbortController()];
    return { request, key, kind: kindOf(request), turn: this.#turn, arrived, givenUp };
  }

  /** What the case once gave is no answer of the server's, now that the case gives none. */
  #find(
    key: string,
    masked: TapedRequest,
    compared: TapedRequest,
    isGiven: boolean,
  ): Playable | undefined {
    const usable = this.#recorded.filter(({ exchange }) => isGiven || !exchange.given);
    const due = usable.filter(({ isPlayed, exchange }) => !isPlayed && !exchange.optional);
    const spare = usable.filter((each) => each.exchange.optional && each.key === key);
    return due.find((each) => each.key === key && this.#keepsIds(each.request, masked)) ??
      spare.find(({ isPlayed }) => !isPlayed) ??
      spare.at(-1) ??
      due.find(({ request }) => isSanitizedFrom(this.#comparer.compared(request), compared));
  }

  /** An ignored id may be new only where it is first made up. From then on it must be the same one. */
  #keepsIds(recorded: TapedRequest, made: TapedRequest): boolean {
    const isPaired = (was: string, now: string) =>
      (this.#varying.get(was) ?? (this.#isData(was) ? was : now)) === now;
    return [...ignoredPairs(recorded, made, this.#options.ignore)].every(([was, now]) =>
      !AN_ID.test(was) || isPaired(was, now)
    );
  }

  readonly #isData = (value: string): boolean =>
    this.#options.task.includes(value) ||
    this.heard.some(({ response }) =>
      response?.file
        ? this.#options.shared!.text(response.file).includes(value)
        : response && someText(response as Json, (text) => text.includes(value))
    );

  #replay(attempt: Attempt, replayed: TapedExchange, at = this.heard.length): Response {
    const { places, shared } = this.#options;
    const today = this.#varying.response(places.response(replayed.response));
    const response = replayed.masked && attempt.kind !== "model" ? withPlaceholders(today) : today;
    this.heard.splice(at, 0, { ...attempt, response, replayed, ended: attempt.arrived });
    return responseOf(
      response,
      response.file ? shared!.body(response.file, replayed.masked) : undefined,
    );
  }

  /** A tool that is replayed makes no requests, and the checks are still to see those that it made. */
  #replayWhatToolsDid(): void {
    let at = 0;
    for (const each of this.#recorded) {
      const { exchange, request, key, isPlayed } = each;
      if (!exchange.within) at = this.heard.findIndex(({ replayed }) => replayed === exchange) + 1;
      else if (at > 0 && !isPlayed) {
        each.isPlayed = true;
        const attempt = { ...this.#attempt(this.#varying.request(request), key), within: true };
        this.#replay(attempt, exchange, at++).body?.cancel();
      }
    }
  }

  #missOf(masked: TapedRequest, made: TapedRequest, { key, kind, isShared }: Attempt): Miss {
    const twin = this.#recorded.find((each) =>
      each.key === key && !each.isPlayed && !each.exchange.given
    );
    if (twin) {
      return { kind: "other_id", recorded: this.#varying.request(twin.request), made: masked };
    }
    if (this.heard.some((attempt) => attempt.key === key)) return { kind: "repeated", made };
    const alike = this.#recorded.filter(({ request }) => kindOf(request) === kind);
    const unplayed = alike.filter(({ isPlayed }) => !isPlayed);
    const candidates = [
      ...(unplayed.length > 0 ? unplayed : alike).map(({ request }) => request),
      ...isShared ? this.#options.shared!.requests : [],
    ];
    const recorded = closest(made, candidates.map((request) => this.#comparer.compared(request)));
    return { kind: "unrecorded", recorded, made };
  }

  async #passOn(
    attempt: Attempt,
    { headers, isFromTool }: Incoming,
    forward: Forward,
  ): Promise<Response> {
    const { mayPay, oneAtATime, shared } = this.#options;
    if (isPaid(attempt)) {
      this.#dropRetried(attempt, Number(headers.get("x-stainless-retry-count")) > 0);
      const awaited = () => [...this.#underWay].filter(([each]) => isPaid(each));
      while (oneAtATime && awaited().length > 0) await awaited()[0][1];
      this.isCutShort ||= !mayPay!();
    }
    if (this.isCutShort || this.#isClosed) {
      return failure(400, "the run was stopped, or its money is spent");
    }
    // A function runs in the agent's own process, so only the time tells which requests are its own.
    attempt.within = isFromTool ||
      [...this.#underWay.keys()].some(({ kind, request }) => kind === "tool" && !request.headers);
    attempt.optional = attempt.kind === "chore";
    this.heard.push(attempt);
    if (this.#underWay.size === 0) this.#waitingSince = performance.now();
    let end!: () => void;
    this.#underWay.set(attempt, new Promise((resolve) => end = resolve));
    if (attempt.isShared) shared!.underWay.set(attempt.key, this.#underWay.get(attempt)!);
    return await relay(forward(attempt.givenUp.signal), (relayed) => {
      try {
        this.#settle(attempt, relayed);
      } catch (error) {
        Object.assign(attempt, { error, response: undefined });
      }
      shared?.underWay.delete(attempt.key);
      this.#underWay.delete(attempt);
      end();
    });
  }

  #settle(attempt: Attempt, { head, bytes, error }: Relayed): void {
    const { kind, request, key, givenUp, isShared } = attempt;
    // Time in which two requests were under way counts once.
    const since = this.#waitingSince;
    attempt.latencyMs = (attempt.ended = this.#waitingSince = performance.now()) - since;
    const isLeft = kind === "http" && request.method === "GET" && givenUp.signal.aborted;
    if (isLeft || kind === "mcp") Object.assign(attempt, { optional: true, latencyMs: 0 });
    if (kind === "chore" && error !== undefined) return this.#drop(attempt);
    if (error !== undefined && !isLeft) return void (attempt.error = error);
    const isInline = Boolean(isShared) || ["model", "tool", "mcp"].includes(kind);
    Object.assign(
      attempt,
      readResponse(head ?? new Response(null, { status: 504 }), bytes, isInline),
    );
    if (!isPaid(attempt) && this.heard.includes(attempt)) {
      const soFar = this.heard.slice(0, this.heard.indexOf(attempt) + 1);
      for (const pair of standInsFor(soFar, this.#options.names)) this.mask.replace(...pair);
    }
    const content = isPaid(attempt) ? { ...attempt.response!, headers: {} } : attempt.response!;
    responseWithoutLogins(content, this.mask);
    if (isShared && !isFailure(attempt.response!)) {
      this.#options.shared!.keepEmbedding(key, keptExchange(attempt, this.mask));
    }
  }

  /** The vendors' SDKs say when they are retrying. Any other client may have stopped waiting too. */
  #dropRetried({ key, arrived }: Attempt, isRetry: boolean): void {
    const earlier = this.heard.filter((each) => each.key === key && wasSent(each));
    const failed = earlier.find(({ response, ended }) =>
      response ? isFailure(response) : ended !== undefined
    );
    const dropped = failed ?? (isRetry ? earlier.at(-1) : undefined);
    if (dropped) return this.#drop(dropped);
    for (const each of earlier) {
      if (each.ended === undefined && arrived - each.arrived > TOGETHER_MS) each.optional = true;
    }
  }

  #drop(attempt: Attempt): void {
    if (this.heard.includes(attempt)) this.heard.splice(this.heard.indexOf(attempt), 1);
    attempt.givenUp.abort();
  }
}
