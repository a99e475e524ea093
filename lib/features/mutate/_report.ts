/** Turns what mutation found into a report: masked, counted, and the most dangerous first. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";
import { maskFor } from "../../core/engine/explain.ts";
import { textsOf } from "../../core/engine/trial.ts";
import { type Diagnostic, inputError } from "../../core/results/diagnostic.ts";
import { MOST_EXAMPLES } from "../../core/results/reasons.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { type Masked, maskTexts } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import { MUTATION_KINDS } from "../../core/suite/mutation.ts";
import { damageLines } from "./_damage.ts";
import type { Kept } from "./_sample.ts";
import type { Checked, Findings, Tested } from "./_suite.ts";
import type { Mutant } from "./_verdicts.ts";
import type { MutatedSuite, MutationReport, Survivor } from "./results.ts";

export type Mutated = Checked & Findings;

/** Throws an `InputError` if no mutant is left to score. */
export function reportOn(
  suites: readonly Mutated[],
  redactor: Redactor,
  { minScore, samples }: { readonly minScore?: number; readonly samples?: boolean },
): Masked<MutationReport> {
  const tested = suites.flatMap(({ tested }) => tested);
  const { mutants, caught, accepted } = countsOf(tested);
  if (mutants + accepted === 0) {
    throw inputError(
      "mutation",
      "the passing trials hold nothing to mutate, so there is no score",
      {
        place: { file: suites[0].suite.file },
        help: "record their outputs, calls or metrics",
      },
    );
  }
  if (mutants === 0) {
    throw inputError("mutation", "every mutant survives and is accepted, so there is no score", {
      place: suites[0].suite.place(["mutation", "accept"]),
      help: "accept fewer, or add a check",
    });
  }
  const score = withoutFloatNoise(caught / mutants);
  const survivors = suites.flatMap((mutated) => {
    const masks = masksOf(mutated.plan.cases, redactor);
    const damageOf = samples ? damageFinder(mutated.plan.cases, masks, redactor) : undefined;
    return mutated.tested.filter(({ survived }) => survived.length > 0).map((each) => {
      const survivor = survivorOf(each, mutated, masks, redactor);
      const isOpen = !(survivor.suggestion ?? survivor.suggested_budgets ?? survivor.reason);
      const damage = isOpen && each.example && damageOf?.(each.example);
      return damage ? { ...survivor, damage } : survivor;
    });
  }).sort(byDanger);
  return redactor.names<MutationReport>({
    status: score >= (minScore ?? 0) ? "passed" : "failed",
    min_score: minScore,
    summary: { mutants, caught, score, accepted },
    suites: suites.map(suiteOf),
    kinds: MUTATION_KINDS.map((kind) => {
      const { mutants, caught } = countsOf(tested.filter(({ site }) => site.kind === kind));
      return { kind, mutants, caught };
    }).filter(({ mutants }) => mutants > 0),
    survivors: survivors.filter(({ reason }) => reason === undefined),
    accepted: survivors.filter(({ reason }) => reason !== undefined),
    idle: suites.flatMap(({ result: { suite }, idle }) =>
      idle.map(({ rule, place }) => ({ suite, rule, place }))
    ),
    warnings: suites.flatMap(warningsOf),
  });
}

function countsOf(tested: readonly Tested[]) {
  let [mutants, caught, accepted] = [0, 0, 0];
  for (const { made, survived, acceptedBy } of tested) {
    const excused = acceptedBy.length > 0 ? survived.length : 0;
    mutants += made.length - excused;
    caught += made.length - survived.length;
    accepted += excused;
  }
  return { mutants, caught, accepted };
}

