/** The conversation that a trial's model traffic shows. */

import type { Json } from "../../base/json/value.ts";
import type { Stop } from "../../core/results/trial.ts";
import { asksModel, entriesOfExchanges } from "../../core/transcripts/exchanges.ts";
import { TranscriptError } from "../../core/transcripts/read.ts";
import type { Heard } from "../cassettes/tape.ts";
import { readRecord } from "./_answer.ts";
import { MODERATED, statusFailure } from "./_exchange.ts";
import { CallFailure } from "./target.ts";

/**
 * What one `turn` adds to the conversation, or all of them do; nothing if no model was asked. Throws
 * a `CallFailure` if what it answered cannot be read.
 */
export function trafficTranscript(heard: readonly Heard[], turn?: number): Json[] | undefined {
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
    const entries = entriesOfExchanges(exchanges)
      .flatMap((added, at) => turn === undefined || asked[at].turn === turn ? added : []);
    return entries.length === 0 ? undefined : entries;
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    throw new CallFailure(`the model's response is unreadable: ${error.message}`);
  }
}

/**
 * How the response that an agent passed on as its `output` had ended, if that differs from the last
 * one. A later request, such as a guardrail's, says nothing of whether the answer is whole.
 */
export function stopOfAnswer(entries: readonly Json[], output: string): Stop | undefined {
  const read = (transcript: Json) => {
    const answer = readRecord({ transcript });
    return typeof answer === "string" ? undefined : answer.recorded.transcript;
  };
  const whole = read(entries);
  if (!whole || whole.replies.length < 2 || whole.text === output) return undefined;
  const responses = entries.flatMap((entry) => read(entry) ?? []);
  const [source] = responses.filter(({ text = "" }) => text.trim() && output.includes(text.trim()))
    .reverse().sort((a, b) => b.text!.length - a.text!.length);
  return source && source.stop !== whole.stop && source.stop !== "tool_call"
    ? source.stop
    : undefined;
}
