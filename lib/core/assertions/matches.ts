import { oneOrMore } from "../../base/shape/combinators.ts";
import { pattern } from "../../base/shape/scalars.ts";
import { plainForm } from "../../base/text/forms.ts";
import { TYPOGRAPHY } from "../results/evidence.ts";
import { judgeStrings } from "./_texts.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";
import { byPath } from "./path.ts";
import { identity, named } from "./violation.ts";

export const matches: Assertion = defineAssertion({
  key: "matches",
  demanding: true,
  description: "Every Python pattern is found. A list or object is searched through its strings.",
  config: byPath(oneOrMore(pattern)),
  compile: (entries) =>
    judgeStrings(entries, (strings, patterns, actual) =>
      patterns.flatMap((pattern, index) => {
        if (strings.some((text) => pattern.test(text))) return [];
        const matchesPlain = strings.some((text) => pattern.test(plainForm(text)));
        return {
          code: "no_match",
          message: `does not match ${pattern.source}`,
          at: [index],
          actual,
          note: matchesPlain ? `it would match but for ${TYPOGRAPHY}` : undefined,
          identities: identity(named(pattern.source)),
        };
      }), (patterns) => patterns.map(({ source }) => source)),
});
