/** Reads recordings: JSON Lines, a JSON array or one object, from files or standard input. */

import { isRecorded, type Recorded, type TrialFields } from "../engine/recorded.ts";
import { displayName, distinctFiles, STDIN } from "../io/files.ts";
import { expandGlob } from "../io/glob.ts";
import { MAX_DOCUMENT_LENGTH, readLines, tooLarge } from "../io/text.ts";
import { tryParseJson } from "../json/parse.ts";
import { inline, stringify } from "../json/stringify.ts";
import { describeType, isList, isObject, type Json, type JsonObject } from "../json/value.ts";
import { inputError, type Place } from "../results/diagnostic.ts";
import { object } from "../shape/combinators.ts";
import { anything } from "../shape/scalars.ts";
import { Reading, type Shape } from "../shape/shape.ts";
import { listed } from "../text/wording.ts";
import { formatOf } from "./files.ts";
import { idShape } from "./format.ts";
import type { Mistakes } from "./mistakes.ts";
import { applyMap, guessMap, mapFor, pointerInRecord, type RecordMap } from "./record_map.ts";
import { type Origin, parseLines, parseSource, partOf, type Source } from "./source.ts";

/** The files that some globs name, each once. A glob that matches nothing is a mistake. */
export function findRecordings(
  globs: readonly string[],
  folder: string,
  mistakes: Mistakes,
  place: (index: number) => Place | undefined = () => undefined,
): string[] {
  const files = globs.flatMap((glob, index) => {
    const found = glob === STDIN ? [glob] : expandGlob(glob, folder);
    if (found.length === 0) {
      const help = "record the outputs first, or correct the path";
      mistakes.add("recordings", `no file matches ${glob}`, place(index), help);
    }
    return found;
  });
  return distinctFiles(files);
}

/** The records of a file as they were written. Its first line tells its layout. */
export function* readRawRecords(file: string, mistakes: Mistakes): Generator<Source> {
  const origin: Origin = { file: displayName(file), kind: "recordings", mistakes };
  const namedLines = formatOf(file, "recordings") === "JSON Lines";
  const batches = readLines(file);
  const opening: string[][] = [];
  let first: string | undefined;
  while (first === undefined) {
    const batch = batches.next();
    if (batch.done) return;
    opening.push(batch.value);
    first = batch.value.find((line) => line.trim() !== "")?.trim();
  }
  const all = (function* () {
    yield* opening;
    yield* batches;
  })();
  if (!namedLines && !/^[[{]/.test(first)) {
    const looks = /^[^,;\t]*[,;\t]/.test(first)
      ? "looks like CSV, which is not supported"
      : "is not JSON";
    throw inputError("recordings", `the file ${looks}`, {
      place: { file: origin.file, line: 1 },
      help: "recordings are JSON Lines, a JSON array or one JSON object",
    });
  }
  const byLine = first[0] !== "[" && first !== "{" &&
    (namedLines || tryParseJson(first) !== undefined);
  if (byLine) return yield* parseLines(all, origin);
  let text = "";
  for (const lines of all) {
    text += `${lines.join("\n")}\n`;
    if (text.length > MAX_DOCUMENT_LENGTH) throw tooLarge(file);
  }
  const source = parseSource(text, origin);
  if (!source) return;
  const { value } = source;
  yield* isList(value) ? value.map((item, index) => partOf(source, [index], item)) : [source];
}

/** One trial of the case with this `id`. */
export interface TrialRecord extends Recorded {
  readonly id: string;
  readonly input?: Json;
}

/** Turns raw records into trials. */
export class RecordReader {
  readonly #shape: Shape<Partial<TrialRecord>>;
  readonly #map?: RecordMap;
  readonly #mistakes: Mistakes;
  /** The sets of keys already reported as unusable: a whole file has the same cure. */
  readonly #reported = new Set<string>();

  constructor(fields: TrialFields, map: RecordMap | undefined, mistakes: Mistakes) {
    this.#shape = object({ id: idShape, input: anything, ...fields });
    this.#map = map;
    this.#mistakes = mistakes;
  }

  /** Our keys of a record, still unread. */
  mapped(source: Source): JsonObject | undefined {
    const { value } = source;
    if (isObject(value)) return withoutGaps(applyMap(value, mapFor(value, this.#map)));
    const message = `a record must be an object, not ${describeType(value)}`;
    this.#mistakes.add("recordings", message, source.place([]), 'write {"id": ..., "actual": ...}');
  }

  read(source: Source, mapped: JsonObject): TrialRecord | undefined {
    const raw = source.value as JsonObject;
    const reading = new Reading();
    const record = reading.read(this.#shape, mapped)!;
    if (reading.mistakes.length > 0) {
      const map = mapFor(raw, this.#map);
      const found = reading.mistakes.map((mistake) => ({
        ...mistake,
        at: pointerInRecord(mistake.at, map),
      }));
      this.#mistakes.addFrom("recordings", source, found);
    } else if (record.id === undefined) this.#unusable(source, 'has no "id"');
    else if (!isRecorded(record)) this.#unusable(source, "has no output, transcript or tool calls");
    else return record as TrialRecord;
  }

  #unusable(source: Source, fault: string): void {
    const keys = Object.keys(source.value as JsonObject);
    const found = keys.length > 0 ? listed(keys.map((key) => `"${key}"`), "and", 20) : "none";
    const message = `a record ${fault}; its keys are ${found}`;
    if (this.#reported.has(message)) return;
    this.#reported.add(message);
    const guess = guessMap(keys);
    const map = {
      id: "PATH",
      ...guess,
      ...(guess.actual ?? guess.transcript) === undefined && { actual: "PATH" },
    };
    const help = `say where they are in the suite: "recordings": {"map": ${inline(map)}}`;
    this.#mistakes.add("recordings", message, source.place([]), help);
  }
}

/** Other programs write `null` for what they lack, and errors in shapes of their own. */
function withoutGaps(mapped: JsonObject): JsonObject {
  const record = mapped as Record<string, Json>;
  for (const key of ["metrics", "transcript", "tool_calls", "error"]) {
    if (record[key] === null) delete record[key];
  }
  if (record.error === false) delete record.error;
  if (record.error !== undefined && typeof record.error !== "string") {
    record.error = stringify(record.error);
  }
  return record;
}
