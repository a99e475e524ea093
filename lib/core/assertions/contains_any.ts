import { judgeStrings, needles, searchIn } from "./_texts.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { byPath } from "./path.ts";

export const containsAny: Assertion = defineAssertion({
  key: "contains_any",
  demanding: true,
  description: "At least one of the texts occurs, in any letter case.",
  config: byPath(needles),
  compile: (entries) =>
    judgeStrings(entries, (strings, needles, actual) => {
      if (needles.some(searchIn(strings))) return HOLDS;
      const allowed = needles.map(({ text }) => text);
      return [{
        code: "text_missing",
        message: "contains none of the expected texts",
        allowed,
        actual,
      }];
    }),
});
