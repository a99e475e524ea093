/** One command's judging: trials go in, suite by suite, and a report comes out. */

import type { Pointer } from "../../base/json/value.ts";
import type { Assertion } from "../assertions/assertion.ts";
import { CaseList } from "../results/case_list.ts";
import type { Place } from "../results/diagnostic.ts";
import { FirstCases, Reasons } from "../results/reasons.ts";
import {
  type BudgetResult,
  type CaseResult,
  isFailing,
  type Problem,
  type Report,
  type SuiteResult,
} from "../results/report.ts";
import { Totals } from "../results/totals.ts";
import type { Trial } from "../results/trial.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { Scoring } from "./_scoring.ts";
import { Slips } from "./_slips.ts";
import { Budgets, type Limits } from "./budgets.ts";
import type { Case } from "./case.ts";
import { type JudgeOptions, judgeTrial, type TrialResult, withEvidence } from "./judge.ts";
import type { Sampler } from "./sample.ts";
import type { Score } from "./scores/score.ts";
import { CaseTally } from "./tally.ts";

/** What judging needs to know of a suite. */
export interface JudgedSuite {
  readonly name: string;
  readonly file: string;
  readonly budgets: Limits;
  readonly scores: readonly Score[];
  place(pointer: Pointer): Place | undefined;
}

/** Why a suite is not judged, or on which of several models it is. */
type Labels = Pick<SuiteResult, "skip" | "model">;

export interface SessionOptions extends Omit<JudgeOptions, "brief"> {
  /** Keep the evidence of every problem, however many there are. */
  readonly verbose?: boolean;
  readonly sampler?: Sampler;
  /** Only some of the cases are judged. */
  readonly partial?: boolean;
}

/** Evidence is most of what a failure weighs, and nobody reads more of it than this. */
const MOST_EXPLAINED = 10_000;

export class Session {
  readonly options: SessionOptions & { brief: boolean };
  readonly #suites: SuiteSession[] = [];
  #explained = 0;

  constructor(options: SessionOptions) {
    this.options = { ...options, brief: false };
  }

  /** `skip` is why none of the suite's cases will be judged, if none will. */
  open(suite: JudgedSuite, labels: Labels = {}): SuiteSession {
    const opened = new SuiteSession(suite, this, labels);
    this.#suites.push(opened);
    return opened;
  }

