/** The part of an output that a reviewer judges, and the corrections that reviewers write. */

import { JsonError, parseJson, tryParseJson } from "../../base/json/parse.ts";
import { describeType, field, isObject, type Json } from "../../base/json/value.ts";
import { hadHarness } from "../../core/engine/harness.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import type { ReviewItem } from "./results.ts";

type Judged = Pick<ReviewItem, "actual" | "validations">;

/** How a correction is to be read: as the answer itself, in text or in JSON. */
export type Notation = "text" | "json";

/** Under the harness it is the `result`, and otherwise the whole output. */
export function answerOf(item: Judged): Json | undefined {
  return hadHarness(item) ? field(item.actual, "result") : item.actual;
}

function outputWith(answer: Json, item: Judged): Json {
  return hadHarness(item) ? { result: answer } : answer;
}

/** The output that a correction stands for. Under the harness the result alone will do. */
export function asOutput(corrected: Json, item: Judged): Json {
  return isWholeOutput(corrected, item) ? corrected : outputWith(corrected, item);
}

/** An answer may have a `result` key of its own, so it goes by which of the two this is like. */
function isWholeOutput(corrected: Json, item: Judged): boolean {
  if (!isObject(corrected) || field(corrected, "result") === undefined) return false;
  const answer = answerOf(item);
  const has = (value: Json | undefined, key: string) => field(value, key) !== undefined;
  if (Object.keys(corrected).some((key) => has(answer, key) && !has(item.actual, key))) {
    return false;
  }
  if (has(corrected, "confidence") && !has(answer, "confidence")) return true;
  return resultDepth(corrected) > resultDepth(answer);
}

function resultDepth(value: Json | undefined): number {
  const result = field(value, "result");
  return result === undefined ? 0 : 1 + resultDepth(result);
}

/** The output that a typed correction stands for. Without a `notation`, that is guessed. */
export function parseCorrection(typed: string, item: Judged, notation?: Notation): Json {
  if (notation === undefined) return guessedOutput(typed.trim(), item);
  return outputWith(notation === "text" ? withoutStraySpace(typed, item) : parsed(typed), item);
}

/** Nobody sees white space at either end, so a correction has there only what the answer had. */
function withoutStraySpace(typed: string, item: Judged): string {
  const answer = answerOf(item);
  const was = typeof answer === "string" && answer.trim() !== "" ? answer : "";
  const before = typed === typed.trimStart() ? "" : was.slice(0, -was.trimStart().length);
  const after = typed === typed.trimEnd() ? "" : was.slice(was.trimEnd().length);
  return before + typed.trim() + after;
}

const LIKE_JSON = /^\s*[[{"]/;

/**
 * A correction is JSON if it is JSON, and otherwise text. Where the answer was text, `1969` is text
 * too, and so is `[1]` if the answer began like that. Where it was not, broken JSON is a slip.
 */
function guessedOutput(written: string, item: Judged): Json {
  const answer = answerOf(item);
  const wasText = typeof answer === "string";
  const value = tryParseJson(written);
  if (wasText && (LIKE_JSON.test(answer) ? !wrapsText(value, item) : !LIKE_JSON.test(written))) {
    return outputWith(written, item);
  }
  const meantAsJson = wasText ? hadHarness(item) && written.startsWith("{") : /^[[{]/.test(written);
  return asOutput(value !== undefined || meantAsJson ? parsed(written) : written, item);
}

/** Whether a correction of text that looks like JSON is no edit of it, but quotes its successor. */
function wrapsText(value: Json | undefined, item: Judged): boolean {
  const answer = (answerOf(item) as string).trim();
  if (typeof value === "string") return !answer.startsWith('"');
  return value !== undefined && hadHarness(item) &&
    isWholeOutput(value, { ...item, actual: { result: tryParseJson(answer) ?? answer } });
}

function parsed(written: string): Json {
  try {
    return parseJson(written);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw inputError("review", `the corrected output is not valid JSON: ${error.message}`, {
      help: "mend it, or add --corrected-as text if it is meant as text",
    });
  }
}

/** `the answer was text, and the correction is a list`, if a correction changes the type. */
export function changeOfType(corrected: Json, item: Judged): string | undefined {
  const [was, is] = [item.actual, corrected]
    .map((actual) => answerOf({ ...item, actual }) ?? null);
  if (was === null || describeType(was) === describeType(is)) return undefined;
  return `the answer was ${describeType(was)}, and the correction is ${describeType(is)}`;
}
