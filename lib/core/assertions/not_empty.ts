import { isEmpty, type Json } from "../../base/json/value.ts";
import { plainForm } from "../../base/text/forms.ts";
import { allOf, demandingItems, judgePath, type Violations } from "./_paths.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { paths } from "./path.ts";

export const notEmpty: Assertion = defineAssertion({
  key: "not_empty",
  demanding: true,
  description: "No value is null, blank text, [] or {}. 0 and false are answers.",
  config: paths,
  compile: (paths) =>
    allOf(paths.map((path, index) => demandingItems(path, index, judgePath(path, index, test)))),
});

function test(actual: Json): Violations {
  return isEmpty(typeof actual === "string" ? plainForm(actual) : actual)
    ? [{ code: "empty", message: "is empty", actual }]
    : HOLDS;
}
