/** Searches all of one file, in each encoding that it may hold. */

import type { Span } from "../../base/text/span.ts";
import { detectEncoding } from "../../core/io/text.ts";
import { isJudgedByLine } from "../../core/secrets/credentials.ts";
import { hasEncodedBody, isCompressedFile, namesBrotli } from "./_compressed.ts";
import type { Detector, Secret } from "./_detector.ts";
import { type StreamPart, StreamSearch } from "./_streams.ts";
import { Windows } from "./_windows.ts";

/** A secret on a line of a file. */
export interface Hit {
  readonly secret: Secret;
  readonly line: number;
}

/** What a search found. */
export interface Searched {
  readonly hits: readonly Hit[];
  /** Set if some of the file could not be searched. */
  readonly skipped?: "compressed";
  /** Whether the file is clean, and its lines would be as clean among any others but a stream's. */
  readonly isCleanByLine: boolean;
  readonly streamParts: ReadonlySet<StreamPart>;
}

const PIECE_BYTES = 64 * 1024;

const ALLOW_COMMENT = "agentproof:allow";
// A comment excuses what stands beside it, not the rest of a line of a million characters.
const ALLOW_REACH = 200;

/** Takes a file's bytes in order. UTF-8 also serves for the text inside a binary file. */
export class FileSearch {
  readonly #hits: Hit[] = [];
  readonly #detector: Detector;
  readonly #narrow: Windows;
  readonly #wide: Windows[] = [];
  readonly #streams: StreamSearch[] = [];
  readonly #streamParts = new Set<StreamPart>();
  #isByLine: boolean;
  #lastByte?: number;
  #isCompressed = false;
  #namesBrotli = false;

  /** Working out `isCleanByLine` takes time, so it is done only `forReuse`. */
  constructor(detector: Detector, forReuse = false) {
    this.#detector = detector;
    this.#isByLine = forReuse;
    this.#narrow = this.#windows("utf-8", 1);
  }

  /** Takes the next bytes. */
  write(bytes: Uint8Array): this {
    if (this.#lastByte === undefined) this.#isCompressed = isCompressedFile(bytes);
    for (let from = 0; from < bytes.length; from += PIECE_BYTES) {
      const piece = bytes.subarray(from, from + PIECE_BYTES);
      const text = this.#narrow.write(piece);
      if (this.#wide.length === 0 && text.includes("\0")) this.#readAsUtf16Too(piece, text);
      for (const windows of this.#wide) windows.write(piece);
      this.#lastByte = piece[piece.length - 1];
    }
    return this;
  }

  /** Finishes the search. */
  close(): Searched {
    // Big-endian text that is read as little-endian, one byte along, ends in half a character.
    for (const windows of this.#wide) windows.write(Uint8Array.of(0));
    for (const windows of [this.#narrow, ...this.#wide]) windows.close();
    for (const { credential, line } of this.#streams.flatMap((each) => each.close().found)) {
      this.#hits.push({ secret: this.#detector.secretOf(credential), line });
    }
    const isClean = this.#hits.length === 0 && !this.#isCompressed && !this.#namesBrotli;
    return {
      hits: this.#hits,
      skipped: this.#isCompressed ? "compressed" : undefined,
      isCleanByLine: this.#isByLine && isClean,
      streamParts: this.#streamParts,
    };
  }

  /** UTF-16 that was appended to other bytes may begin at an odd offset, so both are read. */
  #readAsUtf16Too(piece: Uint8Array, text: string): void {
    this.#isByLine = false;
    const encoding = this.#lastByte === undefined ? detectEncoding(piece) : "utf-8";
    const wide = encoding === "utf-8" ? text.slice(Math.max(0, text.indexOf("\0") - 1)) : text;
    const line = this.#narrow.lineOfNext - (wide.split("\n").length - 1);
    const isBigEndian = encoding === "utf-16be";
    const other = this.#windows(isBigEndian ? "utf-16be" : "utf-16le", line);
    if (!isBigEndian) other.write(Uint8Array.of(this.#lastByte ?? 0));
    this.#wide.push(this.#windows("utf-16le", line), other);
  }

  #windows(encoding: string, firstLine: number): Windows {
    const streams = new StreamSearch((text) => this.#detector.find(text));
    this.#streams.push(streams);
    return new Windows(encoding, firstLine, (window) => {
      const { text, start, end, lineAt } = window;
      streams.read(window, this.#isByLine ? this.#streamParts : undefined);
      this.#isByLine &&= isJudgedByLine(text);
      this.#namesBrotli ||= namesBrotli(text);
      this.#isCompressed ||= this.#namesBrotli && hasEncodedBody(text);
      const counts = (span: Span) => span.start >= start && span.start < end;
      const all = this.#detector.find(text, (span) => this.#isCompressed ||= counts(span));
      for (const found of all.sort((a, b) => a.start - b.start)) {
        if (!counts(found) || isAllowed(text, found)) continue;
        this.#hits.push({ secret: this.#detector.secretOf(found), line: lineAt(found.start) });
      }
    });
  }
}

function isAllowed(text: string, { start, end }: Span): boolean {
  const before = text.slice(Math.max(0, start - ALLOW_REACH), start).split("\n").at(-1)!;
  const [after] = text.slice(end, end + ALLOW_REACH).split("\n", 1);
  return before.includes(ALLOW_COMMENT) || after.includes(ALLOW_COMMENT);
}
