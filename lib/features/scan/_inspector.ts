/** Judges one file or object after another, and skips what a revision shares with the last. */

import { entryAt } from "../../core/io/entries.ts";
import { fileError, readInto, statIfExists } from "../../core/io/files.ts";
import { isCompressedFile } from "./_compressed.ts";
import type { Detector, Secret } from "./_detector.ts";
import { FileSearch, type Hit, type Searched } from "./_file_search.ts";
import { newUnits } from "./_revisions.ts";
import type { ScanCounts, SkipReason } from "./results.ts";

/** What a file holds, or why that is not known. */
export interface Contents {
  readonly hits: readonly Hit[];
  readonly skipped?: SkipReason;
}

/** Takes the bytes of one file in order, and then gives its verdict. */
export interface Inspection {
  write(bytes: Uint8Array): void;
  close(): Contents;
}

interface Revision extends Pick<Searched, "streamParts"> {
  readonly path: string;
  readonly bytes: Uint8Array<ArrayBuffer>;
}

type Counted = "commits" | "files" | undefined;

// Below this, comparing revisions saves nothing. Above it, a file is streamed and not held.
const COMPARED_FROM = 512;
const HELD_UP_TO = 24 * 1024 * 1024;
const READ_BYTES = 256 * 1024;

const LFS_POINTER = /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;
const LARGEST_POINTER = 1024;
const OPENING_IDS = /^(?:(?:tree|parent) [\da-f]{40,64}\n)*/;
const IDS_REACH = 256;
const TOO_LARGE: Contents = { hits: [], skipped: "too_large" };
const decoder = new TextDecoder();

/** Gives verdicts on contents, one at a time. */
export class Inspector {
  readonly counts: { -readonly [K in keyof ScanCounts]: number } = {
    commits: 0,
    files: 0,
    bytes: 0,
  };
  readonly #chunk = new Uint8Array(READ_BYTES);
  // Two buffers take turns: one is filled while the other holds the last clean revision.
  #buffer = new Uint8Array(READ_BYTES);
  #clean: Revision = { path: "", bytes: new Uint8Array(), streamParts: new Set() };

  constructor(
    readonly detector: Detector,
    readonly maxBytes: number,
    readonly onProgress?: (counts: ScanCounts) => void,
  ) {}

  /** Begins on a blob. Revisions of one `path` are quickest straight after one another. */
  blob(size: number, path: string): Inspection {
    return this.#open("files", size, (bytes) => {
      const { hits, skipped } = size < COMPARED_FROM
        ? this.#search([bytes])
        : this.#compare(bytes, path);
      return { hits, skipped: skipped ?? skipReason(bytes) };
    });
  }

  /** Begins on a commit or a tag. Lines count from its message; its headers get 0 or less. */
  message(size: number, type: string): Inspection {
    return this.#open(type === "commit" ? "commits" : undefined, size, (whole) => {
      const bytes = type === "commit" ? withoutIds(whole) : whole;
      const { hits } = this.#search([bytes]);
      const headerLines = hits.length && decoder.decode(bytes).split("\n").indexOf("") + 1;
      return { hits: hits.map(({ secret, line }) => ({ secret, line: line - headerLines })) };
    });
  }

  /** Judges a file on disk. Links are not followed. `undefined` if no file is there. */
  file(root: string, path: string, shownAs: () => string): Contents | undefined {
    const file = `${root}/${path}`;
    try {
      const { info: { isFile, isDirectory, size }, link } = entryAt(file);
      if (isDirectory) return undefined;
      if (link !== undefined) return this.#search([new TextEncoder().encode(link)]);
      if (!isFile) return { hits: [], skipped: "special_file" };
      return size > this.maxBytes ? TOO_LARGE : this.#read(file, size, path);
    } catch (error) {
      const { name, code } = error as { name: string; code?: string };
      if (name !== "NotFound" && code !== "ENOTDIR") throw fileError(error, "read", shownAs());
      return isMisspelt(file) ? { hits: [], skipped: "name_not_utf8" } : undefined;
    }
  }

  #read(file: string, size: number, path: string): Contents {
    const inspection = this.blob(size, path);
    for (const bytes of readInto(this.#chunk, file)) inspection.write(bytes);
    return inspection.close();
  }

  /** `judge` gets the whole contents, unless they are too many to hold. */
  #open(kind: Counted, size: number, judge: (bytes: Uint8Array) => Contents): Inspection {
    if (size > this.maxBytes) return { write() {}, close: () => TOO_LARGE };
    this.#count(kind, size);
    if (size > HELD_UP_TO) return new FileSearch(this.detector);
    let filled = 0;
    return {
      write: (bytes) => {
        // A file on disk may have grown since its size was taken.
        this.#makeRoom(Math.max(size, filled + bytes.length), filled);
        this.#buffer.set(bytes, filled);
        filled += bytes.length;
      },
      close: () => judge(this.#buffer.subarray(0, filled)),
    };
  }

  #makeRoom(size: number, filled: number): void {
    if (size <= this.#buffer.length) return;
    const larger = new Uint8Array(size + (size >> 1));
    larger.set(this.#buffer.subarray(0, filled));
    this.#buffer = larger;
  }

  #search(pieces: readonly Uint8Array[], forReuse = false): Searched {
    const search = new FileSearch(this.detector, forReuse);
    for (const piece of pieces) search.write(piece);
    return search.close();
  }

  /** The shortcut only ever says that a revision is clean. At any doubt, all of it is searched. */
  #compare(bytes: Uint8Array, path: string): Searched {
    const clean = this.#clean;
    const isAlike = clean.path === path && !isCompressedFile(bytes);
    let search = isAlike ? this.#search(newUnits(bytes, clean.bytes), true) : undefined;
    search &&= { ...search, streamParts: new Set([...clean.streamParts, ...search.streamParts]) };
    if (!search || !isReusable(search)) search = this.#search([bytes], true);
    if (isReusable(search)) {
      const { streamParts } = search;
      this.#clean = { path, bytes: this.#buffer.subarray(0, bytes.length), streamParts };
      this.#buffer = new Uint8Array(clean.bytes.buffer);
    }
    return search;
  }

  #count(kind: Counted, bytes: number): void {
    if (kind) this.counts[kind]++;
    this.counts.bytes += bytes;
    this.onProgress?.(this.counts);
  }
}

/** Where a file has both parts of a stream, a secret may be split over lines that are far apart. */
function isReusable({ isCleanByLine, streamParts }: Searched): boolean {
  return isCleanByLine && streamParts.size < 2;
}

/** Deno cannot spell a name that is not UTF-8, so what it lists under that name is not there. */
export function isMisspelt(file: string): boolean {
  return file.includes("\ufffd") && !statIfExists(file);
}

/** A commit without its `tree` and `parent` lines: git's own hashes, and slow to rule out. */
function withoutIds(commit: Uint8Array): Uint8Array {
  const opening = decoder.decode(commit.subarray(0, IDS_REACH));
  return commit.subarray(OPENING_IDS.exec(opening)![0].length);
}

function skipReason(bytes: Uint8Array): SkipReason | undefined {
  const isPointer = bytes.length < LARGEST_POINTER && LFS_POINTER.test(decoder.decode(bytes));
  return isPointer ? "lfs" : undefined;
}

/** The lines of each secret among some hits. */
export function linesBySecret(hits: readonly Hit[]): Map<Secret, number[]> {
  const lines = new Map<Secret, number[]>();
  for (const { secret, line } of hits) {
    if (!lines.get(secret)?.push(line)) lines.set(secret, [line]);
  }
  return lines;
}
