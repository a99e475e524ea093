/** The formats that a file's name may promise. Some are known only to be refused by name. */

import { displayName } from "../io/files.ts";
import { extensionOf } from "../io/paths.ts";
import { type InputError, inputError } from "../results/diagnostic.ts";
import type { InputKind } from "./mistakes.ts";

interface FileFormat {
  readonly name: string;
  readonly extensions: readonly string[];

  /** It has rows and columns, and its cells are text. */
  readonly isTable?: boolean;
  /** Its text may be compressed or encoded, so it cannot be searched as it stands. */
  readonly isPacked?: boolean;
}

/** The first is also that of a file whose name promises none. */
const FORMATS: readonly FileFormat[] = [
  { name: "JSON", extensions: [".json"] },
  { name: "JSON Lines", extensions: [".jsonl", ".ndjson"] },
  { name: "YAML", extensions: [".yaml", ".yml"], isPacked: true },
  { name: "Inspect's archive", extensions: [".eval"], isPacked: true },
  { name: "CSV", extensions: [".csv"], isTable: true },
  { name: "TSV", extensions: [".tsv", ".tab"], isTable: true },
  { name: "Excel", extensions: [".xls", ".xlsx"] },
  { name: "OpenDocument", extensions: [".ods"] },
  { name: "Parquet", extensions: [".parquet"] },
  { name: "TOML", extensions: [".toml"] },
  { name: "XML", extensions: [".xml"] },
  { name: "gzip", extensions: [".gz"] },
  { name: "ZIP", extensions: [".zip"] },
];

export function formatOf(file: string): FileFormat {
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
