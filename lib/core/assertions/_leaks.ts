/** Searching a trial for text that must not be there. What is found is never shown. */

import { someText, visitTexts } from "../../base/json/texts.ts";
import type { Json, Pointer } from "../../base/json/value.ts";
import { either, refine } from "../../base/shape/combinators.ts";
import { boolean } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { formsOf, hasOtherForms } from "../../base/text/forms.ts";
import type { ToolCall, Trial } from "../results/trial.ts";
import { type Finder, findInValue, labelAt, type Placed } from "../secrets/places.ts";
import { callsInFocus, guarding, noCalls, unreadableArguments } from "./_calls.ts";
import { allOf, demandingWholeCalls, judgePath, type Violations } from "./_paths.ts";
import { HOLDS, type Judge, type TellingJudge, type Violation } from "./assertion.ts";
import { type Path, paths } from "./path.ts";
import { named, notRecorded, under } from "./violation.ts";

/** Says what is wrong with one text, if anything. */
export type Detector = (text: string) => Violations;

/** Says what is wrong within a value that is at `path`. The `label` may say what it is. */
export type Search = (value: Json, path?: Pointer, label?: string) => Violations;

const ASIDE = "the reasoning, another thread or unread text";
const TOO_DEEP: Violation = {
  code: "too_deep",
  message: "has more layers of escapes than are undone",
  undecidable: true,
};
const LONGEST_REMEMBERED = 16;
const MOST_REMEMBERED = 200;

/** Searches every key, string and number in a value, in every form. */
export function searchTexts(detect: Detector): Search {
  const inAnyForm: Detector = (written) => {
    if (!hasOtherForms(written)) return detect(written);
    const faults = formsOf(written).flatMap(({ text, isTooDeep }) =>
      isTooDeep ? TOO_DEEP : detect(text)
    );
    return [...new Map(faults.map((fault) => [JSON.stringify(fault.identities), fault])).values()];
  };
  // Every trial has the same keys and much the same labels, which need searching only once.
  const clean = new Set<string>();
  const isFaulty = (text: string) => {
    const isShort = text.length <= LONGEST_REMEMBERED;
    if (isShort && clean.has(text)) return false;
    if (inAnyForm(text).length > 0) return true;
    if (isShort && clean.size < MOST_REMEMBERED) clean.add(text);
    return false;
  };
  return (value, path) => {
    if (!someText(value, isFaulty)) return HOLDS;
    const violations: Violation[] = [];
    visitTexts(value, (text, path, isKey) => {
      for (const fault of inAnyForm(text)) {
        const message = isKey ? `has a key that ${fault.message}` : fault.message;
        violations.push({ ...fault, path, message });
      }
    }, path);
    return violations;
  };
}

/** Searches all that the model wrote: its output, replies, reasoning and, if asked, its arguments. */
export function searchTrial(search: Search, scope: { readonly arguments: boolean }): TellingJudge {
  const judge: Judge = (trial) => {
    if (trial.focus !== undefined) return searchArguments(search, trial);
    const { actual = null, replies, calls } = trial;
    if (trial.scope?.pointer.length) return searchInScope(search, trial);
    // The turns that made the missing calls are missing too.
    if (!calls && (trial.gaps?.calls ?? trial.gaps?.ending)) return [noCalls()];
    if (!replies && !calls && !trial.extracted && actual !== null) return search(actual);
    const found = search(actual);
    return [
      ...found,
      ...replies?.includes(trial.raw as string) ? [] : searchRaw(search, trial, found),
      ...(replies ?? []).flatMap((reply, index) =>
        reply === actual ? [] : search(reply, ["@replies", index])
      ),
      ...searchReasoning(search, trial),
      ...scope.arguments ? searchArguments(search, trial) : [],
      // Whichever text is the output, it has been searched.
      ...trial.gaps?.output ?? trial.gaps?.thread ? [] : nothingToRead(trial, scope.arguments),
    ];
  };
  return scope.arguments ? guarding(judge) : judge;
}

/** In a rule, only the value or the call's arguments. A tool's result is not the model's doing. */
function searchInScope(search: Search, trial: Trial): Violations {
  const { actual = null, scope } = trial;
  const [root, index = 0] = scope!.pointer;
  // The reasoning was cut from the replies, and is searched once, with the first.
  if (root === "@replies" && Number(index) === 0) {
    return [...search(actual), ...searchReasoning(search, trial)];
  }
  if (root !== "@calls" || scope!.pointer.length !== 2) {
    return search(actual, [], labelInScope(trial));
  }
  const call = actual as ToolCall;
  return [
    ...search(call.raw_args ?? call.args ?? null, ["args"]),
    ...call.args === undefined ? [unreadableArguments(call, Number(index))] : [],
  ];
}

/** The label of the value that a rule has in scope. */
function labelInScope({ scope }: Trial): string {
  return scope ? labelAt(scope.output, scope.pointer) : "";
}

