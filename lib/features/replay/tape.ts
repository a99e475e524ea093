/** One trial's traffic: answers each request from its case or its recording, or passes it on. */

import { someText } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import { CALL, kindOf, MCP } from "../../core/cassettes/cassette.ts";
import type { TapedExchange, TapedRequest, TapedResponse } from "../../core/cassettes/cassette.ts";
import { sharingParts } from "../../core/cassettes/parts.ts";
import { holdsStandIn } from "../../core/cassettes/stand_ins.ts";
import { sentText } from "../../core/traffic/exchange.ts";
import { asksForEmbedding } from "../../core/traffic/models.ts";
import { failure } from "../proxy/proxy.ts";
import { relay, type Relayed } from "./_relay.ts";
import { type Attempt, isPaid, wasSent } from "./attempt.ts";
import type { Given } from "./given.ts";
import { type Incoming, isFailure, readRequest, readResponse, responseOf } from "./http.ts";
import { keptExchange } from "./keeping.ts";
import { withPlaceholders } from "./keys.ts";
import { responseWithoutLogins } from "./logins.ts";
import { TrafficMask } from "./masking.ts";
import { type Miss, Playlist, type PlaylistOptions } from "./playlist.ts";
import { standInsFor, standInsForSent } from "./sessions.ts";

/** Sends a request to the real server, or has the real tool run. */
export type Forward = (signal: AbortSignal) => Promise<Response>;

export interface TapeOptions extends PlaylistOptions {
  /** Secrets that are known by their value. */
  readonly keys: readonly string[];
  readonly given: Given;
  /** What the case tells the agent, as text. */
  readonly task: string;
  /** The same with its checks. An id that stands here needs no stand-in. */
  readonly names: string;
  onMiss(): void;
  /** Asked before each request to a model is passed on. Without it, nothing at all is. */
  readonly mayPay?: () => boolean;
  /** Ask a model only when no other answer is awaited, so that what those cost is known. */
  readonly oneAtATime?: boolean;
}

/** Requests that are meant to go side by side arrive closer together than this. */
const TOGETHER_MS = 100;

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
  /** Why what a replayed tool once did cannot stand for what it would do today. */
  outdated?: string;
  readonly #options: TapeOptions;
  readonly #playlist: Playlist;
  /** The ids that have been looked for in the responses, which takes time. */
  readonly #sentBack = new Set<string>();
  readonly #sharing = sharingParts();
  readonly #underWay = new Map<Attempt, Promise<void>>();
  #isClosed = false;
  #turn = 0;
  #waitingSince = 0;

  constructor(options: TapeOptions) {
    this.#options = options;
    this.mask = new TrafficMask(options.keys);
    this.#playlist = new Playlist(options, this.mask, this.#isData);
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
    const sought = this.#playlist.sought(request);
    const attempt = { ...this.#attempt(request, sought.key), ...this.#origin(incoming) };
    const instead = given.responseTo(request);
    const found = this.#playlist.play(sought, instead !== undefined);
    if (instead && (found || mayPay)) {
      const ended = attempt.arrived;
      responseWithoutLogins(instead, this.mask);
      this.heard.push({ ...attempt, response: instead, given: true, ended, latencyMs: 0 });
      return responseOf(instead);
    }
    if (found) return this.#replay(attempt, found);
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
      this.miss = this.#playlist.missOf(sought, attempt, this.heard);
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
    return this.#playlist.leftOver(this.heard);
  }

  /** Those that were answered with something masked or made up. */
  get maskedReplays(): Attempt[] {
    return this.heard.filter(({ replayed }) => replayed?.masked);
  }

  /** What a recorded request would be known by in this trial. */
  keyOf(request: TapedRequest): string {
    return this.#playlist.sought(this.#options.places.request(request)).key;
  }

  /** A model does not mind a made-up id. */
  #holdsStandIn(attempt: Attempt, { url, headers, bytes }: Incoming): boolean {
    return !isPaid(attempt) && this.maskedReplays.length > 0 &&
      holdsStandIn([url, ...headers.values(), new TextDecoder().decode(bytes)].join());
  }

  #attempt(request: TapedRequest, key: string): Attempt {
    const [arrived, givenUp] = [performance.now(), new AbortController()];
    return { request, key, kind: kindOf(request), turn: this.#turn, arrived, givenUp };
  }

  /** A function runs in the agent's own process, so only the time tells which requests are its own. */
  #origin({ isFromTool }: Incoming): Pick<Attempt, "within" | "overlapped"> {
    const running = [...this.#underWay.keys()].filter(({ kind }) => kind === "tool");
    const within = isFromTool ?? running.some(({ request }) => !request.headers);
    // A replay gives the request to the tool that began last.
    const last = this.heard.findLast(({ within, given }) => !within && !given);
    return { within, overlapped: within && running.some((each) => !each.within && each !== last) };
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
    const today = this.#playlist.varying.response(places.response(replayed.response));
    const response = replayed.masked && attempt.kind !== "model" ? withPlaceholders(today) : today;
    this.heard.splice(at, 0, { ...attempt, response, replayed, ended: attempt.arrived });
    return responseOf(
      response,
      response.file ? shared!.body(response.file, replayed.masked) : undefined,
    );
  }

  /** A tool that is replayed makes no requests, and the checks are still to see those that it made. */
  #replayWhatToolsDid(): void {
    for (const { exchange, request, key, at } of this.#playlist.playWithinTools(this.heard)) {
      const { within, overlapped, given } = exchange;
      if (given && !this.#isStillGiven(request, exchange.response)) {
        this.outdated = "a replayed tool was given another answer than the case gives today";
      }
      this.#replay({ ...this.#attempt(request, key), within, overlapped, given }, exchange, at).body
        ?.cancel();
    }
    if (this.#options.mayPay && this.#playlist.isEntangled) {
      this.outdated = "tools that ran side by side cannot be recorded again one by one";
    }
  }

  #isStillGiven(request: TapedRequest, recorded: TapedResponse): boolean {
    const today = this.#options.given.responseTo(request);
    return today?.status === recorded.status &&
      sentText(this.mask.response(responseWithoutLogins(today, this.mask))) === sentText(recorded);
  }

  async #passOn(
    attempt: Attempt,
    { headers }: Incoming,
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
