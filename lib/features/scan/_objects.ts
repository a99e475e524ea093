/** Lists git's objects and reads their bytes, through one `git cat-file --batch`. */

import { inputError } from "../../core/results/diagnostic.ts";
import { asLines, type Git, MISSING_OBJECTS_HELP } from "../../core/io/git.ts";

/** An object to read, and one of the paths that it has had. */
export interface Wanted {
  readonly id: string;
  readonly path: string;
}

/** Takes the bytes of one object in order. */
export interface Receiver {
  write(bytes: Uint8Array): void;
  close(): void;
}

const LINE_FEED = 0x0a;
const WITH_TYPES = ["cat-file", "--buffer", "--batch-check=%(objecttype) %(objectname) %(rest)"];

/**
 * The tags that refs lead to, and the blobs at their ends and in every work tree's index. Some of
 * these may be in no commit.
 */
export async function objectsAtTips(git: Git): Promise<{ tags: Wanted[]; blobs: Wanted[] }> {
  const reached = git.stream(["rev-list", "--objects", "--no-walk", "--all", "--indexed-objects"]);
  const [tags, blobs]: Wanted[][] = [[], []];
  for await (const lines of git.records(WITH_TYPES, "\n", reached)) {
    for (const line of lines) {
      const [, type, id, path] = /^(\w+) (\w+) (.*)/s.exec(line) ?? [];
      if (id === undefined) throw missing(line.split(" ")[0]);
      if (type === "tag") tags.push({ id, path });
      else if (type === "blob") blobs.push({ id, path });
    }
  }
  return { tags, blobs };
}

/**
 * Reads objects, the revisions of one file after one another, each into the receiver that `open`
 * gives for it. A missing one is an error.
 */
export async function readObjects(
  git: Git,
  wanted: readonly Wanted[],
  open: (object: Wanted, type: string, size: number) => Receiver,
): Promise<void> {
  if (wanted.length === 0) return;
  const queue = [...Map.groupBy(wanted, ({ path }) => path).values()].flat();
  const decoder = new TextDecoder();
  let receiver: Receiver | undefined;
  // `left` counts the object's bytes and the line feed after them. At 0, a header comes next.
  let [next, header, left] = [0, "", 0];

  for await (
    const chunk of git.stream(
      ["cat-file", "--batch", "--buffer"],
      asLines(queue.map(({ id }) => id)),
    )
  ) {
    for (let at = 0; at < chunk.length;) {
      if (left === 0) {
        const end = chunk.indexOf(LINE_FEED, at);
        header += decoder.decode(chunk.subarray(at, end === -1 ? undefined : end));
        if (end === -1) break;
        const [id, type, size] = header.split(" ");
        if (id !== queue[next].id || size === undefined) throw missing(queue[next].id);
        receiver = open(queue[next], type, Number(size));
        [at, header, left] = [end + 1, "", Number(size) + 1];
      }
      receiver?.write(chunk.subarray(at, at + left - 1));
      const taken = Math.min(left, chunk.length - at);
      at += taken;
      left -= taken;
      if (left > 0) break;
      receiver?.close();
      next++;
    }
  }
  if (next < queue.length) throw missing(queue[next].id);
}

function missing(id: string): Error {
  return inputError("git", `object ${id} is missing from the repository`, {
    help: MISSING_OBJECTS_HELP,
  });
}
