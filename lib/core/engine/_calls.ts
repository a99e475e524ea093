/** Joins a trial's own `tool_calls` with those of its transcript, so that neither hides a call. */

import { isEmpty } from "../../base/json/value.ts";
import type { CallTiming, ToolCall, Trial } from "../results/trial.ts";
import type { Recorded } from "./recorded.ts";

/** A listed call stands for the transcript's next call of the same tool, if there is one. */
export function callsOf({ tool_calls, transcript }: Recorded): Pick<Trial, "calls" | "timing"> {
  if (!tool_calls) return transcript && !transcript.isSilentOnCalls ? transcript : {};
  if (!transcript?.calls.length) return { calls: tool_calls };

  const unpaired = new Map<string, number[]>();
  transcript.calls.forEach(({ name }, index) => {
    if (!unpaired.has(name)) unpaired.set(name, []);
    unpaired.get(name)!.push(index);
  });
  const told = [...transcript.calls];
  /** The listed calls that the transcript lacks, by the index of the call that they come before. */
  const extras = Array.from({ length: told.length + 1 }, (): ToolCall[] => []);
  let next = 0;
  for (const call of tool_calls) {
    const index = unpaired.get(call.name)?.shift();
    if (index === undefined) extras[next].push(call);
    else [told[index], next] = [completed(call, told[index]), Math.max(next, index + 1)];
  }

  const calls: ToolCall[] = [];
  const positions = extras.map((before, index) =>
    calls.push(...before, ...told.slice(index, index + 1)) - 1
  );
  const timing = extras.flatMap((before, index): CallTiming[] => {
    const { message = transcript.messages.length, seenFrom } = transcript.timing[index] ?? {};
    const first = index === 0 ? 0 : positions[index - 1] + 1;
    return [
      ...before.map((_, offset) => ({ message, seenFrom: first + offset + 1 })),
      ...seenFrom === undefined ? [] : [{ message, seenFrom: positions[seenFrom - 1] + 1 }],
    ];
  });
  return { calls, timing };
}

/** What a listed call leaves out is as the transcript has it. */
function completed(listed: ToolCall, told: ToolCall): ToolCall {
  const hasArguments = listed.args === undefined || !isEmpty(listed.args);
  return {
    ...hasArguments ? listed : told,
    result: listed.result ?? told.result,
    failed: listed.failed || told.failed,
  };
}