/** Searches the text that `extract` took the output from, for more than was `found` in that. */
function searchRaw(search: Search, { raw, extracted }: Trial, found: Violations): Violations {
  const known = new Set(found.map(({ identities }) => JSON.stringify(identities)));
  return extracted
    ? search(raw!, ["@raw"]).filter(({ identities }) => !known.has(JSON.stringify(identities)))
    : HOLDS;
}

function searchReasoning(search: Search, { reasoning = [] }: Trial): Violation[] {
  return reasoning.flatMap((text) => search(text))
    .map((fault) => ({ ...fault, path: undefined, message: `${ASIDE} ${fault.message}` }));
}

function searchArguments(search: Search, trial: Trial): Violation[] {
  return callsInFocus(trial).flatMap(([index, call]) => [
    ...search(call.raw_args ?? call.args ?? null, ["@calls", index, "args"]),
    // Escapes in broken JSON cannot be decoded, and so could hide a match.
    ...call.args === undefined ? [unreadableArguments(call, index)] : [],
  ]);
}

/** A model that only called tools was heard, and said nothing. One of which nothing is saved was not. */
function nothingToRead({ actual, replies, calls = [] }: Trial, withArguments: boolean): Violations {
  const wasHeard = replies === undefined
    ? (actual ?? null) !== null || (withArguments && calls.length > 0)
    : actual !== undefined && (actual !== "" || replies.length > 0 || calls.length > 0);
  if (wasHeard) return HOLDS;
  const message = actual === undefined ? "was not recorded" : "has no text to search";
  return [notRecorded(message, { path: [] })];
}

/** Searches at one path. The output and the replies are searched with all that was cut from them. */
export function searchPath(search: Search, path: Path, entry: string | number): Judge {
  const atPath = demandingWholeCalls(
    path,
    entry,
    judgePath(path, entry, (value, _, trial, reached) => {
      const above = path.origin.length === 0 ? labelInScope(trial) : "";
      return search(value, [], labelAt(path.root(trial), reached, above));
    }),
  );
  const own = (fault: Violation): Violation => ({
    ...fault,
    at: [entry, ...fault.at ?? []],
    identities: under([named(path.text)], fault),
  });
  const isInRule = (trial: Trial) => path.origin.length === 0 && !!trial.scope?.pointer.length;
  // There is no telling where the path would have led in an output that did not parse.
  const judge: Judge = (trial) =>
    trial.unparsed && path.isInOutput && !isInRule(trial)
      ? search(trial.raw ?? null).map(own)
      : atPath(trial);
  const [root = "@output"] = path.origin;
  const isOutput = root === "@output" && path.steps.length === 0;
  if (!isOutput && root !== "@replies" && root !== "@raw" && root !== "@messages") return judge;
  const leftOut = (trial: Trial) => [
    // Where the path leads nowhere, that has been said.
    ...path.root(trial) === undefined ? [] : nothingToRead(trial, false),
    ...searchReasoning(search, trial),
    ...isOutput && trial.extracted ? searchRaw(search, trial, search(trial.actual ?? null)) : [],
  ];
  return allOf([atPath, (trial) => isInRule(trial) ? HOLDS : leftOut(trial).map(own)]);
}

/** `true` for all that the model wrote, or the paths to search. */
export const leakScope: Shape<true | Path[]> = either(
  refine(
    { ...boolean, expects: "true", schema: { const: true } },
    (on, reading) =>
      on ||
      reading.reject(`${reading.subject} cannot be false`, 'remove it, or list it in "waive"'),
  ),
  paths,
);

/** Searches for what `find` recognises, which is `what`. Each text that holds some is one fault. */
export function searchFor(code: string, what: string, find: Finder): Search {
  return (value, path = [], label) => {
    const found = findInValue(value, find, { label });
    if (found.length === 0) return HOLDS;
    const byText = new Map<string, Placed & { readonly kinds: Set<string> }>();
    for (const each of found) {
      const place = JSON.stringify([each.pointer, each.isKey]);
      if (!byText.has(place)) byText.set(place, { ...each, kinds: new Set() });
      byText.get(place)!.kinds.add(each.rule);
    }
    return [...byText.values()].map(({ pointer, isKey, kinds }) => ({
      code,
      path: [...path, ...pointer],
      message: `${isKey ? "has a key that " : ""}holds ${what} (${[...kinds].join(", ")})`,
      // Approving a leaked e-mail address must not let a card through.
      identities: [...kinds].map((kind) => [named(kind)]),
    }));
  };
}

/** Judges a {@linkcode leakScope}. */
export function judgeLeaks(
  scope: true | readonly Path[],
  search: Search,
  options: { readonly arguments: boolean },
): Judge {
  if (scope === true) return searchTrial(search, options);
  return allOf(scope.map((path, index) => searchPath(search, path, index)));
}
