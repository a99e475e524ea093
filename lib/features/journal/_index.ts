/** Keeps up with a folder of the journal whose files come, change and go. */

import { stampOf, statIfExists } from "../../core/io/files.ts";
import { joinPath } from "../../core/io/paths.ts";
import type { Diagnostic } from "../../core/results/diagnostic.ts";
import { jsonFilesIn, readStored } from "./_folder.ts";

/** What came of reading one file. */
interface Read<Kept> {
  readonly kept?: Kept;
  readonly warning?: Diagnostic;
  /** Its time, size and inode, if it is watched for changes. */
  readonly stamp?: string;
}

/** The coarsest file times are FAT's. Two changes that are closer than this may share a time. */
const TIME_GRAIN_MS = 2000;

export class FolderIndex<Kept> {
  readonly #folder: string;
  readonly #keep: (content: string, file: string) => Kept | undefined;
  readonly #mayBeRewritten: boolean;
  #files = new Map<string, Read<Kept>>();
  /** The folder's time when it was last listed, if no later change can share that time. */
  #listedAt?: number;

  /**
   * `keep` gives what is to be held of a file, if anything, or throws an `InputError`. Unless files
   * `mayBeRewritten`, a sound one is never looked at again.
   */
  constructor(
    folder: string,
    keep: (content: string, file: string) => Kept | undefined,
    { mayBeRewritten = false } = {},
  ) {
    this.#mayBeRewritten = mayBeRewritten;
    this.#folder = folder;
    this.#keep = keep;
  }

  /** What is held, in the order of the files' names. */
  get kept(): Kept[] {
    return [...this.#files.values()].flatMap(({ kept }) => kept === undefined ? [] : [kept]);
  }

  /** A warning for each file that could not be read. */
  get damaged(): Diagnostic[] {
    return [...this.#files.values()].flatMap(({ warning }) => warning ?? []);
  }

  /** Reads the files that are new or have changed, and says whether anything is different. */
  refresh(): boolean {
    const time = statIfExists(this.#folder)?.mtime?.getTime();
    if (time !== undefined && time === this.#listedAt && !this.#hasRepairs()) return false;
    const isSettled = time !== undefined && Date.now() - time > TIME_GRAIN_MS;
    const files = new Map<string, Read<Kept>>();
    let changed = false;
    for (const name of jsonFilesIn(this.#folder)) {
      const known = this.#files.get(name);
      const isCurrent = known !== undefined && !this.#hasChanged(name, known);
      files.set(name, isCurrent ? known : this.#read(joinPath(this.#folder, name)));
      changed ||= !isCurrent;
    }
    changed ||= files.size !== this.#files.size;
    this.#files = files;
    this.#listedAt = isSettled ? time : undefined;
    return changed;
  }

  /** Has the next refresh look at every file, as when one has been found not to be what it was. */
  distrust(): void {
    this.#listedAt = undefined;
  }

  /** A file that was still being copied grows without changing its folder's time. */
  #hasRepairs(): boolean {
    for (const [name, known] of this.#files) {
      if (known.warning && this.#hasChanged(name, known)) return true;
    }
    return false;
  }

  #hasChanged(name: string, { stamp }: Read<Kept>): boolean {
    return stamp !== undefined && stamp !== stampOf(joinPath(this.#folder, name));
  }

  #read(file: string): Read<Kept> {
    const stamp = stampOf(file);
    let warning: Diagnostic | undefined;
    const kept = readStored(file, this.#keep, (found) => warning = found);
    const isWatched = warning !== undefined || (this.#mayBeRewritten && kept !== undefined);
    return isWatched ? { kept, warning, stamp } : { kept };
  }
}
