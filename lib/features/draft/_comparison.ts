/** Drafts the comparison with the right answers, and the score that goes with it. */

import type { JsonObject } from "../../base/json/value.ts";
import { formatCount, plural } from "../../base/text/wording.ts";
import type { Report } from "../../core/results/report.ts";
import { shareLimit } from "../survey/limits.ts";
import type { Survey } from "../survey/survey.ts";

const EXPECTED = { $from: "@expected" };

/** Half of the words or characters: enough to tell an answer from a miss. */
const LEAST_LIKENESS = 0.5;

export interface AnswerCheck {
  readonly check: JsonObject;
  readonly score?: { readonly name: string; readonly by: string; readonly measures: string[] };
}

/** Why there is none, where there might have been, goes to `notes`. */
export function comparisonOf(
  { answers, unspacedAnswers, trials }: Survey,
  notes: string[],
): AnswerCheck | undefined {
  if (answers.count === 0) return undefined;
  if (answers.count < trials) {
    const share = `${formatCount(answers.count)} of ${plural(trials, "trial")}`;
    notes.push(`only ${share} have a right answer, so the draft compares none`);
    return undefined;
  }
  const equals = { equals: { $: EXPECTED } };
  if (answers.labels === trials) {
    const score = { name: "label", by: "classification", measures: ["accuracy", "macro_f1"] };
    return { check: equals, score };
  }
  if (answers.texts < trials) return { check: equals };
  // To token_f1, a sentence in Chinese is one word. A name in a few answers does not count.
  const by = unspacedAnswers * 10 > trials ? "edit" : "token_f1";
  return {
    check: { similar: { $: { value: EXPECTED, by, min: LEAST_LIKENESS } } },
    score: { name: "answer", by, measures: ["mean"] },
  };
}

/** The suite's `scores`. With a `report` on the recordings, they may not fall below it. */
export function scoresOf({ score }: AnswerCheck, report?: Report): JsonObject | undefined {
  if (!score) return undefined;
  const values = report?.suites[0].scores[0].values as Record<string, number> | undefined;
  const min = values &&
    Object.fromEntries(score.measures.map((measure) => [measure, shareLimit(values[measure])]));
  return { [score.name]: { by: score.by, ...min && { min } } };
}

/** The budget that tolerates as many wrong answers as were recorded. */
export function toleranceOf({ summary: { passed, cases } }: Report): JsonObject {
  return passed === cases ? {} : { min_case_pass_rate: shareLimit(passed / cases) };
}
