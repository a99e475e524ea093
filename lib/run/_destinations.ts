/** Makes sure of the files that a run ends by writing, before there is anything to lose. */

import { fileError, statIfExists } from "../io/files.ts";
import { baseName, folderOf, joinPath } from "../io/paths.ts";
import { inputError } from "../results/diagnostic.ts";

/** Throws an `InputError` if a file cannot be written, or is an input or another of the files. */
export function checkDestinations(files: readonly string[], inputs: readonly string[]): void {
  const taken = new Set(inputs.filter(statIfExists).map((input) => Deno.realPathSync(input)));
  for (const file of files) {
    const path = writablePath(file);
    if (path === undefined || taken.size < taken.add(path).size) continue;
    throw inputError("usage", `${file} would be overwritten: the run reads or writes it already`, {
      help: "name another file",
    });
  }
}

/** Where a file really is; `undefined` for a device or a pipe, which is only written to. */
function writablePath(file: string): string | undefined {
  const existing = statIfExists(file);
  if (existing?.isDirectory) {
    throw inputError("file", `cannot write ${file}: it is a folder`, { help: "name a file" });
  }
  if (existing && !existing.isFile) return undefined;
  try {
    Deno.mkdirSync(folderOf(file), { recursive: true });
    const path = existing
      ? Deno.realPathSync(file)
      : joinPath(Deno.realPathSync(folderOf(file)), baseName(file));
    Deno.removeSync(Deno.makeTempFileSync({ dir: folderOf(path), prefix: ".", suffix: ".tmp" }));
    return path;
  } catch (error) {
    throw fileError(error, "write", file);
  }
}