  /** Counts a trial that has problems. */
  explained(): void {
    if (++this.#explained >= MOST_EXPLAINED) this.options.brief = !this.options.verbose;
  }

  /** A suite with no case to judge is left out, unless they may all have fallen to other `shards`. */
  report(assertions: readonly Assertion[], { shards = false } = {}): Report {
    const suites = this.#suites.filter(({ totals }) => shards || totals.summary.cases > 0)
      .map((suite) => suite.result());
    const overall = new Totals();
    for (const { totals } of this.#suites) overall.merge(totals);
    const passed = suites.some(({ status }) => status === "passed") && !suites.some(isFailing);
    return {
      status: passed ? "passed" : "failed",
      summary: overall.summary,
      suites,
      rules: new Map(
        assertions.map(({ key, description, security }) => [key, { description, security }]),
      ),
    };
  }
}

/** The judging of one suite. It keeps only totals and compact results. */
export class SuiteSession {
  readonly totals: Totals = new Totals();
  readonly #suite: JudgedSuite;
  readonly #model?: string;
  readonly #session: Session;
  readonly #skip?: string;
  readonly #cases = new CaseList();
  readonly #reasons = new Reasons();
  readonly #firstCases = new FirstCases();
  readonly #budgets: Budgets;
  readonly #slips: Slips;
  readonly #waived = new Map<string, number>();
  readonly #shared: { redactor: Redactor; scoring: Scoring; sampler?: Sampler };
  /** Some case failed that no pass rate tolerates. */
  #isBroken = false;

  constructor(suite: JudgedSuite, session: Session, { skip, model }: Labels) {
    this.#model = model;
    this.#suite = suite;
    this.#skip = skip;
    this.#session = session;
    this.#budgets = new Budgets(suite.budgets);
    const { redactor, sampler } = session.options;
    this.#slips = new Slips(redactor);
    const scoring = new Scoring(suite.scores, redactor, (pointer) => suite.place(pointer));
    this.#shared = { redactor, scoring, sampler };
  }

  /** Throws an `InputError` if a check cannot be made. */
  judge(subject: Case, trial: Trial): TrialResult {
    const { options } = this.#session;
    const { brief, redactor } = options;
    const result = judgeTrial(subject, trial, options);
    this.#slips.addTrial(subject, result);
    if (result.problems.length > 0) this.#session.explained();
    if (result.status === "passed" || !this.#firstCases.admits(subject.id, result.problems)) {
      return result;
    }
    return { ...brief ? withEvidence(subject, result, redactor) : result, isExample: true };
  }

  /** Takes a warning on the suite from whoever reads its files. */
  warn(warning: Problem): void {
    this.#slips.add(warning);
  }

  /** Somewhere to gather the results of a case's trials. */
  tally(subject: Case): CaseTally {
    return new CaseTally(subject, this.#shared);
  }

  /** Counts a case that is there, but is not judged by this command. */
  passOver(subject: Case): void {
    this.#budgets.passOver(subject);
    this.#shared.scoring.passOver(subject);
  }

  /** Takes in a case that has had all its trials. */
  add({ subject, measures }: CaseTally, result: CaseResult): void {
    this.#cases.add(result);
    this.totals.add(result);
    if (subject.skip !== undefined) return;
    const isTolerated = this.#budgets.add(subject, result, measures) && !result.unforgivable;
    if (isFailing(result)) this.#reasons.add(result);
    this.#isBroken ||= isFailing(result) && !isTolerated;
    this.#shared.scoring.addCase(subject, result);
    this.#slips.addCase(subject);
    for (const rule of result.waived ?? []) {
      this.#waived.set(rule, (this.#waived.get(rule) ?? 0) + 1);
    }
  }

  /** The verdict. Call it once, when every suite has been judged and every leak is known. */
  result(): SuiteResult {
    const { name, file } = this.#suite;
    const { redactor, strict, partial } = this.#session.options;
    const { scoring } = this.#shared;
    const tags = scoring.tags();
    const tagNames = tags.map(({ tag }) => tag);
    const place = (pointer: Pointer) => this.#suite.place(["budgets", ...pointer]);
    const skip = this.#skip;
    if (!skip) { for (const slip of this.#budgets.slips(tagNames, place)) this.warn(slip); }
    const warnings = redactor.finished(this.#slips.problems(partial))
      .map((slip) => strict ? { ...slip, severity: "error" as const } : slip);
    this.totals.addWarnings(warnings.length);
    const { summary } = this.totals;
    const isJudged = summary.cases > summary.skipped;
    const scores = isJudged ? scoring.scores() : [];
    const budgets = isJudged ? this.#budgets.results(tagNames, place) : [];
    const holds = !this.#isBroken &&
      [...budgets, ...scores].every(({ status }) => status === "passed") &&
      !(strict && warnings.length > 0);
    // A leak that was found late may be in a path, and masking it can make two reasons one.
    const reasons = redactor.hasLeaks
      ? new Reasons(redacted(failing(this.#cases), redactor))
      : this.#reasons;
    return {
      suite: redactor.name(name),
      ...this.#model !== undefined && { model: redactor.name(this.#model) },
      file,
      status: !holds ? "failed" : skip ? "skipped" : "passed",
      ...skip && { skip },
      summary,
      reasons: reasons.all,
      budgets: budgets.map((budget) => withSafeTag(budget, redactor)),
      scores,
      tags,
      warnings,
      waived: Array.from(this.#waived, ([rule, cases]) => ({ rule, cases })),
      cases: redactor.hasLeaks ? redacted(this.#cases, redactor) : this.#cases,
    };
  }
}

function withSafeTag(budget: BudgetResult, redactor: Redactor): BudgetResult {
  const { tag, message } = budget;
  if (tag === undefined) return budget;
  return { ...budget, tag: redactor.name(tag), message: redactor.name(message) };
}

function* failing(cases: Iterable<CaseResult>): Generator<CaseResult> {
  for (const result of cases) if (isFailing(result)) yield result;
}

function redacted(cases: Iterable<CaseResult>, redactor: Redactor): Iterable<CaseResult> {
  return {
    *[Symbol.iterator]() {
      for (const result of cases) yield redactor.finished(result);
    },
  };
}
