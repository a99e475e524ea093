import { stringsIn } from "../../base/json/texts.ts";
import { demandingWholeCalls } from "./_paths.ts";
import { judgeStrings, needles, searchIn } from "./_texts.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";
import { byPath } from "./path.ts";
import { identity, named } from "./violation.ts";

export const notContains: Assertion = defineAssertion({
  key: "not_contains",
  description: "None of the texts occurs, in any letter case. For secrets, use forbidden.",
  config: byPath(needles),
  compile: (entries) =>
    entries.reduce(
      (judge, [path]) => demandingWholeCalls(path, path.text, judge),
      judgeStrings(entries, (_, needles, actual) => {
        // What is barred may be a number, such as a PIN.
        const booleans = needles.some(({ folded }) => folded === "true" || folded === "false");
        const occurs = searchIn(stringsIn(actual, { numbers: true, booleans }));
        return needles.flatMap((needle, index) =>
          occurs(needle)
            ? [{
              code: "text_present",
              message: `contains "${needle.text}"`,
              at: [index],
              actual,
              identities: identity(named(needle.text)),
            }]
            : []
        );
      }),
    ),
});
