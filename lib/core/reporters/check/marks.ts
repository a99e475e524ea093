/** How a case did in its suite's scores. It may pass every check, and still have a wrong answer. */

import { listed } from "../../../base/text/wording.ts";
import type { CaseResult, CaseStatus } from "../../results/report.ts";
import { isWrong, type TrialMark } from "../../results/scores.ts";
import { Sum } from "../../results/statistics.ts";
import { formatScore } from "./scores.ts";

const MOST_ANSWERS = 3;

/** What a list says of a case. */
export type Grade = CaseStatus | "right" | "wrong" | "scored";

/** `isOnlyScored` is said of the case's suite, where to pass then tells nothing. */
export function gradeOf(
  { status, marks }: Pick<CaseResult, "status" | "marks">,
  isOnlyScored: boolean,
): Grade {
  if (status !== "passed" || !marks) return status;
  if (marks.some(isWrong)) return "wrong";
  if (marks.some(({ expected }) => expected !== undefined)) return "right";
  return isOnlyScored ? "scored" : status;
}

/** For each score, `expected joy, got anger`, the label if it is right, or the case's mean. */
export function markPhrases({ marks = [] }: CaseResult): string[] {
  const byScore = Map.groupBy(marks, ({ score }) => score);
  return Array.from(byScore, ([score, own]) => {
    if (own[0].expected === undefined) return `${score} ${meanPhrase(own)}`;
    return byScore.size > 1 ? `${score}: ${labelPhrase(own)}` : labelPhrase(own);
  });
}

/** A case's figure in a table: `3/4` of its answers right, or its mean in the first score. */
export function markFigure({ marks = [], trials }: CaseResult): string | undefined {
  const own = marks.filter(({ score }) => score === marks[0].score);
  if (own.length === 0) return undefined;
  if (own[0].expected === undefined) return meanPhrase(own);
  return trials > 1 ? `${own.filter((mark) => !isWrong(mark)).length}/${trials}` : undefined;
}

function meanPhrase(marks: readonly TrialMark[]): string {
  return formatScore(Sum.of(marks.map(({ value }) => value)) / marks.length, "mean");
}

function labelPhrase(marks: readonly TrialMark[]): string {
  const [{ expected }, wrong] = [marks[0], marks.filter(isWrong)];
  if (expected === null) return "no expected value";
  if (wrong.length === 0) return expected!;
  const given = [...new Set(wrong.map(({ actual }) => actual ?? "no usable answer"))];
  const share = marks.length > 1 ? ` in ${wrong.length} of ${marks.length} trials` : "";
  return `expected ${expected}, got ${listed(given, "or", MOST_ANSWERS)}${share}`;
}
