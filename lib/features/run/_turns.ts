/** Makes one record of the answers that an agent gave turn by turn. */

import type { Json, JsonObject } from "../../base/json/value.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";
import type { ScriptMessage } from "../../core/engine/case.ts";
import type { Stop, ToolCall } from "../../core/results/trial.ts";
import { TURNS } from "../../core/transcripts/transcript.ts";
import type { Answer } from "./_answer.ts";
import { textOf } from "./_output.ts";

/** What an agent was newly told, and its answer. */
export interface Turn {
  readonly told: readonly ScriptMessage[];
  readonly answer: Answer;
  /** Its transcript is this turn's traffic, in which no call is an earlier turn's. */
  readonly isHeard: boolean;
  /** How the answer ended, if the transcript's last response was not the answer. */
  readonly stop?: Stop;
}

/** These add up, if every turn has them. Of a team's own metrics, the last turn's stand. */
const SUMMED = ["latency_ms", "cost_usd", "input_tokens", "output_tokens"];

export function joinTurns(turns: readonly Turn[]): JsonObject {
  const all = turns.map(({ answer }) => answer.recorded);
  const { actual, error, metrics: last } = all.at(-1)!;
  const metrics: Record<string, number> = { ...last };
  for (const name of SUMMED) {
    const sum = all.reduce((sum, { metrics }) => sum + (metrics?.[name] ?? NaN), 0);
    if (Number.isNaN(sum)) delete metrics[name];
    else metrics[name] = withoutFloatNoise(sum);
  }
  const listed = all.flatMap(({ transcript, tool_calls }) => transcript && tool_calls || []);
  return {
    ...actual !== undefined && { actual },
    transcript: { [TURNS]: turns.map(turnJson) },
    ...listed.length > 0 && { tool_calls: listed },
    metrics,
    ...error !== undefined && { error },
  };
}

/** Calls that are only listed become a transcript, so that they keep their place among the turns. */
function turnJson({ told, answer, isHeard, stop }: Turn): Json {
  const { record, recorded: { actual, tool_calls } } = answer;
  const reply = actual === undefined ? undefined : textOf(actual);
  const transcript = record.transcript ??
    (tool_calls &&
      [...tool_calls.flatMap(chatMessages), { role: "assistant", content: reply ?? "" }]);
  return {
    told,
    ...reply !== undefined && { reply },
    ...transcript && { transcript },
    ...isHeard && { heard: true },
    ...stop && { stop },
  };
}

function chatMessages({ name, args, raw_args, result, failed }: ToolCall, index: number): Json[] {
  const id = `call-${index}`;
  return [
    { role: "assistant", tool_calls: [{ id, name, arguments: raw_args ?? args ?? {} }] },
    { role: "tool", tool_call_id: id, content: result, is_error: failed },
  ];
}
