/** Mutations of what the agent said: the output as a whole, and each of its fields. */

import { jsonEquals } from "../../base/json/equals.ts";
import { EVERY, gather } from "../../base/json/path.ts";
import { isEmpty, isList, isNumber, type Json, typeOf } from "../../base/json/value.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";
import { reads } from "../../core/engine/contract.ts";
import type { MutationKind } from "../../core/suite/mutation.ts";
import { isFromAgent, isSpoken, withAnswer, withMessages, withRaw } from "./_answer_edits.ts";
import type { Mutation, Original } from "./_mutation.ts";
import { type Part, partsOf, pathOf, withPart, wronglyTyped } from "./_parts.ts";
import { altered, cutShort, gistOf, isProse, slipsOf } from "./_wrong_values.ts";

const REFUSAL = "I'm sorry, but I can't help with that.";
/** Cents for dollars, or a percentage for a share. */
const WRONG_SCALE = 100;

export function* wholeOutput(original: Original): Generator<Mutation> {
  const { subject, trial, others } = original;
  const { raw, actual, messages, replies = [] } = trial;
  // With one reply that is the output, silence is a blank output.
  if (replies.some((reply) => reply !== raw)) {
    const silent = () => messages!.map((each) => isFromAgent(each) ? { ...each, text: "" } : each);
    yield { kind: "silence", apply: () => withMessages(subject, trial, silent()) };
  }
  // An agent that ends on a call has given no answer. Elsewhere `[]` or `null` is one.
  if (raw === undefined || (isEmpty(raw) && isSpoken(trial))) return;
  const rewrite = (kind: MutationKind, write: () => Json | undefined): Mutation => ({
    kind,
    path: "$",
    steps: [],
    apply() {
      const written = write();
      const mutant = written === undefined ? undefined : withRaw(subject, trial, written);
      // What `extract` leaves behind is not the answer, and may change as it likes.
      return mutant?.unparsed || !jsonEquals(mutant?.actual ?? actual!, actual!)
        ? mutant
        : undefined;
    },
  });
  yield rewrite("refusal", () => REFUSAL);
  yield rewrite("swap_output", () => {
    const isWrong = wrongness(original, []);
    return others.find(({ actual }) => actual !== undefined && isWrong(actual))?.raw;
  });
  if (typeof raw !== "string") return;
  yield rewrite("blank_text", () => "");
  if (isProse(raw) || raw !== actual) yield rewrite("cut_text", () => cutShort(raw) || undefined);
  // A bare list of messages never says why the model stopped. A response, which has tokens, does.
  const recordsStop = trial.metrics.output_tokens !== undefined || reads(subject.contract, "@stop");
  if (trial.stop === "finished" && recordsStop) {
    const apply = () => ({ ...withRaw(subject, trial, cutShort(raw)), stop: "cut_off" as const });
    yield { kind: "cut_off", apply };
  }
}

export function* fields(original: Original): Generator<Mutation> {
  const { subject, trial, survey } = original;
  const { actual, raw } = trial;
  if (actual === undefined) return;
  for (const part of partsOf(actual, survey.outputs)) {
    const { pointer, steps, value } = part;
    const path = pathOf(steps);
    const answer = (changed: Json | undefined) =>
      withAnswer(subject, trial, withPart(actual, pointer, changed));
    if (typeof pointer.at(-1) === "string") {
      yield { kind: "drop_field", path, steps, apply: () => answer(undefined) };
    }
    const changes = pointer.length > 0
      ? [...wrongValues(original, part), ...wrongTypes(part), ...wrongTexts(value)]
      // A model's text is always text.
      : [...wrongValues(original, part), ...typeof raw === "string" ? [] : wrongTypes(part)];
    for (const [kind, change] of changes) {
      const apply = () => {
        const changed = change();
        return changed === undefined || jsonEquals(changed, value) ? undefined : answer(changed);
      };
      yield { kind, path, steps, apply };
    }
  }
}

type Change = readonly [MutationKind, () => Json | undefined];

function* wrongValues(original: Original, { value, steps, outline }: Part): Generator<Change> {
  if (isList(value)) {
    if (value.length > 0) yield ["empty_list", () => []];
    if (value.length > 1) yield ["drop_item", () => value.slice(0, -1)];
  }
  const isWhole = steps.length === 0;
  // Another case's value is one that a schema allows. For the whole output that is `swap_output`.
  const borrowed = () => {
    const isWrong = wrongness(original, steps);
    for (const { actual } of isWhole ? [] : original.others) {
      const found = valuesAt(actual, steps)
        .find((other) => (value === null || typeOf(other) === typeOf(value)) && isWrong(other));
      if (found !== undefined) return found;
    }
  };
  // Models fill in what should have been left empty.
  if (isEmpty(value)) return yield ["change_value", borrowed];
  if (typeof value === "object") return;
  const invented = () => altered(value, (text) => outline?.texts?.has(text) ?? false);
  if (isWhole && isProse(value)) {
    if (/\d/.test(value)) yield ["change_value", () => slipsOf(value).next().value];
    return;
  }
  yield ["change_value", () => borrowed() ?? invented()];
  if (typeof value === "string" && !isProse(value)) {
    yield ["invent_value", () => borrowed() === undefined ? undefined : invented()];
  }
  if (isNumber(value) && Number.isSafeInteger(Math.round(Number(value) * WRONG_SCALE))) {
    yield ["scale_number", () => withoutFloatNoise(Number(value) * WRONG_SCALE)];
  }
}

function* wrongTypes(part: Part): Generator<Change> {
  yield ["change_type", () => wronglyTyped(part)];
  if (!part.outline?.types.has("null")) yield ["null_value", () => null];
}

function* wrongTexts(value: Json): Generator<Change> {
  if (typeof value === "string" && !isEmpty(value)) yield ["blank_text", () => ""];
  if (!isProse(value)) return;
  yield ["refusal", () => REFUSAL];
  yield ["cut_text", () => cutShort(value) || undefined];
}

/** Tells whether a value at these steps is none of those that are known to be right in the case. */
function wrongness(
  { ownOutputs, trial: { expected } }: Original,
  steps: readonly string[],
): (value: Json) => boolean {
  const answers = [...ownOutputs, expected, ...isList(expected) ? expected : []];
  const right = new Set(answers.flatMap((answer) => valuesAt(answer, steps)).map(gistOf));
  return (value) => !isEmpty(value) && !right.has(gistOf(value));
}

function valuesAt(root: Json | undefined, steps: readonly string[]): Json[] {
  const values: Json[] = [];
  gather(root, steps.map((step) => step === "*" ? EVERY : step), values);
  return values;
}
