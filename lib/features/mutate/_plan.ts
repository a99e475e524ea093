/** Works out which mutants to make of a sample, and gathers them by kind and place. */

import { someText } from "../../base/json/texts.ts";
import { getOrInsert, increment } from "../../base/maps.ts";
import { hashText } from "../../base/text/hash.ts";
import { textsOf } from "../../core/engine/trial.ts";
import type { Trial } from "../../core/results/trial.ts";
import { Survey } from "../survey/survey.ts";
import { callArguments } from "./_arguments.ts";
import { calls, order, results } from "./_calls.ts";
import { leaks } from "./_leaks.ts";
import { metrics } from "./_metrics.ts";
import type { Family, Mutation, Original } from "./_mutation.ts";
import { fields, wholeOutput } from "./_outputs.ts";
import type { Kept } from "./_sample.ts";
import type { MutationSite } from "./results.ts";

const FAMILIES: readonly Family[] = [
  wholeOutput,
  fields,
  leaks,
  calls,
  order,
  results,
  callArguments,
  metrics,
];

/** How many other cases are looked through for a wrong answer. */
const MOST_OTHERS = 30;

/** Either is some seconds of judging. Work is the sum of the mutants' weights. */
const MOST_MUTANTS = 25_000;
const MOST_WORK = 400e6;
/** Visiting a key or a value costs about as much as reading this many characters. */
const WEIGHT_OF_A_VALUE = 30;

/** A mutation of the trial at `index` in a case. */
interface Planned {
  readonly kept: Kept;
  readonly index: number;
  readonly mutation: Mutation;
}

/** One regression: the same damage, in every trial where it applies. */
export interface Regression {
  readonly site: MutationSite & Pick<Mutation, "steps">;
  readonly planned: Planned[];
}

export interface Plan {
  /** The cases that were taken, in the suite's order. */
  readonly cases: readonly Kept[];
  readonly survey: Survey;
  readonly regressions: readonly Regression[];
}

/** Takes cases from `ranked`: all of them or, if `isBounded`, until there is enough to do. */
export function planOf(ranked: readonly Kept[], isBounded: boolean): Plan {
  const survey = new Survey();
  const passing = ranked.map(({ subject, results }) => {
    const trials = results.filter(({ status }) => status === "passed").map(({ trial }) => trial);
    for (const trial of trials) survey.add(subject.id, trial);
    return trials;
  });
  const donors = passing.flatMap((trials, at) => trials.length > 0 ? [at] : []);
  const regressions = new Map<string, Regression>();
  let [taken, mutants, work, donor] = [0, 0, 0, 0];
  const isEnough = () => isBounded && (mutants >= MOST_MUTANTS || work >= MOST_WORK);
  for (; taken < ranked.length && !isEnough(); taken++) {
    const kept = ranked[taken];
    if (passing[taken].length === 0) continue;
    const others = [...donors.slice(donor + 1, donor + MOST_OTHERS), ...donors.slice(0, donor++)]
      .slice(0, MOST_OTHERS).map((at) => passing[at][0]);
    const ownOutputs = passing[taken].map(({ actual }) => actual ?? null);
    for (const [index, { status, trial }] of kept.results.entries()) {
      if (status !== "passed") continue;
      const original = { subject: kept.subject, trial, survey, ownOutputs, others };
      const weight = weightOf(trial);
      for (const [key, mutation] of oneAtEachSite(original, index)) {
        const { planned } = getOrInsert(regressions, key, () => ({ site: mutation, planned: [] }));
        planned.push({ kept, index, mutation });
        mutants++;
        work += weight;
      }
    }
  }
  for (const { planned } of regressions.values()) {
    planned.sort((a, b) => a.kept.position - b.kept.position);
  }
  const cases = ranked.slice(0, taken).sort((a, b) => a.position - b.position);
  return { cases, survey, regressions: [...regressions.values()] };
}

/** How much there is for a check to read. No clock is used, so that the sample never varies. */
function weightOf(trial: Trial): number {
  let weight = 0;
  someText(textsOf(trial), ({ length }) => {
    weight += length + WEIGHT_OF_A_VALUE;
    return false;
  });
  return weight;
}

/** Which item or call is damaged varies from trial to trial, and never from run to run. */
function oneAtEachSite(original: Original, trial: number): Map<string, Mutation> {
  const chosen = new Map<string, Mutation>();
  const counts = new Map<string, number>();
  for (const family of FAMILIES) {
    for (const mutation of family(original)) {
      const { kind, path, tool, before } = mutation;
      const key = JSON.stringify([kind, tool, path, before]);
      const count = increment(counts, key);
      // Replacing the choice one time in `count` gives each the same chance.
      if (count === 1 || hashText(`${original.subject.id} ${trial} ${count}`, 1) % count === 0) {
        chosen.set(key, mutation);
      }
    }
  }
  return chosen;
}
