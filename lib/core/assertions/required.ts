import type { Reached } from "../../base/json/path.ts";
import { isList, isObject } from "../../base/json/value.ts";
import type { Trial } from "../results/trial.ts";
import { allOf, demandingItems, judgePath, missing } from "./_paths.ts";
import { type Assertion, defineAssertion, HOLDS } from "./assertion.ts";
import { type Path, paths } from "./path.ts";

export const required: Assertion = defineAssertion({
  key: "required",
  demanding: true,
  description: 'Each path exists. null, false, 0 and "" exist; a * needs at least one item.',
  config: paths,
  discreet: true,
  compile: (paths) =>
    allOf(paths.map((path, index) => {
      const judge = judgePath(path, index, () => HOLDS, (reached, _, trial) => ({
        ...missing(reached),
        undecidable: !isAnswer(path, reached, trial),
      }));
      return demandingItems(path, index, judge);
    })),
});

/** That a key or an item is not there is an answer. That text has no keys is none. */
function isAnswer(path: Path, reached: Reached, trial: Trial): boolean {
  const { pointer, parent, depth = 0 } = reached;
  if (parent === undefined) return path.isOptional;
  if (isList(parent)) return /^-?\d+$/.test(String(pointer[depth]));
  return (parent === null || isObject(parent)) && !path.isUnknown(reached, trial);
}
