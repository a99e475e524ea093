/** Finds files of records, and reads each with the reader of its format. */

import { field, type Json } from "../../base/json/value.ts";
import { displayName, distinctFiles, statIfExists, STDIN } from "../io/files.ts";
import { expandGlob } from "../io/glob.ts";
import { baseName, folderOf, joinPath } from "../io/paths.ts";
import type { Place } from "../results/diagnostic.ts";
import type { Columns } from "./columns.ts";
import { formatOf, unsupported } from "./formats.ts";
import type { Mistakes, Role } from "./mistakes.ts";
import { type Origin, peek, type Source } from "./source.ts";

/** Yields a file's records as they were written. It knows nothing of cases or trials. */
type RecordsReader = (file: string, origin: Origin, columns: Columns) => Iterable<Source>;

const json = async () => (await import("./json.ts")).readJsonRecords;
const csv = async () => (await import("./csv.ts")).readCsvRecords;

/** By the name of the format. */
const READERS: Readonly<Record<string, () => Promise<RecordsReader>>> = {
  "JSON": json,
  "JSON Lines": json,
  "YAML": async () => (await import("./cassette.ts")).yamlCassetteReader(),
  "Inspect's archive": async () => (await import("./archive.ts")).readEvalArchive,
  "CSV": csv,
  "TSV": csv,
};

/** The records of a file as they were written or, with no `map`, those that its conversations make. */
export async function readRecords(
  file: string,
  mistakes: Mistakes,
  role: Role = "recordings",
  columns: Columns = {},
  id: string = stemOf(file),
): Promise<Iterable<Source>> {
  const read = await READERS[formatOf(file).name]?.();
  if (!read) throw unsupported(file, role);
  const written = read(file, { file: displayName(file), kind: role, mistakes }, columns);
  if (role !== "recordings" || columns.map?.length || formatOf(file).isTable) return written;
  const [[first], all] = peek(written, () => true);
  if (!first || isSurelyRecord(first.value)) return all;
  return (await import("./conversations.ts")).conversationsIn(file, all, id);
}

export function stemOf(file: string): string {
  return file === STDIN ? "stdin" : /^\.*[^.]*/.exec(baseName(file))![0];
}

/**
 * The id of the conversation in each file. It is the file's name, unless that tells nothing, as in
 * `runs/TASK/trajectory.json`: then it is what differs in the folders. A listed case settles it.
 */
export function idsOfFiles(files: readonly string[], isListed: (id: string) => boolean): string[] {
  const stems = files.map(stemOf);
  const folders = files.map((file) => folderOf(file).split(/[\\/]/));
  const known: boolean[] = [];
  const differs = (depth: number) =>
    known[depth] ??= folders.some((each) => each[depth] !== folders[0][depth]);
  const isSameName = stems.every((stem) => stem === stems[0]);
  return stems.map((stem, at) => {
    if (isListed(stem)) return stem;
    const own = folders[at].filter((_, depth) => differs(depth)).join("/");
    return folders[at].findLast(isListed) ?? (isSameName && own || stem);
  });
}

/** `custom_id` marks a batch result. */
function isSurelyRecord(value: Json): boolean {
  const has = (key: string) => field(value, key) !== undefined;
  return has("actual") || has("transcript") || has("custom_id") ||
    (has("id") && !has("epoch") && Boolean(field(value, "error") || field(value, "metrics")));
}

/** The files that some globs name, each once. A glob that matches nothing is a mistake. */
export function findRecordings(
  globs: readonly string[],
  folder: string,
  mistakes: Mistakes,
  place: (index: number) => Place | undefined = () => undefined,
  role: Role = "recordings",
): string[] {
  const files = globs.flatMap((glob, index) => {
    const found = glob === STDIN ? [glob] : expandGlob(glob, folder);
    if (found.length === 0) {
      const help = statIfExists(joinPath(folder, glob))?.isDirectory
        ? `it is a folder, so name its files, as in "${joinPath(glob, "*.jsonl")}"`
        : `${role === "cases" ? "" : "record the outputs first, or "}correct the path`;
      mistakes.add(role, `no file matches ${glob}`, place(index), help);
    }
    return found;
  });
  return distinctFiles(files);
}
