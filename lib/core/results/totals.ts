import { withoutFloatNoise } from "../../base/text/wording.ts";
import { type CaseResult, isFlaky, type Summary } from "./report.ts";
import { addCounts } from "./statistics.ts";

/** Counts results as they pass by. Every format shows these totals, so none can disagree. */
export class Totals {
  readonly #counts = {
    cases: 0,
    passed: 0,
    failed: 0,
    errored: 0,
    skipped: 0,
    flaky: 0,
    warnings: 0,
    trials: 0,
    trials_passed: 0,
  };
  /** How many cases there are, by their number of trials and then by their number of passes. */
  readonly #outcomes = new Map<number, number[]>();

  add(result: CaseResult): void {
    const counts = this.#counts;
    counts.cases++;
    counts[result.status]++;
    if (result.status === "skipped") return;
    counts.trials += result.trials;
    counts.trials_passed += result.trials_passed;
    if (isFlaky(result)) counts.flaky++;
    for (const { severity } of result.problems) if (severity === "warning") counts.warnings++;
    // A missing recording weighs as one failed trial; leaving it out would flatter the suite.
    this.#note(Math.max(1, result.trials), result.trials_passed, 1);
  }

  /** Counts warnings that belong to no case. */
  addWarnings(count: number): void {
    this.#counts.warnings += count;
  }

  /** Takes in everything that `other` has counted. */
  merge(other: Totals): void {
    addCounts(this.#counts, other.#counts);
    for (const [trials, byPasses] of other.#outcomes) {
      byPasses.forEach((cases, passes) => this.#note(trials, passes, cases));
    }
  }

  #note(trials: number, passes: number, cases: number): void {
    let byPasses = this.#outcomes.get(trials);
    if (!byPasses) this.#outcomes.set(trials, byPasses = []);
    byPasses[passes] = (byPasses[passes] ?? 0) + cases;
  }

  get summary(): Summary {
    return { ...this.#counts, pass_hat_k: this.#passHatK() };
  }

  /** The mean over cases of C(passes, k) / C(trials, k), for each k that every case has trials for. */
  #passHatK(): Record<string, number> {
    const judged = this.#counts.cases - this.#counts.skipped;
    const sums = new Array<number>(judged === 0 ? 0 : Math.min(...this.#outcomes.keys())).fill(0);
    for (const [trials, byPasses] of this.#outcomes) {
      byPasses.forEach((cases, passes) => {
        let chance = 1;
        for (let drawn = 0; drawn < Math.min(passes, sums.length); drawn++) {
          chance *= (passes - drawn) / (trials - drawn);
          sums[drawn] += cases * chance;
        }
      });
    }
    return Object.fromEntries(
      sums.map((sum, index) => [index + 1, withoutFloatNoise(sum / judged)]),
    );
  }
}
