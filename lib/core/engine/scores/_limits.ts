/** Holds what a score came to against its minimums. */

import { nearest } from "../../../base/text/spelling.ts";
import { plural, withoutFloatNoise } from "../../../base/text/wording.ts";
import type { ScoreLimit, ScoreResult } from "../../results/scores.ts";
import type { Minimum } from "./score.ts";

type Measured = Pick<ScoreResult, "values" | "unanswered" | "unlabelled" | "classes">;

/** `label` is the minimum's, as it is shown. */
export function limitOf(
  { measure, min, needsEveryValue }: Minimum,
  label: string | undefined,
  score: Measured,
): ScoreLimit {
  const measured = score.values[measure]!;
  if (typeof measured !== "number" && label === undefined) {
    // A label that was only ever given has no recall, and one that is never expected is no class.
    const expected = score.classes!.filter(({ expected }) => expected > 0).map(({ label }) =>
      label
    );
    label = expected.reduce(
      (worst, each) => measured[each] < measured[worst] ? each : worst,
      expected[0],
    );
  }
  const what = label === undefined ? measure : `${measure} of ${label}`;
  const unknown = (why: string): ScoreLimit => ({
    measure,
    label,
    status: "failed",
    min,
    value: null,
    message: `${what} is not known: ${why}`,
  });
  if (score.unlabelled > 0) {
    return unknown(`${plural(score.unlabelled, "trial has", "trials have")} no expected value`);
  }
  if (needsEveryValue && score.unanswered > 0) {
    return unknown(`${plural(score.unanswered, "trial has", "trials have")} no value`);
  }
  if (typeof measured !== "number" && !Object.hasOwn(measured, label!)) {
    const similar = nearest(label!, Object.keys(measured));
    return unknown(
      `no trial has that label${similar === undefined ? "" : `, though some have "${similar}"`}`,
    );
  }
  const value = typeof measured === "number" ? measured : measured[label!];
  const holds = value >= withoutFloatNoise(min);
  // With more digits where rounding would hide a shortfall.
  const rounded = Number(value.toFixed(3));
  const shown = rounded >= min === holds ? rounded : value;
  const message = `${what} is ${shown}, ${holds ? "meeting" : "under"} the minimum of ${min}`;
  return { measure, label, status: holds ? "passed" : "failed", min, value, message };
}
