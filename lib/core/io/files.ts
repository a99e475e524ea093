/** Reading files, with errors that name the file and the cure. */

import { InputError, inputError } from "../results/diagnostic.ts";
import { noteInput } from "./inputs.ts";
import { baseName, fileUrl, folderOf, joinPath } from "./paths.ts";

/** The file name that stands for standard input. */
export const STDIN = "-";

/** Shared, since making one for each file would be most of the work of reading a run log. */
const CHUNK = new Uint8Array(64 * 1024);

/** A file as messages name it. */
export function displayName(file: string): string {
  return file === STDIN ? "<stdin>" : file;
}

/** Explains a failed file operation. Any other error is passed through. */
export function fileError(error: unknown, verb: "read" | "write", file: string): unknown {
  if (error instanceof InputError || !(error instanceof Error)) return error;
  const explain = (reason: string, help?: string) =>
    inputError("file", `cannot ${verb} ${displayName(file)}: ${reason}`, { help });
  // Deno opens most of /dev and /proc only with every permission, and commands give some up.
  if (error.message.startsWith("Requires all access")) {
    return explain("it is a special file", "name an ordinary file, or - for stdin or stdout");
  }
  if (/^Requires \w+ access/.test(error.message)) {
    return explain("Deno was not given permission", `add --allow-${verb} for its folder`);
  }
  if (error.name === "NotFound") return explain("there is no such file", "check the path");
  if (error.name === "IsADirectory") return explain("it is a folder", "name a file");
  if (!("code" in error) && !error.message.includes("(os error")) return error;
  return explain(error.message.replace(/ \(os error.*/s, "").toLowerCase());
}

/** What is at a path, following links, or `undefined` if nothing is. */
export function statIfExists(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch (error) {
    const { name, code } = error as { name: string; code?: string };
    // Windows calls a name with `*` in it invalid rather than missing.
    if (name === "NotFound" || code === "ENOTDIR" || /os error 123\b/.test(String(error))) return;
    throw fileError(error, "read", path);
  }
}

/** An absolute path with no link in it. What does not exist yet is kept as it is written. */
export function realPath(path: string): string {
  if (statIfExists(path)) return joinPath(".", Deno.realPathSync(path));
  const above = realPath(folderOf(path));
  return baseName(path) === ".." ? folderOf(above) : joinPath(above, baseName(path));
}

/** A text that changes when the file is made, written to, replaced or removed. */
export function stampOf(file: string): string {
  try {
    const { ino, size, mtime } = Deno.statSync(file);
    return `${ino} ${size} ${mtime?.getTime()}`;
  } catch {
    // If it is there, reading it will say what is wrong with it.
    return "absent";
  }
}

/** Has `--watch` follow a file that is about to be read or looked for. It need not exist. */
export function noteFile(file: string): void {
  noteInput(file, () => new Map([[file, stampOf(file)]]));
}

/** The same for every way of spelling one file's path. */
function identityOf(file: string): string {
  return file !== STDIN && statIfExists(file)?.isFile
    ? Deno.realPathSync(file)
    : fileUrl(file).href;
}

/** Each file once, under its first spelling. */
export function distinctFiles(files: readonly string[]): string[] {
  if (files.length === 1) return [...files];
  const seen = new Set<string>();
  return files.filter((file) => seen.size < seen.add(identityOf(file)).size);
}

/** The bytes of a file or of standard input. A chunk is valid only until any file is read again. */
export function* readChunks(file: string): Generator<Uint8Array> {
  noteFile(file);
  try {
    yield* readInto(CHUNK, file);
  } catch (error) {
    throw fileError(error, "read", file);
  }
}

/** The same, through the caller's buffer and with the runtime's own errors. */
export function* readInto(buffer: Uint8Array, file: string): Generator<Uint8Array> {
  const source = file === STDIN ? Deno.stdin : Deno.openSync(file);
  try {
    for (let size; (size = source.readSync(buffer)) !== null;) yield buffer.subarray(0, size);
  } finally {
    if (file !== STDIN) source.close();
  }
}
