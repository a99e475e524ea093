/** Judges with a configuration that has references, by compiling it anew for each trial. */

import { isObject, type Json, type Pointer } from "../../base/json/value.ts";
import { scoped } from "../results/trial.ts";
import { allOf } from "./_paths.ts";
import { DataReading, type Reference, resolve, unusable } from "./_references.ts";
import type { Assertion, Judge, Resources, Violation } from "./assertion.ts";
import { named } from "./violation.ts";

/** What does not change from one trial of a case to the next. */
const STEADY_ROOTS = ["@expected", "@meta", "@input"];

/** `depth` is how many steps lead to the check within its file. */
export function resolvingJudge(
  assertion: Assertion,
  config: unknown,
  resources: Resources,
  written: Json,
  depth: number,
): Judge {
  const judgeOf = (part: unknown, key?: string): Judge => (outer) => {
    const trial = scoped(outer);
    const entry = [key === undefined ? [] : [named(key)]];
    const { config, sources, faults } = resolve(part, trial, depth);
    const reading = new DataReading();
    const judge = faults.length > 0
      ? undefined
      : assertion.compile(config, reading, resources, written);
    const unfit = [
      ...faults,
      ...reading.mistakes.map((mistake) => unusable(mistake, key === undefined ? [] : [key])),
    ];
    // A failure cannot go by a value that the next run of the same agent may change.
    const isSteady = sources.every(({ reference }) =>
      STEADY_ROOTS.includes(reference.path.origin[0])
    );
    const factsAt = (at: Pointer) =>
      sources.flatMap(({ reference, fact }) => bearsOn(reference, at, depth) ? fact : []);
    return (unfit.length > 0 ? unfit : judge!(trial)).map((violation): Violation => ({
      ...violation,
      identities: isSteady && unfit.length === 0 ? violation.identities : entry,
      facts: [...violation.facts ?? [], ...factsAt(violation.at ?? [])],
    }));
  };
  // A reference that leads nowhere must not hide what the other entries of `{P: ...}` find.
  if (!Array.isArray(config) || !isObject(written)) return judgeOf(config);
  const keys = Object.keys(written);
  return allOf(config.map((entry, index) => judgeOf([entry], keys[index])));
}

/** Whether a reference is within the part of the configuration at `at`, or that within it. */
function bearsOn(reference: Reference, at: Pointer, depth: number): boolean {
  return reference.at.slice(depth).every((step, index) => index >= at.length || step === at[index]);
}
