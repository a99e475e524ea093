/** Looks at one file or object at a time, and counts what it has read. */

import { fileError } from "../io/files.ts";
import type { ScanCounts, SkipReason } from "../results/scan.ts";
import type { ContentSearch, Hit } from "./_contents.ts";

/** What a file holds, or why that is not known. */
export interface Verdict {
  readonly hits: readonly Hit[];
  readonly skipped?: SkipReason;
}

const LFS_POINTER = /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;
const LARGEST_POINTER = 1024;
const decoder = new TextDecoder();

/** Gives verdicts on contents. */
export class Inspector {
  readonly counts: { -readonly [K in keyof ScanCounts]: number } = {
    commits: 0,
    files: 0,
    bytes: 0,
  };

  constructor(
    readonly search: ContentSearch,
    readonly maxBytes: number,
    readonly onProgress?: (counts: ScanCounts) => void,
  ) {}

  /** Judges a file's contents, which are absent if it is too large. */
  contents(bytes: Uint8Array | undefined, path?: string): Verdict {
    if (!bytes) return { hits: [], skipped: "too_large" };
    this.#count("files", bytes);
    const isPointer = bytes.length < LARGEST_POINTER && LFS_POINTER.test(decoder.decode(bytes));
    return { hits: this.search.search(bytes, path), skipped: isPointer ? "lfs" : undefined };
  }

  /** Judges a commit or a tag. Lines count from its message; its headers get 0 or less. */
  message(bytes: Uint8Array | undefined, type: string): Verdict {
    if (!bytes) return { hits: [], skipped: "too_large" };
    this.#count(type === "commit" ? "commits" : undefined, bytes);
    const hits = this.search.search(bytes);
    if (hits.length === 0) return { hits };
    const headerLines = decoder.decode(bytes).split("\n").indexOf("") + 1;
    return { hits: hits.map(({ secret, line }) => ({ secret, line: line - headerLines })) };
  }

  /** Judges a file on disk. Links are not followed. `undefined` if no file is there. */
  file(file: string, shownAs: () => string): Verdict | undefined {
    let bytes: Uint8Array | undefined;
    try {
      const { isFile, isSymlink, isDirectory, size } = Deno.lstatSync(file);
      if (isDirectory) return undefined;
      if (isSymlink) bytes = new TextEncoder().encode(Deno.readLinkSync(file));
      else if (!isFile) return { hits: [], skipped: "special_file" };
      else if (size <= this.maxBytes) bytes = Deno.readFileSync(file);
    } catch (error) {
      const { name, code } = error as { name: string; code?: string };
      if (name !== "NotFound" && code !== "ENOTDIR") throw fileError(error, "read", shownAs());
      // Deno cannot spell a name that is not UTF-8, so it cannot open the file.
      return file.includes("\ufffd") ? { hits: [], skipped: "name_not_utf8" } : undefined;
    }
    return this.contents(bytes);
  }

  #count(kind: "commits" | "files" | undefined, bytes: Uint8Array): void {
    if (kind) this.counts[kind]++;
    this.counts.bytes += bytes.length;
    this.onProgress?.(this.counts);
  }
}

/** The lines of each secret among some hits. */
export function linesBySecret(hits: readonly Hit[]): Map<Hit["secret"], number[]> {
  const lines = new Map<Hit["secret"], number[]>();
  for (const { secret, line } of hits) {
    if (!lines.get(secret)?.push(line)) lines.set(secret, [line]);
  }
  return lines;
}
