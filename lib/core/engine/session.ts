/** One command's judging: trials go in, suite by suite, and a report comes out. */

import type { Pointer } from "../../base/json/value.ts";
import { plural } from "../../base/text/wording.ts";
import type { Catalogue } from "../assertions/assertion.ts";
import { CaseList } from "../results/case_list.ts";
import { InputError, OWN_IN_DIAGNOSTIC, type Place } from "../results/diagnostic.ts";
import { FirstCases, Reasons } from "../results/reasons.ts";
import { isFailing, OWN_IN_CASE, OWN_IN_PROBLEM } from "../results/report.ts";
import type {
  CaseResult,
  Problem,
  Report,
  RuleInfo,
  RunResult,
  SuiteResult,
} from "../results/report.ts";
import { Totals } from "../results/totals.ts";
import type { Trial } from "../results/trial.ts";
import type { CostSource } from "../results/usage.ts";
import { maskCredentials } from "../secrets/mask.ts";
import type { Masked } from "../secrets/masked.ts";
import { Redactor } from "../secrets/redactor.ts";
import { Scoring } from "./_scoring.ts";
import { Slips } from "./_slips.ts";
import { Budgets, type Limits } from "./budgets.ts";
import type { Case } from "./case.ts";
import { type Explained, Explainer } from "./explain.ts";
import { withoutTokens } from "./gaps.ts";
import { judgeTrial } from "./judge.ts";
import type { Sampler } from "./sample.ts";
import type { Score } from "./scores/score.ts";
import { CaseTally, type RecordSource } from "./tally.ts";

/** What judging needs to know of a suite. */
export interface JudgedSuite {
  readonly name: string;
  readonly file: string;
  readonly budgets: Limits;
  readonly scores: readonly Score[];
  /** The checks that a report may have to describe. */
  readonly assertions?: Catalogue;
  place(pointer: Pointer): Place | undefined;
}

/** Why a suite is not judged, on which of several models it is, and whether from its cassettes. */
export type Labels = Pick<SuiteResult, "skip" | "model" | "from_cassettes">;

export interface SessionOptions {
  readonly redactor?: Redactor;
  /** Warnings fail a trial. */
  readonly strict?: boolean;
  /** Keep the evidence of every problem, however many there are. */
  readonly verbose?: boolean;
  readonly sampler?: Sampler;
  /** Only some of the cases are judged. */
  readonly partial?: boolean;
}

/** Evidence is most of what a failure weighs, and nobody reads more of it than this. */
const MOST_EXPLAINED = 10_000;

/** A case whose trials are still arriving. They may come far apart, between those of other cases. */
export interface OpenCase {
  readonly subject: Case;
  /** Judges its next trial. Throws an `InputError` if a check cannot be made. */
  judge(trial: Trial, source?: RecordSource): Explained;
  /** Takes the verdict on its next trial, where that is already in. */
  add(result: Explained): void;
  /** Gives the verdict on the case, and counts it in the suite. */
  close(runs?: Masked<RunResult[]>): Masked<CaseResult>;
}

/** What the suites of one session share. */
interface Shared extends SessionOptions {
  readonly redactor: Redactor;
  /** How many more trials may keep the evidence of their problems. */
  room: number;
}

export class Session {
  readonly #shared: Shared;
  readonly #suites: SuiteSession[] = [];

  constructor({ redactor = new Redactor(), ...options }: SessionOptions = {}) {
    this.#shared = { ...options, redactor, room: options.verbose ? Infinity : MOST_EXPLAINED };
  }

