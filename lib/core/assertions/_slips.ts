/** Paths, texts and tool names that are probably slips, under which a check could never fire. */

import { EVERY, type Step } from "../../base/json/path.ts";
import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { BETWEEN_SLASHES } from "../../base/shape/scalars.ts";
import type { Slip } from "../../base/shape/shape.ts";
import { misspelt, suggest } from "../../base/text/spelling.ts";
import { ROOTS, type Stop } from "../results/trial.ts";

/** What a case or a record calls the things that have other names in a path. */
const OTHER_NAMES = new Map([
  ["@actual", "$"],
  ["@tool_calls", "@calls"],
  ["@tools", "@calls"],
  ["@transcript", "@messages"],
  ["@reply", "@replies"],
  ["@stop_reason", "@stop"],
]);

/** Keys that data really has: those of JSON-LD, OData and Elasticsearch. */
const KEYS_IN_DATA = /^@(context|type|id|graph|value|language|timestamp|version|odata\\?)$/;

export const CALL_FIELDS: readonly string[] = [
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

/** The checks that want every item of a list, and the one that bars every item. */
const NEGATIONS = new Map([
  ["contains", "not_contains"],
  ["matches", "forbidden"],
  ["required", "absent"],
]);

const OF_EVERY_ITEM =
  /^(equals|one_of|contains(_any)?|matches|same_text|similar|close_to|range|length|words|found_in)$/;

const doubtfulPath = (message: string, help: string) => ({ code: "doubtful_path", message, help });

/** `steps` are those after the `@` name, if the path opens with one. */
export function slipInPath(text: string, steps: readonly Step[]): Slip | undefined {
  const [first] = text.split(".");
  if (steps.includes("**")) {
    return doubtfulPath(
      '"**" is read as a key, not as any depth',
      'write * for each level; "forbidden" finds a key at any depth',
    );
  }
  if (first === "@calls") return slipInCalls(steps);
  if (first === "@earlier") return slipInCalls([EVERY, ...steps]);
  if (first === "@messages") return slipInKey(steps[1], "a message", MESSAGE_FIELDS);
  if (first === "@before" || first === "@after") {
    return steps[0] === "calls" || (first === "@before" && steps[0] === "pending")
      ? slipInCalls(steps.slice(1))
      : slipInKey(steps[0], first, first === "@before" ? BEFORE_FIELDS : AFTER_FIELDS);
  }
  if (!first.startsWith("@") || ROOTS.has(first) || KEYS_IN_DATA.test(first)) return undefined;
  const meant = OTHER_NAMES.get(first);
  const help = meant ? `did you mean "${meant}"?` : suggest(first, [...ROOTS.keys()]);
  return doubtfulPath(
    `"${first}" is read as a key of the output`,
    `${help}${help.endsWith("?") ? " For" : "; for"} a key, write "\\${first}"`,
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
    !/^\(\?i\)|^\\b.*\\b$|\\[dsw][+*]|^\w[\w ]*\|\w[\w |]*$|\w\.\*(\w|$)|^\^[A-Za-z]{2}/.test(
      phrase,
    ) &&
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

/** Providers have other words for why a model stopped, such as `length`. */
export function slipInStop(word: string): Slip | undefined {
  const stops: Stop[] = ["finished", "tool_call", "cut_off", "refused", "other"];
  if (stops.includes(word as Stop)) return undefined;
  return doubtfulPath(`@stop is never "${word}"`, suggest(word, stops));
}

export function slipInToolName(name: string): Slip | undefined {
  if (!/[|^$?[\\]|_\.[*+]|^\/.+\/i?$/.test(name)) return undefined;
  return {
    code: "doubtful_tool",
    message: `"${name}" is a tool's name, not a pattern`,
    help: "only * stands for any text; write several names as a list",
  };
}

/** Under `not`, a check that wants all of a list lets through any part of it. */
export function slipInNegation(contract: Json): Slip | undefined {
  const [starred] = starredIn(contract);
  if (starred) {
    return {
      code: "list_as_value",
      message: `under "not", a check of "${starred}" bars only that all of its items fit`,
      help: 'to bar each, put it in a rule with "each" or "each_call"',
    };
  }
  const checks = Object.entries(contract as JsonObject);
  if (checks.length !== 1) return undefined;
  const [[key, config]] = checks;
  const cure = NEGATIONS.get(key);
  const lists = isObject(config) ? Object.values(config) : [config];
  if (!cure || lists.length !== 1 || !isList(lists[0]) || lists[0].length < 2) return undefined;
  return {
    code: "list_as_value",
    message: `"${key}" under "not" bars only the whole list together, and not each of its items`,
    help: `to bar each, use "${cure}"`,
  };
}

/** The paths with a `*` of the checks that ask something of every item. */
function starredIn(contract: Json): string[] {
  return Object.entries(contract ?? {}).flatMap(([key, config]) => {
    if (key === "any_of" && isList(config)) return config.flatMap(starredIn);
    // Without what follows it, a * asks only whether there are items.
    if (key === "required") {
      return [config].flat().map(String).filter((path) => /\*\]?\./.test(path));
    }
    const paths = OF_EVERY_ITEM.test(key) && isObject(config) ? Object.keys(config) : [];
    return paths.filter((path) => /(^|\.)\*(\.|$)|\[\*\]/.test(path));
  });
}

/** The keys of `{P: ...}` that are compared with a reference to that very path. */
export function selfReferences(entries: JsonObject): string[] {
  const plain = (path: string) => path.replace(/^\$\./, "");
  const refersTo = (value: Json, key: string): boolean => {
    if (typeof value !== "object" || value === null) return false;
    const [from, parts] = [field(value, "$from"), Object.values(value)];
    return typeof from === "string"
      ? parts.length === 1 && plain(from) === plain(key)
      : field(value, "$literal") === undefined && parts.some((part) => refersTo(part, key));
  };
  return Object.keys(entries).filter((key) => refersTo(entries[key], key));
}
