import { parseEmbeddedJson } from "../json/embedded.ts";
import type { Reached } from "../json/path.ts";
import type { Trial } from "../results/trial.ts";
import { allOf, missing, type Path, paths } from "./_paths.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";

export const absent: Assertion = defineAssertion({
  key: "absent",
  description: "No path exists. A field that is null exists.",
  config: paths,
  compile: (paths, reading) =>
    allOf(paths.map((path, index) => {
      // Here alone a path in another syntax would pass for ever, unnoticed.
      if (/(?<!\\)\[(\d+|\*)\]/.test(path.text)) {
        const help = 'write an index as a step of its own, as in "items.0.id"; "\\[" is a bracket';
        reading.reject(`the path "${path.text}" has an index in brackets`, help, [index]);
      }
      return (trial) =>
        path.follow(withTextParsed(path, trial)).flatMap((reached) => {
          const fault = faultAt(path, reached);
          return fault ? [{ ...fault, path: path.pointerTo(reached), at: [index] }] : [];
        });
    })),
});

/** Text has no keys, so a forgotten `parse` would otherwise make every key absent. */
function withTextParsed(path: Path, trial: Trial): Trial {
  if (path.origin.length > 0 || typeof trial.actual !== "string") return trial;
  try {
    return { ...trial, actual: parseEmbeddedJson(trial.actual) };
  } catch {
    return trial;
  }
}

function faultAt(path: Path, reached: Reached): Violation | undefined {
  // The value is not shown: whatever must be absent is likely to be sensitive.
  if (reached.value !== undefined) return { message: "is present" };
  const { pointer, parent, depth = 0 } = reached;
  const unknowable = parent === undefined
    ? path.steps.length > 0
    : path.origin[0] === "@calls" && depth === 1 && pointer[depth] === "args";
  return unknowable ? missing(reached) : undefined;
}
