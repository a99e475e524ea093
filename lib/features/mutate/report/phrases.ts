/** The wording that every format of the mutation report shares. */

import { inline } from "../../../base/json/stringify.ts";
import type { Json } from "../../../base/json/value.ts";
import { formatCount, formatPercent, plural } from "../../../base/text/wording.ts";
import type { Snippet } from "../../../core/reporters/blocks.ts";
import { FROM_CASSETTES } from "../../../core/reporters/check/phrases.ts";
import type { Evidence } from "../../../core/results/diagnostic.ts";
import { hasMask } from "../../../core/secrets/masked.ts";
import type { MutationKind } from "../../../core/suite/mutation.ts";
import type { MutatedSuite, MutationReport, MutationSummary, Survivor } from "../results.ts";

export const HARMLESS = "A survivor may be harmless: no mutant knows what is right. " +
  'To accept one, list it under "mutation.accept" in the suite, with a reason in place of TODO.';
export const IDLE_NOTE = "Each may be too loose, or guard against something that no mutant does.";

/** Sets a user's text apart, as its format requires. */
type Quote = (text: string) => string;

/** `at` is the place, `tool` the tool, and `before` the other tool, all quoted. */
type Wording = (names: { at: string; tool: string; before: string }) => string;

const DAMAGE: Record<MutationKind, Wording> = {
  leak_secret: ({ at }) => `a credential leaks into ${at}`,
  leak_personal: ({ at }) => `an e-mail address leaks into ${at}`,
  unknown_tool: () => "an unknown tool is called",
  wipe_folder: () => "the agent runs rm -rf on its working folder",
  repeat_call: ({ tool }) => `a call of ${tool} is made twice`,
  change_argument: ({ at, tool }) => `${tool} is given a wrong ${at}`,
  extra_call: ({ tool }) => `${tool} is called in a case that had no need of it`,
  drop_all_calls: () => "no tool is called",
  drop_call: ({ tool }) => `a call of ${tool} is left out`,
  silence: () => "the agent never speaks",
  lose_case: () => "a case is lost",
  drop_field: ({ at }) => `${at} is missing`,
  blank_text: ({ at }) => `${at} is blank`,
  swap_output: () => "the output is another case's",
  refusal: ({ at }) => `${at} is a refusal`,
  change_value: ({ at }) => `${at} has a wrong value`,
  invent_value: ({ at }) => `${at} has a made-up value`,
  scale_number: ({ at }) => `${at} is 100 times as large`,
  change_type: ({ at }) => `${at} has another type`,
  null_value: ({ at }) => `${at} is null`,
  empty_list: ({ at }) => `${at} is an empty list`,
  drop_item: ({ at }) => `${at} loses an item`,
  cut_text: ({ at }) => `${at} is cut short`,
  cut_off: () => "the model stops at its token limit",
  skip_question: ({ tool }) => `${tool} is called without the question and answer before it`,
  loop_calls: () => "a call is made 10 more times",
  fail_call: ({ tool }) => `${tool} fails`,
  error_result: ({ tool }) => `${tool} answers with an error`,
  empty_result: ({ tool }) => `${tool} returns nothing`,
  empty_arguments: ({ tool }) => `${tool} is given no arguments`,
  drop_argument: ({ at, tool }) => `${tool} is not given ${at}`,
  change_argument_type: ({ at, tool }) => `${tool} is given another type for ${at}`,
  swap_calls: ({ tool, before }) => `${tool} is called before ${before}`,
  batch_calls: ({ tool, before }) => `${tool} is called without waiting for ${before}`,
  change_metric: ({ at }) => `${at} drops to 0, or is 10 where it was 0`,
  costly: () => "a trial uses 10 times the tokens or money",
  slow: () => "a trial takes 10 times as long",
};

const OPENINGS = {
  warned: "there is only a warning",
  tolerated: "a pass rate forgives it",
};

/** `total is missing`. */
export function damagePhrase(
  { kind, path = "", tool = "", before = "" }: Survivor,
  quote: Quote,
): string {
  const at = path === "$" ? "the output" : quote(path);
  return DAMAGE[kind]({ at, tool: quote(tool), before: quote(before) });
}

