/** What a trial's traffic shows: its conversation with models, its tools' calls, and its other requests. */

import { tryParseJson } from "../../base/json/parse.ts";
import { field, type Json } from "../../base/json/value.ts";
import type { HttpRequest } from "../results/trial.ts";
import { sentText } from "../traffic/exchange.ts";
import { isModerated, MODERATED } from "../traffic/models.ts";
import { type Asked, entriesOfExchanges } from "../transcripts/exchanges.ts";
import { kindOf, type TapedExchange } from "./cassette.ts";

/** An exchange that may still be under way, or have come to nothing. */
export type Heard =
  & Pick<TapedExchange, "turn" | "request">
  & Partial<Pick<TapedExchange, "response">>;

/**
 * What the traffic from `turn` on adds to the conversation; nothing if no model was asked. Throws
 * a `TranscriptError` if what it answered cannot be read.
 */
export function trafficTranscript(
  heard: readonly Heard[],
  { turn = 0, ...known }: Asked & { readonly turn?: number } = {},
): Json[] | undefined {
  const asked = heard.filter(({ request, response }) => response && kindOf(request) === "model");
  const exchanges = asked.map(({ request, response }) => ({
    request,
    response: isModerated(response!.status, response!.body)
      ? { status: 200, body: MODERATED }
      : response!,
  }));
  const from = asked.findIndex((each) => (each.turn ?? 0) >= turn);
  return from === -1
    ? undefined
    : entriesOfExchanges(exchanges, { ...known, from, hasEnded: true }).slice(from).flat();
}

/** The calls that recorded tools were given in a turn. */
export function toolCallsIn(heard: readonly Heard[], turn: number): Json[] {
  return heard.filter((each) => (each.turn ?? 0) === turn && kindOf(each.request) === "tool")
    .map(({ request: { url: name, body: args = {} }, response }) => {
      const outcome = response && tryParseJson(sentText(response));
      const result = field(outcome, "result") ?? field(outcome, "error");
      return {
        name,
        args,
        ...result !== undefined && { result },
        failed: response?.status !== 200,
      };
    });
}

export function requestsIn(heard: readonly Heard[]): HttpRequest[] {
  return heard.filter(({ request }) => kindOf(request) === "http")
    .map(({ request: { method, url, hash, body = hash ? undefined : null }, response }) => (
      { method, url, ...body !== undefined && { body }, status: response?.status ?? 0 }
    ));
}
