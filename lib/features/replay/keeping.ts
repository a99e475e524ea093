/** What a cassette keeps of the traffic that a tape has heard. */

import { Buffer } from "node:buffer";
import { jsonEquals } from "../../base/json/equals.ts";
import { stringify } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { TapedExchange } from "../../core/cassettes/cassette.ts";
import type { Substitution } from "../../core/cassettes/substitution.ts";
import { type Masked, type MaskedBytes, vouchedFor } from "../../core/secrets/masked.ts";
import { type Attempt, isPaid, lastRequests, wasSent } from "./attempt.ts";
import { steadyCookies } from "./cookies.ts";
import { sentContent } from "./http.ts";
import { responseWithoutLogins } from "./logins.ts";
import type { TrafficMask } from "./masking.ts";
import type { Shared } from "./shared.ts";

/** Latency is rounded up to this, so that a cassette does not change with every millisecond. */
const LATENCY_STEP_MS = 50;

export function roundedLatency(milliseconds: number): number {
  return Math.ceil(milliseconds / LATENCY_STEP_MS) * LATENCY_STEP_MS;
}

/** Headers that differ in every response, or speak only to a browser. */
const NOISE =
  /^(date|age|expires|server(-timing)?|vary|via|nel|report-to|cache-control|pragma|trace(parent|response)|(access-control|content-security|strict-transport|cross-origin|referrer|permissions|cf|x-(envoy|amz-cf|cache|powered|frame|xss|content-type|robots))\b.*|.*(request|trace|correlation|call).?id|.*(-ms|response-time|runtime))$/;
/** A model's SDK acts on these only when it waits, which a replay never does. */
const MODEL_NOISE = /rate.?limit|organization|project|cookie/;

/** `isEchoed` tells whether the agent has made use of a value, which is then no noise. */
export function keptExchange(
  attempt: Attempt,
  mask: TrafficMask,
  isEchoed: (value: string) => boolean = () => false,
): Masked<TapedExchange> {
  const { turn, request, latencyMs, replayed, optional, given, within, overlapped, written } =
    attempt;
  const whole = attempt.response!;
  const wanted = Object.entries(whole.headers ?? {}).filter(([name, value]) =>
    given || !(NOISE.test(name) || (isPaid(attempt) && MODEL_NOISE.test(name))) || isEchoed(value)
  );
  const headers = Object.fromEntries(wanted);
  headers["set-cookie"] &&= steadyCookies(headers["set-cookie"], isEchoed);
  if (!headers["set-cookie"]) delete headers["set-cookie"];
  const blanked = responseWithoutLogins({ ...whole, headers }, mask);
  const response = mask.response({
    ...isPaid(attempt) ? whole : blanked,
    headers: Object.keys(headers).length > 0 ? blanked.headers : undefined,
  });
  const isMasked = !jsonEquals({ ...response, headers: {} }, { ...whole, headers: {} }) ||
    // The mask of a model's header is no part of its words.
    (!isPaid(attempt) && !jsonEquals(response.headers ?? {}, headers));
  // An agent may hand a server's text to its model as it is, spaces and all.
  const { status, type } = response;
  const exact = written !== undefined && attempt.kind === "http" && !isMasked &&
    mask.response({ status, type, headers: response.headers, text: written });
  return {
    turn: turn || undefined,
    request: mask.request(request),
    response: exact && exact.text === written ? exact : response,
    latency_ms: replayed?.latency_ms ?? roundedLatency(latencyMs!),
    masked: replayed?.masked || (isMasked && !given) || undefined,
    optional: replayed?.optional || optional || undefined,
    given,
    within: within || undefined,
    overlapped: overlapped || undefined,
  };
}

interface Keeping {
  /** Without it, a large body is left out. */
  readonly shared?: Shared;
  readonly withoutFolders: Substitution;
  /** What the agent answered. */
  readonly said: Json;
}

/** All of a trial's exchanges, once each has its response. */
export function keptExchanges(
  { heard, mask }: { readonly heard: readonly Attempt[]; readonly mask: TrafficMask },
  { shared, withoutFolders, said }: Keeping,
): Masked<TapedExchange>[] {
  const own = heard.filter(({ isShared }) => !isShared);
  const firstLive = own.findIndex(wasSent);
  const echoes = stringify([said, lastRequests(own)]);
  const isEchoed = (value: string) => value.length >= 8 && echoes.includes(value);
  const kept = (attempt: Attempt): Masked<TapedExchange> => {
    const { replayed, turn, bytes } = attempt;
    // After a new response, a request has new ids in it, and must be kept as it was made today.
    if (replayed && (firstLive === -1 || own.indexOf(attempt) < firstLive)) {
      // It may be from before a value in it was known for a secret.
      const [request, response] = [
        mask.request(replayed.request),
        mask.response(replayed.response),
      ];
      const masked = replayed.masked || !jsonEquals(response, replayed.response) || undefined;
      return { ...replayed, turn: turn || undefined, request, response, masked };
    }
    const exchange = keptExchange(attempt, mask, isEchoed);
    if (!bytes) return vouchedFor(withoutFolders.exchange(exchange));
    const { status, type, headers } = exchange.response;
    const content = exchange.masked ? Buffer.from(sentContent(exchange.response) as string) : bytes;
    const response = { status, type, headers, file: shared?.keepBody(content as MaskedBytes) };
    return vouchedFor(withoutFolders.exchange({ ...exchange, response }));
  };
  return inSteadyOrder(own).map(kept);
}

/**
 * Requests that are made side by side arrive in any order, and the same traffic is to give the same
 * file. So those to a model that arrived before any of them had ended go by their keys. The order
 * of the others is that of `@requests`.
 */
function inSteadyOrder(arrived: readonly Attempt[]): Attempt[] {
  const waves: Attempt[][] = [];
  for (const attempt of arrived) {
    const wave = waves.at(-1);
    const isTogether = wave?.every(({ ended }) => attempt.arrived < ended!) &&
      [attempt, wave[0]].every(({ kind, within }) => kind === "model" && !within);
    isTogether ? wave!.push(attempt) : waves.push([attempt]);
  }
  return waves.flatMap((wave) =>
    wave.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
  );
}
