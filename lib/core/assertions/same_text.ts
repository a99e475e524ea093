import { text } from "../../base/shape/scalars.ts";
import { gistOf } from "../../base/text/forms.ts";
import { judgeEntries } from "./_paths.ts";
import { someOf } from "./_references.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { byPath } from "./path.ts";
import { wrongType } from "./violation.ts";

export const sameText: Assertion = defineAssertion({
  key: "same_text",
  demanding: true,
  description:
    "Each text is one of these, but for letter case, spacing, typography, and quotes or a full stop around it.",
  config: byPath(someOf(text)),
  compile: (entries) =>
    judgeEntries(entries, (actual, texts) => {
      if (typeof actual !== "string") return wrongType(actual, "text");
      const gist = gistOf(actual);
      if (texts.some((text) => gistOf(text) === gist)) return HOLDS;
      const wanted = texts.length === 1 ? { expected: texts[0] } : { allowed: texts };
      return [{ code: "not_equal", message: "is not the expected text", ...wanted, actual }];
    }),
});
