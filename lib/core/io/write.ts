/** Writes files whole or not at all, and streams without losing a byte. */

import { inputError } from "../results/diagnostic.ts";
import type { Masked, MaskedBytes } from "../secrets/masked.ts";
import { TemporaryFile } from "./_temporary.ts";
import { fileError, statIfExists } from "./files.ts";
import { joinPath } from "./paths.ts";
import { pause } from "./pause.ts";

/** Text to write, whole or in pieces. Nothing is written that has not been masked. */
export type Content = Masked | Iterable<Masked | MaskedBytes>;

interface Sink {
  writeSync(bytes: Uint8Array): number;
}

const BATCH_LENGTH = 32 * 1024;
const BATCHES_PER_PAUSE = 8;
const encoder = new TextEncoder();

/** Joins small pieces, because each write is a system call. */
function* batches(content: Content): Generator<Uint8Array> {
  let batch = "";
  for (const piece of typeof content === "string" ? [content] : content) {
    if (typeof piece === "string" && (batch += piece).length < BATCH_LENGTH) continue;
    yield encoder.encode(batch);
    batch = "";
    if (typeof piece !== "string") yield piece;
  }
  if (batch !== "") yield encoder.encode(batch);
}

/** Writes all of `content`. One `writeSync` may take only the first few bytes. */
export function writeAll(sink: Sink, content: Content): void {
  for (const bytes of batches(content)) writeBytes(sink, bytes);
}

function writeBytes(sink: Sink, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) {
    try {
      written += sink.writeSync(bytes.subarray(written));
    } catch (error) {
      if ((error as Error).name !== "WouldBlock") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/**
 * Replaces `file` in one step, making its folder if need be. A new file gets `mode`; an old one
 * keeps its own unless `mode` is given. Ctrl-C waits for it, so `content` should be at hand.
 */
export function writeAtomically(file: string, content: Content, mode?: number): void {
  let temporary: TemporaryFile | undefined;
  try {
    // Looking for a file that is not there is a tenth of the work of logging a run, so it is done once.
    const existing = statIfExists(file) ?? null;
    if (existing?.isFile === false) return writeTo(file, content, { write: true });
    temporary = new TemporaryFile(file, mode, existing);
    writeAll(temporary.sink, content);
    temporary.replace();
  } catch (error) {
    throw fileError(error, "write", file);
  } finally {
    temporary?.discard();
  }
}

/**
 * The same, for content that takes time: Ctrl-C is heard between its pieces. If it was made from
 * the file itself, give the `stamp` that the file had before it was read. A file that has changed
 * since is left as it is, with an `InputError`.
 */
export async function streamAtomically(
  file: string,
  content: Content,
  stamp?: string,
): Promise<void> {
  let temporary: TemporaryFile | undefined;
  try {
    if (isSpecial(file)) return await streamTo(file, content);
    let count = 0;
    for (const bytes of batches(content)) {
      // The first piece may be all the work, and until there is a file Ctrl-C need not wait.
      temporary ??= new TemporaryFile(file);
      writeBytes(temporary.sink, bytes);
      // Signals are noticed only while the runtime really waits, which a write or a 0 ms timer need not.
      if (++count % BATCHES_PER_PAUSE === 0) await pause(1);
    }
    temporary ??= new TemporaryFile(file);
    if (stamp === undefined) temporary.replace();
    else temporary.replaceIfUnchanged(stamp);
  } catch (error) {
    throw fileError(error, "write", file);
  } finally {
    temporary?.discard();
  }
}

/** Makes the folder of `file`, and throws now what writing the file would throw later. */
export function prepareToWrite(file: string): void {
  if (statIfExists(file)?.isDirectory) {
    throw inputError("file", `cannot write ${file}: it is a folder`, { help: "name a file" });
  }
  if (!isSpecial(file)) probe(file, file);
}

/** Throws if no file can be made in `folder`. */
export function prepareToWriteIn(folder: string): void {
  probe(joinPath(folder, "probe"), folder);
}

function probe(file: string, shownAs: string): void {
  try {
    new TemporaryFile(file).discard();
  } catch (error) {
    throw fileError(error, "write", shownAs);
  }
}

/** A device or a pipe cannot be replaced, only written to. */
function isSpecial(file: string): boolean {
  return statIfExists(file)?.isFile === false;
}

/** Adds to the end of a file, making it if need be. */
export function appendToFile(file: string, content: Content): void {
  try {
    writeTo(file, content, { append: true, create: true });
  } catch (error) {
    throw fileError(error, "write", file);
  }
}

function writeTo(file: string, content: Content, options: Deno.OpenOptions): void {
  const sink = Deno.openSync(file, options);
  try {
    writeAll(sink, content);
  } finally {
    sink.close();
  }
}

async function streamTo(file: string, content: Content): Promise<void> {
  const sink = await Deno.open(file, { write: true });
  try {
    for (const bytes of batches(content)) {
      for (let written = 0; written < bytes.length;) {
        written += await sink.write(bytes.subarray(written));
      }
    }
  } finally {
    sink.close();
  }
}
