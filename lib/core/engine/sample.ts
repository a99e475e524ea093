/** Keeps what some trials said and did, for reports that show more than the problems. */

import type { Json } from "../../base/json/value.ts";
import type { Problem, Sample } from "../results/report.ts";
import { isWrong, type TrialMark } from "../results/scores.ts";
import { laidOut, type Masked } from "../secrets/masked.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { sampleOf, wholeSample, wholeText } from "./_sample_text.ts";
import type { Case } from "./case.ts";
import { type Explained, Explainer, maskFor } from "./explain.ts";

export { wholeSample, wholeText };

/** So many of a case's passes, and of its failures, come before any other case's later ones. */
const FIRST_TRIALS = 3;
const MOST_SAMPLES = 2000;

/** Room on a page. */
class Allowance {
  #items: number;
  #characters: number;

  constructor(characters: number, items = MOST_SAMPLES) {
    this.#characters = characters;
    this.#items = items;
  }

  get isSpent(): boolean {
    return this.#items <= 0 || this.#characters <= 0;
  }

  spend<T>(item: T): T {
    this.#items--;
    this.#characters -= JSON.stringify(item).length;
    return item;
  }
}

/** Takes samples until it has as many as one page should hold. One serves a whole command. */
export class Sampler {
  readonly #redactor: Redactor;
  // Each kind has its own room, so that early passes, or one case's many trials, crowd out nothing.
  readonly #passes = { first: new Allowance(4_000_000), later: new Allowance(1_000_000) };
  readonly #failures = { first: new Allowance(8_000_000), later: new Allowance(4_000_000) };
  readonly #wrongAnswers = new Allowance(4_000_000);
  readonly #examples = new Allowance(2_000_000);
  readonly #wholeValues = new Allowance(2_000_000, Infinity);

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  /** A sample of trial number `trial`, if there is room for one beside those that its case `has`. */
  take(
    subject: Case,
    result: Explained,
    trial: number,
    has: readonly Sample[] = [],
    marks: readonly TrialMark[] = [],
  ): Masked<Sample> | undefined {
    const passed = result.status === "passed";
    const { first, later } = passed ? this.#passes : this.#failures;
    let alike = 0;
    const isLater = has.some(({ status }) =>
      (status === "passed") === passed && ++alike === FIRST_TRIALS
    );
    let room = isLater ? later : first.isSpent && result.isExample ? this.#examples : first;
    if (passed && !isLater && marks.some(isWrong)) room = this.#wrongAnswers;
    if (room.isSpent) return undefined;
    // A page shows texts that no check has asked to show, so personal data is always masked.
    const mask = maskFor(subject, result.trial, this.#redactor, { personal: true });
    return room.spend(sampleOf(result, trial, mask));
  }

  /** A trial's problems, with their evidence as a page shows it wherever that is different. */
  problems(subject: Case, result: Explained): Masked<Problem[]> {
    const { problems = [] } = result;
    if (!problems.some(({ evidence }) => evidence)) return problems;
    const room = this.#wholeValues;
    const page = (value: Masked<Json>) =>
      room.isSpent ? undefined : room.spend(laidOut(wholeText, value));
    const shown = new Explainer(subject, result, this.#redactor, page).problems(true);
    return problems.map((problem, index) => {
      const { evidence } = shown[index];
      const isSame = JSON.stringify(evidence) === JSON.stringify(problem.evidence);
      return isSame ? problem : { ...problem, page_evidence: evidence };
    });
  }
}
