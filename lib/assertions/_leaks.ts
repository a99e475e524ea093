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
export function searchTrial(detect: Detector, scope: { readonly arguments: boolean }): Judge {
  return ({ actual, replies, calls }) => {
    const searchedCalls = scope.arguments ? calls : undefined;
    if (!replies && !searchedCalls) {
      if (actual !== undefined) return searchValue(actual, detect);
      return [{ path: [], message: "was not recorded", unrecorded: true }];
    }
    return [
      ...searchValue(actual ?? null, detect),
      ...(replies ?? []).flatMap((reply, index) =>
        reply === actual ? [] : searchValue(reply, detect, ["@replies", index])
      ),
      ...(searchedCalls ?? []).flatMap((call, index) => [
        ...searchValue(call.raw_args ?? call.args ?? null, detect, ["@calls", index, "args"]),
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

/** Judges a {@linkcode leakScope} by what `find` recognises. */
export function judgeLeaks(
  scope: true | readonly Path[],
  find: (text: string) => Match[],
  options: { readonly what: string; readonly arguments: boolean },
): Judge {
  const detect: Detector = (text) => {
    const matches = find(text);
    if (matches.length === 0) return HOLDS;
    const kinds = [...new Set(matches.map(({ rule }) => rule))];
    return [{ message: `holds ${options.what} (${kinds.join(", ")})` }];
  };
  if (scope === true) return searchTrial(detect, options);
  return allOf(
    scope.map((path, index) => judgePath(path, index, (value) => searchValue(value, detect))),
  );
}
