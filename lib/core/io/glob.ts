/**
 * Finds files by glob: `*`, `?`, `[a-z]`, `{a,b}` and `**`. `picomatch` would read the brackets of
 * `runs (1)/` as a group, and `tinyglobby` would pass over a folder that it cannot read.
 */

import { expandBraces, globMatcher } from "../../base/text/glob.ts";
import { listFolder } from "./entries.ts";
import { stampOf, statIfExists } from "./files.ts";
import { noteInput } from "./inputs.ts";
import { joinPath } from "./paths.ts";

const SPECIAL = /[*?[{]/;

export function isGlob(path: string): boolean {
  return SPECIAL.test(path);
}

/**
 * The files that a glob names, relative to `folder`, in order. A file that has that very name is
 * taken as it is. Wildcards pass over hidden names, and `**` over `node_modules` and linked folders.
 */
export function expandGlob(glob: string, folder = "."): string[] {
  noteInput(
    joinPath(folder, glob),
    () => new Map(filesMatching(glob, folder).map((file) => [file, stampOf(file)])),
  );
  return filesMatching(glob, folder);
}

function filesMatching(glob: string, folder: string): string[] {
  const literal = joinPath(folder, glob);
  if (statIfExists(literal)?.isDirectory === false) return [literal];
  const files = expandBraces(joinPath(".", glob)).flatMap((plain) => {
    const [root = ""] = /^([A-Za-z]:)?\/+/.exec(plain) ?? [];
    return [...walk(root || folder, plain.slice(root.length).split("/"))];
  });
  return [...new Set(files)].sort();
}

function* walk(path: string, parts: readonly string[]): Generator<string> {
  const [part, ...rest] = parts;
  const isFolder = statIfExists(path)?.isDirectory;
  if (part === undefined && isFolder === false) yield path;
  if (part === undefined || !isFolder) return;
  if (!isGlob(part)) return yield* walk(joinPath(path, part), rest);
  if (part === "**") yield* walk(path, rest.length > 0 ? rest : ["*"]);
  const matches = globMatcher(part);
  for (const { name, isDirectory, isSymlink } of listFolder(path)) {
    if (name.startsWith(".") && !part.startsWith(".")) continue;
    if (part !== "**") {
      if (!matches(name)) continue;
      const named = joinPath(path, name);
      // A link to nowhere is a file that is missing, which its reader must hear of.
      yield* isSymlink && rest.length === 0 && !statIfExists(named) ? [named] : walk(named, rest);
    } else if (isDirectory && name !== "node_modules") yield* walk(joinPath(path, name), parts);
  }
}
