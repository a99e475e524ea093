/** Checks suites: validates and judges in one pass, and keeps only compact results. */

import { shellWord } from "../../base/text/shell.ts";
import type { Assertion } from "../assertions/assertion.ts";
import type { Case } from "../engine/case.ts";
import type { Explained } from "../engine/explain.ts";
import { withOwnAssertions } from "../engine/plugins.ts";
import { type Labels, type OpenCase, Session } from "../engine/session.ts";
import { STDIN } from "../io/files.ts";
import { Mistakes } from "../records/mistakes.ts";
import { inputError } from "../results/diagnostic.ts";
import type { CaseResult, Report } from "../results/report.ts";
import type { Masked } from "../secrets/masked.ts";
import { Redactor } from "../secrets/redactor.ts";
import { findSuites, namedAmong } from "./files.ts";
import { type Filters, isFiltered, Selection } from "./selection.ts";
import { SuiteFile } from "./suite.ts";
import { type Onlooker, streamTrials, type TrialSink } from "./trials.ts";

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
export interface Observer extends Onlooker {
  /** This suite is about to be judged, on this `model` if its cassettes have several. */
  onSuite?(suite: SuiteFile, model?: string): void;
  /** The filters leave this case out. */
  onExcluded?(subject: Case): void;
  onTrial?(subject: Case, result: Explained): void;
  onCase?(subject: Case, result: Masked<CaseResult>): void;
}

/** What the suites of one command share. */
interface Command {
  readonly observer: Observer;
  readonly session: Session;
  readonly selection: Selection;
  readonly mistakes: Mistakes;
}

const NOTHING_RECORDED = "it has a target and nothing recorded; agentproof run sends its cases";

/** Checks open suites, files, folders and globs. Throws an `InputError` with every mistake in them. */
export async function checkSuites(
  suites: readonly (string | SuiteFile)[],
  options: CheckOptions = {},
  observer: Observer = {},
  redactor: Redactor = new Redactor(),
): Promise<Masked<Report>> {
  const { strict, verbose, samples } = options;
  const assertions = withOwnAssertions(options.assertions);
  const sampler = samples ? new (await import("../engine/sample.ts")).Sampler(redactor) : undefined;
  const [selection, mistakes] = [new Selection(options), new Mistakes()];
  const session = new Session({ redactor, strict, verbose, sampler, partial: isFiltered(options) });
  const paths = suites.filter((suite) => typeof suite === "string");
  const [files, isNamed] = [findSuites(paths, mistakes), namedAmong(paths)];
  const opened = suites.filter((suite) => typeof suite !== "string");
  const all = [...opened, ...files];
  if (options.recordings?.includes(STDIN) && (all.length > 1 || all[0] === STDIN)) {
    throw inputError("usage", "standard input can be read only once", {
      help: "save the recordings to a file, or check one suite",
    });
  }
  observer.onFiles?.(files);
  let unrecorded = 0;
  for (const entry of all) {
    try {
      const mistakesBefore = mistakes.count;
      const suite = typeof entry === "string"
        ? await SuiteFile.open(entry, assertions, mistakes)
        : entry;
      if (!suite) continue;
      const maySkip = typeof entry === "string" && !options.recordings?.length && !isNamed(entry);
      const skip = maySkip && !suite.header.target?.cassettes && await suite.awaitsRun()
        ? NOTHING_RECORDED
        : undefined;
      if (skip) unrecorded++;
      const command = { observer, session, selection, mistakes };
      await judgeSuite(suite, command, { recordings: options.recordings, skip, mistakesBefore });
    } catch (error) {
      mistakes.absorb(error);
    }
  }
  if (mistakes.count === 0 && unrecorded === all.length && unrecorded > 0) {
    const help = `send the cases to the target: agentproof run ${shellWord(files[0])}`;
    mistakes.add("suite", "every suite has a target and nothing recorded", undefined, help);
  }
  selection.verify(mistakes);
  mistakes.throwIfAny(redactor);
  return session.report();
}

interface Judging {
  readonly recordings?: readonly string[];
  /** Why all of the suite is skipped, if it is. */
  readonly skip?: string;
  /** How many mistakes there were before it was opened. */
  readonly mistakesBefore?: number;
}

/** Judges an open suite in a session. */
export async function judgeSuite(
  suite: SuiteFile,
  command: Command,
  { recordings, skip, mistakesBefore = 0 }: Judging = {},
): Promise<void> {
  const { mistakes, observer } = command;
  const from_cassettes = !recordings?.length && await suite.isOnCassettes() || undefined;
  const models = from_cassettes && suite.header.target!.model || [undefined];
  for (const model of models) {
    const labels = { skip, from_cassettes, model: models.length > 1 ? model : undefined };
    const sink = judgingSink(suite, command, labels);
    const read = await streamTrials(suite, recordings, mistakes, sink, model);
    // Cases or records that were too broken to read are not also missing.
    if (mistakes.count > mistakesBefore) break;
    if (read.cases === read.skipped) {
      const [message, help] = read.skipped > 0
        ? ["every case is skipped", 'remove a "skip", or leave the suite out']
        : ["the suite has no cases", 'add one to "cases"'];
      mistakes.add("suite", message, suite.place(["cases"]), help);
    }
  }
  observer.onFiles?.([...suite.referenced.keys()]);
}

/** Once there is a mistake no verdict will be given, so the rest is only validated. */
function judgingSink(suite: SuiteFile, command: Command, labels: Labels): TrialSink<OpenCase> {
  const [{ observer, session, selection, mistakes }, { skip }] = [command, labels];
  const judging = session.open(suite, labels);
  observer.onSuite?.(suite, labels.model);
  return {
    ...observer,
    onWarning: (warning) => judging.warn(warning),
    open(written, record) {
      const subject = skip === undefined ? written : { ...written, skip };
      if (!selection.includes(subject)) {
        judging.passOver(subject);
        return void observer.onExcluded?.(subject);
      }
      // In a base, that is a case which has since been removed.
      if (record && !observer.isOfBase && suite.reader.isVacuous(subject.contract)) {
        const message = `the record "${subject.id}" has no case, and so no checks`;
        const help = 'correct the id, add a case with it, or put checks in "defaults"';
        mistakes.add("recordings", message, record.place([]), help);
      }
      return judging.begin(subject);
    },
    add(open, trial, record) {
      if (mistakes.count > 0 || open.subject.skip !== undefined) return;
      try {
        const result = open.judge(trial, record);
        observer.onTrial?.(open.subject, result);
      } catch (error) {
        mistakes.absorb(error);
      }
    },
    close(open) {
      if (mistakes.count > 0) return;
      const result = open.close();
      observer.onCase?.(open.subject, result);
    },
  };
}
