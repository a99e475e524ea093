/** The part of an output that a reviewer judges, and the corrections that reviewers write. */

import { JsonError, parseJson } from "../json/parse.ts";
import { field, type Json } from "../json/value.ts";
import { inputError } from "../results/diagnostic.ts";
import type { ReviewItem } from "../results/review.ts";

type Judged = Pick<ReviewItem, "actual" | "validations">;

/** Whether the agent was asked for `{"result", "confidence"}`. */
export function hadHarness({ validations }: Pick<Judged, "validations">): boolean {
  return validations.some(({ rule }) => rule === "result_field_present");
}

/** Under the harness a reviewer may give the right result alone. */
export function asOutput(corrected: Json, item: Judged): Json {
  return hadHarness(item) && field(corrected, "result") === undefined
    ? { result: corrected }
    : corrected;
}

/**
 * Reads a correction as it was typed: as JSON if it is JSON, and otherwise as text. Where the
 * answer was text, `1969` is text too; where it was not, broken JSON is a slip and is refused.
 */
export function parseCorrection(typed: string, item: Judged): Json {
  const harness = hadHarness(item);
  const answer = harness ? field(item.actual, "result") : item.actual;
  const written = typed.trim();
  if (typeof answer === "string" && !/^[[{"]/.test(written)) return written;
  try {
    return parseJson(written);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const meantAsJson = typeof answer === "string"
      ? harness && written.startsWith("{")
      : /^[[{]/.test(written);
    if (!meantAsJson) return written;
    throw inputError("review", `the corrected output is not valid JSON: ${error.message}`, {
      help: "mend it, or put it in double quotes if it is meant as text",
    });
  }
}
