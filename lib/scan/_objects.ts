/** Lists git's objects and reads their bytes, through one `git cat-file --batch`. */

import { inputError } from "../results/diagnostic.ts";
import { type Git, MISSING_OBJECTS_HELP } from "./_git.ts";

/** An object to read, and one of the paths that it has had. */
export interface Wanted {
  readonly id: string;
  readonly path: string;
}

/** An object that was read. */
export interface GitObject extends Wanted {
  readonly type: string;
  /** Absent if it is over the size limit. Valid until the next object is visited. */
  readonly bytes?: Uint8Array;
}

// Enough to bring many revisions of a file together, and few enough to hold in memory.
const OBJECTS_PER_BATCH = 100_000;
const LINE_FEED = 0x0a;

/** The objects that `git rev-list --objects` reaches from `revisions`, in batches. */
export async function* listObjects(
  git: Git,
  revisions: readonly string[],
): AsyncGenerator<Wanted[]> {
  let batch: Wanted[] = [];
  for await (const lines of git.records(["rev-list", "--objects", ...revisions, "--"], "\n")) {
    for (const line of lines) {
      const space = line.indexOf(" ");
      const id = space === -1 ? line : line.slice(0, space);
      batch.push({ id, path: line.slice(id.length + 1) });
    }
    if (batch.length < OBJECTS_PER_BATCH) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

/** Reads objects, the revisions of one file after one another. A missing one is an error. */
export async function readObjects(
  git: Git,
  wanted: readonly Wanted[],
  maxBytes: number,
  visit: (object: GitObject) => void,
): Promise<void> {
  if (wanted.length === 0) return;
  const queue = wanted.toSorted((a, b) => a.path === b.path ? 0 : a.path < b.path ? -1 : 1);
  const decoder = new TextDecoder();
  let buffer = new Uint8Array(1 << 20);
  let [next, header, type, size, filled] = [0, "", "", -1, 0];

  for await (const chunk of git.stream(["cat-file", "--batch", "--buffer"], idLines(queue))) {
    for (let at = 0; at < chunk.length;) {
      if (size === -1) {
        const end = chunk.indexOf(LINE_FEED, at);
        header += decoder.decode(chunk.subarray(at, end === -1 ? undefined : end));
        if (end === -1) break;
        const fields = header.split(" ");
        if (fields.length !== 3 || fields[0] !== queue[next].id) throw missing(queue[next]);
        [at, header, type, size, filled] = [end + 1, "", fields[1], Number(fields[2]), 0];
        if (size <= maxBytes && size >= buffer.length) buffer = new Uint8Array(size + (size >> 2));
      }
      // A line feed follows the object's own bytes.
      const piece = chunk.subarray(at, at + size + 1 - filled);
      if (size <= maxBytes) buffer.set(piece, filled);
      at += piece.length;
      filled += piece.length;
      if (filled <= size) break;
      const { id, path } = queue[next++];
      visit({ id, path, type, bytes: size <= maxBytes ? buffer.subarray(0, size) : undefined });
      size = -1;
    }
  }
  if (next < queue.length) throw missing(queue[next]);
}

function* idLines(queue: readonly Wanted[]): Generator<string> {
  for (let at = 0; at < queue.length; at += 1000) {
    yield queue.slice(at, at + 1000).map(({ id }) => `${id}\n`).join("");
  }
}

function missing({ id }: Wanted): Error {
  return inputError("git", `object ${id} is missing from the repository`, {
    help: MISSING_OBJECTS_HELP,
  });
}
