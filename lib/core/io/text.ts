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
export function readText(file: string, pieces: Iterable<string> = readPieces(file)): string {
  let text = "";
  for (const piece of pieces) {
    text += piece;
    if (text.length > MAX_DOCUMENT_LENGTH) throw tooLarge(file);
  }
  return text;
}

/** The lines of a file, in batches, without their endings. */
export function* readLines(
  file: string,
  pieces: Iterable<string> = readPieces(file),
): Generator<string[]> {
  let [unfinished, before] = ["", ""];
  let line = 1;
  for (const piece of pieces) {
    // A CRLF may be split between two pieces.
    const own = before.endsWith("\r") ? piece.replace(/^\n/, "") : piece;
    const lines = own.split(own.includes("\r") ? /\r\n?|\n/ : "\n");
    before = piece || before;
    lines[0] = unfinished + lines[0];
    if (lines[0].length > MAX_DOCUMENT_LENGTH) throw tooLarge(file, line);
    unfinished = lines.pop()!;
    line += lines.length;
    if (lines.length > 0) yield lines;
  }
  if (unfinished !== "") yield [unfinished];
}

/** The lines of a stream of UTF-8, each as soon as it has come. One that is not valid is `undefined`. */
export function* readEachLine(file: string): Generator<string | undefined> {
  const strict = () => new TextDecoder("utf-8", { fatal: true });
  let [decoder, line]: [TextDecoder, string | undefined] = [strict(), ""];
  const add = (bytes: Uint8Array, stream: boolean) => {
    try {
      if (line !== undefined) line += decoder.decode(bytes, { stream });
    } catch {
      [decoder, line] = [strict(), undefined];
    }
    if ((line?.length ?? 0) > MAX_DOCUMENT_LENGTH) [decoder, line] = [strict(), undefined];
  };
  for (let chunk of readChunks(file)) {
    for (let end; (end = chunk.indexOf(0x0a)) !== -1; chunk = chunk.subarray(end + 1)) {
      add(chunk.subarray(0, end), false);
      yield line;
      line = "";
    }
    add(chunk, true);
  }
  add(new Uint8Array(), false);
  if (line !== "") yield line;
}

/** A file's text in pieces of no particular length. */
export function* readPieces(file: string): Generator<string> {
  let decoder: TextDecoder | undefined;
  let lastBytes = new Uint8Array();
  let line = 1;
  let hasBegun = false;
  const decode = (chunk: Uint8Array, stream: boolean): string => {
    decoder ??= new TextDecoder(detectEncoding(chunk), { fatal: true, ignoreBOM: true });
    let text = decoder.encoding === "utf-8" ? quicklyDecoded(lastBytes, chunk) : undefined;
    try {
      text ??= decoder.decode(chunk, { stream });
    } catch {
      const { encoding } = decoder;
      throw notText(file, line + linesBeforeFault(encoding, lastBytes, chunk), encoding);
    }
    lastBytes = chunk.slice(-4);
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) line++;
    if (!hasBegun) text = text.replace(/^\ufeff+/, "");
    hasBegun ||= text !== "";
    return text;
  };
  const chunks = readChunks(file);
  for (const chunk of chunks) {
    // A pipe may give one byte, and it takes two to tell the encoding.
    const bytes = chunk.length > 1
      ? chunk
      : new Uint8Array([...chunk, ...chunks.next().value ?? []]);
    yield decode(bytes, true);
  }
  // This refuses a file that ends within a character.
  decode(new Uint8Array(), false);
}

const LENIENT = new TextDecoder("utf-8", { ignoreBOM: true });

/** Valid UTF-8 with no character cut at either end, in half the time that a strict decoder takes. */
function quicklyDecoded(lastBytes: Uint8Array, chunk: Uint8Array): string | undefined {
  if ((lastBytes.at(-1) ?? 0) >= 0x80 || (chunk.at(-1) ?? 0x80) >= 0x80) return undefined;
  const text = LENIENT.decode(chunk);
  return text.includes("\ufffd") ? undefined : text;
}

/** `lastBytes` came just before the chunk, and may hold the start of its first character. */
function linesBeforeFault(encoding: string, lastBytes: Uint8Array, chunk: Uint8Array): number {
  const lenient = new TextDecoder(encoding);
  lenient.decode(lastBytes, { stream: true });
  const [valid] = lenient.decode(chunk).split("\ufffd");
  return valid.split("\n").length - 1;
}

function notText(file: string, line: number, encoding: string): InputError {
  return inputError("file", `the file is not valid ${encoding.toUpperCase()} text`, {
    place: { file: displayName(file), line },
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
