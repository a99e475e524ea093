/** Makes one record of the answers that an agent gave turn by turn, and of its traffic. */

import { textOf } from "../../base/json/stringify.ts";
import { field, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";
import type { Said } from "../cassettes/cassette.ts";
import { requestsIn, toolCallsIn, trafficTranscript } from "../cassettes/conversation.ts";
import type { Heard } from "../cassettes/conversation.ts";
import type { Metrics } from "../results/trial.ts";
import { REQUESTS, TURNS } from "../transcripts/transcript.ts";
import { type Readable, readRecord } from "./answer.ts";

export class Turns {
  readonly #input: Json;
  readonly #turns: Json[] = [];
  readonly #metrics: Metrics[] = [];

  constructor(input: Json) {
    this.#input = input;
  }

  /**
   * Takes the next turn, with all the traffic so far if that was `heard`. It gives the whole record,
   * and the turn's own if that is readable. Throws a `TranscriptError` if the traffic is not.
   */
  add(said: Said, heard?: readonly Heard[]): { record: Json; last?: Readable } {
    const { answer: own, told = [{ role: "user", content: textOf(this.#input) }] } = said;
    const [turn, given] = [this.#turns.length, readRecord(own)];
    const traffic = heard && isObject(own)
      ? trafficTranscript(heard, {
        turn,
        told: told.flatMap(({ role, content }) => role === "user" ? content as string : []),
        hasGivenCalls: told.some((message) => "tool_calls" in message),
        output: typeof given === "object" ? replyOf(given) : undefined,
      })
      : undefined;
    const isReported = (field(own, "transcript") ?? field(own, "tool_calls")) != null;
    const record = traffic && !isReported ? { ...own as JsonObject, transcript: traffic } : own;
    const last = record === own ? given : readRecord(record);
    if (typeof last !== "object") return { record };

    const ran = heard ? toolCallsIn(heard, turn) : [];
    const { actual, error, tool_calls, metrics = {} } = last.recorded;
    const reported = isReported ? last.record.transcript : undefined;
    this.#metrics.push(metrics);
    this.#turns.push({
      told,
      ...actual !== undefined && { reply: textOf(actual) },
      ...heard && { heard: true },
      ...traffic && { transcript: traffic },
      ...reported && { [heard ? "reported" : "transcript"]: reported },
      ...tool_calls && { calls: tool_calls },
      ...ran.length > 0 && { ran },
    });
    const isOneAccount = !heard || (traffic && !isReported && ran.length === 0);
    const whole = !said.told && isOneAccount ? record as JsonObject : {
      ...actual !== undefined && { actual },
      transcript: { [TURNS]: [...this.#turns] },
      metrics: joinMetrics(this.#metrics),
      ...error !== undefined && { error },
    };
    if (!heard) return { record: whole, last };
    const transcript = { [REQUESTS]: requestsIn(heard), transcript: whole.transcript };
    return { record: { ...whole, transcript }, last };
  }
}

export function replyOf({ recorded: { actual, transcript } }: Readable): string {
  return textOf(actual === undefined ? transcript?.text ?? "" : actual);
}

/** These add up, if every turn has them. */
const SUMMED = ["latency_ms", "cost_usd", "input_tokens", "output_tokens"];

/** Only its owner knows whether a team's own metric is a count or a score, so none is chosen. */
function joinMetrics(all: readonly Metrics[]): Metrics {
  return Object.fromEntries(
    Object.keys(all[0]).flatMap((name) => {
      const values = all.map((metrics) => metrics[name]);
      const sum = withoutFloatNoise(values.reduce((sum, value) => sum + value));
      const [min, max] = [Math.min(...values), Math.max(...values)];
      if (Number.isNaN(sum)) return [];
      if (SUMMED.includes(name)) return [[name, sum]];
      const each = all.length > 1 ? Object.entries({ sum, min, max }) : [];
      return [
        ...min === max ? [[name, min]] : [],
        ...each.map(([how, value]) => [`${name}_${how}`, value]),
      ];
    }),
  );
}
