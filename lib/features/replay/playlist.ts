/** What a cassette has of one trial: which exchange answers a request, and which are left over. */

import type { Pattern } from "../../base/regex/pattern.ts";
import { kindOf } from "../../core/cassettes/cassette.ts";
import type { TapedExchange, TapedRequest } from "../../core/cassettes/cassette.ts";
import { Substitution } from "../../core/cassettes/substitution.ts";
import type { Attempt } from "./attempt.ts";
import { closest } from "./differences.ts";
import type { TrafficMask } from "./masking.ts";
import { Comparer, ignoredPairs, isSanitizedFrom, keyOf } from "./matching.ts";
import type { Shared } from "./shared.ts";

export interface PlaylistOptions {
  readonly recorded: readonly TapedExchange[];
  /** Puts today's folders and addresses in what was recorded. */
  readonly places: Substitution;
  readonly ignore: readonly Pattern[];
  /** Absent if nothing is replayed or kept. */
  readonly shared?: Shared;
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

/** A request in the forms in which it is matched. */
export interface Sought {
  readonly masked: TapedRequest;
  readonly compared: TapedRequest;
  readonly key: string;
}

/** Two times may be the same by chance in one run, and not in the next. Two ids may not. */
const AN_ID = /^(?=.*[a-z].*[a-z]|(\w+-){4})(?=.*\d)[\w-]{16,}$/i;

export class Playlist {
  /** Puts today's value in the place of each ignored one that has been met. */
  readonly varying: Substitution = new Substitution();
  readonly #options: PlaylistOptions;
  readonly #mask: TrafficMask;
  readonly #isData: (value: string) => boolean;
  readonly #comparer: Comparer;
  readonly #recorded: readonly Playable[];

  /** `isData` tells whether the agent has been given a value. */
  constructor(options: PlaylistOptions, mask: TrafficMask, isData: (value: string) => boolean) {
    const { recorded, places, ignore } = this.#options = options;
    [this.#mask, this.#isData] = [mask, isData];
    this.#comparer = new Comparer(ignore, recorded.map(({ response }) => response));
    this.#recorded = recorded.map((exchange) => {
      // A request may have been recorded before a value in it was known for a secret.
      const { masked: request, key } = this.sought(places.request(exchange.request));
      return { exchange, request, key };
    });
  }

  sought(request: TapedRequest): Sought {
    const masked = this.#mask.request(request);
    const compared = this.#comparer.compared(masked);
    return { masked, compared, key: keyOf(compared) };
  }

  /** The exchange that answers a request, which then counts as played. */
  play(sought: Sought, isGiven: boolean): TapedExchange | undefined {
    const found = this.#find(sought, isGiven);
    if (!found) return undefined;
    found.isPlayed = true;
    for (const pair of ignoredPairs(found.request, sought.masked, this.#options.ignore)) {
      this.varying.add(...pair);
    }
    return found.exchange;
  }

  /** What the case once gave is no answer of the server's, now that the case gives none. */
  #find({ key, masked, compared }: Sought, isGiven: boolean): Playable | undefined {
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
      (this.varying.get(was) ?? (this.#isData(was) ? was : now)) === now;
    return [...ignoredPairs(recorded, made, this.#options.ignore)].every(([was, now]) =>
      !AN_ID.test(was) || isPaired(was, now)
    );
  }

  /** Plays the requests that replayed tools once made. Each comes with its place among the `heard`. */
  *playWithinTools(heard: readonly Attempt[]): Generator<Playable & { readonly at: number }> {
    let at = 0;
    for (const each of this.#recorded) {
      const { exchange, request, isPlayed } = each;
      // A call that the case answered never ran, so what follows is not its own.
      if (exchange.given && !exchange.within) continue;
      if (!exchange.within) at = heard.findIndex(({ replayed }) => replayed === exchange) + 1;
      else if (at > 0 && !isPlayed) {
        each.isPlayed = true;
        yield { ...each, request: this.varying.request(request), at: at++ };
      }
    }
  }

  /** Whether only some were played of the tools that may have made a request. */
  get isEntangled(): boolean {
    let tools: Playable[] = [];
    return this.#recorded.some((each) => {
      const { within, overlapped, given, request, turn } = each.exchange;
      tools = tools.filter(({ exchange }) => exchange.turn === turn);
      if (!within && !given) tools = kindOf(request) === "tool" ? [...tools, each] : [];
      return overlapped && tools.some(({ isPlayed }) => isPlayed !== tools[0].isPlayed);
    });
  }

  /** The first recorded request that has not been made, if there is one. */
  leftOver(heard: readonly Attempt[]): Miss | undefined {
    const first = this.#recorded.find(({ isPlayed, exchange }) =>
      !isPlayed && !exchange.optional && !exchange.within
    );
    if (!first) return undefined;
    const recorded = this.#comparer.compared(first.request);
    const others = heard.filter(({ key }) => key !== first.key)
      .map(({ request }) => this.sought(request).compared);
    return { kind: "not_made", recorded, made: closest(recorded, others) };
  }

  missOf(
    { key, masked, compared: made }: Sought,
    { kind, isShared }: Attempt,
    heard: readonly Attempt[],
  ): Miss {
    const twin = this.#recorded.find((each) =>
      each.key === key && !each.isPlayed && !each.exchange.given
    );
    if (twin) {
      return { kind: "other_id", recorded: this.varying.request(twin.request), made: masked };
    }
    if (heard.some((attempt) => attempt.key === key)) return { kind: "repeated", made };
    const alike = this.#recorded.filter(({ request }) => kindOf(request) === kind);
    const unplayed = alike.filter(({ isPlayed }) => !isPlayed);
    const candidates = [
      ...(unplayed.length > 0 ? unplayed : alike).map(({ request }) => request),
      ...isShared ? this.#options.shared!.requests : [],
    ];
    const recorded = closest(made, candidates.map((request) => this.#comparer.compared(request)));
    return { kind: "unrecorded", recorded, made };
  }
}
