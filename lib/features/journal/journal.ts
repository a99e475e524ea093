/**
 * The logs folder. Every file in it is written whole, under a name of its own, so processes
 * can share the folder without locks and two folders merge by copying.
 *
 * ```text
 * logs/20260131T090000000Z-5f1c0e7a93bd.json   a run
 * logs/decisions/                              what reviewers decided
 * logs/outbox/                                 runs that a webhook has yet to receive
 * ```
 */

import { listFolder, makeFolder } from "../../core/io/entries.ts";
import { statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { readText } from "../../core/io/text.ts";
import { prepareToWriteIn, writeAtomically } from "../../core/io/write.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { type Masked, ours } from "../../core/secrets/masked.ts";
import { type OnDamaged, readFolder, readStored } from "./_folder.ts";
import { FolderIndex } from "./_index.ts";
import { decodeDecision, encodeDecision, type StoredDecision } from "./decision.ts";
import { itemIds } from "./item_id.ts";
import { decodeRunLog, encodeRunLog, type RunLog } from "./run_log.ts";

export type { FolderIndex, OnDamaged };

export const DEFAULT_LOGS = "logs";

/** An id that sorts by `time`. Its 48 random bits keep processes and machines apart. */
export function newId(time: Date): string {
  return `${time.toISOString().replace(/[-:.]/g, "")}-${crypto.randomUUID().slice(-12)}`;
}

const OUR_FILES = ours`/.gitignore\n????????T?????????Z-*.json\n`;

export class Journal {
  private constructor(readonly folder: string) {}

  /** Opens a folder that must be there already. */
  static open(folder: string = DEFAULT_LOGS): Journal {
    const found = statIfExists(folder);
    if (found?.isDirectory) return new Journal(folder);
    throw inputError(
      "journal",
      found ? `${folder} is not a folder` : `there are no run logs: ${folder} does not exist`,
      { help: "agentproof run SUITE writes them; name another folder with --logs DIR" },
    );
  }

  /** Opens a folder for writing, and makes it if need be. Call it before anything is paid for. */
  static create(folder: string = DEFAULT_LOGS): Journal {
    const isNew = makeFolder(folder);
    const journal = Journal.open(folder);
    prepareToWriteIn(folder);
    // A folder of the user's own may hold files that git should go on seeing, and even our logs.
    if (!listFolder(folder).some(({ name }) => /^(\.gitignore$|\d{8}T\d{9}Z-)/.test(name))) {
      writeAtomically(joinPath(folder, ".gitignore"), isNew ? ours`*\n` : OUR_FILES);
    }
    journal.#renewDecisions();
    return journal;
  }

  /** Stores a log, and gives the path of its file. */
  write(log: Masked<RunLog>): string {
    const file = joinPath(this.folder, `${log.run_id}.json`);
    writeAtomically(file, encodeRunLog(log));
    return file;
  }

  /** The log in a file that {@linkcode write} has named. */
  read(file: string): RunLog {
    return decodeRunLog(readText(file), file);
  }

  /** Every run once, however many copies of its file there are, in the order of the files' names. */
  *logs(onDamaged: OnDamaged): Generator<RunLog> {
    const seen = new Set<string>();
    for (const log of readFolder(this.folder, decodeRunLog, onDamaged)) {
      if (seen.size < seen.add(log.run_id).size) yield log;
    }
  }

  /** What `keep` takes of each log, for a reader that stays while runs are logged and deleted. */
  indexLogs<Kept>(keep: (log: RunLog, file: string) => Kept | undefined): FolderIndex<Kept> {
    const read = (content: string, file: string) => keep(decodeRunLog(content, file), file);
    // `run` rewrites its logs when it finds a leak that they hold.
    return new FolderIndex(this.folder, read, { mayBeRewritten: true });
  }

  /** Stores a decision. It replaces no file, whatever it overrules. */
  writeDecision(decision: Masked<StoredDecision>): void {
    const file = joinPath(this.#decisionsFolder, `${decision.decision_id}.json`);
    writeAtomically(file, encodeDecision(decision));
  }

  decisions(onDamaged: OnDamaged): Iterable<StoredDecision> {
    return readFolder(this.#decisionsFolder, decodeDecision, onDamaged);
  }

  indexDecisions(): FolderIndex<StoredDecision> {
    return new FolderIndex(this.#decisionsFolder, decodeDecision);
  }

  /** Copies each decision that went by the output alone under today's id, so that it outlives its log. */
  #renewDecisions(): void {
    for (const decision of this.decisions(() => {})) {
      const { covers, state, decision_id, run_id, item } = decision;
      if (covers || state === "undone" || !/^[\w-]+$/.test(decision_id + run_id)) continue;
      const copy = joinPath(this.#decisionsFolder, `${decision_id}.renewed.json`);
      if (statIfExists(copy)) continue;
      const log = readStored(joinPath(this.folder, `${run_id}.json`), decodeRunLog, () => {});
      const ids = log && itemIds(log);
      if (!ids || (ids.former ?? ids.item) !== item) continue;
      const renewed = maskCredentials({ ...decision, item: ids.item, covers: "conduct" as const });
      writeAtomically(copy, encodeDecision(renewed));
    }
  }

  get #decisionsFolder(): string {
    return joinPath(this.folder, "decisions");
  }
}
