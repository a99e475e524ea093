import { count } from "../../base/shape/scalars.ts";
import { countCharacters } from "../../base/text/unicode.ts";
import { plural } from "../../base/text/wording.ts";
import { bounds, within } from "./_bounds.ts";
import { judgeEntries } from "./_paths.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";
import { byPath } from "./path.ts";
import { wrongType } from "./violation.ts";

export const length: Assertion = defineAssertion({
  key: "length",
  demanding: true,
  description: "A text's characters, or the items of a list or object, number within the bounds.",
  config: byPath(bounds(count)),
  compile: (entries) =>
    judgeEntries(entries, (actual, bounds) => {
      const isText = typeof actual === "string";
      if (!isText && (typeof actual !== "object" || actual === null)) {
        return wrongType(actual, "text or a list");
      }
      const size = isText ? countCharacters(actual) : Object.keys(actual).length;
      return within(size, bounds, (excess) => ({
        message: `has ${plural(size, isText ? "character" : "item")}, ${excess}`,
        actual,
      }));
    }),
});
