/** Files and folders. */

import fs from "node:fs";
import { tmpdir } from "node:os";
import { builtin } from "./_builtin.ts";
import { rejectAsDeno, systemCall } from "./_errors.ts";

const { promisify } = builtin("util");

interface Kind {
  readonly isFile: boolean;
  readonly isDirectory: boolean;
  readonly isSymlink: boolean;
}

export interface DirEntry extends Kind {
  readonly name: string;
}

export interface FileInfo extends Kind {
  readonly size: number;
  readonly mtime: Date | null;
  readonly ino: number | null;
  readonly mode: number | null;
}

export interface OpenOptions {
  readonly write?: boolean;
  readonly append?: boolean;
  readonly create?: boolean;
  readonly createNew?: boolean;
  readonly mode?: number;
}

export class FsFile {
  readonly #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  readSync(buffer: Uint8Array): number | null {
    for (;;) {
      try {
        return systemCall(() => fs.readSync(this.#descriptor, buffer)) || null;
      } catch (error) {
        const { code } = error as { code?: string };
        // Windows ends a pipe with an error.
        if (code === "EOF") return null;
        // Standard input stops blocking once the program has touched `process.stdin`.
        if (code !== "EAGAIN") throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
      }
    }
  }

  writeSync(bytes: Uint8Array): number {
    return systemCall(() => fs.writeSync(this.#descriptor, bytes));
  }

  async write(bytes: Uint8Array): Promise<number> {
    return (await promisify(fs.write)(this.#descriptor, bytes).catch(rejectAsDeno)).bytesWritten;
  }

  close(): void {
    systemCall(() => fs.closeSync(this.#descriptor));
  }
}

export const stdin: FsFile = new FsFile(0);

function flagsOf({ write, append, create, createNew }: OpenOptions): number {
  const { O_RDONLY, O_WRONLY, O_APPEND, O_CREAT, O_EXCL } = fs.constants;
  return (write || append ? O_WRONLY : O_RDONLY) | (append ? O_APPEND : 0) |
    (create ? O_CREAT : 0) | (createNew ? O_CREAT | O_EXCL : 0);
}

function modeOf({ mode = 0o666 }: OpenOptions): number {
  return mode & 0o777;
}

export function openSync(path: string, options: OpenOptions = {}): FsFile {
  return new FsFile(systemCall(() => fs.openSync(path, flagsOf(options), modeOf(options))));
}

export async function open(path: string, options: OpenOptions = {}): Promise<FsFile> {
  const opening = promisify(fs.open)(path, flagsOf(options), modeOf(options));
  return new FsFile(await opening.catch(rejectAsDeno));
}

function kindOf(entry: fs.Stats | fs.Dirent): Kind {
  return {
    isFile: entry.isFile(),
    isDirectory: entry.isDirectory(),
    isSymlink: entry.isSymbolicLink(),
  };
}

function infoOf(stats: fs.Stats): FileInfo {
  const { size, mtime, ino, mode } = stats;
  return { ...kindOf(stats), size, mtime, ino, mode };
}

export function statSync(path: string): FileInfo {
  return infoOf(systemCall(() => fs.statSync(path)));
}

export function lstatSync(path: string): FileInfo {
  return infoOf(systemCall(() => fs.lstatSync(path)));
}

export function readDirSync(path: string): Iterable<DirEntry> {
  return systemCall(() => fs.readdirSync(path, { withFileTypes: true }))
    .map((entry) => ({ ...kindOf(entry), name: entry.name }));
}

export function readLinkSync(path: string): string {
  return systemCall(() => fs.readlinkSync(path));
}

export function realPathSync(path: string): string {
  return systemCall(() => fs.realpathSync.native(path));
}

export function mkdirSync(path: string, options?: { readonly recursive?: boolean }): void {
  systemCall(() => fs.mkdirSync(path, options));
}

export function renameSync(from: string, to: string): void {
  systemCall(() => fs.renameSync(from, to));
}

export function makeTempDirSync({ prefix }: { readonly prefix: string }): string {
  return systemCall(() => fs.mkdtempSync(`${tmpdir()}/${prefix}`));
}

/** Removes a file, a link or, unless it is `recursive`, only an empty folder. */
export function removeSync(path: string, options?: { readonly recursive: boolean }): void {
  if (options?.recursive) return systemCall(() => fs.rmSync(path, options));
  systemCall(() => fs.lstatSync(path).isDirectory() ? fs.rmdirSync(path) : fs.unlinkSync(path));
}

export function utime(path: string, accessed: Date, modified: Date): Promise<void> {
  return fs.promises.utimes(path, accessed, modified).catch(rejectAsDeno);
}