function survivorOf(
  tested: Tested,
  { suite, result }: Mutated,
  shared: readonly Mask[],
  redactor: Redactor,
): Survivor {
  const { site: { kind, path, tool, before }, made, survived, acceptedBy, candidate } = tested;
  const cases = [...new Set(survived)];
  const masks = [...masksOf(cases.slice(0, 1), redactor), ...shared];
  const hidden = (text?: string) => text && masks.reduce((text, mask) => mask.again(text), text);
  const isSafe = (contract: JsonObject) =>
    masks.every((mask) => jsonEquals(mask.value(contract), contract));
  const stands = candidate && !candidate.isRefuted && isSafe(candidate.contract);
  const reason = suite.header.mutation?.accept?.[acceptedBy[0]]?.reason;
  return {
    kind,
    path: hidden(path),
    tool: hidden(tool),
    before: hidden(before),
    suite: result.suite,
    cases: cases.length,
    cases_tried: new Set(made).size,
    mutants: survived.length,
    examples: cases.slice(0, MOST_EXAMPLES).map(({ subject }) => subject.id),
    noticed: tested.noticed,
    suggestion: stands ? candidate.contract : undefined,
    suggested_budgets: tested.budgets,
    reason,
  };
}

/** A mutant may have a value of another case's, so it is masked by what any of them conceals. */
function damageFinder(
  cases: readonly Kept[],
  shared: readonly Mask[],
  redactor: Redactor,
): (mutant: Mutant) => string[] {
  const texts = cases.flatMap(({ results }) => results.map(({ trial }) => textsOf(trial)));
  const all = redactor.mask([], texts);
  const again = (text: string) => shared.reduce((text, mask) => mask.again(text), all.again(text));
  return ({ kept: { subject, results }, index, result }) => {
    const { trial } = results[index];
    const own = maskFor(subject, trial, redactor, { personal: true });
    return damageLines(trial, result.trial, (value) => maskTexts(own.value(value), again));
  };
}

/**
 * Keys, tools and labels are recorded text, which any case's contract may conceal. These are the
 * masks of the first case, and of each later one that conceals something in a way of its own.
 */
function masksOf(cases: readonly Kept[], redactor: Redactor): Mask[] {
  const known = new Set<unknown>();
  return cases.filter(({ results }) => results.length > 0).filter(({ subject }, index) => {
    const before = known.size;
    for (const { notes } of subject.contract.checks) {
      if (notes.some(({ kind }) => kind === "conceals")) known.add(notes);
    }
    return index === 0 || known.size > before;
  }).map(({ subject, results }) =>
    maskFor(subject, results[0].trial, redactor, { personal: true })
  );
}

function byDanger(a: Survivor, b: Survivor): number {
  const placeOf = ({ tool = "", path = "", before = "" }: Survivor) => `${tool} ${path} ${before}`;
  return MUTATION_KINDS.indexOf(a.kind) - MUTATION_KINDS.indexOf(b.kind) || b.cases - a.cases ||
    Number(placeOf(a) > placeOf(b)) - Number(placeOf(a) < placeOf(b));
}

function suiteOf(
  { result: { suite, file, summary, from_cassettes }, plan }: Mutated,
): MutatedSuite {
  const { trials, trials_passed } = summary;
  const cases = summary.cases - summary.skipped;
  const taken = plan.cases.reduce((sum, { results }) => sum + results.length, 0);
  const isSampled = plan.cases.length < cases || taken < trials;
  const sample = isSampled ? { cases: plan.cases.length, trials: taken } : undefined;
  return { suite, file, cases, trials, trials_passed, from_cassettes, sample };
}

function warningsOf({ suite, tested, isWhole, lacksSuggestions }: Mutated): Diagnostic[] {
  const used = new Set(
    tested.flatMap(({ survived, acceptedBy }) => survived.length > 0 ? acceptedBy : []),
  );
  // An entry may be for a case that was left out.
  const unused = [...isWhole && suite.header.mutation?.accept?.keys() || []]
    .filter((index) => !used.has(index));
  return [
    ...unused.map((index): Diagnostic => ({
      rule: "mutation",
      severity: "warning",
      message: "this entry accepts no survivor",
      place: suite.place(["mutation", "accept", index]),
      help: "remove it if the contract now catches those mutants, or correct it",
    })),
    ...!lacksSuggestions ? [] : [{
      rule: "mutation",
      severity: "warning",
      message: "nothing is suggested, because the trials that were left out cannot be read again",
      help: "save the recordings to a file",
    }] as const,
  ];
}
