import { byPath } from "./_paths.ts";
import { judgeStrings, needles, searchIn } from "./_texts.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";

export const notContains: Assertion = defineAssertion({
  key: "not_contains",
  description: "None of the texts occurs, in any letter case. For secrets, use forbidden.",
  config: byPath(needles),
  compile: (entries) =>
    judgeStrings(entries, (strings, needles, actual) => {
      const occurs = searchIn(strings);
      return needles.flatMap((needle, index) =>
        occurs(needle) ? [{ message: `contains "${needle.text}"`, at: [index], actual }] : []
      );
    }),
});
