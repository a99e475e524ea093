/** Lays one trial out as text for people, with the steps at fault marked. */

import { inline, stringify } from "../../base/json/stringify.ts";
import type { Json, Pointer } from "../../base/json/value.ts";
import { truncate } from "../../base/text/wording.ts";
import type { Sample, SampledCall, SampledMessage } from "../results/report.ts";
import { ROOTS, type Trial } from "../results/trial.ts";
import { FORBIDDEN, type Mask, maskCredentials } from "../secrets/mask.ts";
import { laidOut, type Masked, ours } from "../secrets/masked.ts";
import type { Verdict } from "./judge.ts";

/** Of calls, and of messages. */
const MOST_STEPS = 1000;
const VALUE_WIDTH = 20_000;
/** The values of a trial with many steps share this, so that it cannot fill a page by itself. */
const TRIAL_WIDTH = 1_000_000;
const NAME_WIDTH = 60;
/** Past this width a value reads better with a line for each field. */
const ONE_LINE = 60;

/** A trial that was not judged, with nothing left out. */
export function wholeSample(trial: Trial, mask: Mask): Masked<Sample> {
  return sampleOf({ status: "passed", trial, violations: [], unforgivable: false }, 1, mask, true);
}

export function sampleOf(
  result: Verdict,
  number: number,
  mask: Mask,
  isWhole = false,
): Masked<Sample> {
  const { trial } = result;
  const { input, actual, calls = [], messages = [] } = trial;
  const steps = isWhole ? Infinity : MOST_STEPS;
  const [keptCalls, keptMessages] = [calls.slice(0, steps), messages.slice(0, steps)];
  const share = Math.floor(TRIAL_WIDTH / (2 * keptCalls.length + keptMessages.length + 2));
  const room = isWhole ? Infinity : Math.min(share, VALUE_WIDTH);
  const shown = (value: Json, layOut = inline, width = room) =>
    laidOut(textOf, mask.value(value), layOut, width);
  const faults = faultsOf(result, mask);
  const faultsAt = (step: string) => [...faults.get(step) ?? []];

  const said = keptMessages.flatMap(({ role, text }, index): Masked<SampledMessage>[] => {
    const own = faultsAt(`@messages.${index}`);
    if (text === "" && own.length === 0) return [];
    const next = keptCalls.findIndex((_, call) => (trial.timing?.[call].message ?? 0) >= index);
    const calls_before = next === -1 ? keptCalls.length : next;
    return [{ role: maskCredentials<string>(role), text: shown(text), calls_before, faults: own }];
  });
  return {
    trial: number,
    status: result.status,
    input: input === undefined ? undefined : shown(input, spread),
    output: actual === undefined ? undefined : shown(actual, spread),
    output_faults: faultsAt("@output"),
    messages: said,
    later_messages: messages.length - keptMessages.length,
    calls: keptCalls.map((call, index): Masked<SampledCall> => {
      const given = call.raw_args ?? call.args;
      return {
        name: shown(call.name, inline, NAME_WIDTH),
        args: given === undefined ? undefined : shown(given),
        result: call.result === undefined ? undefined : shown(call.result),
        failed: call.failed,
        thread: call.thread,
        faults: faultsAt(`@calls.${index}`),
      };
    }),
    later_calls: calls.length - keptCalls.length,
  };
}

/** The checks that singled out each step, by the step's path. */
function faultsOf({ trial, violations }: Verdict, mask: Mask): Map<string, Set<Masked>> {
  const faults = new Map<string, Set<Masked>>();
  for (const { check: { name }, violation: { calls, path } } of violations) {
    const marked = typeof calls === "object" ? calls : undefined;
    const step = marked ? `@calls.${marked.index}` : path && stepAt(path, trial);
    if (step === undefined) continue;
    const rule = maskCredentials(name);
    const fault = marked?.remark ? ours`${rule}: ${mask.wording(marked.remark)}` : rule;
    faults.set(step, (faults.get(step) ?? new Set<Masked>()).add(fault));
  }
  return faults;
}

/** The step that a path leads into, if it leads into just one. */
function stepAt([root, step]: Pointer, trial: Trial): string | undefined {
  const { calls = [], messages = [], replies = [] } = trial;
  const index = Number(step);
  if (!ROOTS.has(String(root)) || root === "@output" || root === "@raw") return "@output";
  if (Number.isNaN(index)) return undefined;
  if (root === "@calls") return `@calls.${index < 0 ? calls.length + index : index}`;
  if (root === "@messages") return `@messages.${index < 0 ? messages.length + index : index}`;
  if (root !== "@replies") return undefined;
  const reply = replies.at(index);
  const at = messages.findIndex(({ role, text }) => role === "assistant" && text === reply);
  return `@messages.${at}`;
}

/** A value that is masked already, as fully as a page shows any. */
export function wholeText(masked: Json): string {
  return textOf(masked, spread, VALUE_WIDTH);
}

function textOf(masked: Json, layOut: (value: Json) => string, width: number): string {
  const text = typeof masked === "string" ? masked : layOut(masked);
  // A pattern such as "password" often matches only the label of what it is there to protect.
  if (text.includes(FORBIDDEN)) return FORBIDDEN;
  // A slice would keep the whole of a long text alive.
  return text.length > width ? structuredClone(truncate(text, width)) : text;
}

function spread(value: Json): string {
  const line = inline(value);
  return line.length <= ONE_LINE || line.length > VALUE_WIDTH / 2 ? line : stringify(value, 2);
}
