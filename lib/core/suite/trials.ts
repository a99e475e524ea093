/** Streams a suite's cases with their trials, inline or from recordings or cassettes. It judges nothing. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Json } from "../../base/json/value.ts";
import { PRICE_LIST } from "../assertions/packages.ts";
import { limitsCost } from "../engine/budgets.ts";
import type { Case } from "../engine/case.ts";
import { readsCost } from "../engine/contract.ts";
import { listPrice } from "../engine/price_list.ts";
import type { Recorded } from "../engine/recorded.ts";
import { modelsHash } from "../engine/staleness.ts";
import { type Circumstances, makeTrial, unanswered } from "../engine/trial.ts";
import { folderOf } from "../io/paths.ts";
import { findRecordings } from "../records/files.ts";
import { Mistakes } from "../records/mistakes.ts";
import { RecordReader } from "../records/reader.ts";
import type { Source } from "../records/source.ts";
import type { Problem } from "../results/report.ts";
import { isUsable, type Trial } from "../results/trial.ts";
import { heldOn, restsOnMasks } from "./masked_trials.ts";
import type { SuiteFile } from "./suite.ts";

/** What the reading of a suite's trials needs to know of a command, and tells it. */
export interface Onlooker {
  /** `false` if no cost will be shown, so that the list of prices is loaded only for a limit. */
  readonly showsCosts?: boolean;
  /** The recordings are the base of a comparison, so the suite may have changed since. */
  readonly isOfBase?: boolean;
  /** These files are inputs: suites and recordings about to be read, or schemas that were. */
  onFiles?(files: readonly string[]): void;
  /** The trials are about to be read from these recordings. */
  onRecordings?(files: readonly string[]): void;
}

/** Takes the stream. `Open` is whatever it keeps of a case whose trials are still arriving. */
export interface TrialSink<Open extends { readonly subject: Case }> extends Onlooker {
  /** Gives `undefined` for a case that is not wanted. `record` is the first of an unlisted one. */
  open(subject: Case, record?: Source): Open | undefined;
  add(open: Open, trial: Trial, record?: Source): void;
  close?(open: Open): void;
  /** Something in the recordings was probably meant to be read, and was not. */
  onWarning?(warning: Problem): void;
}

/**
 * `recordings` replace the suite's own. Of cassettes, it takes those of `model`, or else of the first.
 * Whatever is wrong goes to `mistakes`.
 */
export async function streamTrials<Open extends { readonly subject: Case }>(
  suite: SuiteFile,
  recordings: readonly string[] | undefined,
  mistakes: Mistakes,
  sink: TrialSink<Open>,
  model: string | undefined = suite.header.target?.model?.[0],
): Promise<{ readonly cases: number; readonly skipped: number }> {
  const recorded = Boolean(recordings?.length || suite.header.recordings);
  // With recordings a case stays open to the end; `undefined` marks one that is not wanted.
  const waiting = new Map<string, Open | undefined>();
  let [cases, skipped] = [0, 0];

  const { target } = suite.header;
  const taped = target?.cassettes && !recordings?.length
    ? await (await import("./taped_trials.ts")).tapedTrials(suite, model, mistakes)
    : undefined;
  // Recordings that `run` did not make can be checked without the target's files.
  const prompts = target &&
    await (await import("./prompts.ts")).readPrompts(suite, taped ? mistakes : new Mistakes());

  const today = sink.isOfBase
    ? {}
    : { targetHash: prompts?.hash, modelsHash: modelsHash(target?.model) };
  const withPrices = pricing(suite, sink.showsCosts ?? true, today);
  sink.onFiles?.([...prompts?.files ?? [], ...suite.caseFiles]);
  await suite.forEachCase(mistakes, (subject, row) => {
    cases++;
    if (subject.skip !== undefined) skipped++;
    const open = sink.open(subject);
    if (recorded) waiting.set(subject.id, open);
    if (!open) return;
    const [own, cassette] = [recorded ? [] : subject.recorded, taped?.(subject)];
    if (cassette?.trials.length) sink.onFiles?.([cassette.file]);
    const all = cassette ? [...own, ...cassette.trials.flatMap((each) => each ?? [])] : own;
    return withPrices(subject, all, (priced) => {
      for (const each of own) sink.add(open, trialOf(suite, subject, each, priced), row);
      for (const each of cassette?.trials ?? []) {
        // It is judged as `run` judges it.
        const trial: Trial = each
          ? trialOf(suite, subject, each, { ...priced, model, live: true })
          : { ...unanswered(subject), stale: "missing" };
        sink.add(open, trial, cassette!.source);
      }
      if (!recorded) sink.close?.(open);
    });
  });
  if (recorded) {
    cases += await joinRecords(
      suite,
      filesOf(suite, recordings, mistakes),
      waiting,
      mistakes,
      sink,
      withPrices,
    );
  }
  for (const open of waiting.values()) if (open) sink.close?.(open);
  return { cases, skipped };
}