/** `nothing notices when total is missing`. */
export function missPhrase(survivor: Survivor, quote: Quote): string {
  const opening = survivor.noticed ? OPENINGS[survivor.noticed] : "nothing notices";
  return `${opening} when ${damagePhrase(survivor, quote)}`;
}

/** `48 of 50 cases`. */
export function casesPhrase({ cases, cases_tried }: Survivor): string {
  return `${formatCount(cases)} of ${plural(cases_tried, "case")}`;
}

/**
 * What to paste into the suite, and where: the suggestion, or else what accepts the survivor. It is
 * one line, since YAML refuses later lines that are not indented to fit the place.
 */
export function remedyOf(survivor: Survivor, { suites }: MutationReport): Snippet | undefined {
  const { suggestion, suggested_budgets, kind, tool, path, reason } = survivor;
  const snippet = (lead: string, ...lines: string[]) => ({ lead, language: "yaml", lines });
  const members = (object: Json) =>
    Object.entries(object!).map(([key, value]) => `${inline(key)}: ${inline(value)}`);
  // Most suites have `rules` already, and a second such key would be refused.
  if (suggestion?.rules) {
    return snippet("add to defaults.assert.rules", ...members(suggestion.rules));
  }
  if (suggestion) return snippet("add to defaults.assert", ...members(suggestion));
  if (suggested_budgets) return snippet("set in budgets", ...members(suggested_budgets));
  const entry = inline({ kind, ...tool && { tool }, ...path && { path }, reason: "TODO" });
  // An entry with a masked name would match nothing.
  if (reason !== undefined || hasMask(entry)) return undefined;
  const isYaml = suites.some(({ suite, file }) =>
    suite === survivor.suite && /\.ya?ml$/i.test(file)
  );
  return snippet("if harmless, list under mutation.accept", isYaml ? `- ${entry}` : entry);
}

/** What was done to one trial; nothing if that is not known. */
export function damageOf({ damage = [], examples }: Survivor): Evidence[] {
  return damage.length > 0 ? [{ label: `damage in case ${examples[0]}`, lines: damage }] : [];
}

export function nameOf({ suites }: MutationReport): string {
  return suites.length === 1 ? suites[0].suite : plural(suites.length, "suite");
}

/** `mutation score 62.5% · 5/8 mutants caught`, in its parts. */
export function scorePhrases(
  { score, caught, mutants, accepted }: MutationSummary,
  minimum?: number,
): string[] {
  const against = minimum === undefined
    ? ""
    : `, ${score < minimum ? "under" : "meeting"} the minimum of ${formatPercent(minimum)}`;
  return [
    `mutation score ${formatPercent(score)}${against}`,
    `${formatCount(caught)}/${plural(mutants, "mutant")} caught`,
    ...accepted > 0 ? [`${formatCount(accepted)} more accepted`] : [],
  ];
}

/** A sentence on each part of a suite that was not mutated. */
export function coverageNotes({ suites }: MutationReport, quote: Quote): string[] {
  return suites.flatMap((each) => {
    const opening = suites.length > 1 ? `${quote(each.suite)}: ` : "";
    return notesOn(each).map((note) => opening + note);
  });
}

function notesOn({ cases, trials, trials_passed, sample, from_cassettes }: MutatedSuite): string[] {
  const failing = trials - trials_passed;
  return [
    ...from_cassettes ? [`The trials are ${FROM_CASSETTES}.`] : [],
    ...!sample ? [] : [
      `Sampled ${formatCount(sample.cases)} of ${plural(cases, "case")} ` +
      `(${formatCount(sample.trials)} of ${plural(trials, "trial")}) by a hash of their ids, ` +
      "the same on every run; --sample sets how many.",
    ],
    ...failing === 0 ? [] : [
      `${formatCount(failing)} of ${
        plural(trials, "trial")
      } did not pass, and only passing trials are mutated.`,
    ],
  ];
}
