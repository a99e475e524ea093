/** Combines the trials of one case, which may arrive far apart, into its verdict. */

import { withoutFloatNoise } from "../../base/text/wording.ts";
import { formatPlace, type Place } from "../results/diagnostic.ts";
import type { CaseResult, CaseStatus, Problem, Sample } from "../results/report.ts";
import type { TrialMark } from "../results/scores.ts";
import { meanMetrics } from "../results/statistics.ts";
import type { Metrics } from "../results/trial.ts";
import type { CostSource } from "../results/usage.ts";
import type { Masked } from "../secrets/masked.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Scoring } from "./_scoring.ts";
import type { Case } from "./case.ts";
import type { Explained } from "./explain.ts";
import { RECORDING_RULE } from "./preamble.ts";
import type { Sampler } from "./sample.ts";
import { unanswered } from "./trial.ts";

/** A problem, and every trial that had just that one. */
interface Fold {
  readonly problem: Masked<Problem>;
  readonly trials: number[];
}

/** Where a trial was read. */
export interface RecordSource {
  place(pointer: []): Place;
}

export class CaseTally {
  /** The metrics of each trial so far. */
  readonly measures: Metrics[] = [];
  /** Some trial has only a part of its tokens. */
  lacksTokens = false;
  /** Where the trials' costs came from. */
  costSources?: readonly CostSource[];
  readonly #redactor: Redactor;
  readonly #sampler?: Sampler;
  readonly #scoring: Scoring;
  #sampled?: Masked<Sample>[];
  #marks?: Masked<TrialMark>[];
  #passed = 0;
  #failed = 0;
  #unforgivable = false;
  #wanting = false;
  #folds?: Map<string, Fold>;

  constructor(readonly subject: Case, scoring: Scoring, redactor: Redactor, sampler?: Sampler) {
    this.#scoring = scoring;
    this.#redactor = redactor;
    this.#sampler = sampler;
  }

  /** `source` is the record that the trial came from, for its problems to name. */
  add(result: Explained, source?: RecordSource): void {
    const trial = this.measures.push(result.trial.metrics);
    const marks = this.#scoring.addTrial(this.subject, result.trial);
    if (marks) (this.#marks ??= []).push(...marks);
    const sample = this.#sampler?.take(this.subject, result, trial, this.#sampled, marks);
    if (sample) (this.#sampled ??= []).push(sample);
    if (result.status === "passed") this.#passed++;
    if (result.status === "failed") this.#failed++;
    this.lacksTokens ||= result.trial.gaps?.usage !== undefined;
    const sources = result.trial.costSources;
    if (sources) this.costSources = this.costSources?.concat(sources) ?? sources;
    this.#unforgivable ||= result.unforgivable;
    this.#wanting ||= result.wanting ?? false;
    if (!result.problems) return;
    for (const problem of this.#sampler?.problems(this.subject, result) ?? result.problems) {
      // The calls around the same mistake seldom agree in every detail, so they do not count.
      const facts = problem.evidence?.filter(({ label }) => label !== "calls");
      const { rule, severity, message, fields } = problem;
      const key = JSON.stringify([rule, severity, message, fields, facts]);
      const fold = (this.#folds ??= new Map()).get(key);
      if (!fold) {
        this.#folds.set(key, { problem: this.#withSource(problem, source), trials: [trial] });
      } else if (fold.trials.at(-1) !== trial) fold.trials.push(trial);
    }
  }

  /** The verdict. Call it once. A case with no trial is errored, unless it is skipped. */
  result(): Masked<CaseResult> {
    const { id, skip, waived, contract } = this.subject;
    const trials = this.measures.length;
    const { minPassRate } = contract;
    const required = minPassRate === 1 || this.#wanting
      ? trials
      : Math.ceil(withoutFloatNoise(minPassRate * trials));
    const missing = trials === 0 && skip === undefined;
    const result: Masked<CaseResult> & { marks?: Masked<TrialMark[]> } = {
      id: this.#redactor.names(id),
      status: this.#status(required),
      trials,
      trials_passed: this.#passed,
      trials_required: required,
      unforgivable: missing || this.#wanting || this.#unforgivable,
      metrics: trials === 1 ? this.measures[0] : meanMetrics(this.measures),
      problems: missing ? [this.#missingRecording()] : this.#problems(),
    };
    if (skip !== undefined) return { ...result, skip: this.#redactor.names(skip) };
    // Leaving out a case with no recording would flatter the scores.
    if (missing) this.#marks = this.#scoring.addTrial(this.subject, unanswered(this.subject));
    if (this.#marks) result.marks = this.#marks;
    const samples = this.#sampled;
    if (!samples && !waived) return result;
    return { ...result, ...samples && { samples }, ...waived && this.#redactor.names({ waived }) };
  }

  #status(required: number): CaseStatus {
    if (this.subject.skip !== undefined) return "skipped";
    if (this.#unforgivable) return "failed";
    if (this.measures.length > 0 && this.#passed >= required) return "passed";
    return this.#failed > 0 ? "failed" : "errored";
  }

  #problems(): Masked<Problem[]> {
    if (!this.#folds) return [];
    return Array.from(
      this.#folds.values(),
      ({ problem, trials }) =>
        this.measures.length === 1
          ? problem
          : { ...problem, trial: trials[0], trials: trials.length > 1 ? trials : undefined },
    );
  }

  #missingRecording(): Masked<Problem> {
    return this.#redactor.names<Problem>({
      rule: RECORDING_RULE,
      severity: "error",
      code: "not_recorded",
      message: "the case has no recorded output",
      place: this.subject.place([]),
      help:
        'give it "actual" or a record with its id, or record it with agentproof run and --record or --cassettes update',
    });
  }

  #withSource(problem: Masked<Problem>, source?: RecordSource): Masked<Problem> {
    if (!source) return problem;
    const { file, line } = source.place([]);
    const record = this.#redactor.names({
      label: "record",
      text: formatPlace({ file, line }),
    });
    const { evidence = [], page_evidence } = problem;
    return {
      ...problem,
      evidence: [record, ...evidence],
      ...page_evidence && { page_evidence: [record, ...page_evidence] },
    };
  }
}
