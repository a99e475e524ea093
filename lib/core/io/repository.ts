import { statIfExists } from "./files.ts";
import { folderOf, fromWorkingFolder, joinPath } from "./paths.ts";
import { mayRead } from "./permissions.ts";

const known = new Map<string, string>();

/** A file's path from the root of its git repository, or else from the working folder. */
export function repositoryPath(file: string): string {
  if (!known.has(file)) known.set(file, fromRepositoryRoot(file) ?? fromWorkingFolder(file));
  return known.get(file)!;
}

function fromRepositoryRoot(file: string): string | undefined {
  try {
    const real = joinPath(".", Deno.realPathSync(file));
    const root = repositoryRoot(folderOf(real));
    return root && real.slice(root.length + 1);
  } catch {
    // Standard input has no path, and the working folder will do for a file that has gone.
  }
}

/** The root of the git repository that an absolute `folder` is in, as far as we may look. */
export function repositoryRoot(folder: string): string | undefined {
  if (!folder.includes("/") || folder === "/" || !mayRead(folder)) return undefined;
  return statIfExists(`${folder}/.git`) ? folder : repositoryRoot(folderOf(folder));
}
