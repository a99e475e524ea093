/** Checks suites: validates and judges in one pass, and keeps only compact results. */

import type { Assertion } from "../assertions/assertion.ts";
import type { Case } from "../engine/case.ts";
import { type JudgeOptions, judgeTrial, rememberLeaks, type TrialResult } from "../engine/judge.ts";
import { withOwnAssertions } from "../engine/plugins.ts";
import { toTrial } from "../engine/recorded.ts";
import type { Sampler } from "../engine/sample.ts";
import { Scoreboard, type SuiteScore } from "../engine/scoreboard.ts";
import { CaseTally } from "../engine/tally.ts";
import { STDIN } from "../io/files.ts";
import { folderOf } from "../io/paths.ts";
import { inputError } from "../results/diagnostic.ts";
import type { CaseResult, Report } from "../results/report.ts";
import type { Trial } from "../results/trial.ts";
import type { Concealment } from "../secrets/mask.ts";
import { findSuites } from "./files.ts";
import { Mistakes } from "./mistakes.ts";
import { type Filters, Selection } from "./selection.ts";
import type { Source } from "./source.ts";
import { SuiteFile } from "./suite.ts";

/** How to check. */
export interface CheckOptions extends Filters {
  /** Files or globs that replace each suite's `recordings.files`; `-` is standard input. */
  readonly recordings?: readonly string[];
  /** Warnings fail their case. */
  readonly strict?: boolean;
  /** Keep the evidence of every problem, not only of the first 10,000 trials that have any. */
  readonly verbose?: boolean;
  /** Keep the inputs, outputs and tool calls of some trials, which the `html` format shows. */
  readonly samples?: boolean;
  /** Checks of your own, made with `defineAssertion`. */
  readonly assertions?: readonly Assertion[];
}

/** Watches a check go by. What it is shown is not masked. */
export interface Observer {
  /** What to mask in problems besides what each contract conceals. */
  readonly conceal?: Concealment;
  /** These files are inputs: suites and recordings about to be read, or schemas that were. */
  onFiles?(files: readonly string[]): void;
  onTrial?(subject: Case, result: TrialResult): void;
  onCase?(subject: Case, result: CaseResult): void;
}

/** Evidence is most of what a failure weighs, and nobody reads more of it than this. */
const MOST_EXPLAINED = 10_000;

/** Checks open suites, files, folders and globs. Throws an `InputError` with every mistake in them. */
export async function checkSuites(
  suites: readonly (string | SuiteFile)[],
  options: CheckOptions = {},
  observer: Observer = {},
): Promise<Report> {
  const assertions = withOwnAssertions(options.assertions);
  const sampler = options.samples ? new (await import("../engine/sample.ts")).Sampler() : undefined;
  const checker = new Checker(options, observer, sampler);
  const { mistakes } = checker;
  const files = findSuites(suites.filter((suite) => typeof suite === "string"), mistakes);
  const opened = suites.filter((suite) => typeof suite !== "string");
  const all = [...opened, ...files];
  if (options.recordings?.includes(STDIN) && (all.length > 1 || all[0] === STDIN)) {
    throw inputError("usage", "standard input can be read only once", {
      help: "save the recordings to a file, or check one suite",
    });
  }
  observer.onFiles?.(files);
  const scoreboard = new Scoreboard();
  for (const entry of all) {
    try {
      const mistakesBefore = mistakes.count;
      const suite = typeof entry === "string"
        ? await SuiteFile.open(entry, assertions, mistakes)
        : entry;
      if (!suite) continue;
      await checker.check(suite, scoreboard.open(suite), mistakesBefore);
      observer.onFiles?.([...suite.referenced.keys()]);
    } catch (error) {
      mistakes.absorb(error);
    }
  }
  checker.selection.verify(mistakes);
  mistakes.throwIfAny();
  const report = scoreboard.report([...assertions, ...opened.flatMap((suite) => suite.assertions)]);
  if (checker.leaks.size === 0) return report;
  return (await import("../engine/leaks.ts")).withoutLeaks(report, checker.leaks);
}

class Checker {
  readonly mistakes = new Mistakes();
  /** What `forbidden` has found so far. */
  readonly leaks = new Set<string>();
  readonly selection: Selection;
  readonly #options: CheckOptions;
  readonly #observer: Observer;
  readonly #sampler?: Sampler;
  readonly #judging: JudgeOptions & { brief: boolean };
  #explained = 0;

  constructor(options: CheckOptions, observer: Observer, sampler?: Sampler) {
    this.selection = new Selection(options);
    this.#options = options;
    this.#observer = observer;
    this.#sampler = sampler;
    this.#judging = { strict: options.strict, conceal: observer.conceal, brief: false };
  }

