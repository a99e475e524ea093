/** Which files are suites and recordings, and what format each is in. */

import { displayName, distinctFiles, statIfExists, STDIN } from "../io/files.ts";
import { expandGlob, isGlob } from "../io/glob.ts";
import { baseName, extensionOf, joinPath } from "../io/paths.ts";
import { inputError } from "../results/diagnostic.ts";
import type { InputKind, Mistakes } from "./mistakes.ts";

const SUITES_IN_A_FOLDER = "**/*.suite.{json,jsonl,yaml,yml}";

const FORMATS: Record<string, string> = {
  ".jsonl": "JSON Lines",
  ".ndjson": "JSON Lines",
  ".yaml": "YAML",
  ".yml": "YAML",
  ".csv": "CSV",
  ".tsv": "TSV",
  ".xls": "Excel",
  ".xlsx": "Excel",
  ".parquet": "Parquet",
  ".toml": "TOML",
  ".xml": "XML",
  ".gz": "gzip",
  ".zip": "ZIP",
};

/** The format that a file's name promises; JSON if it promises none. Throws for one we do not read. */
export function formatOf(file: string, kind: InputKind): "JSON" | "JSON Lines" | "YAML" {
  const format = FORMATS[extensionOf(file)] ?? "JSON";
  if (format === "JSON" || format === "JSON Lines" || (format === "YAML" && kind === "suite")) {
    return format;
  }
  throw inputError(
    kind,
    `${format} is not a supported format for ${kind === "suite" ? "a suite" : kind}`,
    {
      place: { file: displayName(file) },
      help: `convert it to ${kind === "suite" ? "JSON, YAML" : "JSON"} or JSON Lines`,
    },
  );
}

/** `refunds` for `evals/refunds.suite.json`. */
export function suiteNameOf(file: string): string {
  return baseName(displayName(file)).replace(/(?<=.)(\.suite)?\.\w+$/, "");
}

/** The suite files that some paths, folders and globs name, each once. */
export function findSuites(paths: readonly string[], mistakes: Mistakes): string[] {
  const files = paths.flatMap((path) => {
    if (path === STDIN) return [path];
    const found = statIfExists(path);
    if (!found?.isDirectory && (found || !isGlob(path))) return [joinPath(".", path)];
    const files = found ? expandGlob(SUITES_IN_A_FOLDER, path) : expandGlob(path);
    if (files.length > 0) return files;
    const help = found
      ? "in a folder, suites are the files named *.suite.json, .yaml or .jsonl"
      : "check the path";
    mistakes.add("suite", `no suite was found in ${path}`, undefined, help);
    return [];
  });
  return distinctFiles(files);
}
