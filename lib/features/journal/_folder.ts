/** Reads a folder of the journal's files one at a time, so that their number does not matter. */

import { listFolder } from "../../core/io/entries.ts";
import { statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import { readText } from "../../core/io/text.ts";
import { type Diagnostic, InputError, inputError } from "../../core/results/diagnostic.ts";

/** Takes the warning about a file that was passed over. */
export type OnDamaged = (warning: Diagnostic) => void;

/** The names of a folder's JSON files in order; none if there is no such folder. */
export function jsonFilesIn(folder: string): string[] {
  if (!statIfExists(folder)) return [];
  // Hidden files are drafts that are being written, or what macOS adds to an archive.
  return listFolder(folder).map(({ name }) => name).filter((name) => /^[^.].*\.json$/s.test(name));
}

/** What `decode` makes of one file, or `undefined` if the file is damaged. */
export function readStored<T>(
  file: string,
  decode: (content: string, file: string) => T,
  onDamaged: OnDamaged,
): T | undefined {
  try {
    // Opening a named pipe would wait for ever.
    if (statIfExists(file)?.isFile === false) throw inputError("journal", "it is not a file");
    return decode(readText(file), file);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [first] = error.diagnostics;
    const [fault] = new InputError([{ ...first, place: { ...first.place, file } }]).diagnostics;
    onDamaged({ ...fault, severity: "warning" });
  }
}

/** What `decode` makes of each sound file, in the order of their names. */
export function* readFolder<T>(
  folder: string,
  decode: (content: string, file: string) => T,
  onDamaged: OnDamaged,
): Generator<T> {
  for (const name of jsonFilesIn(folder)) {
    const stored = readStored(joinPath(folder, name), decode, onDamaged);
    if (stored !== undefined) yield stored;
  }
}
