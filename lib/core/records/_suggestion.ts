/** Finds a `map` to suggest for a record that cannot be used as it is. */

import { formatPointer } from "../../base/json/path.ts";
import { inline } from "../../base/json/stringify.ts";
import type { JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import { isRecorded, TRANSCRIPT_READERS } from "../engine/recorded.ts";
import { guessMap, recordMap, withConversation } from "./map.ts";
import type { Role } from "./mistakes.ts";
import { idShape, ourKeys, recordShape } from "./record.ts";

/** Each map is tried on the record first. `PATH` stands for what no guess could find. */
export async function mapAdvice(record: JsonObject, role: Role, needsId: boolean): Promise<string> {
  await TRANSCRIPT_READERS.load();
  const { id, actual, transcript } = guessMap(Object.keys(record));
  const hasId = id !== undefined && new Reading().read(idShape, record[id]) !== undefined;
  const named = hasId ? { id: formatPointer([id]) } : needsId ? { id: "PATH" } : undefined;
  const advice = (map: object) =>
    `say where they are in the suite: "${role}": {"map": ${inline({ ...named, ...map })}}`;
  if (role === "cases") return advice({});

  const output = actual === undefined ? undefined : { actual: formatPointer([actual]) };
  const beside = transcript === undefined ? undefined : { transcript: formatPointer([transcript]) };
  const guesses = [
    ...TRANSCRIPT_READERS.code.transcriptKind(record) && !(output && beside)
      ? [beside ?? {}, { transcript: "$" }]
      : [],
    { ...output, ...beside },
    // A conversation that cannot be read is not left out, or its calls would go unchecked.
    ...beside && typeof record[transcript] === "object" ? [{ transcript: "$" }] : [{ ...output }],
  ];
  const faults = guesses.map((map) => faultUnder(map, record));
  if (faults.includes(undefined)) return advice(guesses[faults.indexOf(undefined)]);
  const fault = faults.find(Boolean);
  return fault
    ? `it has a transcript that no "map" can read (${fault}); docs/transcripts.md says what to save`
    : advice({ actual: "PATH" });
}

/** Why a map cannot read a record, if it cannot. It is `""` if the map finds nothing. */
function faultUnder(written: JsonObject, record: JsonObject): string | undefined {
  const reading = new Reading();
  const map = withConversation(record, new Reading().read(recordMap, written) ?? []);
  const { id: _id, ...keys } = ourKeys(record, map);
  const read = reading.read(recordShape, keys)!;
  return reading.mistakes[0]?.message ?? (isRecorded(read) ? undefined : "");
}
