/** Which mutants a suite catches. Every verdict here is the engine's, as `check` would give it. */

import { getOrInsert } from "../../base/maps.ts";
import type { Check } from "../../core/assertions/check.ts";
import type { Case } from "../../core/engine/case.ts";
import { judgeTrial, type Verdict } from "../../core/engine/judge.ts";
import type { Trial } from "../../core/results/trial.ts";
import { withChecks } from "../survey/candidate.ts";
import type { Gates, Swaps } from "./_gates.ts";
import type { Kept } from "./_sample.ts";

/** The damaged form of the trial at `index` in a case, and the verdict on it. */
export interface Mutant {
  readonly kept: Kept;
  readonly index: number;
  readonly result: Verdict;
  /** The checks that it breaks, and that the trial did not. */
  readonly noticedBy: readonly Check[];
}

/** Judges a mutant under `subject`, which is its own case or that case with other checks. */
export function judgeMutant(
  { kept, index }: Pick<Mutant, "kept" | "index">,
  trial: Trial,
  subject: Case,
  strict?: boolean,
): Mutant {
  const result = judgeTrial(subject.contract, trial, strict);
  // A check that cannot be made is exit 2, which is as far from green as a failure is.
  if (result.crash) return { kept, index, result, noticedBy: [result.crash.check] };
  const before = kept.results[index].violations;
  const count = (violations: typeof before, check: Check) =>
    violations.filter((each) => each.check === check).length;
  const noticedBy = [...new Set(result.violations.map(({ check }) => check))]
    .filter((check) => count(result.violations, check) > count(before, check));
  return { kept, index, result, noticedBy };
}

/**
 * Judges the mutants of a suite, one after another. The check that failed one mutant will most
 * likely fail the next. If it does, and no pass rate may forgive that, the verdict is in, and the
 * only other checks worth making are those that would otherwise be listed as idle.
 */
export class MutantJudge {
  /** The checks that have noticed some mutant. */
  readonly #proven = new Set<Check>();
  #latest?: Check;

  constructor(readonly gates: Gates, readonly strict?: boolean) {}

  judge(planned: Pick<Mutant, "kept" | "index">, trial: Trial): Mutant {
    const mutant = this.#caughtAsTheLatest(planned, trial) ??
      judgeMutant(planned, trial, planned.kept.subject, this.strict);
    for (const check of mutant.noticedBy) this.#proven.add(check);
    this.#latest = this.#catcherOf(mutant);
    return mutant;
  }

  #caughtAsTheLatest(planned: Pick<Mutant, "kept" | "index">, trial: Trial): Mutant | undefined {
    const { subject } = planned.kept;
    const all = subject.contract.checks;
    if (!all.includes(this.#latest!) || this.gates.mayForgive(planned.kept)) return undefined;
    const checks = all.filter((check) => check === this.#latest || !this.#proven.has(check));
    const mutant = judgeMutant(planned, trial, withChecks(subject, checks), this.strict);
    return this.#catcherOf(mutant) && mutant;
  }

  /** Only a written check counts, since the engine's own warnings depend on what the rest read. */
  #catcherOf({ noticedBy }: Mutant): Check | undefined {
    return noticedBy.find(({ source, severity }) =>
      source && (severity === "error" || this.strict)
    );
  }
}

/**
 * The mutants of one regression that leave the suite green, and the gates that it breaks. A real
 * regression is in every trial at once, so that is how pass rates, budgets and scores meet it.
 */
export function escapes(
  mutants: readonly Mutant[],
  gates: Gates,
): { readonly survivors: readonly Mutant[]; readonly broken: readonly string[] } {
  const { broken, tolerates } = gates.outcome(swapsOf(mutants));
  const left = mutants.filter(({ kept, result }) => result.status === "passed" || tolerates(kept));
  if (broken.length === 0 || left.length === 0) return { survivors: left, broken };
  // A gate is not credited with these for what the others did to it.
  const isCaught = left.length === mutants.length || gates.outcome(swapsOf(left)).broken.length > 0;
  return { survivors: isCaught ? [] : left, broken };
}

function swapsOf(mutants: readonly Mutant[]): Swaps {
  const swaps = new Map<Kept, Verdict[]>();
  for (const { kept, index, result } of mutants) {
    getOrInsert(swaps, kept, () => [...kept.results])[index] = result;
  }
  return swaps;
}
