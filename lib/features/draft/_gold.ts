/** Tells the columns of labelled data apart: the input, the right answer and the prediction. */

import { jsonEquals } from "../../base/json/equals.ts";
import { formatPointer } from "../../base/json/path.ts";
import { field, type JsonObject } from "../../base/json/value.ts";
import { keyNamed } from "../../core/records/map.ts";
import { inputError } from "../../core/results/diagnostic.ts";

/** A `map` as a suite writes it. */
export type WrittenMap = Readonly<Record<string, string>>;

function names(list: string): string[] {
  return list.split(/\s+/);
}

const GOLD = names(`expected gold gold_label gold_answer expected_output expected_answer
  expected_label ground_truth truth true_label y_true correct_answer ideal`);
/** These may as well be a model's answer, or a rating of one. */
const PERHAPS_GOLD = names("reference references target label answer answers");
const PREDICTIONS = names(`actual pred prediction predicted predicted_label predicted_answer y_pred
  model_output model_answer output response completion`);
const INPUTS = names("input text question prompt sentence query");

/** The entries of a `map` for labelled data that `given` leaves open; none for other records. */
export function guessGold(
  records: readonly JsonObject[],
  allKeys: readonly string[],
  given: WrittenMap,
): WrittenMap {
  const keyOf = (path?: string) => allKeys.find((key) => formatPointer([key]) === path);
  const keys = allKeys.filter((key) => !Object.values(given).includes(formatPointer([key])));
  const agreement = (a: string, b: string) =>
    records.filter((record) => {
      const [one, other] = [field(record, a), field(record, b)];
      return one !== undefined && other !== undefined && one !== "" && jsonEquals(one, other);
    }).length;

  // Beside a prediction, statisticians call the truth "actual".
  const predicted = keyNamed(["predicted", "prediction", "pred"], keys);
  const named = "actual" in given ? keyOf(given.actual) : predicted ?? keyNamed(PREDICTIONS, keys);
  const gold = "expected" in given ? keyOf(given.expected) : keyNamed(GOLD, keys) ??
    (predicted && keyNamed(["actual"], keys)) ??
    keyNamed(PERHAPS_GOLD, keys.filter((key) => named !== undefined && agreement(key, named) > 0));
  if (gold === undefined) return {};
  const input = keyNamed(INPUTS, keys);
  const others = keys.filter((key) => key !== gold && key !== input && key !== "id");
  const isTold = Object.keys(given).some((to) => /^(actual|transcript)\b/.test(to));
  // A model's column is often named after the model, and known only by being right at times.
  const actual = isTold ? undefined : named ?? keyNamed(["answer", "result", "label"], others) ??
    others.find((key) => agreement(key, gold) * 4 > records.length);
  if (!isTold && actual === undefined && others.length === 0) {
    throw inputError("recordings", `the records have right answers in "${gold}", and no outputs`, {
      help: "add a column of outputs, or say where they are with --map actual=PATH",
    });
  }
  return Object.fromEntries(
    Object.entries({ input, expected: gold, actual })
      .flatMap(([ours, key]) => key === undefined ? [] : [[ours, formatPointer([key])]]),
  );
}
