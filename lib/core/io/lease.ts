/**
 * Tells other processes that use a folder what this one is working on. It is a file and no lock of
 * the system's, so that it also holds on a shared disk.
 */

import { InputError } from "../results/diagnostic.ts";
import { vouchedFor } from "../secrets/masked.ts";
import { listFolder, removeFile } from "./entries.ts";
import { statIfExists } from "./files.ts";
import { folderOf, joinPath } from "./paths.ts";
import { pause } from "./pause.ts";
import { readText } from "./text.ts";
import { writeAtomically } from "./write.ts";

const PREFIX = ".running-";
const RENEWAL_MS = 1000;
const LOOK_AGAIN_MS = 200;

/** A lease that has not been renewed for this long is of a process that was killed. */
const EXPIRY_MS = 10_000;

export class Lease {
  readonly #folder: string;
  readonly #file: string;
  readonly #keys: ReadonlySet<string>;
  #renewal?: ReturnType<typeof setInterval>;

  /** `keys` name the pieces of work. */
  constructor(folder: string, keys: readonly string[]) {
    this.#folder = folder;
    this.#file = this.#fileOf(PREFIX + crypto.randomUUID());
    this.#keys = new Set(keys);
  }

  take(): void {
    writeAtomically(
      this.#file,
      vouchedFor([`${Deno.pid} ${hostName()}`, ...this.#keys].join("\n")),
    );
    // If it was given up for dead, there is nothing to renew.
    const renew = () => Deno.utime(this.#file, new Date(), new Date()).catch(() => {});
    this.#renewal = setInterval(renew, RENEWAL_MS);
  }

  /** Takes it once no other process has any of its keys, or `signal` aborts. */
  async takeAlone(onWait: () => void, signal?: AbortSignal): Promise<void> {
    for (let round = 1;; round++) {
      // Each writes before it looks, so of two that start together at least one sees the other.
      this.take();
      if (signal?.aborted || !listFolder(this.#folder).some(({ name }) => this.#isRival(name))) {
        return;
      }
      this.release();
      if (round === 2) onWait();
      await pause(LOOK_AGAIN_MS * (0.5 + Math.random()), signal);
    }
  }

  release(): void {
    clearInterval(this.#renewal);
    remove(this.#file);
  }

  /** Each has a folder of its own, so that one left behind is not among the folder's files. */
  #fileOf(name: string): string {
    return joinPath(joinPath(this.#folder, name), "keys");
  }

  #isRival(name: string): boolean {
    const file = this.#fileOf(name);
    const renewed = name.startsWith(PREFIX) && file !== this.#file && statIfExists(file)?.mtime;
    if (!renewed) return false;
    try {
      const [holder, ...keys] = readText(file).split("\n");
      if (Math.abs(Date.now() - renewed.getTime()) <= EXPIRY_MS && !hasEnded(holder)) {
        return keys.some((key) => this.#keys.has(key));
      }
      remove(file);
    } catch (error) {
      // Unless it was released just now.
      if (!(error instanceof InputError) || statIfExists(file)) throw error;
    }
    return false;
  }
}

function remove(file: string): void {
  for (const path of [file, folderOf(file)]) removeFile(path);
}

function hostName(): string {
  return Deno.permissions.querySync({ name: "sys", kind: "hostname" }).state === "granted"
    ? Deno.hostname()
    : "";
}

/** Only of a process on this machine can that be known at once. */
function hasEnded(holder: string): boolean {
  const [pid, host] = holder.split(" ");
  if (!host || host !== hostName()) return false;
  try {
    // A process ignores this signal.
    Deno.kill(Number(pid), "SIGURG");
    return false;
  } catch (error) {
    return (error as Error).name === "NotFound";
  }
}
