import type { Json } from "../../base/json/value.ts";
import type { Kind, TapedExchange, TapedResponse } from "../../core/cassettes/cassette.ts";
import type { Heard } from "../../core/cassettes/conversation.ts";

/** One request of a trial, from its arrival on. Nothing here is masked, but logins are left out. */
export interface Attempt extends Heard {
  readonly kind: Kind;
  /** The same for requests that match. */
  readonly key: string;
  readonly arrived: number;
  readonly givenUp: AbortController;
  /** When it ended, in any way. */
  ended?: number;
  latencyMs?: number;
  /** Absent if none came whole, and then `error` is why. */
  response?: TapedResponse;
  error?: unknown;
  /** The body as it came, if it is too large for a cassette. */
  bytes?: Uint8Array;
  /** Its text as it came, if the `response` would be sent in another way. */
  written?: string;
  /** What the response was taken from. */
  replayed?: TapedExchange;
  /** It is kept with what the cases share, and not in the cassette. */
  isShared?: boolean;
  optional?: boolean;
  given?: boolean;
  within?: boolean;
  overlapped?: boolean;
}

/** Whether it goes to a model, for whatever purpose. */
export function isPaid({ kind }: Pick<Attempt, "kind">): boolean {
  return kind === "model" || kind === "service";
}

/** Whether it was passed on, since neither a recording nor the case answered it. */
export function wasSent({ replayed, given }: Attempt): boolean {
  return !replayed && !given;
}

/** The requests that hold all that was sent. A model's is left out if the next one repeats it. */
export function lastRequests(heard: readonly Attempt[]): Json[] {
  const partsOf = (each?: Attempt) => Object.values(each?.request.body ?? {}).flat();
  return heard.filter((each, at) => {
    const next = new Set(partsOf(heard[at + 1]));
    return each.kind !== "model" || !partsOf(each).every((part) => next.has(part));
  }).map(({ request }) => request);
}
