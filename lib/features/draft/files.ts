/** Finds the recordings, and names them as seen from the draft. */

import { relative } from "node:path";
import { isEmpty, type JsonObject } from "../../base/json/value.ts";
import { globMatcher } from "../../base/text/glob.ts";
import { realPath, statIfExists, STDIN } from "../../core/io/files.ts";
import { expandGlob, isGlob } from "../../core/io/glob.ts";
import { refuseOverwrite } from "../../core/io/overwrite.ts";
import { baseName, fileUrl, folderOf, joinPath, pathOfUrl } from "../../core/io/paths.ts";
import { findRecordings } from "../../core/records/files.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { isSensitive } from "../survey/copying.ts";
import { mapOf, type WrittenMap } from "./map.ts";

/** A table beside JSON recordings is more likely their source, or a summary of them. */
const [JSON_IN_A_FOLDER, TABLES_IN_A_FOLDER] = ["*.{json,jsonl,ndjson,traj}", "*.{csv,tsv}"];

interface Recordings {
  /** The files, as seen from the working folder. */
  readonly files: readonly string[];
  /** What the draft says of them. A glob stays one, so that it finds later recordings too. */
  readonly recordings: JsonObject;
}

/** The recordings that some files, folders and globs name, for a draft to be saved as `draft`. */
export async function locate(
  paths: readonly string[],
  draft: string,
  given: WrittenMap = {},
): Promise<Recordings> {
  const globs = globsOf(paths);
  const mistakes = new Mistakes();
  const files = findRecordings(globs, ".", mistakes);
  mistakes.throwIfAny();
  if (files.some((file) => file === STDIN || !statIfExists(file)?.isFile)) {
    throw inputError("usage", "a draft names its recordings, so they cannot come from a pipe", {
      help: "save them to a file",
    });
  }
  refuseOverwrite([{ what: "the draft", file: draft }], files, "name another file with --output");
  const written = globs.flatMap((glob) =>
    // Once saved, the draft must not be taken for one of its own recordings.
    globMatcher(anchored(glob))(anchored(draft)) ? expandGlob(glob) : [glob]
  ).map((glob) => seenFrom(folderOf(draft), anchored(glob)));
  if (written.some(isSensitive)) {
    throw inputError("recordings", "the path of a recording holds a credential or personal data", {
      help: "rename the file, or name it with a glob",
    });
  }
  const map = await mapOf(files, given);
  return { files, recordings: { files: [...new Set(written)], ...!isEmpty(map) && { map } } };
}

/** What a draft takes each of some files, folders and globs for. */
export function globsOf(paths: readonly string[]): string[] {
  return paths.map((path) => statIfExists(path)?.isDirectory ? globIn(path) : joinPath(".", path));
}

function globIn(folder: string): string {
  const has = (glob: string) => expandGlob(glob, folder).length > 0;
  const isOfTables = !has(JSON_IN_A_FOLDER) && has(TABLES_IN_A_FOLDER);
  return joinPath(folder, isOfTables ? TABLES_IN_A_FOLDER : JSON_IN_A_FOLDER);
}

/** Resolves only the folders. A file such as `latest.jsonl` may be a link that is meant to move. */
function anchored(glob: string): string {
  const folder = folderOf(glob);
  const above = isGlob(folder) && !statIfExists(folder) ? anchored(folder) : realPath(folder);
  return joinPath(above, baseName(glob));
}

/** Deno may read `link/..` as the folder that holds the link, so such a path stays absolute. */
function seenFrom(folder: string, path: string): string {
  const name = joinPath(".", relative(realPath(folder), path));
  return anchored(pathOfUrl(fileUrl(joinPath(folder, name)))) === path ? name : path;
}
