/** The formats that a file's name may promise, and the reader of each that holds records. */

import { field, type Json } from "../../base/json/value.ts";
import { displayName, distinctFiles, STDIN } from "../io/files.ts";
import { expandGlob } from "../io/glob.ts";
import { extensionOf } from "../io/paths.ts";
import { type InputError, inputError, type Place } from "../results/diagnostic.ts";
import type { Columns } from "./columns.ts";
import type { InputKind, Mistakes, Role } from "./mistakes.ts";
import { type Origin, peek, type Source } from "./source.ts";

/** Yields a file's records as they were written. It knows nothing of cases or trials. */
type RecordsReader = (file: string, origin: Origin, columns: Columns) => Iterable<Source>;

interface Format {
  readonly name: string;
  readonly extensions: readonly string[];
  /** Absent for a format that is known only in order to refuse it by name. */
  readonly reader?: () => Promise<RecordsReader>;
  /** It has rows and columns, and its cells are text. */
  readonly isTable?: boolean;
  /** Its text may be compressed or encoded, so it cannot be searched as it stands. */
  readonly isPacked?: boolean;
}

const json = async () => (await import("./json.ts")).readJsonRecords;
const csv = async () => (await import("./csv.ts")).readCsvRecords;
const yaml = async () => (await import("./cassette.ts")).yamlCassetteReader();
const archive = async () => (await import("./archive.ts")).readEvalArchive;

/** The first is also that of a file whose name promises none. */
const FORMATS: readonly Format[] = [
  { name: "JSON", extensions: [".json"], reader: json },
  { name: "JSON Lines", extensions: [".jsonl", ".ndjson"], reader: json },
  { name: "YAML", extensions: [".yaml", ".yml"], reader: yaml, isPacked: true },
  { name: "Inspect's archive", extensions: [".eval"], reader: archive, isPacked: true },
  { name: "CSV", extensions: [".csv"], reader: csv, isTable: true },
  { name: "TSV", extensions: [".tsv", ".tab"], reader: csv, isTable: true },
  { name: "Excel", extensions: [".xls", ".xlsx"] },
  { name: "OpenDocument", extensions: [".ods"] },
  { name: "Parquet", extensions: [".parquet"] },
  { name: "TOML", extensions: [".toml"] },
  { name: "XML", extensions: [".xml"] },
  { name: "gzip", extensions: [".gz"] },
  { name: "ZIP", extensions: [".zip"] },
];

export function formatOf(file: string): Format {
  const extension = extensionOf(file);
  return FORMATS.find(({ extensions }) => extensions.includes(extension)) ?? FORMATS[0];
}

/** The refusal of a file whose format is not read as that `kind` of input. */
export function unsupported(file: string, kind: InputKind): InputError {
  const [what, formats] = kind === "suite"
    ? ["a suite", "JSON, YAML"]
    : [kind, "CSV (UTF-8), JSON"];
  return inputError(kind, `${formatOf(file).name} is not a supported format for ${what}`, {
    place: { file: displayName(file) },
    help: kind === "suite" && formatOf(file).isTable
      ? 'name it in a suite, under "cases": {"files": ...}, or draft one with agentproof init'
      : `convert it to ${formats} or JSON Lines`,
  });
}

/** The records of a file as they were written or, with no `map`, those that its conversations make. */
export async function readRecords(
  file: string,
  mistakes: Mistakes,
  role: Role = "recordings",
  columns: Columns = {},
): Promise<Iterable<Source>> {
  const read = await formatOf(file).reader?.();
  if (!read) throw unsupported(file, role);
  const written = read(file, { file: displayName(file), kind: role, mistakes }, columns);
  if (role !== "recordings" || columns.map?.length || formatOf(file).isTable) return written;
  const [[first], all] = peek(written, () => true);
  if (!first || isSurelyRecord(first.value)) return all;
  return (await import("./conversations.ts")).conversationsIn(file, all);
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
      const help = `${role === "cases" ? "" : "record the outputs first, or "}correct the path`;
      mistakes.add(role, `no file matches ${glob}`, place(index), help);
    }
    return found;
  });
  return distinctFiles(files);
}
