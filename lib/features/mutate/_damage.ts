/** What one mutant changed in its trial, as the lines of a diff. */

import { differences } from "../../base/json/differences.ts";
import { formatPointer } from "../../base/json/path.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { commonPrefix, excerpt } from "../../base/text/diff.ts";
import { plural } from "../../base/text/wording.ts";
import { preview } from "../../core/results/evidence.ts";
import { maskedCall, type Message, type ToolCall, type Trial } from "../../core/results/trial.ts";
import { PART } from "../../core/secrets/mask.ts";
import { hasMask, type Masked } from "../../core/secrets/masked.ts";

const MOST_LINES = 6;
const VALUE_WIDTH = 120;

type Hide = (value: Json) => Masked<Json>;
type Step = Message | ToolCall;

/** `hide` gets each value whole, before anything is compared or cut. */
export function damageLines(before: Trial, after: Trial, hide: Hide): string[] {
  const [was, now] = [before, after].map((trial) => answerOf(trial, hide));
  const changed = fieldLines(was, now);
  const lines = changed.length > 0 ? changed : stepLines(stepsOf(before), stepsOf(after), hide);
  if (lines.length <= MOST_LINES) return lines;
  return [
    ...lines.slice(0, MOST_LINES),
    `  … and ${plural(lines.length - MOST_LINES, "more line")}`,
  ];
}

function answerOf(
  { actual = null, raw = null, extracted, stop, metrics }: Trial,
  hide: Hide,
): Json {
  const output = { "@output": hide(actual), "@raw": extracted ? hide(raw) : null };
  return { ...output, "@stop": stop ?? null, "@metrics": hide(metrics) };
}

function fieldLines(before: Json, after: Json): string[] {
  return [...differences(before, after)].flatMap(({ pointer, expected, actual }) => {
    // No detector knows a key that is cut short, or a card number with one digit changed.
    const isDerived = actual !== undefined && hasMask(expected ?? null);
    const texts = typeof expected === "string" && typeof actual === "string";
    const line = (sign: string, value?: Json) => {
      if (value === undefined) return [];
      const part = texts && value !== PART
        ? excerpt(value as string, commonPrefix(expected, actual))
        : value;
      return `${sign} ${formatPointer(pointer)}: ${preview(part, VALUE_WIDTH)}`;
    };
    return [line("-", expected), line("+", isDerived ? PART : actual)].flat();
  });
}

/** What was said and called, in order. */
function stepsOf({ messages, calls = [], timing }: Trial): Step[] {
  const said = (message: Message) => message.text === "" ? [] : [message];
  if (!messages || !timing) return [...messages?.flatMap(said) ?? [], ...calls];
  const made = Map.groupBy(calls, (_, index) => timing[index].message);
  return messages.flatMap((message, at) => [...said(message), ...made.get(at) ?? []]);
}

function stepLines(before: readonly Step[], after: readonly Step[], hide: Hide): string[] {
  // A mutant shares with its trial every call that it leaves alone.
  const keysOf = (steps: readonly Step[]) => steps.map((step) => "text" in step ? step.text : step);
  const [old, fresh] = [keysOf(before), keysOf(after)];
  const head = commonPrefix(old, fresh);
  const tail = commonPrefix(old.slice(head).reverse(), fresh.slice(head).reverse());
  const between = (steps: readonly Step[], others: ReadonlySet<unknown>) =>
    steps.slice(head, steps.length - tail).filter((step) =>
      !("text" in step && others.has(step.text))
    );
  const [removed, added] = [between(before, new Set(fresh)), between(after, new Set(old))];
  const nameOf = (step: Step) => "text" in step ? step.role : step.name;
  if (removed.length === 1 && added.length === 1 && nameOf(removed[0]) === nameOf(added[0])) {
    return fieldLines(fieldsOf(removed[0], hide), fieldsOf(added[0], hide));
  }
  const line = (sign: string) => (step: Step) => {
    const value = "text" in step ? step.text : step.raw_args ?? step.args ?? null;
    return `${sign} ${hide(nameOf(step))} ${preview(hide(value), VALUE_WIDTH)}`;
  };
  const lines = [...removed.map(line("-")), ...added.map(line("+"))];
  // The step before shows where: which call is made twice, or which question goes unasked.
  return lines.length > 0 && head > 0 ? [line(" ")(before[head - 1]), ...lines] : lines;
}

function fieldsOf(step: Step, hide: Hide): JsonObject {
  if ("text" in step) return { [step.role]: hide(step.text) };
  const { args = null, result = null, failed } = maskedCall(step, hide);
  return { args, result, failed };
}
