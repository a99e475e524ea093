/**
 * The lists of `@before` as sources of `found_in`. Each call of a trial has seen all that the one
 * before it had, so one index that grows serves them all, and a long trial takes linear time.
 */

import { EVERY, gather, type Step } from "../../base/json/path.ts";
import { field, isList, type Json } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import { type Scope, seenFrom, type Trial } from "../results/trial.ts";
import { Index } from "./_haystack.ts";
import type { Path } from "./path.ts";

/** For so few searches it is quicker to read the latest sources alone, as a guard does. */
const SEARCHES_BEFORE_INDEXING = 50;

/** What the call in scope has seen that the calls before it had not; nothing if that is not known. */
type News = (scope: Scope) => readonly Json[] | undefined;

interface Pass {
  searches: number;
  /** The call that it has come to. */
  at: number;
  index?: Index;
  news?: News;
}

/**
 * Gives all that is at `source` for the call in scope. It gives nothing for any other kind of source,
 * or if the path has a dead end, which the caller then has to find and report.
 */
export function seenAt({ origin, steps }: Path): (trial: Trial) => Index | undefined {
  const [list, each = EVERY, ...rest] = steps;
  const isOfCalls = list === "calls" && steps.length > 1;
  const isOfWords = (list === "user" || list === "replies") && rest.length === 0;
  if (origin[0] !== "@before" || each !== EVERY || !(isOfCalls || isOfWords)) {
    return () => undefined;
  }
  // All that one check does in one trial shares its `work`.
  const passes = new WeakMap<Scope["work"], Pass>();
  return (trial) => {
    const { scope } = trial;
    if (scope?.call === undefined) return undefined;
    const pass = getOrInsert(passes, scope.work, () => ({ searches: 0, at: 0 }));
    // A rule within another goes through the calls again.
    if (++pass.searches <= SEARCHES_BEFORE_INDEXING || scope.call < pass.at) return undefined;
    pass.news ??= isOfWords ? newWords(list) : newInCalls(trial, rest);
    const news = pass.news(scope);
    pass.at = news ? scope.call : Infinity;
    return news?.reduce((index: Index, value) => index.add(value), pass.index ??= new Index());
  };
}

function newWords(list: string): News {
  let known = 0;
  return ({ before }) => {
    const words = field(before!(), list);
    return isList(words) && words.length >= known
      ? words.slice(known, known = words.length)
      : undefined;
  };
}

function newInCalls(trial: Trial, steps: readonly Step[]): News {
  const calls = trial.calls!;
  const unseen = [...calls.keys()].sort((a, b) => seenFrom(trial, b) - seenFrom(trial, a));
  return ({ call }) => {
    const values: Json[] = [];
    while (unseen.length > 0 && seenFrom(trial, unseen.at(-1)!) <= call!) {
      if (!gather(calls[unseen.pop()!], steps, values)) return undefined;
    }
    return values.flatMap((value) => isList(value) ? value : [value]);
  };
}
