/** Scans a plain folder: every file below it, with no regard to git. */

import { fileError } from "../io/files.ts";
import { type Inspector, isMisspelt, linesBySecret } from "./_inspector.ts";
import type { Ledger } from "./_ledger.ts";

/** Records what the files below `root` hold. */
export function scanFolder(root: string, inspector: Inspector, ledger: Ledger): void {
  const inside = Deno.realPathSync(root).replaceAll("\\", "/").replace(/\/?$/, "/");
  const folders = [""];
  for (const folder of folders) {
    for (
      const { name, isDirectory, isSymlink } of list(`${root}/${folder}`, ledger.shown(folder))
    ) {
      const path = folder + name;
      const file = `${root}/${path}`;
      if (isDirectory) {
        // Git's objects are compressed, so reading them as files would only seem to cover them.
        if (name === ".git") ledger.skip({ reason: "repository", path });
        else if (isMisspelt(file)) ledger.skip({ reason: "name_not_utf8", path });
        else folders.push(`${path}/`);
        continue;
      }
      if (isSymlink && leadsOutside(file, inside)) ledger.skip({ reason: "link", path });
      const { hits = [], skipped } = inspector.file(file, () => ledger.shown(path)) ?? {};
      if (skipped) ledger.skip({ reason: skipped, path });
      for (const secret of ledger.faultsOf(path)) ledger.addCurrent(secret, path, [undefined]);
      for (const [secret, lines] of linesBySecret(hits)) ledger.addCurrent(secret, path, lines);
    }
  }
}

function list(folder: string, shownAs: string): Deno.DirEntry[] {
  try {
    return [...Deno.readDirSync(folder)].sort((a, b) => a.name < b.name ? -1 : 1);
  } catch (error) {
    throw fileError(error, "read", shownAs || folder);
  }
}

function leadsOutside(link: string, inside: string): boolean {
  try {
    return !`${Deno.realPathSync(link).replaceAll("\\", "/")}/`.startsWith(inside);
  } catch (error) {
    // A link to nothing hides nothing.
    return (error as Error).name !== "NotFound";
  }
}
