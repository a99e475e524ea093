import { judgeStrings, needles, searchIn } from "./_texts.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { byPath } from "./path.ts";
import { identity, named } from "./violation.ts";

export const contains: Assertion = defineAssertion({
  key: "contains",
  demanding: true,
  description:
    "Every text occurs, in any letter case. A list or object is searched through its strings.",
  config: byPath(needles),
  compile: (entries) =>
    judgeStrings(entries, (strings, needles, actual) => {
      const occurs = searchIn(strings);
      if (needles.every(occurs)) return HOLDS;
      return needles.flatMap((needle, index) =>
        occurs(needle) ? [] : [{
          code: "text_missing",
          message: `does not contain "${needle.text}"`,
          at: [index],
          actual,
          identities: identity(named(needle.text)),
        }]
      );
    }, (needles) => needles.map(({ text }) => text)),
});
