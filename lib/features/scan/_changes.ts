/** Says which blob stood at which path, and since which commit. Contents are read elsewhere. */

import { asLines, type Git } from "../../core/io/git.ts";

/** A path that has taken on new content. */
export interface Change {
  readonly path: string;
  /** The id of the blob, or of a submodule's commit. */
  readonly id: string;
  readonly isSubmodule: boolean;
  /** What was at the path before: one blob for each parent that had it. */
  readonly previous: readonly string[];
  /** Absent for a change that is only staged. */
  readonly commit?: string;
}

const SUBMODULE = "160000";
const NO_FILE = "000000";

// With `-c` a merge lists what differs from all its parents, which is what its author wrote.
const DIFF_TREE = "diff-tree --stdin -r -c --root --raw -z --no-abbrev --no-renames " +
  "--no-ext-diff --no-textconv --ignore-submodules=none";

// The search of the first batch overlaps git's listing of the rest. Each batch searches one whole
// revision of each of its files, so the later ones are as large as is easy to hold in memory.
const FIRST_BATCH = 10_000;
const LATER_BATCH = 50_000;

/** The ids of the commits that `revisions` reach, parents first. */
export function listCommits(git: Git, revisions: readonly string[]): Promise<string[]> {
  return git.list(["rev-list", "--date-order", "--reverse", ...revisions, "--"]);
}

/** The changes that `commits` make, in their order and in batches. */
export async function* committedChanges(
  git: Git,
  commits: readonly string[],
  folder?: string,
): AsyncGenerator<Change[]> {
  let changes: Change[] = [];
  let batchSize = FIRST_BATCH;
  let commit = "";
  let entry: string | undefined;
  const args = [...DIFF_TREE.split(" "), ...limitedTo(folder)];
  for await (const records of git.records(args, "\0", asLines(commits))) {
    for (const record of records) {
      if (entry !== undefined) {
        const change = readEntry(entry, record, commit);
        if (change) changes.push(change);
        entry = undefined;
      } else if (record.startsWith(":")) entry = record;
      else commit = record;
    }
    if (changes.length < batchSize) continue;
    yield changes;
    changes = [];
    batchSize = LATER_BATCH;
  }
  yield changes;
}

/** Reads `:mode mode id id status`. A merge has one more colon, mode and id for each parent. */
function readEntry(entry: string, path: string, commit: string): Change | undefined {
  const parents = entry.lastIndexOf(":") + 1;
  const fields = entry.slice(parents).split(" ");
  if (fields[parents] === NO_FILE) return undefined;
  const previous = fields.slice(parents + 1, 2 * parents + 1)
    .filter((_, parent) => fields[parent] !== NO_FILE && fields[parent] !== SUBMODULE);
  const isSubmodule = fields[parents] === SUBMODULE;
  return { path, id: fields[2 * parents + 1], isSubmodule, previous, commit };
}

/** Every entry of the index, with what `HEAD` has at its path as the previous content. */
export async function indexEntries(git: Git, folder?: string): Promise<Change[]> {
  const [head, staged] = await Promise.all([
    git.commitOf("HEAD"),
    git.list(["ls-files", "--stage", "-z", ...limitedTo(folder)], "\0"),
  ]);
  const committed = new Map<string, string>();
  for (const record of head ? await git.list(["ls-tree", "-r", "-z", head], "\0") : []) {
    const { path, fields: [mode, , id] } = readListing(record);
    if (mode !== SUBMODULE) committed.set(path, id);
  }
  return staged.map(readListing).map(({ path, fields: [mode, id] }) => {
    const previous = committed.has(path) ? [committed.get(path)!] : [];
    return { path, id, isSubmodule: mode === SUBMODULE, previous };
  });
}

/** Whether the index, or any commit that a ref reaches, has something in `folder`. */
export async function hasEverTracked(git: Git, folder: string): Promise<boolean> {
  if ((await git.list(["ls-files", "-z", ...limitedTo(folder)], "\0")).length > 0) return true;
  const touching = ["rev-list", "--max-count=1", "--all", "--full-history", ...limitedTo(folder)];
  return (await git.list(touching)).length > 0;
}

function limitedTo(folder?: string): string[] {
  return folder === undefined ? [] : ["--", folder];
}

function readListing(record: string): { path: string; fields: string[] } {
  const tab = record.indexOf("\t");
  return { path: record.slice(tab + 1), fields: record.slice(0, tab).split(" ") };
}
