import type { Pattern } from "../regex/pattern.ts";
import { either, listOf, oneOrMore, refine } from "../shape/combinators.ts";
import { pattern } from "../shape/scalars.ts";
import { type Detector, searchTrial, searchValue } from "./_leaks.ts";
import { byPath, judgeEntries } from "./_paths.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";

export const forbidden: Assertion = defineAssertion({
  key: "forbidden",
  description: "No Python pattern matches any key, string or number. What matched is never shown.",
  config: either(
    refine(oneOrMore(pattern, listOf(pattern)), (patterns) => ({ patterns, entries: undefined })),
    refine(byPath(oneOrMore(pattern)), (entries) => ({
      patterns: entries.flatMap(([, patterns]) => patterns),
      entries,
    })),
  ),
  security: true,
  conceals: ({ patterns }) => ({ patterns }),
  compile: ({ patterns, entries }) =>
    entries
      ? judgeEntries(entries, (value, patterns) => searchValue(value, detector(patterns)))
      : searchTrial((value, path) => searchValue(value, detector(patterns), path), {
        arguments: true,
      }),
});

function detector(patterns: readonly Pattern[]): Detector {
  return (text) => {
    let faults = HOLDS;
    for (let index = 0; index < patterns.length; index++) {
      if (!patterns[index].test(text)) continue;
      // The pattern goes by its number, because it may well spell out the very text it forbids.
      faults = [...faults, { message: `matches forbidden pattern ${index + 1}`, at: [index] }];
    }
    return faults;
  };
}
