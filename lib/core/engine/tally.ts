/** Combines the trials of one case, which may arrive far apart, into its verdict. */

import { withoutFloatNoise } from "../../base/text/wording.ts";
import { formatPlace, type Place } from "../results/diagnostic.ts";
import {
  CASE_METRICS,
  type CaseResult,
  type CaseStatus,
  type Problem,
  type Sample,
} from "../results/report.ts";
import type { Metrics } from "../results/trial.ts";
import type { Masked } from "../secrets/masked.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { Scoring } from "./_scoring.ts";
import type { Case } from "./case.ts";
import type { Explained } from "./explain.ts";
import { RECORDING_RULE } from "./preamble.ts";
import type { Sampler } from "./sample.ts";

/** A problem, and every trial that had just that one. */
interface Fold {
  readonly problem: Masked<Problem>;
  readonly trials: number[];
}

/** Where a trial was read. */
export interface RecordSource {
  place(pointer: []): Place;
}

/** What all the cases of a suite share. */
interface Shared {
  readonly redactor: Redactor;
  readonly sampler?: Sampler;
}

export class CaseTally {
  readonly subject: Case;
  /** The metrics of each trial so far. */
  readonly measures: Metrics[] = [];
  readonly #shared: Shared;
  readonly #scoring: Scoring;
  #sampled?: Masked<Sample>[];
  #passed = 0;
  #failed = 0;
  #unforgivable = false;
  #wanting = false;
  #folds?: Map<string, Fold>;

  constructor(subject: Case, shared: Shared, scoring: Scoring) {
    this.#scoring = scoring;
    this.#shared = shared;
    this.subject = subject;
  }

  /** `source` is the record that the trial came from, for its problems to name. */
  add(result: Explained, source?: RecordSource): void {
    const trial = this.measures.push(result.trial.metrics);
    this.#scoring.addTrial(this.subject, result.trial);
    const sample = this.#shared.sampler?.take(this.subject, result, trial, this.#sampled);
    if (sample) (this.#sampled ??= []).push(sample);
    if (result.status === "passed") this.#passed++;
    if (result.status === "failed") this.#failed++;
    this.#unforgivable ||= result.unforgivable;
    this.#wanting ||= result.wanting ?? false;
    if (!result.problems) return;
    for (const problem of this.#shared.sampler?.problems(this.subject, result) ?? result.problems) {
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

  /** The verdict on the trials so far. A case with none is errored, unless it is skipped. */
  result(): Masked<CaseResult> {
    const { id, skip, waived, contract } = this.subject;
    const trials = this.measures.length;
    const { minPassRate } = contract;
    const required = minPassRate === 1 || this.#wanting
      ? trials
      : Math.ceil(withoutFloatNoise(minPassRate * trials));
    const missing = trials === 0 && skip === undefined;
    const result = {
      id: this.#shared.redactor.names(id),
      status: this.#status(required),
      trials,
      trials_passed: this.#passed,
      trials_required: required,
      unforgivable: missing || this.#wanting || this.#unforgivable,
      metrics: trials === 1 ? this.measures[0] : means(this.measures),
      problems: missing ? [this.#missingRecording()] : this.#problems(),
    };
    if (skip !== undefined) return { ...result, skip: this.#shared.redactor.names(skip) };
    const samples = this.#sampled;
    return samples || waived
      ? {
        ...result,
        ...samples && { samples },
        ...waived && { waived: this.#shared.redactor.names(waived) },
      }
      : result;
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
    return this.#shared.redactor.names<Problem>({
      rule: RECORDING_RULE,
      severity: "error",
      code: "not_recorded",
      message: "the case has no recorded output",
      place: this.subject.place([]),
      help: 'give it "actual" or a record with its id, or send it to a target with agentproof run',
    });
  }

  #withSource(problem: Masked<Problem>, source?: RecordSource): Masked<Problem> {
    if (!source) return problem;
    const { file, line } = source.place([]);
    const record = this.#shared.redactor.names({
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

function means(measures: readonly Metrics[]): Metrics {
  const means: Record<string, number> = {};
  for (const name of CASE_METRICS) {
    const values = measures.flatMap((metrics) => metrics[name] ?? []);
    const sum = values.reduce((a, b) => a + b, 0);
    if (values.length > 0) means[name] = withoutFloatNoise(sum / values.length);
  }
  return means;
}
