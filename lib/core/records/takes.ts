/** Reads our own cassettes, and the trials in them as records. */

import { stringify } from "../../base/json/stringify.ts";
import { field, type Json, type JsonObject } from "../../base/json/value.ts";
import { listed } from "../../base/text/wording.ts";
import { type Cassette, CASSETTE_VERSION, type Take } from "../cassettes/cassette.ts";
import { trafficTranscript } from "../cassettes/conversation.ts";
import { cassetteShape } from "../cassettes/reading.ts";
import { Substitution } from "../cassettes/substitution.ts";
import type { Recorded } from "../engine/recorded.ts";
import { realPath } from "../io/files.ts";
import { folderOf } from "../io/paths.ts";
import { foldersAround } from "../io/places.ts";
import { readText } from "../io/text.ts";
import { InputError, inputError, type Place } from "../results/diagnostic.ts";
import { type Masked, vouchedFor } from "../secrets/masked.ts";
import { TranscriptError } from "../transcripts/transcript.ts";
import { readRecord } from "./answer.ts";
import { MARK } from "./map.ts";
import type { Source } from "./source.ts";
import { parseStored } from "./stored.ts";
import { Turns } from "./turns.ts";

/**
 * Throws an `InputError` if the text is not a sound cassette. One that is only damaged gives
 * nothing, to one who is `replacing` it.
 */
export function parseCassette(
  file: string,
  text: string,
  { replacing = false } = {},
): Masked<Cassette> | undefined {
  const { value, newer, read, mistakes: [mistake] } = parseStored(
    file,
    text,
    cassetteShape,
    CASSETTE_VERSION,
  );
  const refusal = (message: string, help: string, place: Place = { file }) =>
    inputError("cassette", message, { place, help });
  if (newer) throw refusal(`the cassette is in format version ${newer}`, "upgrade AgentProof");
  if (value !== undefined && field(value, "takes") === undefined) {
    const help = 'move it, or give "cassettes" a folder of their own';
    throw refusal("this file is where a cassette belongs, but is not one", help);
  }
  if (read || replacing) return vouchedFor(read);
  const help = "restore it from git, or record it again with --cassettes record";
  throw refusal(`the cassette is damaged: ${mistake.message}`, help, mistake.place);
}

/** The record of a take. Without the agent's answers, it is what the traffic alone shows. */
export function recordOfTake(take: Take, places: Substitution): JsonObject {
  const exchanges = take.exchanges.map((each) => places.exchange(each));
  const { input, turns, record } = places.value({ ...take, exchanges: [] } as Take);
  const known = { ...input !== undefined && { input }, [MARK]: markOf(take) as Json };
  if (take.leaked && !record) return { ...known, error: whyNotKept(take.leaked) };
  try {
    const whole = new Turns(input ?? null);
    const joined = turns?.map((said, turn) =>
      whole.add(
        said,
        exchanges.filter((each) => (each.turn ?? 0) <= turn),
      ).record as JsonObject
    ).at(-1) ?? (record ? {} : { transcript: trafficTranscript(exchanges) ?? [] });
    const metrics = { ...joined.metrics as JsonObject, ...record?.metrics as JsonObject };
    return { ...known, ...joined, ...record, metrics };
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    return { ...known, error: `the model's response is unreadable: ${error.message}` };
  }
}

/** The same, read. The input is as the cassette has it. */
export function recordedIn(take: Take, places: Substitution): Recorded {
  const read = readRecord(recordOfTake(take, places));
  const recorded = typeof read === "string" ? { error: read } : read.recorded;
  return { ...recorded, input: take.input, agentproof: markOf(take) };
}

function markOf(take: Take): Recorded["agentproof"] {
  const { input_hash, script_hash, target_hash, leaked, hidden = leaked && "leak" } = take;
  const { held = hidden === "credentials" ? "" : undefined } = take;
  return { input_hash, script_hash, target_hash, held, hidden };
}

export function whyNotKept(leaked: readonly string[]): string {
  const checks = listed(leaked, "and");
  return `the trial broke ${checks} when it was recorded, so it cannot be replayed`;
}

/** The records in a cassette that is read like any log. With several models, each has its own id. */
export function recordsOfCassette(source: Source): Source[] {
  const { file } = source.place([]);
  const { case: id, takes } = parseCassette(file, stringify(source.value))!;
  const places = new Substitution(foldersAround(realPath(folderOf(file))));
  const isMixed = takes.some(({ model }) => model !== takes[0].model);
  return takes.map((take, index) => ({
    value: { id: isMixed ? `${id} ${take.model ?? ""}`.trim() : id, ...recordOfTake(take, places) },
    place: () => source.place(["takes", index]),
  }));
}

/** The cassette in a file, if that is a sound one. A folder may hold other files too. */
export function cassetteAt(file: string): Cassette | undefined {
  try {
    return parseCassette(file, readText(file));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}
