/**
 * Builds a repository of many commits. The text is real, from a release of ESLint, and the edits are
 * made up from a seed, so that each build is the same.
 */

import { run } from "./scan_history.ts";

const RELEASE = "eslint@8.57.1";
const FIRST_SECOND = 1_400_000_000;

/** Makes the files and the edits of one history. */
class Author {
  readonly #files = new Map<string, string[]>();
  #state = 1;

  constructor(readonly pool: readonly string[]) {}

  /** A whole number below `limit`. With a higher `skew`, the small ones come more often. */
  below(limit: number, skew = 1): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) ** skew * limit);
  }

  lines(count: number): string[] {
    const from = this.below(this.pool.length - count);
    return this.pool.slice(from, from + count);
  }

  /** Makes the file with about `size` lines, or else rewrites up to `hunks` places in it. */
  touch(path: string, size: number, hunks: number): [string, string] {
    const known = this.#files.get(path);
    const lines = known ?? this.lines(size);
    this.#files.set(path, lines);
    for (let left = known ? 1 + this.below(hunks, 2) : 0; left > 0; left--) {
      const added = 1 + this.below(Math.min(60, size / 4), 3);
      const removed = lines.length > 1.5 * size ? added : this.below(added);
      lines.splice(this.below(lines.length), removed, ...this.lines(added));
    }
    return [path, lines.join("")];
  }
}

/** What one commit writes: one or two files of about a kilobyte, which leaves nothing to skip. */
function smallFiles(author: Author): [path: string, text: string][] {
  return Array.from({ length: 1 + author.below(2) }, () => {
    const index = author.below(2000);
    return author.touch(`src/part-${index % 50}/file-${index}.js`, 25, 2);
  });
}

/** Builds the repository in `folder`, which must not exist yet. Needs `git`, `npm` and `tar`. */
export async function buildCommits(folder: string, count: number): Promise<void> {
  await Deno.mkdir(folder);
  const packed = `${folder}/${await run("npm", "pack", RELEASE, "--pack-destination", folder)}`;
  const source = await run("tar", "-xzOf", packed, "package/lib");
  await Deno.remove(packed);
  const author = new Author(source.split(/(?<=\n)/));
  const git = (...args: string[]) => run("git", "-C", folder, ...args);
  await git("init", "--quiet", "--initial-branch=main");

  const importer = new Deno.Command("git", {
    args: ["-C", folder, "fast-import", "--quiet"],
    stdin: "piped",
  }).spawn();
  const encoder = new TextEncoder();
  const data = (text: string) => `data ${encoder.encode(text).length}\n${text}\n`;
  function* commits(): Generator<Uint8Array> {
    for (let number = 0; number < count; number++) {
      yield encoder.encode([
        "commit refs/heads/main\n",
        `committer bench <bench@localhost> ${FIRST_SECOND + number * 3600} +0000\n`,
        data(`Change ${number}\n\n${author.lines(3).join("")}`),
        ...smallFiles(author).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
      ].join(""));
    }
  }
  await ReadableStream.from(commits()).pipeTo(importer.stdin);
  if (!(await importer.status).success) throw new Error("git fast-import failed");
  // Packed, as a clone is, though that takes minutes.
  await git("repack", "-a", "-d", "-f", "--quiet");
  await git("reset", "--quiet", "--hard");
}