  /** `mistakesBefore` is their count from before this suite was opened. */
  async check(suite: SuiteFile, score: SuiteScore, mistakesBefore: number): Promise<void> {
    const { mistakes } = this;
    const recorded = Boolean(this.#options.recordings?.length || suite.header.recordings);
    // With recordings a case stays open to the end; `undefined` marks one that is filtered out.
    const open = new Map<string, CaseTally | undefined>();
    let [cases, skipped] = [0, 0];

    await suite.forEachCase(mistakes, (subject) => {
      cases++;
      if (subject.skip !== undefined) skipped++;
      const tally = this.selection.includes(subject)
        ? new CaseTally(subject, this.#sampler)
        : undefined;
      if (recorded) open.set(subject.id, tally);
      else if (tally) {
        for (const trial of subject.trials) this.#judge(tally, trial);
        this.#finish(tally, score);
      }
    });
    if (recorded) await this.#joinRecords(suite, open);
    for (const tally of open.values()) if (tally) this.#finish(tally, score);

    // Cases or records that were too broken to read are not also missing.
    if (mistakes.count === mistakesBefore && Math.max(cases, open.size) === skipped) {
      const [message, help] = skipped > 0
        ? ["every case is skipped", 'remove a "skip", or leave the suite out']
        : [
          "the suite has no cases",
          recorded ? "the recordings are empty too" : 'add one to "cases"',
        ];
      mistakes.add("suite", message, suite.place(["cases"]), help);
    }
  }

  async #joinRecords(suite: SuiteFile, open: Map<string, CaseTally | undefined>): Promise<void> {
    const { findRecordings, readRawRecords, RecordReader } = await import("./recordings.ts");
    const { mistakes } = this;
    const { files: own, map } = suite.header.recordings ?? {};
    const given = this.#options.recordings;
    // The list is empty only when "recordings" has a mistake, which is noted already.
    if (own?.length === 0) return;
    if (!given?.length && !own) {
      const help = 'add "files", or pass --recordings FILE';
      return mistakes.add(
        "suite",
        '"recordings" names no files',
        suite.place(["recordings"]),
        help,
      );
    }
    const files = given?.length
      ? findRecordings(given, ".", mistakes)
      : findRecordings(own!, folderOf(suite.file), mistakes, (index) =>
        suite.place(["recordings", "files", index]));
    this.#observer.onFiles?.(files);
    const reader = new RecordReader(suite.reader.shapes.trial, map, mistakes);

    for (const file of files) {
      try {
        for (const source of readRawRecords(file, mistakes)) {
          const mapped = reader.mapped(source);
          const loading = mapped && suite.reader.prepare(mapped);
          if (loading) await loading;
          const record = mapped && reader.read(source, mapped);
          if (!record) continue;
          if (!open.has(record.id)) {
            open.set(record.id, this.#impliedCase(suite, record.id, source));
          }
          const tally = open.get(record.id);
          if (!tally) continue;
          const { input = record.input } = tally.subject;
          this.#judge(tally, toTrial(record, input, suite.reader.prices), source);
        }
      } catch (error) {
        mistakes.absorb(error);
      }
    }
  }

  #impliedCase(suite: SuiteFile, id: string, source: Source): CaseTally | undefined {
    const subject = suite.reader.implied(id, source);
    if (!this.selection.includes(subject)) return undefined;
    if (suite.reader.isVacuous(subject.contract)) {
      const help = 'correct the id, add a case with it, or put checks in "defaults"';
      this.mistakes.add(
        "recordings",
        `the record "${id}" has no case, and so no checks`,
        source.place([]),
        help,
      );
    }
    return new CaseTally(subject, this.#sampler);
  }

  /** Once there is a mistake no verdict will be given, so the rest is only validated. */
  #judge(tally: CaseTally, trial: Trial, source?: Source): void {
    if (this.mistakes.count > 0 || tally.subject.skip !== undefined) return;
    try {
      const result = judgeTrial(tally.subject, trial, this.#judging);
      tally.add(result, this.#judging.brief ? undefined : source);
      rememberLeaks(this.leaks, result);
      this.#observer.onTrial?.(tally.subject, result);
      if (result.problems.length > 0 && ++this.#explained >= MOST_EXPLAINED) {
        this.#judging.brief = !this.#options.verbose;
      }
    } catch (error) {
      this.mistakes.absorb(error);
    }
  }

  #finish(tally: CaseTally, score: SuiteScore): void {
    if (this.mistakes.count > 0) return;
    const result = tally.result();
    this.#observer.onCase?.(tally.subject, result);
    score.add(result, tally.measures);
  }
}
