/** Searching a trial for text that must not be there. What is found is never shown. */

import { someText, visitTexts } from "../json/texts.ts";
import type { Json, Pointer } from "../json/value.ts";
import type { Match } from "../secrets/credentials.ts";
import { either, refine } from "../shape/combinators.ts";
import { boolean } from "../shape/scalars.ts";
import type { Shape } from "../shape/shape.ts";
import { unreadableArguments } from "./_calls.ts";
import { allOf, type Faults, judgePath, type Path, paths } from "./_paths.ts";
import { HOLDS, type Judge, type Violation } from "./assertion.ts";

/** Says what is wrong with one text, if anything. */
export type Detector = (text: string) => Faults;

/** Says what is wrong within a value that is at `path`. */
export type Search = (value: Json, path?: Pointer) => Faults;

/** Searches every key, string and number in a value. */
export function searchValue(value: Json, detect: Detector, path: Pointer = []): Faults {
  if (!someText(value, (text) => detect(text).length > 0)) return HOLDS;
  const violations: Violation[] = [];
  visitTexts(value, (text, path, isKey) => {
    for (const fault of detect(text)) {
      const message = isKey ? `has a key that ${fault.message}` : fault.message;
      violations.push({ ...fault, path, message });
    }
  }, path);
  return violations;
}

/** Searches all that the model wrote: the output, its replies and, if asked, its calls' arguments. */
export function searchTrial(search: Search, scope: { readonly arguments: boolean }): Judge {
  return ({ actual, replies, calls }) => {
    const searchedCalls = scope.arguments ? calls : undefined;
    if (!replies && !searchedCalls) {
      if (actual !== undefined) return search(actual);
      return [{ path: [], message: "was not recorded", unrecorded: true }];
    }
    return [
      ...search(actual ?? null),
      ...(replies ?? []).flatMap((reply, index) =>
        reply === actual ? [] : search(reply, ["@replies", index])
      ),
      ...(searchedCalls ?? []).flatMap((call, index) => [
        ...search(call.raw_args ?? call.args ?? null, ["@calls", index, "args"]),
        // Escapes in broken JSON cannot be decoded, and so could hide a match.
        ...call.args === undefined ? [unreadableArguments(call, index)] : [],
      ]),
    ];
  };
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

/** Searches each text for what `find` recognises, which is `what`. */
export function searchFor(what: string, find: (text: string) => Match[]): Search {
  const detect: Detector = (text) => {
    const matches = find(text);
    if (matches.length === 0) return HOLDS;
    const kinds = [...new Set(matches.map(({ rule }) => rule))];
    return [{ message: `holds ${what} (${kinds.join(", ")})` }];
  };
  return (value, path) => searchValue(value, detect, path);
}

/** Judges a {@linkcode leakScope}. */
export function judgeLeaks(
  scope: true | readonly Path[],
  search: Search,
  options: { readonly arguments: boolean },
): Judge {
  if (scope === true) return searchTrial(search, options);
  return allOf(scope.map((path, index) => {
    // The last key of the path may say what its value is.
    const key = path.pointer.slice(-1);
    return judgePath(
      path,
      index,
      (value) =>
        search(value, key).map((fault) => ({ ...fault, path: fault.path?.slice(key.length) })),
    );
  }));
}
