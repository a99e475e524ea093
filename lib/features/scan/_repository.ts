/**
 * Scans a repository. Git says which commit put each blob at each path. Each blob is read once,
 * whatever names it has had, and a secret is reported where no parent had it.
 */

import { type Change, committedChanges, indexEntries, listCommits } from "./_changes.ts";
import type { Secret } from "./_detector.ts";
import type { Git } from "../../core/io/git.ts";
import { type Contents, type Inspector, linesBySecret } from "./_inspector.ts";
import type { Ledger, Sighting } from "./_ledger.ts";
import { objectsAtTips, readObjects, type Wanted } from "./_objects.ts";
import type { Repository } from "./_opening.ts";

// Beyond so many objects, reading a few twice is better than the memory that their ids would take.
const MOST_REMEMBERED = 1_000_000;

/** One scan of a repository, in one of three scopes. */
export class RepositoryScan {
  readonly #git: Git;
  readonly #workTree?: string;
  readonly #folder?: string;
  readonly #inspector: Inspector;
  readonly #ledger: Ledger;
  // Only blobs with something to report are remembered, with one of their paths.
  readonly #blobs = new Map<string, Contents & { readonly path: string }>();
  readonly #read = new Set<string>();
  readonly #placed = new Set<string>();
  /** The entries of the index, by path. */
  #tracked = new Map<string, Change>();
  /** What each file on disk holds, once it has been read; `undefined` if it is not there. */
  readonly #onDisk = new Map<string, Contents | undefined>();

  /** With a `folder`, only the files in it are scanned, and no messages or names of refs. */
  constructor(
    { git, workTree }: Repository,
    inspector: Inspector,
    ledger: Ledger,
    folder?: string,
  ) {
    this.#folder = folder;
    this.#git = git;
    this.#workTree = workTree;
    this.#inspector = inspector;
    this.#ledger = ledger;
  }

