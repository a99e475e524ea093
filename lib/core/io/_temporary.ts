/** The temporary file that takes another's place in one step. */

import { fingerprint } from "../../base/text/hash.ts";
import { inputError } from "../results/diagnostic.ts";
import { listFolder, removeFile } from "./entries.ts";
import { realPath, stampOf, statIfExists } from "./files.ts";
import { trapInterrupts } from "./interrupt.ts";
import { baseName, folderOf, joinPath } from "./paths.ts";

/** Call `discard` at the end, whatever happens. If the process exits first, that does it too. */
export class TemporaryFile {
  readonly sink: Deno.FsFile;
  readonly #file: string;
  readonly #target: string;
  /** Begins the name of every temporary file for this target, in any process. */
  readonly #prefix: string;
  readonly #path: string;
  #state: "open" | "closed" | "gone" = "open";

  /** It makes the folder if need be. Without `mode`, it takes that of the file it is to replace. */
  constructor(file: string, mode?: number, existing = statIfExists(file) ?? null) {
    if (!existing) Deno.mkdirSync(folderOf(file), { recursive: true });
    this.#file = file;
    this.#target = existing ? realPath(file) : file;
    this.#prefix = `.agentproof-${fingerprint(baseName(this.#target))}-`;
    const unique = Math.random().toString(36).slice(2);
    this.#path = joinPath(folderOf(this.#target), `${this.#prefix}${unique}.tmp`);
    trapInterrupts();
    mode ??= existing?.mode ?? undefined;
    this.sink = Deno.openSync(this.#path, { write: true, createNew: true, mode });
    addEventListener("unload", this.discard);
  }

  replace(): void {
    this.#close();
    Deno.renameSync(this.#path, this.#target);
    this.#state = "gone";
  }

  /**
   * Replaces the file only if it still has `stamp`, and otherwise throws an `InputError`.
   *
   * Two processes could both find it unchanged, so each first removes the other's temporary file,
   * which makes that one's rename fail. At most one succeeds, and there is no lock to be left
   * behind. What a killed process left is removed in the same step.
   */
  replaceIfUnchanged(stamp: string): void {
    const folder = folderOf(this.#path);
    for (const { name } of listFolder(folder)) {
      const isRival = name.startsWith(this.#prefix) && name !== baseName(this.#path);
      if (isRival) removeFile(joinPath(folder, name));
    }
    try {
      if (stampOf(this.#file) === stamp) return this.replace();
    } catch (error) {
      if ((error as Error).name !== "NotFound") throw error;
    }
    throw inputError("file", `another program wrote to ${this.#file} while this command ran`, {
      help: "this command changed nothing; run it again once the other has finished",
    });
  }

  readonly discard = (): void => {
    removeEventListener("unload", this.discard);
    this.#close();
    if (this.#state !== "gone") removeFile(this.#path);
  };

  #close(): void {
    if (this.#state !== "open") return;
    this.#state = "closed";
    this.sink.close();
  }
}
