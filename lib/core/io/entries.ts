/** The entries of a folder: listing, making and removing them. Links are not followed. */

import { fileError, statIfExists } from "./files.ts";
import { folderOf } from "./paths.ts";

/** In the order of their names. An error names the folder as `shownAs`. */
export function listFolder(folder: string, shownAs: string = folder): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
  } catch (error) {
    throw fileError(error, "read", shownAs);
  }
}

/** What is at a path, and where it leads if it is a link. It throws the runtime's own errors. */
export function entryAt(path: string): { info: Deno.FileInfo; link?: string } {
  const info = Deno.lstatSync(path);
  return { info, link: info.isSymlink ? Deno.readLinkSync(path) : undefined };
}

/** Whether this call made the folder, which of two racing processes only one does. */
export function makeFolder(folder: string): boolean {
  if (statIfExists(folder)) return false;
  try {
    Deno.mkdirSync(folderOf(folder.replace(/[\\/]+$/, "")), { recursive: true });
    Deno.mkdirSync(folder);
    return true;
  } catch (error) {
    if ((error as Error).name === "AlreadyExists") return false;
    throw fileError(error, "write", folder);
  }
}

/** Removes a file, unless another process already has. */
export function removeFile(file: string): void {
  try {
    Deno.removeSync(file);
  } catch (error) {
    if ((error as Error).name !== "NotFound") throw fileError(error, "write", file);
  }
}

/** A new folder that only this user can read, and what removes it. The process's end does too. */
export function scratchFolder(): { readonly path: string; remove(): void } {
  try {
    const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "agentproof-" }));
    const remove = () => {
      removeEventListener("unload", remove);
      try {
        Deno.removeSync(path, { recursive: true });
      } catch {
        // An agent may leave what we cannot remove, which is no reason to lose its answer.
      }
    };
    addEventListener("unload", remove);
    return { path, remove };
  } catch (error) {
    throw fileError(error, "write", "the folder for temporary files");
  }
}