  /** Everything that a ref or a stash reaches, the index and the work tree. */
  async everything(): Promise<void> {
    const git = this.#git;
    const refs = await git.list(["for-each-ref", "--format=%(objectname) %(refname)"]);
    const named = (prefix: string) => refs.some((ref) => ref.includes(` ${prefix}`));
    // All stashes but the newest are only in the log of their ref.
    const stashes = refs.some((ref) => ref.endsWith(" refs/stash"))
      ? await git.list(["rev-list", "--walk-reflogs", "refs/stash", "--"])
      : [];
    const notes = new Set(
      named("refs/notes/") ? await git.list(["rev-list", "--glob=refs/notes"]) : [],
    );
    const listing = listCommits(git, ["--all", ...stashes]);
    const folder = this.#folder;
    for (const [object, name] of folder === undefined ? refs.map((ref) => ref.split(" ")) : []) {
      for (const secret of this.#inspector.detector.secretsInName(name)) {
        this.#ledger.add(secret, { source: "ref_name", object });
      }
    }
    const [commits, tips, staged] = await Promise.all([
      listing,
      objectsAtTips(git),
      this.#listWorkTree(),
    ]);
    await this.#followHistory(commits, tips.tags, notes);
    await this.#readObjects(
      tips.blobs.filter(({ path }) => folder === undefined || path.startsWith(`${folder}/`)),
    );
    await this.#follow(staged);
    this.#placeTheRest();
    await this.#placeWorkTree();
  }

  /** What was added after `base`: the commits up to `HEAD`, the index and the work tree. */
  async since(base: string): Promise<void> {
    const staged = await this.#listWorkTree();
    await this.#followHistory(await listCommits(this.#git, ["HEAD", `^${base}`]));
    await this.#follow(staged);
    await this.#placeWorkTree();
  }

  /** Git works out each batch of changes while the messages, or the batch before, are searched. */
  async #followHistory(
    commits: readonly string[],
    tags: readonly Wanted[] = [],
    notes?: ReadonlySet<string>,
  ): Promise<void> {
    const batches = committedChanges(this.#git, commits, this.#folder);
    const messages = this.#folder === undefined
      ? [...commits.toReversed().map((id) => ({ id, path: "" })), ...tags]
      : [];
    const nextAfter = async (reading: Promise<void>) => {
      const next = batches.next();
      // It is awaited below, and must not count as unhandled until then.
      next.catch(() => {});
      await reading;
      return await next;
    };
    try {
      let batch = await nextAfter(this.#readObjects(messages));
      while (!batch.done) batch = await nextAfter(this.#follow(batch.value, notes));
    } finally {
      await batches.return(undefined);
    }
  }

  /** What the next commit would add. */
  async staged(): Promise<void> {
    await this.#follow((await this.#index()).filter(isStaged));
  }

  async #index(): Promise<Change[]> {
    return this.#workTree === undefined ? [] : await indexEntries(this.#git, this.#folder);
  }

  /** Reads those that have not been read yet. */
  #readObjects(wanted: readonly Wanted[]): Promise<void> {
    const read = this.#read;
    if (read.size > MOST_REMEMBERED) read.clear();
    const unread = wanted.filter(({ id }) => read.size < read.add(id).size);
    return readObjects(this.#git, unread, (object, type, size) => {
      const inspection = type === "blob"
        ? this.#inspector.blob(size, object.path)
        : this.#inspector.message(size, type);
      return {
        write: (bytes) => inspection.write(bytes),
        close: () =>
          type === "blob"
            ? this.#remember(object, inspection.close())
            : this.#placeMessage(object.id, type, inspection.close()),
      };
    });
  }

  #remember({ id, path }: Wanted, { hits, skipped }: Contents): void {
    const isNotable = hits.length > 0 || skipped || this.#ledger.faultsOf(path).length > 0;
    if (isNotable) this.#blobs.set(id, { hits, skipped, path });
    // Just now, the file on disk need only be compared with its blob.
    if (this.#tracked.get(path)?.id === id) this.#workFile(path);
  }

  #placeMessage(object: string, type: string, { hits, skipped }: Contents): void {
    const commit = type === "commit" ? object : undefined;
    const source = commit ? "commit_message" : "tag_message";
    if (skipped) this.#ledger.skip({ reason: skipped, object });
    for (const { secret, line } of hits) {
      this.#ledger.add(secret, { source, line: line > 0 ? line : undefined, commit, object });
    }
  }

  /** Reads the blobs of some changes and, where they hold a secret, those that they replaced. */
  async #follow(changes: readonly Change[], notes?: ReadonlySet<string>): Promise<void> {
    const files = changes.filter(({ isSubmodule }) => !isSubmodule);
    // Git stores the newest revision whole, and the older ones as differences from it.
    await this.#readObjects(files.toReversed());
    await this.#readObjects(
      files.filter(({ id }) => this.#blobs.get(id)?.hits.length)
        .flatMap(({ path, previous }) => previous.map((id) => ({ id, path }))),
    );
    for (const change of changes) this.#place(change, notes?.has(change.commit!));
  }

  #secretsIn(ids: readonly string[]): Set<Secret> {
    return new Set(ids.flatMap((id) => this.#blobs.get(id)?.hits ?? []).map((hit) => hit.secret));
  }

  /** Records what a change brought to its path. */
  #place({ path, id, isSubmodule, previous, commit }: Change, isNote = false): void {
    const sighting: Sighting = isNote
      ? { source: "note", commit, object: id, annotates: objectNamedBy(path) }
      : { source: commit ? "history" : "index", path, commit };
    if (isSubmodule) this.#ledger.skip({ reason: "submodule", path });
    for (const secret of this.#ledger.faultsOf(path)) {
      if (!this.#ledger.has(secret, path)) this.#ledger.add(secret, sighting);
    }
    const verdict = this.#blobs.get(id);
    if (!verdict) return;
    this.#placed.add(id);
    if (verdict.skipped) this.#ledger.skip({ reason: verdict.skipped, path, object: id });
    const inherited = this.#secretsIn(previous);
    for (const { secret, line } of verdict.hits) {
      if (!inherited.has(secret)) this.#ledger.add(secret, { ...sighting, line });
    }
  }

  /** Records the blobs that no commit holds: a tag may point at one, or another work tree's index. */
  #placeTheRest(): void {
    for (const [object, { hits, skipped, path }] of this.#blobs) {
      if (this.#placed.has(object)) continue;
      const sighting: Sighting = { source: "history", path: path || undefined, object };
      if (skipped) this.#ledger.skip({ reason: skipped, path: sighting.path, object });
      for (const secret of this.#ledger.faultsOf(path)) this.#ledger.add(secret, sighting);
      for (const { secret, line } of hits) this.#ledger.add(secret, { ...sighting, line });
    }
  }

  /** Notes which files are tracked, and gives the changes that are staged. */
  async #listWorkTree(): Promise<Change[]> {
    const index = await this.#index();
    this.#tracked = new Map(index.map((entry) => [entry.path, entry]));
    return index.filter(isStaged);
  }

  /** The file itself is read, since git can be told to overlook a change. */
  #workFile(path: string): Contents | undefined {
    if (!this.#onDisk.has(path)) {
      const shownAs = () => this.#ledger.shown(path);
      this.#onDisk.set(path, this.#inspector.file(this.#workTree!, path, shownAs));
    }
    return this.#onDisk.get(path);
  }

  /** Records which secrets the work tree still holds, and those that it alone has. */
  async #placeWorkTree(): Promise<void> {
    const ledger = this.#ledger;
    const files = [...this.#tracked.values()].flatMap((entry) => {
      const contents = this.#workFile(entry.path);
      return contents ? [[entry, contents] as const] : [];
    });
    for (const [{ path }, verdict] of files) {
      if (verdict.skipped) ledger.skip({ reason: verdict.skipped, path });
      for (const secret of ledger.faultsOf(path)) {
        if (ledger.has(secret, path)) ledger.addCurrent(secret, path, [undefined]);
      }
    }
    const holders = files.filter(([, { hits }]) => hits.length > 0);
    await this.#readObjects(holders.map(([entry]) => entry).filter((entry) => !entry.isSubmodule));
    for (const [{ path, id }, { hits }] of holders) {
      const inherited = this.#secretsIn([id]);
      for (const [secret, lines] of linesBySecret(hits)) {
        const isInScope = !inherited.has(secret) || ledger.has(secret, path);
        if (isInScope) ledger.addCurrent(secret, path, lines);
      }
    }
  }
}

function isStaged({ id, previous }: Change): boolean {
  return !previous.includes(id);
}

/** A note is a file named after its object, with slashes put in when there are many. */
function objectNamedBy(path: string): string | undefined {
  return /^(?:[\da-f]{40}|[\da-f]{64})$/.exec(path.replaceAll("/", ""))?.[0];
}
