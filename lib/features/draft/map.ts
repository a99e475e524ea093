/** Works out a `map` for records that another program wrote, from the first of them. */

import { numberOf } from "../../base/json/numbers.ts";
import { formatPointer, valueAt } from "../../base/json/path.ts";
import { field, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import { SeparateAnswers } from "../../core/records/conversations.ts";
import { readRecords } from "../../core/records/files.ts";
import { formatOf } from "../../core/records/formats.ts";
import { guessMap, mapFor, type RecordMap, recordMap } from "../../core/records/map.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { idShape } from "../../core/records/record.ts";
import { JsonSource, type Source } from "../../core/records/source.ts";
import { InputError, inputError } from "../../core/results/diagnostic.ts";
import { readTranscript, type Transcript, TranscriptError } from "../../core/transcripts/read.ts";
import { isName } from "../survey/copying.ts";
import { guessGold, type WrittenMap } from "./_gold.ts";
import { refuseAsOutput, refuseAsWhole, refuseFragments } from "./_unread.ts";

export type { WrittenMap };

const SAMPLE_SIZE = 500;
/** In characters. Long conversations make a smaller sample, since all of it is held at once. */
const SAMPLE_LENGTH = 8_000_000;

/** Only names that state their unit: a bare `latency` may be in seconds. */
const USUAL_METRICS: Record<string, readonly string[]> = {
  latency_ms: ["latency_ms", "latencyMs", "duration_ms", "durationMs", "elapsed_ms"],
  cost_usd: ["cost_usd", "costUsd", "total_cost_usd"],
  input_tokens: ["input_tokens", "prompt_tokens", "usage.input_tokens", "usage.prompt_tokens"],
  output_tokens: [
    "output_tokens",
    "completion_tokens",
    "usage.output_tokens",
    "usage.completion_tokens",
  ],
};

/** The paths of a map that is in no suite. Throws an `InputError` if it has a mistake. */
export function readMap(given: WrittenMap): RecordMap | undefined {
  const reading = new Reading();
  const paths = Object.keys(given).length > 0 ? reading.read(recordMap, given) : undefined;
  if (reading.mistakes.length > 0) {
    throw new InputError(
      reading.mistakes.map(({ message, help }) => ({
        rule: "map",
        severity: "error",
        message,
        help,
      })),
    );
  }
  return paths;
}

/** `given`, with a guess at whatever it leaves open. It is empty if the records need no map. */
export async function mapOf(files: readonly string[], given: WrittenMap): Promise<WrittenMap> {
  const sources = await sample(files, readMap(given));
  const records = sources.map(({ value }) => value as JsonObject);
  const isImplied = records.every((record) => mapFor(record, undefined).length > 0);
  if (isImplied && Object.keys(given).length === 0) return given;

  const keys = [...new Set(records.flatMap(Object.keys))].filter(isName);
  const areTables = files.every((file) => formatOf(file).isTable);
  const gold = guessGold(records, keys, given);
  const rest = keys.filter((key) => !Object.values(gold).includes(formatPointer([key])));
  const says = (ours: string) => Object.keys(given).some((to) => to.split(".")[0] === ours);
  const output = says("actual") || says("transcript")
    ? {}
    : "actual" in gold
    ? transcriptAmong(records, rest)
    : guessOutput(records, rest);
  const guessed = { ...gold, ...output }.actual;
  if (!says("actual") && !says("transcript") && !areTables) {
    if (output.transcript !== "$") refuseFragments(sources);
    if (guessed !== undefined && !output.transcript) {
      refuseAsOutput(sources, keys.find((key) => formatPointer([key]) === guessed));
      if (guessed === "$") refuseAsWhole(sources);
    }
  }
  const id = given.id ?? guessId(records, rest, areTables);
  const map = {
    ...id !== undefined && { id },
    ...gold,
    ...output,
    ...keys.includes("metrics") || "metrics" in given
      ? {}
      : guessMetrics(records, output, areTables),
    ...given,
  };
  return Object.fromEntries(Object.entries(map).filter(([ours, theirs]) => ours !== theirs));
}

/** Unless no record can be read, mistakes are left for the pass that reads them all. */
async function sample(files: readonly string[], map?: RecordMap): Promise<Source[]> {
  const records: Source[] = [];
  const mistakes = new Mistakes();
  let length = 0;
  for (const file of files) {
    for (const source of await recordsOf(file, mistakes, map)) {
      if (isObject(source.value) && records.push(source) === SAMPLE_SIZE) return records;
      length += source instanceof JsonSource ? source.text.length : 0;
      if (length > SAMPLE_LENGTH && records.length > 1) return records;
    }
  }
  if (records.length > 0) return records;
  mistakes.throwIfAny();
  throw inputError("recordings", "the recordings hold no records", {
    place: { file: files[0] },
    help: 'save one object a line, such as {"id": 1, "actual": ...}',
  });
}

/** As the draft will read them, where any map turns off the reading of whole files. */
async function recordsOf(
  file: string,
  mistakes: Mistakes,
  map?: RecordMap,
): Promise<Iterable<Source>> {
  try {
    return await readRecords(file, mistakes, "recordings", formatOf(file).isTable ? {} : { map });
  } catch (error) {
    if (!(error instanceof SeparateAnswers)) throw error;
    return await recordsOf(file, mistakes, [[["transcript"], []]]);
  }
}

/** A usual name for an id, or else any key whose values tell the records apart. With none, they are numbered. */
function guessId(
  records: readonly JsonObject[],
  keys: readonly string[],
  areTables: boolean,
): string | undefined {
  if (keys.includes("id")) return "id";
  const valuesOf = (key: string) => records.map((record) => field(record, key) ?? null);
  const usable = keys.filter((key) =>
    valuesOf(key).every((value) => new Reading().read(idShape, value) !== undefined)
  );
  const { actual } = guessMap(keys);
  const id = guessMap(usable).id ?? usable.find((key) => /[a-z](_id|Id)$/.test(key)) ??
    // In a table all is text, and any column of measurements or of prose would do.
    usable.find((key) => !areTables && key !== actual && couldBeIds(valuesOf(key)));
  return id === undefined ? id : formatPointer([id]);
}

/** Measurements differ from record to record too, so numbers must count up without a gap. */
function couldBeIds(values: readonly Json[]): boolean {
  if (new Set(values).size < values.length) return false;
  return !values.every((value) => typeof value === "number") ||
    Math.max(...values) - Math.min(...values) === values.length - 1;
}

function guessOutput(records: readonly JsonObject[], keys: readonly string[]): WrittenMap {
  if (keys.includes("actual") && !keys.includes("transcript")) {
    return transcriptAmong(records, keys.filter((key) => key !== "actual"));
  }
  if (keys.includes("transcript")) return {};
  const transcript = transcriptAmong(records, keys);
  // A response body has keys such as `output` and `content`, which mean little on their own.
  const isBody = !keys.includes("messages") && records.some(isTranscript);
  if (isBody) return { transcript: "$" };
  const { actual } = guessMap(keys.filter((key) => formatPointer([key]) !== transcript.transcript));
  if (actual !== undefined) return { actual: formatPointer([actual]), ...transcript };
  return transcript.transcript || keys.includes("tool_calls") ? transcript : { actual: "$" };
}

/** A transcript is known by its shape. Of several, one that has the answer and a usual name is taken. */
function transcriptAmong(records: readonly JsonObject[], keys: readonly string[]): WrittenMap {
  const found = keys.filter((key) => {
    const present = records.filter((record) => (field(record, key) ?? null) !== null);
    // Earlier turns that were sent as the input read as a transcript now and then.
    return key !== "input" &&
      present.filter((record) => isTranscript(record[key])).length * 2 > present.length;
  });
  const answered = found.filter((key) => records.some((record) => hasAnswer(record[key])));
  const best = answered.length > 0 ? answered : found;
  const key = guessMap(best).transcript ?? best[0];
  return key === undefined ? {} : { transcript: formatPointer([key]) };
}

function isTranscript(value: Json): boolean {
  return transcriptIn(value) !== undefined;
}

/** A request has earlier turns too, but ends with the user's message or a tool's result. */
function hasAnswer(value: Json): boolean {
  const { messages = [], usage = [] } = transcriptIn(value) ?? {};
  const last = messages.at(-1);
  return usage.length > 0 ||
    (last?.role === "assistant" && last.calls.every(({ result }) => result === undefined));
}

function transcriptIn(value: Json): Transcript | undefined {
  if (typeof value !== "object") return undefined;
  try {
    const transcript = readTranscript(value);
    // Any object with an `error` would otherwise pass for a provider's error body.
    return transcript.error === undefined ? transcript : undefined;
  } catch (error) {
    if (error instanceof TranscriptError) return undefined;
    throw error;
  }
}

function guessMetrics(
  records: readonly JsonObject[],
  output: WrittenMap,
  areTables: boolean,
): WrittenMap {
  // A response body's own usage is read with it, and counts cached tokens too.
  if (output.transcript === "$") return {};
  const isMetric = (path: string) => {
    const values = records.map((record) => valueAt(record, path.split(".")))
      .filter((value) => value !== undefined && !(areTables && value === ""))
      .map((value) => areTables ? numberOf(String(value).replace(",", ".")) : value);
    return values.length > 0 && values.every((value) => typeof value === "number" && value >= 0);
  };
  return Object.fromEntries(
    Object.entries(USUAL_METRICS).flatMap(([metric, paths]) =>
      paths.filter(isMetric).slice(0, 1).map((path) => [`metrics.${metric}`, path])
    ),
  );
}
