import { embeddedIn } from "../../base/json/embedded.ts";
import { EVERY, follow, formatSteps, type Reached, type Step } from "../../base/json/path.ts";
import { isList, isObject, type Json } from "../../base/json/value.ts";
import type { Slip } from "../../base/shape/shape.ts";
import { misspelt } from "../../base/text/spelling.ts";
import { wildcard } from "../../base/text/wildcard.ts";
import type { Trial } from "../results/trial.ts";
import { allOf, missing, placed } from "./_paths.ts";
import { type Assertion, defineAssertion, type Violation } from "./assertion.ts";
import { type Path, paths } from "./path.ts";
import { slipAt } from "./violation.ts";

export const absent: Assertion = defineAssertion({
  key: "absent",
  description: "No path exists. A field that is null exists.",
  config: paths,
  discreet: true,
  compile: (paths, reading) =>
    allOf(paths.map((path, index) => {
      // Here alone a path in another syntax would pass for ever, unnoticed.
      if (/(?<!\\)\[(-?\d*|\*)\]/.test(path.text)) {
        const help = 'write an index as a step of its own, as in "items.0.id"; "\\[" is a bracket';
        reading.reject(`the path "${path.text}" has an index in brackets`, help, [index]);
      }
      return (trial) =>
        path.follow(trial).flatMap((reached) => throughText(path, reached)).flatMap((reached) => {
          const fault = faultAt(path, reached, trial);
          if (fault) return placed([fault], path, path.pointerTo(reached), index);
          const slip = path.slip
            ? undefined
            : slipAtDeadEnd(path, reached) ?? slipInSpelling(path, reached);
          return slip ? [slipAt([index], slip)] : [];
        });
    })),
});

/** Text has no keys, so JSON that was left unparsed would otherwise make every key absent. */
function throughText(path: Path, reached: Reached): Reached[] {
  const { pointer, parent, depth = 0 } = reached;
  const inner = typeof parent === "string" ? embeddedIn(parent) : undefined;
  if (inner === undefined) return [reached];
  return follow(inner, path.steps, pointer.slice(0, depth))
    .flatMap((further) => throughText(path, further));
}

function faultAt(path: Path, reached: Reached, trial: Trial): Violation | undefined {
  // The value is not shown: whatever must be absent is likely to be sensitive.
  if (reached.value !== undefined) return { code: "present", message: "is present" };
  const unknowable = reached.parent === undefined
    ? path.steps.length > 0 && !path.isOptional
    : path.isUnknown(reached, trial);
  return unknowable ? missing(reached) : undefined;
}

/** The path stops short of a key that is there all the same. */
function slipAtDeadEnd({ text, steps }: Path, { parent, depth = 0 }: Reached): Slip | undefined {
  const key = steps[depth];
  if (key === undefined || key === EVERY) return undefined;
  const slip = (found: string, help: string) => ({
    code: "doubtful_path",
    message: `"${text}" looks for the key "${key}" in ${found}, which has no keys`,
    help,
  });
  if (isList(parent) && !/^-?\d+$/.test(key) && parent.some((item: Json) => isObject(item))) {
    return slip("a list", `write *.${key} for that key of every item`);
  }
  const namesKey = typeof parent === "string" && parent.includes(`"${key}":`);
  return namesKey ? slip("text", 'to search text, use "not_contains" or "forbidden"') : undefined;
}

/** The path leads nowhere as it is written, and somewhere as it was probably meant. */
function slipInSpelling({ text, steps }: Path, { parent, depth = 0 }: Reached): Slip | undefined {
  const [key, ...rest] = steps.slice(depth);
  if (!isObject(parent) || typeof key !== "string") return undefined;
  const keys = Object.keys(parent);
  const similar = misspelt(key, keys);
  const readings: Step[][] = [
    // Beside `errors`, a last step of `error` may be just what is meant.
    ...similar && (rest.length > 0 || similar.toLowerCase() === key.toLowerCase())
      ? [[similar, ...rest]]
      : [],
    ...key.includes("*") ? keys.filter(wildcard(key)).map((each) => [each, ...rest]) : [],
    ...key.includes(",") ? key.split(/, */).map((each) => [each, ...rest]) : [],
    ...key.includes("/") ? [[...key.split("/").filter(Boolean), ...rest]] : [],
    ...key !== key.trim() ? [[key.trim(), ...rest]] : [],
    ...depth === 0 && rest.length > 0 && /^(actual|output|it)$/.test(key) ? [rest] : [],
  ];
  const meant = readings.find((each) =>
    follow(parent, each).some(({ value }) => value !== undefined)
  );
  return meant && {
    code: "doubtful_path",
    message: `"${text}" leads nowhere, but a path that is much like it does`,
    help: `did you mean "${formatSteps([...steps.slice(0, depth), ...meant])}"?`,
  };
}
