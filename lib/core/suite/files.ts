/** Which files are suites, and what format each is in. */

import { displayName, distinctFiles, realPath, statIfExists, STDIN } from "../io/files.ts";
import { expandGlob, isGlob } from "../io/glob.ts";
import { baseName, joinPath } from "../io/paths.ts";
import { formatOf, unsupported } from "../records/formats.ts";
import type { Mistakes } from "../records/mistakes.ts";

const SUITES_IN_A_FOLDER = "**/*.suite.{json,jsonl,yaml,yml}";

/** The format that a suite's name promises. Throws for one that suites cannot be in. */
export function suiteFormatOf(file: string): "JSON" | "JSON Lines" | "YAML" {
  const { name } = formatOf(file);
  if (name === "JSON" || name === "JSON Lines" || name === "YAML") return name;
  throw unsupported(file, "suite");
}

/** `refunds` for `evals/refunds.suite.json`. */
export function suiteNameOf(file: string): string {
  return baseName(displayName(file)).replace(/(?<=.)(\.suite)?\.\w+$/, "");
}

/** Whether a suite file was asked for by its name or a glob, and not only found in a folder. */
export function namedAmong(paths: readonly string[]): (file: string) => boolean {
  const named = paths.filter((path) => path === STDIN || !statIfExists(path)?.isDirectory);
  if (named.length === paths.length) return () => true;
  const files = new Set(named.flatMap((path) => expandGlob(path)).map(realPath));
  return (file) => file === STDIN || files.has(realPath(file));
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
    mistakes.add(
      "suite",
      `no suite was found in ${path === "." ? "the current folder" : path}`,
      undefined,
      help,
    );
    return [];
  });
  return distinctFiles(files);
}
