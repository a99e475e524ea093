/** The conversation that a trial's model traffic shows. */

import type { Json } from "../../base/json/value.ts";
import { type Asked, asksModel, entriesOfExchanges } from "../../core/transcripts/exchanges.ts";
import { TranscriptError } from "../../core/transcripts/read.ts";
import type { Heard } from "../cassettes/tape.ts";
import { MODERATED, statusFailure } from "./_exchange.ts";
import { CallFailure } from "./target.ts";

/**
 * What the traffic from `turn` on adds to the conversation; nothing if no model was asked. Throws
 * a `CallFailure` if what it answered cannot be read.
 */
export function trafficTranscript(
  heard: readonly Heard[],
  { turn = 0, ...known }: Asked & { readonly turn?: number } = {},
): Json[] | undefined {
  const asked = heard.filter(({ request: { method, path, body }, response }) =>
    response && asksModel(method, path, body)
  );
  const exchanges = asked.map(({ request, response }) => {
    const { status, body } = response!;
    const isModerated = status >= 400 &&
      statusFailure(status, new Headers(), body, "").consequence.moderated;
    return { request, response: isModerated ? { status: 200, body: MODERATED } : response! };
  });
  try {
    const from = asked.findIndex((each) => each.turn >= turn);
    return from === -1
      ? undefined
      : entriesOfExchanges(exchanges, { ...known, from, hasEnded: true }).slice(from).flat();
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    throw new CallFailure(`the model's response is unreadable: ${error.message}`);
  }
}
