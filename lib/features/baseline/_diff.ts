/** How a case's outputs and calls differ from the baseline's, leaving out the paths that churn. */

import { EVERY, parseSteps, type Step } from "../../base/json/path.ts";
import { canonical } from "../../base/json/stringify.ts";
import { isList, isObject, type Json } from "../../base/json/value.ts";
import { diffLines } from "../../base/text/diff.ts";
import { wholeText } from "../../core/engine/sample.ts";
import { type Evidence, inputError } from "../../core/results/diagnostic.ts";
import { diffFields, preview } from "../../core/results/evidence.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { diffCalls, wholeCalls } from "./_call_diff.ts";
import { mapOutput } from "./_masking.ts";
import type { CaseChange, Sides } from "./results.ts";
import type { Output } from "./snapshot.ts";

/** An ignored path, as steps into an {@linkcode Output}. */
export function ignoredSteps(path: string): Step[] {
  const steps = parseSteps(path);
  if (steps) {
    const part = new Map<Step, string>([["@calls", "tool_calls"], ["@requests", "requests"]]).get(
      steps[0],
    );
    return part ? [part, ...steps.slice(1)] : ["actual", ...steps];
  }
  throw inputError("usage", `the ignored path "${path}" has an empty step`, {
    help: 'write "$" for the whole output, and "\\." for a dot within a key',
  });
}

/** A copy without whatever `steps` lead to. */
function without(value: Json, [step, ...rest]: readonly Step[]): Json {
  const pruned = (item: Json) => rest.length === 0 ? [] : [without(item, rest)];
  if (isList(value)) {
    return value.flatMap((item, index) =>
      step === EVERY || step === `${index}` || step === `${index - value.length}`
        ? pruned(item)
        : [item]
    );
  }
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) =>
      step === EVERY || step === key ? pruned(item).map((left) => [key, left]) : [[key, item]]
    ),
  );
}

/** How a diff is shown. With `samples`, what it cuts is also given whole. */
export interface DiffOptions {
  readonly sides?: Sides;
  readonly samples?: boolean;
}

/** Empty if both sides have the same distinct outputs, or if one has none to compare. */
export function diffOutputs(
  before: readonly Output[],
  after: readonly Output[],
  ignored: readonly (readonly Step[])[],
  remask: (text: string) => Masked,
  { sides, samples }: DiffOptions = {},
): Pick<CaseChange, "diff" | "whole_values"> {
  if (before.length === 0 || after.length === 0) return { diff: [] };
  if (canonical(before) === canonical(after)) return { diff: [] };
  const distinct = (outputs: readonly Output[]) =>
    new Map(outputs.map((output) => {
      const compared = ignored.reduce(without, mapOutput(output, remask) as Json) as Output;
      return [canonical(compared), compared];
    }));
  const [old, today] = [distinct(before), distinct(after)];
  const only = (side: typeof old, other: typeof old) =>
    [...side].filter(([key]) => !other.has(key)).map(([, output]) => output);
  const [lost, gained] = [only(old, today), only(today, old)];
  if (lost.length + gained.length === 0) return { diff: [] };

  const [[a], [b]] = [[...lost, ...old.values()], [...gained, ...today.values()]];
  const [was, now] = [sides?.before ?? "baseline", sides?.after ?? "today"];
  const parts = [
    { name: "output", lines: diffActual(a.actual, b.actual), of: ({ actual }: Output) => actual },
    {
      name: "calls",
      lines: diffCalls(a.tool_calls, b.tool_calls),
      of: ({ tool_calls }: Output) => tool_calls && wholeCalls(tool_calls),
    },
    {
      name: "requests",
      lines: diffFields(a.requests ?? [], b.requests ?? [], ["@requests"]),
      of: ({ requests }: Output) => requests,
    },
  ].filter(({ lines }) => lines.length > 0);
  const diff: Evidence[] = parts.map(({ name, lines }) => (
    { label: `${name} (- ${was}, + ${now})`, lines }
  ));
  if (old.size > 1 || today.size > 1) {
    const text = `distinct outputs: ${gained.length} of ${now}'s ${today.size} new, ` +
      `${lost.length} of ${sides?.before ?? "the baseline"}'s ${old.size} gone`;
    diff.push({ label: "trials", text });
  }
  if (!samples) return { diff };
  const whole_values = parts.filter(({ lines }) => lines.some((line) => line.includes("…")))
    .flatMap(({ name, of }) => [...whole(`- ${name}`, of(a)), ...whole(`+ ${name}`, of(b))]);
  return { diff, whole_values };
}

function whole(label: string, value: Json | undefined): Evidence[] {
  if (value === undefined || value === "") return [];
  return [{ label, text: wholeText(value), whole: true }];
}

function diffActual(before: Json | undefined, after: Json | undefined): string[] {
  if (before === after) return [];
  if (before === undefined || after === undefined) {
    return [`- ${shown(before)}`, `+ ${shown(after)}`];
  }
  const isProse = typeof before === "string" && typeof after === "string";
  return isProse && (before + after).includes("\n")
    ? diffLines(before, after)
    : diffFields(before, after);
}

function shown(value: Json | undefined): string {
  return value === undefined ? "(not recorded)" : preview(value, 100);
}
