import { described, object } from "../../base/shape/combinators.ts";
import { share, text, word } from "../../base/shape/scalars.ts";
import { bestLikeness, LIKENESSES } from "../../base/text/likeness.ts";
import { withoutFloatNoise } from "../../base/text/wording.ts";
import { judgeEntries } from "./_paths.ts";
import { referable, someOf } from "./_references.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { byPath } from "./path.ts";
import { wrongType } from "./violation.ts";

const target = object({
  value: described("The text to be like, or several, of which the likest counts.", someOf(text)),
  by: described("The measure of likeness.", word("edit", "token_f1", "rouge_l")),
  min: described("The least likeness, from 0 to 1.", referable(share)),
}, ["value", "by", "min"]);

export const similar: Assertion = defineAssertion({
  key: "similar",
  demanding: true,
  description:
    "Each text is at least so like the given one, by edit distance, token F1 or ROUGE-L.",
  config: byPath(target),
  compile: (entries) =>
    judgeEntries(entries, (actual, { value, by, min }) => {
      if (typeof actual !== "string") return wrongType(actual, "text");
      const likeness = withoutFloatNoise(bestLikeness(LIKENESSES[by], actual, value));
      if (likeness >= withoutFloatNoise(min)) return HOLDS;
      const rounded = Number(likeness.toFixed(3));
      return [{
        code: "not_similar",
        message: `has a likeness of ${
          rounded < min ? rounded : likeness
        } by ${by}, below the minimum of ${min}`,
        actual,
        facts: [{ label: "not like", value: value.length === 1 ? value[0] : value }],
      }];
    }),
});
