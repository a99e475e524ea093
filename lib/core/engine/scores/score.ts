/** A suite's `scores`: how each is written, and what it makes of one trial. */

import { EVERY } from "../../../base/json/path.ts";
import { field, isList, isNumber, isObject } from "../../../base/json/value.ts";
import type { Json, Pointer } from "../../../base/json/value.ts";
import { described, either, entriesOf, object, refine } from "../../../base/shape/combinators.ts";
import { name, number, share, text, word } from "../../../base/shape/scalars.ts";
import { Reading, type Shape } from "../../../base/shape/shape.ts";
import { bestLikeness, LIKENESSES } from "../../../base/text/likeness.ts";
import { type Path, path } from "../../assertions/path.ts";
import type { ScoreKind, ScoreValues } from "../../results/scores.ts";
import { isUsable, type Trial } from "../../results/trial.ts";

/** One entry under a score's `min`. A measure by label that names none is for every label. */
export interface Minimum {
  readonly measure: keyof ScoreValues;
  readonly label?: string;
  readonly min: number;
  /** A trial with no value counts as 0, which would meet it. So such a trial fails it instead. */
  readonly needsEveryValue?: boolean;
  /** Where it is under `min`. */
  readonly at: Pointer;
}

export interface Score {
  readonly name: string;
  readonly by: ScoreKind;
  readonly actual: Path;
  readonly expected: Path;
  readonly minimums: readonly Minimum[];
}

const onePath = refine(
  path,
  (path, reading) =>
    path.steps.includes(EVERY)
      ? reading.reject("a score reads one value of each trial", "write the path without *")
      : path,
);

const byLabel = either(share, entriesOf(text, share));

const ofLabels = object({
  accuracy: share,
  macro_f1: share,
  weighted_f1: share,
  precision: byLabel,
  recall: byLabel,
  f1: byLabel,
});

function scoreShape(by: Shape<ScoreKind>, min: Shape<object>, reads: "actual" | "both" = "both") {
  return object({
    by: described("How it is measured.", by),
    actual: described("The path of the answer; $ by default.", onePath),
    ...reads === "both" &&
      { expected: described("The path of the right answer; @expected by default.", onePath) },
    min: described("The least that it may come to. Without this it is only shown.", min),
  }, ["by"]) as Shape<{ by: ScoreKind; actual?: Path; expected?: Path; min?: object }>;
}

const likeness = scoreShape(word("edit", "token_f1", "rouge_l"), object({ mean: share }));

const KINDS: Record<ScoreKind, typeof likeness> = {
  classification: scoreShape(word("classification"), ofLabels),
  value: scoreShape(word("value"), object({ mean: refine(number, Number) }), "actual"),
  edit: likeness,
  token_f1: likeness,
  rouge_l: likeness,
};

/** Reads a score's `by`. */
export const scoreKind: Shape<ScoreKind> = word(...Object.keys(KINDS) as ScoreKind[]);

const written: typeof likeness = {
  expects: "an object",
  schema: { anyOf: [...new Set(Object.values(KINDS))].map(({ schema }) => schema) },
  fits: isObject,
  read(value, reading) {
    const by = field(value, "by");
    const chosen = by === undefined
      ? reading.reject('"by" is missing', `add one of ${scoreKind.expects}`)
      : reading.child("by", scoreKind, by);
    const score = chosen && KINDS[chosen].read(value, reading);
    const whole = (path: string) => path.replace(/^@output(\.|$)|^\$$/, "");
    const isOwn = score && chosen !== "value" &&
      whole(score.actual?.text ?? "$") === whole(score.expected?.text ?? "@expected");
    const help = 'let "actual" lead to the answer, and "expected" to the right one';
    return isOwn ? reading.reject("the score compares a value with itself", help) : score;
  },
};

export const scoresShape: Shape<Score[]> = refine(
  entriesOf(name, written),
  (entries) =>
    entries.map(([name, { by, actual, expected, min = {} }]) => ({
      name,
      by,
      actual: actual ?? new Reading().read(path, "$")!,
      expected: expected ?? new Reading().read(path, "@expected")!,
      minimums: Object.entries(min).flatMap(([key, limit]): Minimum[] => {
        const measure = key as keyof ScoreValues;
        return typeof limit === "number"
          ? [{ measure, min: limit, needsEveryValue: by === "value" && limit <= 0, at: [key] }]
          : (limit as [string, number][]).map(([label, min]) => ({
            measure,
            label,
            min,
            at: [key, label],
          }));
      }),
    })),
);

/** What one trial adds to a score: two labels, or a number. Nothing in it is masked. */
export type Mark = {
  /** The right label. */
  readonly expected?: string;
  /** It has nothing to be compared with. */
  readonly unlabelled?: boolean;
  /** Absent if there was no usable answer. */
  readonly actual?: string | number;
};

/** Throws a `RangeError` for texts that are too long to compare. */
export function markOf({ by, actual, expected }: Score, trial: Trial): Mark {
  const answer = isUsable(trial) ? actual.follow(trial)[0].value : undefined;
  if (by === "value") {
    return { actual: isNumber(answer) || typeof answer === "boolean" ? Number(answer) : undefined };
  }
  const right = expected.follow(trial)[0].value;
  if (by === "classification") {
    const label = labelOf(right);
    return label === undefined
      ? { unlabelled: true }
      : { expected: label, actual: labelOf(answer) };
  }
  const texts = (isList(right) ? right : [right]).flatMap((each) => labelOf(each) ?? []);
  if (texts.length === 0) return { unlabelled: true };
  const given = labelOf(answer);
  return { actual: given === undefined ? given : bestLikeness(LIKENESSES[by], given, texts) };
}

/** What a mark adds to the mean or the accuracy. */
export function worthOf({ expected, actual }: Mark): number {
  return typeof actual === "number" ? actual : Number(actual !== undefined && actual === expected);
}

/** The number 1 from a model is the text "1" from a spreadsheet. An empty cell is no label. */
function labelOf(value: Json | undefined): string | undefined {
  const isLabel = typeof value === "string"
    ? value.trim() !== ""
    : isNumber(value) || typeof value === "boolean";
  return isLabel ? String(value) : undefined;
}
