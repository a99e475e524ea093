/** Mutates one suite, whose trials have been checked and sampled. Nothing here is masked yet. */

import type { JsonObject } from "../../base/json/value.ts";
import { wildcard } from "../../base/text/wildcard.ts";
import { withActionsIfRead } from "../../core/engine/trial.ts";
import { statIfExists, STDIN } from "../../core/io/files.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import type { SuiteResult } from "../../core/results/report.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { streamTrials } from "../../core/suite/trials.ts";
import type { Candidate } from "../survey/candidate.ts";
import { type Gate, Gates } from "./_gates.ts";
import { IdleChecks } from "./_idle.ts";
import { lostUnseen } from "./_lost_cases.ts";
import type { Plan, Regression } from "./_plan.ts";
import type { Kept } from "./_sample.ts";
import { type AllTrials, Suggestions } from "./_suggestions.ts";
import { escapes, type Mutant, MutantJudge } from "./_verdicts.ts";
import type { MutationSite, Survivor } from "./results.ts";

/** A suite, as `check` left it. */
export interface Checked {
  readonly suite: SuiteFile;
  readonly result: SuiteResult;
  readonly plan: Plan;
  /** The files that its trials were read from, if they are not in its cases. */
  readonly recordings?: readonly string[];
  /** How many cases it has, with those that the filters leave out. */
  readonly cases: number;
  /** The plan has every trial of every one of them. */
  readonly isWhole: boolean;
}

interface SuiteOptions {
  readonly strict?: boolean;
  readonly suggest: boolean;
  /** Called for each mutation that was planned, once it is dealt with. */
  onMutant(): void;
}

/** How one regression came out. */
export interface Tested {
  readonly site: MutationSite;
  /** The case of each mutant. */
  readonly made: readonly Kept[];
  /** The case of each survivor. */
  readonly survived: readonly Kept[];
  /** The first survivor. */
  readonly example?: Mutant;
  readonly noticed?: Survivor["noticed"];
  /** The entries of `mutation.accept` that cover it. */
  readonly acceptedBy: readonly number[];
  candidate?: Candidate;
  budgets?: JsonObject;
}

export interface Findings {
  readonly tested: readonly Tested[];
  readonly idle: readonly Gate[];
  /** Suggestions were wanted, but some trials can be neither recalled nor read again. */
  readonly lacksSuggestions: boolean;
}

export async function mutateSuite(checked: Checked, options: SuiteOptions): Promise<Findings> {
  const { suite, result, plan } = checked;
  const gates = new Gates(suite, result, plan.cases);
  const idleChecks = new IdleChecks(plan.cases, gates.held);
  const allTrials = options.suggest ? allTrialsOf(checked) : undefined;
  const suggestions = allTrials && new Suggestions(suite, plan, gates, allTrials, options.strict);
  const isWanted = ({ survived, acceptedBy }: Tested) =>
    survived.length > 0 && acceptedBy.length === 0;

  const judge = new MutantJudge(gates, options.strict);
  const tested: Tested[] = [];
  for (const regression of plan.regressions) {
    const { site } = regression;
    const mutants = mutantsOf(regression, judge, options);
    if (mutants.length === 0) continue;
    const { survivors, broken } = escapes(mutants, gates);
    for (const { kept, noticedBy } of mutants) idleChecks.creditChecks(kept.subject, noticedBy);
    idleChecks.creditGates(broken);
    const one: Tested = {
      site,
      made: mutants.map(({ kept }) => kept),
      survived: survivors.map(({ kept }) => kept),
      example: survivors[0],
      noticed: howNoticed(survivors),
      acceptedBy: acceptancesOf(site, suite),
    };
    tested.push(one);
    if (!suggestions || !isWanted(one)) continue;
    one.candidate = await suggestions.contractFor(regression, mutants, survivors);
    if (one.candidate) continue;
    const isCaught = (gates: Gates) => escapes(survivors, gates).survivors.length === 0;
    if (one.noticed !== "tolerated") one.budgets = await suggestions.budgetFor(site.kind, isCaught);
  }

  const site = { kind: "lose_case" } as const;
  // A suite with no cases is refused, whatever its contract.
  const made = plan.cases.filter(({ results }) =>
    checked.cases > 1 && results.some(({ status }) => status === "passed")
  );
  const { unseen, broken } = lostUnseen(made, gates, checked);
  idleChecks.creditGates(broken);
  const lost: Tested = { site, made, survived: unseen, acceptedBy: acceptancesOf(site, suite) };
  if (isWanted(lost)) {
    const isCaught = (gates: Gates) => lostUnseen(unseen, gates, checked).unseen.length === 0;
    lost.budgets = await suggestions?.budgetFor(site.kind, isCaught);
  }
  if (!checked.isWhole) await suggestions?.confirm();
  return {
    tested: [...tested, lost],
    idle: idleChecks.idle,
    lacksSuggestions: options.suggest && !allTrials,
  };
}

function mutantsOf(
  { planned }: Regression,
  judge: MutantJudge,
  { onMutant }: SuiteOptions,
): Mutant[] {
  return planned.flatMap((each) => {
    const damaged = each.mutation.apply();
    // A call's commands and writes follow from its arguments.
    const trial = damaged &&
      { ...damaged, ...withActionsIfRead(damaged, each.kept.subject.contract, damaged) };
    onMutant();
    return trial ? judge.judge(each, trial) : [];
  });
}

function howNoticed(survivors: readonly Mutant[]): Survivor["noticed"] {
  // A check that warns of the recording already says no more of its mutant, but does not miss it.
  const noticing = new Set(survivors.flatMap(({ noticedBy }) => noticedBy));
  const isMissed = ({ result, noticedBy }: Mutant) =>
    noticedBy.length === 0 && !result.violations.some(({ check }) => noticing.has(check));
  if (survivors.some(isMissed)) return undefined;
  return survivors.some(({ result }) => result.status !== "passed") ? "tolerated" : "warned";
}

function acceptancesOf(site: MutationSite, { header }: SuiteFile): number[] {
  // That nobody reads a field is no reason to let a credential into it.
  const isLeak = site.kind === "leak_secret" || site.kind === "leak_personal";
  return (header.mutation?.accept ?? []).flatMap(({ kind, path, tool }, index) => {
    const covers = (kind?.includes(site.kind) ?? !isLeak) && (path?.includes(site.path!) ?? true) &&
      (tool?.some((name) => site.tool !== undefined && wildcard(name)(site.tool)) ?? true);
    return covers ? [index] : [];
  });
}

/** From memory if they are all there, and otherwise from their files, unless one is a pipe. */
function allTrialsOf({ suite, plan, recordings, isWhole, result }: Checked): AllTrials | undefined {
  if (isWhole) {
    return (sink) => {
      for (const { subject, results } of plan.cases) {
        const open = sink.open(subject)!;
        for (const { trial } of results) sink.add(open, trial);
        sink.close?.(open);
      }
      return Promise.resolve();
    };
  }
  const isPipe = (file: string) => file === STDIN || statIfExists(file)?.isFile === false;
  if ([...recordings ?? [], ...suite.caseFiles].some(isPipe)) return undefined;
  return async (sink) => {
    const mistakes = new Mistakes();
    await streamTrials(suite, recordings, mistakes, sink, result.model);
    mistakes.throwIfAny();
  };
}
