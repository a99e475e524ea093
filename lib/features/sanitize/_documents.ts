/** Reads a recordings file as the JSON values in it and what lies between them. */

import { JsonError, parseJson } from "../../base/json/parse.ts";
import { type Position, positionsIn } from "../../base/text/lines.ts";
import { displayName } from "../../core/io/files.ts";
import { MAX_DOCUMENT_LENGTH, readPieces, readText, tooLarge } from "../../core/io/text.ts";
import { cutArray, positionAfter } from "../../core/records/array.ts";
import { isJsonLines, SERVER_SENT } from "../../core/records/json.ts";
import { peek } from "../../core/records/source.ts";
import { type InputError, inputError } from "../../core/results/diagnostic.ts";
import { serverSentEvents } from "../../core/transcripts/streams.ts";
import { TranscriptError } from "../../core/transcripts/transcript.ts";
import type { Part } from "./_part.ts";
import { partsOfEvents } from "./_server_sent.ts";

/** Throws at the first value that is not JSON, unless the file `isValidated` already. */
export function* partsOfJson(file: string, isValidated = false): Generator<Part> {
  const [opening, pieces] = peek(readPieces(file), (piece) => /\S/.test(piece));
  const start = opening.at(-1)?.trimStart() ?? "";
  if (start[0] === "[") yield* partsOfArray(pieces, file, isValidated);
  else if (SERVER_SENT.test(start)) yield* partsOfStream(readText(file, pieces), file);
  else yield* partsOfDocuments(documentsOf(pieces, file), file, isValidated);
}

function partsOfStream(text: string, file: string): Iterable<Part> {
  try {
    serverSentEvents(text);
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    throw inputError("json", error.message, {
      place: { file: displayName(file) },
      help: error.help,
    });
  }
  return partsOfEvents(text);
}

function* partsOfArray(
  pieces: Iterable<string>,
  file: string,
  isValidated: boolean,
): Generator<Part> {
  const cuts = cutArray(pieces, file);
  const [indent] = cuts.next().value!;
  yield { text: `${indent}[` };
  let from = positionAfter({ line: 1, column: 1 }, indent);
  const firstLine = from.line;
  for (let [before, end] = ["[", ""]; end !== "]"; before = "[0,") {
    let text: string;
    [text, end] = cuts.next().value!;
    // The parser words the fault, given as much as stands around the item.
    const fault = !isValidated && faultIn(before + text + (end === "," ? ",0]" : end));
    if (fault) throw notJson(fault, file, from, text + end, fault.offset - before.length);
    yield { text, kind: "item" };
    yield { text: end };
    from = positionAfter(from, text);
  }
  const rest = documentsOf(joined(cuts), file, from.line === firstLine);
  // An array on one line may be the first of JSON Lines.
  const trailing: string = rest.next().value ?? "";
  const fault = !isValidated && faultIn(`[]${trailing}`);
  if (fault) throw notJson(fault, file, from, trailing, fault.offset - "[]".length);
  yield { text: trailing };
  yield* partsOfDocuments(rest, file, isValidated, from.line + 1);
}

function* joined(cuts: Iterable<[string, string]>): Generator<string> {
  for (const [text, end] of cuts) yield text + end;
}

/** Each line of JSON Lines, and otherwise the whole file. Not yet validated. */
function* documentsOf(
  pieces: Iterable<string>,
  file: string,
  isByLine?: boolean,
): Generator<string> {
  let held = "";
  for (const piece of pieces) {
    let from = 0;
    for (let end; isByLine !== false && (end = piece.indexOf("\n", from) + 1) > 0; from = end) {
      held += piece.slice(from, end);
      if (isByLine === undefined && held.trim() !== "") isByLine = isJsonLines(file, held);
      if (isByLine === false) continue;
      yield held;
      held = "";
    }
    held += piece.slice(from);
    if (held.length > MAX_DOCUMENT_LENGTH) throw tooLarge(file);
  }
  if (held !== "") yield held;
}

function* partsOfDocuments(
  documents: Iterable<string>,
  file: string,
  isValidated: boolean,
  line = 1,
): Generator<Part> {
  for (const text of documents) {
    const isBlank = text.trim() === "";
    const fault = !isValidated && !isBlank && faultIn(text);
    if (fault) throw notJson(fault, file, { line, column: 1 }, text, fault.offset);
    line++;
    yield isBlank ? { text } : { text, kind: "document" };
  }
}

/** The fault is at `offset` in a text that begins at `from`, or at -1 for the comma before it. */
function notJson(
  { message, help }: JsonError,
  file: string,
  from: Position,
  text: string,
  offset: number,
): InputError {
  const { line, column } = positionsIn(text)(Math.max(0, Math.min(offset, text.trimEnd().length)));
  const indent = line === 1 ? from.column - 1 + Math.min(offset, 0) : 0;
  return inputError("json", message, {
    place: { file: displayName(file), line: from.line + line - 1, column: indent + column },
    help: help ??
      "sanitize reads JSON, JSON Lines, and files named .csv or .tsv; nothing was written",
  });
}

function faultIn(document: string): JsonError | undefined {
  try {
    // A repeated key is kept like any other, since the text is edited and not rebuilt.
    parseJson(document, () => {});
  } catch (error) {
    if (error instanceof JsonError) return error;
    throw error;
  }
}
