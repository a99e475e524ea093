/** Makes one record of the answers that an agent gave turn by turn. */

import type { Json, JsonObject } from "../../base/json/value.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";
import type { ScriptMessage } from "../../core/engine/case.ts";
import type { Metrics } from "../../core/results/trial.ts";
import { TURNS } from "../../core/transcripts/transcript.ts";
import type { Answer } from "./_answer.ts";
import { textOf } from "./_output.ts";

/** What an agent was newly told, and its answer. */
export interface Turn {
  readonly told: readonly ScriptMessage[];
  readonly answer: Answer;
  /** The answer's transcript or calls are the agent's own word. */
  readonly isReported: boolean;
  /** We listened to its models, so if there is no `traffic`, it asked none. */
  readonly isHeard: boolean;
  readonly traffic?: readonly Json[];
}

/** These add up, if every turn has them. */
const SUMMED = ["latency_ms", "cost_usd", "input_tokens", "output_tokens"];

export function joinTurns(turns: readonly Turn[]): JsonObject {
  const all = turns.map(({ answer }) => answer.recorded);
  const { actual, error } = all.at(-1)!;
  return {
    ...actual !== undefined && { actual },
    transcript: { [TURNS]: turns.map(turnJson) },
    metrics: joinMetrics(all.map(({ metrics = {} }) => metrics)),
    ...error !== undefined && { error },
  };
}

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

function turnJson({ told, answer, isReported, isHeard, traffic }: Turn): Json {
  const { record, recorded: { actual, tool_calls } } = answer;
  const own = isReported ? record.transcript : undefined;
  return {
    told,
    ...actual !== undefined && { reply: textOf(actual) },
    ...isHeard && { heard: true },
    ...traffic && { transcript: traffic },
    ...own && { [isHeard ? "reported" : "transcript"]: own },
    ...tool_calls && { calls: tool_calls },
  };
}
