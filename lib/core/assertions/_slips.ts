/** Paths, texts and tool names that are probably slips, under which a check could never fire. */

import { EVERY, type Step } from "../../base/json/path.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { BETWEEN_SLASHES } from "../../base/shape/scalars.ts";
import type { Slip } from "../../base/shape/shape.ts";
import { misspelt, suggest } from "../../base/text/spelling.ts";
import { ROOTS } from "../results/trial.ts";

/** What a case or a record calls the things that have other names in a path. */
const OTHER_NAMES = new Map([
  ["@actual", "$"],
  ["@tool_calls", "@calls"],
  ["@tools", "@calls"],
  ["@transcript", "@messages"],
  ["@reply", "@replies"],
  ["@stop_reason", "@stop"],
]);

const CALL_FIELDS = [
  "name",
  "args",
  "raw_args",
  "result",
  "failed",
  "thread",
  "commands",
  "writes",
];
const MESSAGE_FIELDS = ["role", "text", "calls"];
const AFTER_FIELDS = ["user", "replies", "calls"];
const BEFORE_FIELDS = [...AFTER_FIELDS, "pending"];

/** What providers call those fields. */
const OTHER_FIELDS = new Map([
  ["arguments", "args"],
  ["input", "args"],
  ["parameters", "args"],
  ["content", "text"],
  ["tool_calls", "calls"],
]);

const doubtfulPath = (message: string, help: string) => ({ code: "doubtful_path", message, help });

/** `steps` are those after the `@` name, if the path opens with one. */
export function slipInPath(text: string, steps: readonly Step[]): Slip | undefined {
  const [first] = text.split(".");
  if (first === "@calls") return slipInCalls(steps);
  if (first === "@earlier") return slipInCalls([EVERY, ...steps]);
  if (first === "@messages") return slipInKey(steps[1], "a message", MESSAGE_FIELDS);
  if (first === "@before" || first === "@after") {
    return steps[0] === "calls" || (first === "@before" && steps[0] === "pending")
      ? slipInCalls(steps.slice(1))
      : slipInKey(steps[0], first, first === "@before" ? BEFORE_FIELDS : AFTER_FIELDS);
  }
  if (!first.startsWith("@") || ROOTS.has(first)) return undefined;
  const meant = OTHER_NAMES.get(first) ?? misspelt(first, ROOTS.keys());
  return meant === undefined ? undefined : doubtfulPath(
    `"${first}" is read as a key of the output`,
    `did you mean "${meant}"? If it is a key, write "\\${first}"`,
  );
}

function slipInCalls([index, key]: readonly Step[]): Slip | undefined {
  if (index !== undefined && index !== EVERY && !/^-?\d+$/.test(index)) {
    return doubtfulPath(`@calls is a list, and has no "${index}"`, "write @calls.* for every call");
  }
  return slipInCall(key);
}

export function slipInCall(key: Step | undefined): Slip | undefined {
  const slip = slipInKey(key, "a call", CALL_FIELDS);
  return slip && !slip.help?.startsWith("did")
    ? { ...slip, help: `an argument is "args.${String(key)}"; otherwise ${slip.help}` }
    : slip;
}

function slipInKey(
  key: Step | undefined,
  holder: string,
  fields: readonly string[],
): Slip | undefined {
  if (key === undefined || key === EVERY || fields.includes(key)) return undefined;
  const meant = OTHER_FIELDS.get(key);
  const help = meant && fields.includes(meant) ? `did you mean "${meant}"?` : suggest(key, fields);
  return doubtfulPath(`${holder} has no "${key}"`, help);
}

/** For a value that is compared as it is written. */
export function slipInValue(value: Json): Slip | undefined {
  const key = isObject(value)
    ? Object.keys(value).find((key) => misspelt(key, ["$from"]))
    : undefined;
  if (key?.startsWith("$")) {
    return {
      code: "path_as_text",
      message: `"${key}" is taken as a key`,
      help: 'did you mean "$from"?',
    };
  }
  if (typeof value === "object" && value !== null) {
    return Object.values(value).map(slipInValue).find(Boolean);
  }
  if (typeof value !== "string" || value[0] !== "@" || !ROOTS.has(value.split(".")[0])) return;
  return {
    code: "path_as_text",
    message: `"${value}" is taken as text, not as a path`,
    help: `for the value there, write {"$from": "${value}"}`,
  };
}

/** For a phrase that is looked for as it is written. */
export function slipInPhrase(phrase: string): Slip | undefined {
  if (
    !phrase.includes("\b") &&
    !/^\(\?i\)|^\\b.*\\b$|\\[dsw][+*]|^\w[\w ]*\|\w[\w |]*$|\w\.\*\w/.test(phrase) &&
    !BETWEEN_SLASHES.test(phrase)
  ) {
    return slipInValue(phrase);
  }
  return {
    code: "pattern_as_text",
    message: "this looks like a pattern, but is looked for letter for letter",
    help: 'patterns go under "matches" and "forbidden"',
  };
}

export function slipInToolName(name: string): Slip | undefined {
  if (!/[|^$?[\\]|_\.[*+]/.test(name)) return undefined;
  return {
    code: "doubtful_tool",
    message: `"${name}" is a tool's name, not a pattern`,
    help: "only * stands for any text; write several names as a list",
  };
}
