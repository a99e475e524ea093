import { count } from "../../base/shape/scalars.ts";
import { plural } from "../../base/text/wording.ts";
import { bounds, within } from "./_bounds.ts";
import { judgeEntries } from "./_paths.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";
import { byPath } from "./path.ts";
import { wrongType } from "./violation.ts";

export const words: Assertion = defineAssertion({
  key: "words",
  demanding: true,
  description: "A text's words, as white space separates them, number within the bounds.",
  config: byPath(bounds(count)),
  compile: (entries) =>
    judgeEntries(entries, (actual, bounds) => {
      if (typeof actual !== "string") return wrongType(actual, "text");
      let total = 0;
      for (const word = /\S+/g; word.test(actual);) total++;
      return within(total, bounds, (excess) => ({
        message: `has ${plural(total, "word")}, ${excess}`,
        actual,
      }));
    }),
});
