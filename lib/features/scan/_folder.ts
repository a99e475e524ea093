/** Scans a plain folder: every file below it, with no regard to git. */

import { listFolder } from "../../core/io/entries.ts";
import { realPath } from "../../core/io/files.ts";
import { type Inspector, isMisspelt, linesBySecret } from "./_inspector.ts";
import type { Ledger } from "./_ledger.ts";

/** Records what the files below `root` hold, or only those in its folder `part`. */
export function scanFolder(
  root: string,
  inspector: Inspector,
  ledger: Ledger,
  part?: string,
): void {
  const inside = realPath(`${root}/${part ?? ""}`).replace(/\/?$/, "/");
  const folders = [part === undefined ? "" : `${part}/`];
  for (const folder of folders) {
    const entries = listFolder(`${root}/${folder}`, ledger.shown(folder) || `${root}/`);
    for (const { name, isDirectory, isSymlink } of entries) {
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
      const { hits = [], skipped } = inspector.file(root, path, () => ledger.shown(path)) ?? {};
      if (skipped) ledger.skip({ reason: skipped, path });
      for (const secret of ledger.faultsOf(path)) ledger.addCurrent(secret, path, [undefined]);
      for (const [secret, lines] of linesBySecret(hits)) ledger.addCurrent(secret, path, lines);
    }
  }
}

/** A link to nothing hides nothing. One that cannot be followed may. */
function leadsOutside(link: string, inside: string): boolean {
  try {
    return !`${realPath(link)}/`.startsWith(inside);
  } catch {
    return true;
  }
}
