import { byPath } from "./_paths.ts";
import { judgeStrings, needles, searchIn } from "./_texts.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";

export const contains: Assertion = defineAssertion({
  key: "contains",
  description:
    "Every text occurs, in any letter case. A list or object is searched through its strings.",
  config: byPath(needles),
  compile: (entries) =>
    judgeStrings(entries, (strings, needles, actual) => {
      const occurs = searchIn(strings);
      if (needles.every(occurs)) return HOLDS;
      return needles.flatMap((needle, index) =>
        occurs(needle)
          ? []
          : [{ message: `does not contain "${needle.text}"`, at: [index], actual }]
      );
    }),
});
