/** `map`: where the keys of a trial are in a record that another program wrote. */

import { EVERY, follow, parseSteps, type Step, valueAt } from "../../base/json/path.ts";
import { field, isList, isObject } from "../../base/json/value.ts";
import type { Json, JsonObject, Pointer } from "../../base/json/value.ts";
import { entriesOf, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { nearest, suggest } from "../../base/text/spelling.ts";

/** What is read from a record. Any other key is ignored. */
export const RECORD_KEYS = [
  "id",
  "input",
  "actual",
  "metrics",
  "transcript",
  "tool_calls",
  "error",
];

/** What a record may say of its case. A `map` fills them; `expected` also counts without one. */
const CASE_KEYS = ["expected", "tags", "meta"];
const MAPPED_KEYS = [...RECORD_KEYS, ...CASE_KEYS];

/** The key under which `run` marks the records that it makes. */
export const MARK = "agentproof";

/** Pairs of a place in our record and a path in the foreign one. */
export type RecordMap = readonly (readonly [to: readonly string[], from: readonly Step[]])[];

const steps = refine(
  name,
  (path, reading) =>
    parseSteps(path) ??
      reading.reject(`the path "${path}" has an empty step`, '"$" is the whole record'),
);

const destination = refine(steps, (to, reading) => {
  const [key = "$"] = to.map(String);
  if (!MAPPED_KEYS.includes(key)) {
    return reading.reject(`"${key}" is not a key of a record`, suggest(key, MAPPED_KEYS));
  }
  const nestable = ["input", "actual", "metrics", "expected", "meta"].includes(key) &&
    !to.includes(EVERY);
  if (to.length === 1 || nestable) return to as string[];
  return reading.reject(`"${key}" cannot be filled in parts`, `map "${key}" whole`);
});

export const recordMap: Shape<RecordMap> = refine(
  entriesOf(destination, steps),
  (entries, reading) => {
    const [actual, expected] = ["actual", "expected"].map((key) =>
      entries.find(([to]) => to.join() === key)?.[1].map(String).join(".")
    );
    if (actual !== undefined && actual === expected) {
      const help = "take the right answer from another column";
      return reading.reject('"actual" and "expected" are the same, so every answer is right', help);
    }
    // Wholes come before their parts, so that neither overwrites the other.
    return entries.toSorted(([a], [b]) => a.length - b.length);
  },
);

/** Both vendors' batch results, which need no `map`. */
const BATCH_MAP: RecordMap = [[["id"], ["custom_id"]], [["transcript"], []]];

/** The map that applies to a record: the suite's own, or else one that its shape implies. */
export function mapFor(record: JsonObject, map: RecordMap | undefined): RecordMap {
  if (map) return map;
  const isBatchLine = "custom_id" in record && ("result" in record || "response" in record) &&
    !("actual" in record || "transcript" in record);
  return isBatchLine ? BATCH_MAP : [];
}

/** The map, which also takes a conversation that stands beside the output and that it leaves out. */
export function withConversation(record: JsonObject, map: RecordMap): RecordMap {
  const key = USUAL_NAMES.transcript.find((key) => isList(record[key]));
  if (key === undefined || record.transcript != null) return map;
  const hasOutput = record.actual !== undefined || map.some(([[to]]) => to === "actual");
  const isMapped = map.some(([[to], from]) =>
    to === "transcript" || (to !== "actual" && from[0] === key)
  );
  const hasAnswer = (record[key] as Json[]).some((each) => field(each, "role") === "assistant");
  return hasOutput && hasAnswer && !isMapped ? [...map, [["transcript"], [key]]] : map;
}

/** Our keys of a record. Those that the map does not mention are taken under their own names. */
export function applyMap(record: JsonObject, map: RecordMap): JsonObject {
  const mapped: Record<string, Json> = {};
  for (const key of RECORD_KEYS) {
    const value = field(record, key);
    // A path that leads nowhere must not hide that the attempt failed.
    const replaced = key !== "error" && map.some(([to]) => to.length === 1 && to[0] === key);
    if (value !== undefined && !replaced) mapped[key] = value;
  }
  // Where the whole record is what the model wrote, it must not supply its own right answer.
  const isOwn = ([to, from]: RecordMap[number]) =>
    to[0] === "expected" ? to.length === 1 : to[0] === "actual" && from.length === 0;
  if (record.expected !== undefined && !map.some(isOwn)) mapped.expected = record.expected;
  if (record[MARK] !== undefined) mapped[MARK] = record[MARK];
  for (const [to, from] of map) {
    const value = pick(record, from);
    if (value !== undefined) mapped[to[0]] = withValue(mapped[to[0]], to.slice(1), value);
  }
  return mapped;
}

/** A path with `*` gathers a list; if any item lacks the rest of the path, there is no value. */
export function pick(record: Json, from: readonly Step[]): Json | undefined {
  if (!from.includes(EVERY)) return valueAt(record, from as string[]);
  const values = follow(record, from).map(({ value }) => value);
  return values.includes(undefined) ? undefined : values as Json[];
}

/** A copy of `into` that has `value` at a path. */
export function withValue(
  into: Json | undefined,
  [key, ...rest]: readonly string[],
  value: Json,
): Json {
  if (key === undefined) return value;
  return { ...isObject(into) && into, [key]: withValue(field(into, key), rest, value) };
}

/** An input is sent to the target, so one that is the whole row must lose the right answer. */
export function withoutAnswer(mapped: JsonObject, map: RecordMap): JsonObject {
  for (const [to, from] of map) {
    if (to[0] !== "input" || typeof valueAt(mapped, to) !== "object") continue;
    const answers = map.filter(([[key]]) => key === "expected").map(([, path]) => path);
    for (const answer of [["expected"], ...answers]) {
      const isWithin = answer.length > from.length && from.every((step, at) => step === answer[at]);
      const input = isWithin ? valueAt(mapped, to) : undefined;
      if (input === undefined) continue;
      // A path with * has gathered one list, however many it has.
      const rest = [...from.includes(EVERY) ? [EVERY] as const : [], ...answer.slice(from.length)];
      mapped = withValue(mapped, to, without(input, rest)) as JsonObject;
    }
  }
  return mapped;
}

function without(value: Json, [step, ...rest]: readonly Step[]): Json {
  if (!isList(value) && !isObject(value)) return value;
  const key = isList(value) && step !== EVERY && step[0] === "-"
    ? String(value.length + Number(step))
    : step;
  const kept = Object.entries(value).flatMap(([own, item]): [string, Json][] => {
    if (key !== EVERY && key !== own) return [[own, item]];
    return rest.length === 0 ? [] : [[own, without(item, rest)]];
  });
  return isList(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

/** Where a part of the mapped record is in the foreign one. */
export function pointerInRecord(pointer: Pointer, map: RecordMap): Pointer {
  const entry = map.findLast(([to]) => to.every((key, index) => key === pointer[index]));
  return entry ? [...entry[1].map(String), ...pointer.slice(entry[0].length)] : pointer;
}

/** What other programs call our keys. */
export const USUAL_NAMES: Record<string, readonly string[]> = {
  id: ["id", "case_id", "task_id", "test_id", "custom_id", "uuid", "key", "name", "prompt"],
  actual: ["output", "response", "answer", "completion", "prediction", "pred", "result", "text"],
  transcript: ["messages", "traj", "trajectory", "conversation", "trace"],
};

/** The key that has the first of some names, as `Gold Label` has `gold_label`. */
export function keyNamed(names: readonly string[], keys: readonly string[]): string | undefined {
  const plain = keys.map((key) => key.toLowerCase().replace(/[ -]/g, "_"));
  const name = names.find((name) => plain.includes(name));
  return name === undefined || keys.includes(name) ? name : keys[plain.indexOf(name)];
}

/** A `map` that might suit a record with these keys, to start from. */
export function guessMap(keys: readonly string[]): Record<string, string> {
  const guess: Record<string, string> = {};
  for (const [ours, usual] of Object.entries(USUAL_NAMES)) {
    const theirs = keyNamed([ours, ...usual], keys) ?? nearest(ours, keys);
    if (theirs !== undefined) guess[ours] = theirs;
  }
  return guess;
}
