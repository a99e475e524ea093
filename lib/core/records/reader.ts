/** Reads files as records, for `cases` and `recordings` alike, whatever their format. */

import { describeType, isList, isObject, type JsonObject } from "../../base/json/value.ts";
import { Reading } from "../../base/shape/shape.ts";
import { listed } from "../../base/text/wording.ts";
import { isRecorded, TRANSCRIPT_READERS } from "../engine/recorded.ts";
import { displayName } from "../io/files.ts";
import type { Place } from "../results/diagnostic.ts";
import type { Problem } from "../results/report.ts";
import { MapUse } from "./_map_use.ts";
import type { Columns } from "./columns.ts";
import { idsOfFiles, readRecords } from "./files.ts";
import { mapFor, pointerInRecord, withConversation, withoutAnswer } from "./map.ts";
import { labelledIn } from "./_labelled.ts";
import type { RecordMap } from "./map.ts";
import type { Mistakes, Role } from "./mistakes.ts";
import { ourKeys, recordShape, type TrialRecord } from "./record.ts";
import type { Source } from "./source.ts";

export class RecordReader {
  readonly #role: Role;
  readonly #columns: Columns;
  readonly #mistakes: Mistakes;
  readonly #use: MapUse;
  readonly #mayNumber: boolean;
  /** The sets of keys already reported as unusable: a whole file has the same cure. */
  readonly #reported = new Set<string>();
  #hasIds = false;
  #numbered = 0;
  #firstNumbered?: Source;

  /** Records that are `joined` to listed cases need ids: by position, one lost would shift the rest. */
  constructor(role: Role, columns: Columns, mistakes: Mistakes, { joined = false } = {}) {
    const { map = [] } = columns;
    this.#role = role;
    this.#columns = columns;
    this.#mistakes = mistakes;
    this.#use = new MapUse(role, map);
    this.#mayNumber = !joined && !map.some(([[to]]) => to === "id");
  }

  /** The records so far have no ids of their own, so each is the only one of its case. */
  get isNumbering(): boolean {
    return this.#numbered > 0;
  }

  /** Hands over each record that has no mistake, and waits if `visit` gives a promise. */
  async forEach(
    files: readonly string[],
    visit: (record: TrialRecord, source: Source) => unknown,
    isListed: (id: string) => boolean = () => false,
  ): Promise<void> {
    const [mistakes, ids] = [this.#mistakes, idsOfFiles(files, isListed)];
    for (const [at, file] of files.entries()) {
      const mistakesBefore = mistakes.count;
      let isEmpty = true;
      try {
        for (
          const source of await readRecords(file, mistakes, this.#role, this.#columns, ids[at])
        ) {
          isEmpty = false;
          if (!isObject(source.value)) {
            this.#refuse(source);
            continue;
          }
          const given = mapFor(source.value, this.#columns.map);
          const map = this.#role === "cases" ? given : withConversation(source.value, given);
          const keys = ourKeys(source.value, map);
          if ("transcript" in keys && !TRANSCRIPT_READERS.isLoaded) await TRANSCRIPT_READERS.load();
          const record = this.#read(source, keys, map);
          const visited = typeof record === "string"
            ? this.#refuseUnusable(source, record)
            : record && visit(record, source);
          if (visited instanceof Promise) await visited;
        }
      } catch (error) {
        mistakes.absorb(error);
      }
      // Nothing would miss the cases, or the trials, that a crashed program did not write.
      if (isEmpty && mistakes.count === mistakesBefore) {
        const help = this.#role === "cases" ? "add some cases" : "record it again, or remove it";
        mistakes.add(this.#role, "the file is empty", { file: displayName(file) }, help);
      }
    }
  }

  /** Once every record is read, adds the map's sure mistakes, and returns warnings of likely ones. */
  finish(placeInMap: (key: string) => Place): Problem[] {
    return this.#use.verify(this.#mistakes, placeInMap);
  }

  #refuse(source: Source): void {
    const message = `a record must be an object, not ${describeType(source.value)}`;
    this.#mistakes.add(this.#role, message, source.place([]), 'write {"id": ..., "actual": ...}');
  }

  /** Gives the record, or what it lacks that a `map` could supply. */
  #read(source: Source, keys: JsonObject, map: RecordMap): TrialRecord | string | undefined {
    const [raw, role] = [source.value as JsonObject, this.#role];
    const reading = new Reading();
    const record = reading.read(
      recordShape,
      role === "cases" ? withoutAnswer(keys, map) : keys,
    )!;
    refuseCaseKeys(raw, map, reading);
    if (reading.mistakes.length > 0) {
      const found = reading.mistakes.map((mistake) => ({
        ...mistake,
        at: pointerInRecord(mistake.at, map),
      }));
      return void this.#mistakes.addFrom(role, source, found);
    }
    if (record.id === undefined && !this.#mayNumber) return 'has no "id"';
    const id = this.#idOf(record.id, source);
    if (id === undefined) return undefined;
    if (role === "recordings" && !isRecorded(record)) {
      return "has no output, transcript or tool calls";
    }
    this.#use.add(source, record);
    const labelled = labelledIn(raw, map);
    if (labelled.length > 0) Object.assign(record, { labelled });
    const { envelopes } = source;
    return Object.assign(record, envelopes ? { id, envelopes } : { id });
  }

  #idOf(own: string | undefined, source: Source): string | undefined {
    if (own === undefined && !this.#hasIds) {
      this.#firstNumbered ??= source;
      return String(++this.#numbered);
    }
    const lacking = own === undefined ? source : this.#firstNumbered;
    if (lacking) {
      const help = "give every one an id, or none, to have them numbered";
      const message = 'a record has no "id", though others have';
      this.#mistakes.add(this.#role, message, lacking.place([]), help);
    }
    this.#hasIds = true;
    this.#firstNumbered = undefined;
    return own;
  }

  async #refuseUnusable(source: Source, fault: string): Promise<void> {
    const record = source.value as JsonObject;
    const keys = Object.keys(record);
    const found = keys.length > 0 ? listed(keys.map((key) => `"${key}"`), "and", 20) : "none";
    const message = `a record ${fault}; its keys are ${found}`;
    if (this.#reported.has(message)) return;
    this.#reported.add(message);
    const { mapAdvice } = await import("./_suggestion.ts");
    const help = await mapAdvice(record, this.#role, !this.#mayNumber);
    this.#mistakes.add(this.#role, message, source.place([]), help);
  }
}

/** Other keys are ignored, but these would be checks and trials that their author relies on. */
function refuseCaseKeys({ assert, trials }: JsonObject, map: RecordMap, reading: Reading): void {
  const key = isObject(assert) ? "assert" : isList(trials) ? "trials" : undefined;
  if (key === undefined || map.some(([, [from]]) => from === key)) return;
  const help = "list such cases in the suite, or check the file as a JSON Lines suite";
  reading.rejectKey(
    key,
    `only a case has "${key}", so that of a row or a record is not read`,
    help,
  );
}