  /** With `validate`, it says how every check came out, and not only those that failed. */
  open(suite: JudgedSuite, labels: Labels = {}, { validate = false } = {}): SuiteSession {
    const opened = new SuiteSession(suite, this.#shared, labels, validate);
    this.#suites.push(opened);
    return opened;
  }

  /**
   * Throws an `InputError` for the slips that would let a check pass unchecked. `early`, before any
   * trial, it knows only those that the checks themselves show.
   */
  refuseSlips({ early = false } = {}): void {
    const all = this.#suites.flatMap((suite) => suite.refusals(early));
    // A suite that is run on several models has the same slips on each.
    const slips = [...new Map(all.map((slip) => [JSON.stringify(slip), slip])).values()];
    if (slips.length === 0) return;
    throw new InputError(
      this.#shared.redactor.withoutLeaks(slips, OWN_IN_DIAGNOSTIC),
      `${plural(slips.length, "problem")} in the suite. No verdict was given.`,
    );
  }

  /** A suite with no case to judge is left out, unless they may all have fallen to other `shards`. */
  report({ shards = false } = {}): Masked<Report> {
    this.refuseSlips();
    const suites = this.#suites.filter(({ totals }) => shards || totals.summary.cases > 0)
      .map((suite) => suite.result());
    const overall = new Totals();
    for (const { totals } of this.#suites) overall.merge(totals);
    const passed = suites.some(({ status }) => status === "passed") && !suites.some(isFailing);
    const rules = new Map(this.#suites.flatMap((suite) => suite.rules()));
    return { status: passed ? "passed" : "failed", summary: overall.summary, suites, rules };
  }
}

/** The judging of one suite. It keeps only totals and compact results. */
export class SuiteSession {
  readonly totals: Totals = new Totals();
  readonly #suite: JudgedSuite;
  readonly #labels: Labels;
  readonly #validate: boolean;
  readonly #shared: Shared;
  readonly #cases = new CaseList();
  readonly #reasons = new Reasons();
  readonly #firstCases = new FirstCases();
  readonly #budgets: Budgets;
  readonly #slips: Slips;
  readonly #waived = new Map<string, number>();
  readonly #costSources = new Set<CostSource>();
  readonly #scoring: Scoring;
  /** Some case failed that no pass rate tolerates. */
  #isBroken = false;

  constructor(suite: JudgedSuite, shared: Shared, labels: Labels, validate: boolean) {
    this.#validate = validate;
    this.#suite = suite;
    this.#shared = shared;
    this.#labels = labels;
    this.#budgets = new Budgets(suite.budgets);
    this.#slips = new Slips(shared.redactor, suite);
    this.#scoring = new Scoring(suite.scores, shared.redactor, (pointer) => suite.place(pointer));
  }

  /** Judges a case whose trials are all at hand, or the verdicts on them. */
  judgeCase(subject: Case, trials: Iterable<Trial | Explained>): Masked<CaseResult> {
    const open = this.begin(subject);
    for (const each of trials) "violations" in each ? open.add(each) : open.judge(each);
    return open.close();
  }

  begin(subject: Case): OpenCase {
    const tally = new CaseTally(
      subject,
      this.#scoring,
      this.#shared.redactor,
      this.#shared.sampler,
    );
    return {
      subject,
      judge: (trial, source) => {
        const hadRoom = this.#shared.room > 0;
        const result = this.judgeTrial(subject, trial);
        tally.add(result, hadRoom || result.isExample ? source : undefined);
        return result;
      },
      add: (result) => tally.add(result),
      close: (runs) => this.#count(tally, runs ? { ...tally.result(), runs } : tally.result()),
    };
  }

  /** A trial's verdict, ahead of its case's. Throws an `InputError` if a check cannot be made. */
  judgeTrial(subject: Case, trial: Trial): Explained {
    const { redactor, strict } = this.#shared;
    const validate = this.#validate;
    const verdict = judgeTrial(subject.contract, trial, strict);
    if (!verdict.crash) this.#slips.addTrial(subject, trial);
    if (!(verdict.remarks ?? verdict.crash) && !validate) return verdict;

    const explainer = new Explainer(subject, verdict, redactor);
    if (verdict.crash) throw explainer.crash(verdict.crash);
    redactor.learn(explainer.leaks);
    // A validated trial is logged, and its reviewer needs the evidence.
    const hasRoom = this.#shared.room > 0 || validate;
    const problems = explainer.problems(hasRoom);
    if (problems.length > 0) this.#shared.room--;
    const isExample = verdict.status !== "passed" && this.#firstCases.admits(subject.id, problems);
    return {
      ...verdict,
      problems: isExample && !hasRoom ? explainer.problems(true) : problems,
      validations: validate ? explainer.validations() : undefined,
      isExample,
    };
  }

  /** Notes the slips in the checks ahead of any trial, with the tools that will be `offered`. */
  foresee(cases: readonly Case[], offered: readonly string[]): void {
    this.#slips.addTools(offered);
    for (const subject of cases) if (subject.skip === undefined) this.#slips.addCase(subject);
  }

  /** For a trial whose verdict is already in: its calls may show that a check misnames a tool. */
  noteCalls({ calls = [] }: Trial): void {
    this.#slips.addTools(calls.map(({ name }) => name));
  }

  /** The slips for which the suite gets no verdict. */
  refusals(early: boolean): Masked<Problem[]> {
    if (!early && !this.#labels.skip) {
      const tags = this.#scoring.tags().map(({ tag }) => tag);
      const place = (pointer: Pointer) => this.#suite.place(["budgets", ...pointer]);
      for (const slip of this.#budgets.slips(tags, place)) this.warn(slip);
    }
    return this.#slips.refusals(early);
  }

  /** Takes a slip from whoever reads the suite's files. One that is an error refuses the suite. */
  warn(warning: Problem): void {
    this.#slips.add(warning);
  }

  /** Counts a case that is there, but is not judged by this command. */
  passOver(subject: Case): void {
    this.#budgets.passOver(subject);
    this.#scoring.passOver(subject);
  }

  #count(tally: CaseTally, result: Masked<CaseResult>): Masked<CaseResult> {
    const { subject } = tally;
    const measures = tally.lacksTokens ? tally.measures.map(withoutTokens) : tally.measures;
    this.#cases.add(result);
    this.totals.add(result);
    if (subject.skip !== undefined) return result;
    const isTolerated = this.#budgets.add(subject, result, measures) && !result.unforgivable;
    if (isFailing(result)) this.#reasons.add(result);
    this.#isBroken ||= isFailing(result) && !isTolerated;
    this.#scoring.addCase(subject, result);
    this.#slips.addCase(subject);
    tally.costSources?.forEach((source) => this.#costSources.add(source));
    for (const rule of result.waived ?? []) {
      this.#waived.set(rule, (this.#waived.get(rule) ?? 0) + 1);
    }
    return result;
  }

  /** What its checks are for. One that was never loaded is in no result. */
  rules(): [key: string, Masked<RuleInfo>][] {
    return [...this.#suite.assertions?.values() ?? []].filter(({ isLoaded }) => isLoaded)
      .map(({ code: { key, description, security } }) => [
        key,
        maskCredentials({ description, security }),
      ]);
  }

  /** The verdict. Call it once, when every suite has been judged and every leak is known. */
  result(): Masked<SuiteResult> {
    const { name, file } = this.#suite;
    const { redactor, strict, partial } = this.#shared;
    const scoring = this.#scoring;
    const tags = scoring.tags();
    const tagNames = tags.map(({ tag }) => tag);
    const place = (pointer: Pointer) => this.#suite.place(["budgets", ...pointer]);
    const { skip, model, from_cassettes } = this.#labels;
    const warnings = redactor.withoutLeaks(this.#slips.warnings(partial), OWN_IN_PROBLEM)
      .map((slip) => strict ? { ...slip, severity: "error" as const } : slip);
    this.totals.addWarnings(warnings.length);
    const { summary } = this.totals;
    const isJudged = summary.cases > summary.skipped;
    const scores = isJudged ? scoring.scores() : [];
    const budgets = isJudged ? this.#budgets.results(tagNames, place) : [];
    const holds = !this.#isBroken &&
      [...budgets, ...scores].every(({ status }) => status === "passed") &&
      warnings.every(({ severity }) => severity !== "error");
    const cases = redactor.hasLeaks ? redacted(this.#cases, redactor) : this.#cases;
    // A leak that was found late may be in a path, and masking it can make two reasons one.
    const reasons = redactor.hasLeaks ? new Reasons() : this.#reasons;
    for (const each of redactor.hasLeaks ? cases : []) if (isFailing(each)) reasons.add(each);
    const named = redactor.names<Omit<SuiteResult, "warnings" | "cases">>({
      suite: name,
      ...model !== undefined && { model },
      file,
      status: !holds ? "failed" : skip ? "skipped" : "passed",
      ...skip && { skip },
      ...from_cassettes && { from_cassettes },
      summary,
      reasons: reasons.all,
      budgets,
      scores,
      tags,
      waived: Array.from(this.#waived, ([rule, cases]) => ({ rule, cases })),
      ...this.#costSources.size > 0 && { cost_sources: [...this.#costSources].sort() },
    });
    return { ...named, warnings, cases };
  }
}

function redacted(
  cases: Iterable<Masked<CaseResult>>,
  redactor: Redactor,
): Iterable<Masked<CaseResult>> {
  return {
    *[Symbol.iterator]() {
      for (const result of cases) yield redactor.withoutLeaks(result, OWN_IN_CASE);
    },
  };
}
