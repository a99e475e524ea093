import { oneOrMore } from "../shape/combinators.ts";
import { pattern } from "../shape/scalars.ts";
import { byPath } from "./_paths.ts";
import { judgeStrings } from "./_texts.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";

export const matches: Assertion = defineAssertion({
  key: "matches",
  description: "Every Python pattern is found. A list or object is searched through its strings.",
  config: byPath(oneOrMore(pattern)),
  compile: (entries) =>
    judgeStrings(
      entries,
      (strings, patterns, actual) =>
        patterns.flatMap((pattern, index) =>
          strings.some((text) => pattern.test(text))
            ? []
            : [{ message: `does not match ${pattern.source}`, at: [index], actual }]
        ),
    ),
});
