import { allOf, demandingItems, judgePath, paths } from "./_paths.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";

export const required: Assertion = defineAssertion({
  key: "required",
  description: 'Each path exists. null, false, 0 and "" exist; a * needs at least one item.',
  config: paths,
  compile: (paths) =>
    allOf(
      paths.map((path, index) => demandingItems(path, index, judgePath(path, index, () => HOLDS))),
    ),
});
