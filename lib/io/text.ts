/** Reads text as people save it: UTF-8 or UTF-16, with or without a byte order mark. */

import { type InputError, inputError } from "../results/diagnostic.ts";
import { displayName, readChunks } from "./files.ts";

/** The most that one JSON or YAML document, or one line, may hold: half of V8's longest string. */
export const MAX_DOCUMENT_LENGTH: number = 256 * 1024 * 1024;

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** Tells the encoding by its mark, or by the zero byte beside an opening ASCII character. */
export function detectEncoding([first, second]: Uint8Array): Encoding {
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return "utf-16be";
  return "utf-8";
}

/** A whole file as text. */
export function readText(file: string): string {
  let text = "";
  for (const piece of readPieces(file)) {
    text += piece;
    if (text.length > MAX_DOCUMENT_LENGTH) throw tooLarge(file);
  }
  return text;
}

/** The lines of a file, in batches, without their endings, but for the carriage return of a CRLF. */
export function* readLines(file: string): Generator<string[]> {
  let unfinished = "";
  let line = 1;
  let ending: string | undefined;
  for (const piece of readPieces(file)) {
    ending ??= !piece.includes("\n") && /\r./.test(piece) ? "\r" : "\n";
    const lines = piece.split(ending);
    lines[0] = unfinished + lines[0];
    if (lines[0].length > MAX_DOCUMENT_LENGTH) throw tooLarge(file, line);
    unfinished = lines.pop()!;
    line += lines.length;
    if (lines.length > 0) yield lines;
  }
  if (unfinished !== "") yield [unfinished];
}

/** A file's text in pieces of no particular length. */
export function* readPieces(file: string): Generator<string> {
  let decoder: TextDecoder | undefined;
  let held = new Uint8Array();
  let line = 1;
  const decode = (bytes: Uint8Array): string => {
    const first = decoder === undefined;
    decoder ??= new TextDecoder(detectEncoding(bytes), { fatal: true, ignoreBOM: true });
    let text: string;
    try {
      text = decoder.decode(bytes);
    } catch {
      throw notText(file, line, bytes, decoder.encoding);
    }
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) line++;
    return first ? text.replace(/^\ufeff+/, "") : text;
  };
  for (const chunk of readChunks(file)) {
    const bytes = held.length === 0 ? chunk : joined(held, chunk);
    // Decoding whole characters at a time is several times faster than the decoder's stream mode.
    const whole = wholeLength(bytes, decoder?.encoding ?? detectEncoding(bytes));
    held = bytes.slice(whole);
    if (whole > 0) yield decode(bytes.subarray(0, whole));
  }
  if (held.length > 0) yield decode(held);
}

function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** How many of the bytes surely make whole characters. */
function wholeLength(bytes: Uint8Array, encoding: string): number {
  if (bytes.length < 2) return 0;
  if (encoding !== "utf-8") {
    const even = bytes.length & ~1;
    const high = bytes[encoding === "utf-16le" ? even - 1 : even - 2];
    return (high & 0xfc) === 0xd8 ? even - 2 : even;
  }
  for (let at = bytes.length - 1; at >= bytes.length - 4 && bytes[at] >= 0x80; at--) {
    if (bytes[at] >= 0xc0) return at;
  }
  return bytes.length;
}

function notText(file: string, line: number, bytes: Uint8Array, encoding: string): InputError {
  const [valid] = new TextDecoder(encoding).decode(bytes).split("\ufffd");
  return inputError("file", `the file is not valid ${encoding.toUpperCase()} text`, {
    place: { file: displayName(file), line: line + valid.split("\n").length - 1 },
    help: "save it as UTF-8",
  });
}

/** The refusal of a document, or of one line, that is past the limit. */
export function tooLarge(file: string, line?: number): InputError {
  return inputError("file", `the ${line ? "line" : "file"} is over the limit of 256 MiB`, {
    place: { file: displayName(file), line },
    help: "use JSON Lines, one case or record a line; those files may be any size",
  });
}
