/** Mutation testing: damages the trials that pass, and finds what a suite would let through. */

import type { Case } from "../../core/engine/case.ts";
import { type InputError, inputError } from "../../core/results/diagnostic.ts";
import type { SuiteResult } from "../../core/results/report.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { type CheckOptions, checkSuites, type Observer } from "../../core/suite/check.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { planOf } from "./_plan.ts";
import { type Mutated, reportOn } from "./_report.ts";
import { Sample } from "./_sample.ts";
import { type Checked, mutateSuite } from "./_suite.ts";
import type { MutationReport } from "./results.ts";

/** Unless a sample's size is given. A score from so many is within a point or two of the whole's. */
const MOST_CASES = 1000;

/** How far mutation has come. */
export interface MutationProgress {
  /** How many mutants have been dealt with. */
  readonly done: number;
  /** How many are planned. A few will turn out not to apply. */
  readonly planned: number;
}

/** How to mutate. */
export interface MutateOptions extends Omit<CheckOptions, "verbose"> {
  /** The report fails if a smaller share of the mutants than this is caught. */
  readonly minScore?: number;
  /** How many cases of each suite to mutate at most. By default 1,000, or fewer if they are large. */
  readonly sample?: number;
  /** Show the `damage` of survivors, which quotes the recordings. */
  readonly samples?: boolean;
  /** `false` saves the time of looking for suggestions. */
  readonly suggest?: boolean;
  /** Called after each mutant. */
  onProgress?(progress: MutationProgress): void;
}

/** What is gathered of a suite while it is checked. */
interface Gathered {
  readonly suite: SuiteFile;
  readonly sample: Sample;
  recordings?: readonly string[];
  excluded: number;
}

/** Throws an `InputError` if a suite cannot be checked, or has no passing trial. */
export async function mutateSuites(
  suites: readonly (string | SuiteFile)[],
  options: MutateOptions = {},
  observer: Pick<Observer, "onFiles" | "onTrial"> = {},
): Promise<Masked<MutationReport>> {
  const { minScore, sample, strict, suggest = true, onProgress } = options;
  if (minScore !== undefined && !(minScore >= 0 && minScore <= 1)) {
    throw new TypeError("minScore must be a number from 0 to 1");
  }
  if (sample !== undefined && !(Number.isInteger(sample) && sample >= 1)) {
    throw new TypeError("sample must be a whole number from 1 up");
  }
  const redactor = new Redactor();
  const all: Gathered[] = [];
  const current = () => all.at(-1)!;
  const report = await checkSuites(suites, { ...options, samples: false }, {
    onFiles: observer.onFiles,
    onSuite: (suite) => all.push({ suite, sample: new Sample(sample ?? MOST_CASES), excluded: 0 }),
    onRecordings: (files) => current().recordings = files,
    onExcluded: ({ skip }: Case) => current().excluded += Number(skip === undefined),
    onCase: (subject) => current().sample.add(subject),
    onTrial(subject, result) {
      current().sample.add(subject, result);
      observer.onTrial?.(subject, result);
    },
  }, redactor);

  // The report leaves out a suite that the filters left no case of.
  const judged = all.filter(({ sample }) => sample.cases.length > 0);
  if (judged.length === 0) {
    throw inputError("mutation", "every chosen case is skipped, so there is nothing to mutate");
  }
  const results = report.suites.filter(({ summary }) => summary.cases > summary.skipped);
  const checked = judged.map((each, at) => planned(each, results[at], sample === undefined));
  // Of a suite's several models, one with a passing trial is enough.
  const isEmpty = ({ plan }: Checked) => plan.survey.trials === 0;
  const barren = checked.find(({ suite }) =>
    checked.filter((each) => each.suite === suite).every(isEmpty)
  );
  if (barren) throw nothingToMutate(barren);
  const total = checked.flatMap(({ plan }) => plan.regressions)
    .reduce((sum, { planned }) => sum + planned.length, 0);
  let done = 0;
  const onMutant = () => onProgress?.({ done: ++done, planned: total });
  const mutated: Mutated[] = [];
  for (const each of checked) {
    mutated.push({ ...each, ...await mutateSuite(each, { strict, suggest, onMutant }) });
  }
  return reportOn(mutated, redactor, options);
}

function planned(gathered: Gathered, result: SuiteResult, isBounded: boolean): Checked {
  const { suite, sample, recordings, excluded } = gathered;
  const { cases, skipped, trials } = result.summary;
  const plan = planOf(sample.cases, isBounded);
  const total = cases - skipped + excluded;
  const taken = plan.cases.reduce((sum, { results }) => sum + results.length, 0);
  const isWhole = plan.cases.length === total && taken === trials;
  return { suite, result, plan, recordings, cases: total, isWhole };
}

function nothingToMutate({ suite, result }: Checked): InputError {
  const { trials, trials_passed } = result.summary;
  const [where, help] = trials === 0 && suite.header.target
    ? [
      "suite",
      suite.header.target.cassettes
        ? "record its cassettes with agentproof run --cassettes update"
        : "record some with agentproof run --record FILE, and give that file with -r",
    ]
    : trials_passed === 0
    ? ["suite", "run agentproof check, and mend the suite or its recordings"]
    : ["sample", "take a larger one with --sample"];
  return inputError("mutation", `no trial in the ${where} passes, so there is nothing to mutate`, {
    place: { file: suite.file },
    help,
  });
}