function trialOf(
  suite: SuiteFile,
  subject: Case,
  recorded: Recorded,
  circumstances: Circumstances,
): Trial {
  const trial = makeTrial(subject, recorded, circumstances);
  const held = heldOn(recorded.agentproof, trial);
  const isUnproven = held !== undefined && isUsable(trial) &&
    restsOnMasks(trial, held, suite, subject);
  return isUnproven ? { ...trial, stale: "masked" } : trial;
}

/** Calls `use` at once or, if these trials need the list of prices, when that has loaded. */
type WithPrices = (
  subject: Case,
  trials: readonly Recorded[],
  use: (circumstances: Circumstances) => void,
) => void | Promise<void>;

function pricing(
  { prices, budgets, isAgent }: SuiteFile,
  showsCosts: boolean,
  besides: Partial<Circumstances>,
): WithPrices {
  const unlisted = { ...besides, prices, isAgent, counted: new Set<string>() };
  const listed = { ...unlisted, list: listPrice };
  const isAlwaysRead = showsCosts || limitsCost(budgets);
  return ({ contract }, trials, use) => {
    if (!trials.some(hasTokens) || !(isAlwaysRead || readsCost(contract))) return use(unlisted);
    return PRICE_LIST.isLoaded ? use(listed) : PRICE_LIST.load().then(() => use(listed));
  };
}

function hasTokens({ transcript }: Recorded): boolean {
  return Boolean(transcript?.usage.length);
}

function filesOf(
  suite: SuiteFile,
  given: readonly string[] | undefined,
  mistakes: Mistakes,
): string[] {
  const own = suite.header.recordings?.files;
  // The list is empty only when "recordings" has a mistake, which is noted already.
  if (own?.length === 0) return [];
  if (given?.length) return findRecordings(given, ".", mistakes);
  const place = (index: number) => suite.place(["recordings", "files", index]);
  if (own) return findRecordings(own, folderOf(suite.file), mistakes, place);
  const help = 'add "files", or pass --recordings FILE';
  mistakes.add("suite", '"recordings" names no files', suite.place(["recordings"]), help);
  return [];
}

/** Gives the number of cases that the records add to the listed ones. */
async function joinRecords<Open extends { readonly subject: Case }>(
  suite: SuiteFile,
  files: readonly string[],
  waiting: Map<string, Open | undefined>,
  mistakes: Mistakes,
  sink: TrialSink<Open>,
  withPrices: WithPrices,
): Promise<number> {
  sink.onFiles?.(files);
  sink.onRecordings?.(files);
  const joined = waiting.size > 0 || suite.caseFiles.length > 0;
  const reader = new RecordReader("recordings", suite.header.recordings ?? {}, mistakes, {
    joined,
  });
  const rightAnswers = new Map<string, Json>();
  let [implied, hasLostTags] = [0, false];
  await reader.forEach(files, (record, source) => {
    let open = waiting.get(record.id);
    if (!waiting.has(record.id)) {
      implied++;
      open = sink.open(suite.reader.implied(record, source), source);
      if (!reader.isNumbering) waiting.set(record.id, open);
    }
    if (!open) return;
    const { subject } = open;
    if (!hasLostTags && record.tags?.some((tag) => !subject.tags.includes(tag))) {
      hasLostTags = true;
      sink.onWarning?.(lostTags(source));
    }
    const { id, expected } = record;
    if (expected !== undefined && subject.expected === undefined && !reader.isNumbering) {
      if (!rightAnswers.has(id)) rightAnswers.set(id, expected);
      else if (!jsonEquals(rightAnswers.get(id)!, expected)) {
        const message =
          `the records with the id "${id}" are trials of one case, but differ in "expected"`;
        mistakes.add("recordings", message, source.place([]), "give each task an id of its own");
      }
    }
    return withPrices(subject, [record], (circumstances) => {
      sink.add(open, trialOf(suite, subject, record, circumstances), source);
      if (reader.isNumbering) sink.close?.(open);
    });
  }, (id) => waiting.has(id));
  for (const warning of reader.finish((key) => suite.place(["recordings", "map", key]))) {
    sink.onWarning?.(warning);
  }
  return implied;
}

function lostTags(record: Source): Problem {
  return {
    rule: "map",
    severity: "warning",
    code: "unread",
    message: "a record has a tag that its case lacks, which is not read",
    place: record.place([]),
    help: "tag the case itself or, if it is not listed, its first record",
  };
}
