import { statIfExists } from "./files.ts";
import { folderOf, fromWorkingFolder, joinPath } from "./paths.ts";

const known = new Map<string, string>();

/** A file's path from the root of its git repository, or else from the working folder. */
export function repositoryPath(file: string): string {
  if (!known.has(file)) known.set(file, fromRepositoryRoot(file) ?? fromWorkingFolder(file));
  return known.get(file)!;
}

function fromRepositoryRoot(file: string): string | undefined {
  try {
    const real = joinPath(".", Deno.realPathSync(file));
    for (
      let folder = folderOf(real);
      folder.includes("/") && folder !== "/";
      folder = folderOf(folder)
    ) {
      const readable =
        Deno.permissions.querySync({ name: "read", path: folder }).state === "granted";
      if (!readable) return undefined;
      if (statIfExists(`${folder}/.git`)) return real.slice(folder.length + 1);
    }
  } catch {
    // Standard input has no path, and the working folder will do for a file that has gone.
  }
}
