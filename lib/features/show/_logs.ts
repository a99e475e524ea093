/** Finds logs, and reads each by itself, so that a folder may mix formats and hold other files. */

import type { Json } from "../../base/json/value.ts";
import { formatCount } from "../../base/text/wording.ts";
import { PRICE_LIST } from "../../core/assertions/packages.ts";
import type { Case } from "../../core/engine/case.ts";
import { listPrice } from "../../core/engine/price_list.ts";
import { makeTrial } from "../../core/engine/trial.ts";
import { displayName, statIfExists, STDIN } from "../../core/io/files.ts";
import { expandGlob } from "../../core/io/glob.ts";
import { findRecordings, idsOfFiles, readRecords, stemOf } from "../../core/records/files.ts";
import { formatOf } from "../../core/records/formats.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { RecordReader } from "../../core/records/reader.ts";
import { type Diagnostic, inputError, type Place } from "../../core/results/diagnostic.ts";
import type { Trial } from "../../core/results/trial.ts";
import { isLog } from "../../core/transcripts/read.ts";
import { mapOf, readMap, type WrittenMap } from "../draft/map.ts";
import { isBesideRunLogs, isRunLog, readRunLog } from "./_run_logs.ts";

const LOG_EXTENSIONS = ["json", "jsonl", "ndjson", "eval", "har", "traj", "yaml", "yml"];
/** What lies beside logs in a project, and is surely none. */
const NO_LOG = /\.(suite|baseline|schema)\.\w+$/;

const OPENING_LINES = 10;

/** With no suite there are no checks, and nothing is concealed but what every report masks. */
export const NO_CASE: Case = {
  id: "",
  tags: [],
  contract: { preamble: [], checks: [], minPassRate: 1 },
  recorded: [],
  place: () => undefined,
};

/** A conversation as it was read. Nothing in it is masked. */
export interface Logged {
  readonly id: string;
  /** The id is only its number in its file, so no other conversation has it. */
  readonly isNumbered: boolean;
  readonly place: Place;
  readonly trial: Trial;
}

export class Logs {
  readonly files: readonly string[];
  /** A warning for each file with a mistake. */
  readonly unread: Diagnostic[] = [];
  /** The files that a draft could read, each with the map that it took. */
  readonly maps = new Map<string, WrittenMap>();
  readonly #pricing = { prices: new Map(), list: listPrice, counted: new Set<string>() };

  /** `paths` are files, folders and globs. What `map` leaves open is guessed for each file. */
  constructor(readonly paths: readonly string[], readonly map: WrittenMap) {
    readMap(map);
    const named = paths.flatMap((path) => {
      if (path === STDIN || !statIfExists(path)?.isDirectory) return [path];
      const found = expandGlob(`**/*.{${LOG_EXTENSIONS}}`, path).filter((file) =>
        !NO_LOG.test(file) && !isBesideRunLogs(file)
      );
      const help = `in a folder, logs are the files that end in .${LOG_EXTENSIONS.join(", .")}`;
      const message = `there are no logs in ${path}`;
      if (found.length === 0) this.unread.push({ rule: "log", severity: "warning", message, help });
      return found;
    });
    const mistakes = new Mistakes();
    this.files = findRecordings(named, ".", mistakes);
    this.unread.push(
      ...mistakes.all.map((each) => ({ ...asWarning(each), help: "correct the path" })),
    );
  }

  /** `visit` is also told how many files are done. */
  async forEach(visit: (logged: Logged, done: number) => void): Promise<void> {
    const ids = idsOfFiles(this.files, () => false);
    const sharing = Map.groupBy(ids, (id) => id);
    for (const [at, file] of this.files.entries()) {
      const mistakes = new Mistakes();
      try {
        if (isRunLog(file)) {
          visit({ ...readRunLog(file), isNumbered: false, place: { file } }, at);
          continue;
        }
        const name = sharing.get(ids[at])!.length > 1 ? file : ids[at];
        const map = await this.#mapOf(file);
        await this.#read(file, name, map, mistakes, (logged) => visit(logged, at));
        if (mistakes.count === 0) this.maps.set(file, map);
      } catch (error) {
        mistakes.absorb(error);
      }
      const [first] = mistakes.all;
      if (!first) continue;
      const more = mistakes.count > 1 ? ` (and ${formatCount(mistakes.count - 1)} more)` : "";
      const place = first.place ?? { file: displayName(file) };
      this.unread.push({ ...asWarning(first), message: first.message + more, place });
    }
  }

  async #mapOf(file: string): Promise<WrittenMap> {
    // A guess reads the file, and a pipe cannot be read twice.
    if (file === STDIN || !statIfExists(file)?.isFile) return this.map;
    if (await isAgentsLog(file)) return this.map;
    const map = await mapOf([file], this.map);
    if (map.actual !== "$" || this.map.actual === "$") return map;
    throw inputError("log", "no conversation or output was found in it", {
      help: "if it is a log, say where they are with --map transcript=PATH or --map actual=PATH",
    });
  }

  /** `name` is what tells the file from the others. */
  async #read(
    file: string,
    name: string,
    written: WrittenMap,
    mistakes: Mistakes,
    visit: (logged: Logged) => void,
  ): Promise<void> {
    const reader = new RecordReader("recordings", { map: readMap(written) }, mistakes);
    await reader.forEach([file], (record, source) => {
      const isNumbered = reader.isNumbering;
      const prefix = isNumbered && this.files.length > 1 ? `${name}:` : "";
      const id = !isNumbered && record.id === stemOf(file) ? name : prefix + record.id;
      const { file: named, line } = source.place([]);
      const hand = () => {
        const trial = makeTrial(NO_CASE, record, this.#pricing);
        visit({ id, isNumbered, place: { file: named, line }, trial });
      };
      const needsPrices = record.transcript?.usage.length && !PRICE_LIST.isLoaded;
      return needsPrices ? PRICE_LIST.load().then(hand) : hand();
    });
    reader.finish(() => ({ file: displayName(file) }));
  }
}

/** Such a log needs no map, and a guess would read the whole of it, since it is one record. */
async function isAgentsLog(file: string): Promise<boolean> {
  if (formatOf(file).name !== "JSON Lines") return false;
  const opening: Json[] = [];
  for (const { value } of await readRecords(file, new Mistakes(), "cases")) {
    if (opening.push(value) === OPENING_LINES) break;
  }
  return isLog(opening);
}

function asWarning(mistake: Diagnostic): Diagnostic {
  return { ...mistake, rule: "log", severity: "warning" };
}
