/** Reads records from JSON Lines, a JSON array or one object. Server-sent text is one value. */

import { isClosed } from "../../base/json/locate.ts";
import { readLines, readPieces, readText } from "../io/text.ts";
import { type InputError, inputError } from "../results/diagnostic.ts";
import { parseArray } from "./array.ts";
import { formatOf } from "./formats.ts";
import { type Origin, parseLines, parseSource, peek, type Source } from "./source.ts";

/** Whether each line is a document. The first tells, but under such a name it may be a broken one. */
export function isJsonLines(file: string, firstLine: string): boolean {
  const first = firstLine.trim();
  return isClosed(first) || (formatOf(file).name === "JSON Lines" && !/^(\[|\{$)/.test(first));
}

/** How server-sent text opens. A line that opens with a colon is a comment. */
export const SERVER_SENT: RegExp = /^(data|event|id|retry)?:/;

export function readJsonRecords(file: string, origin: Origin): Iterable<Source> {
  const [opening, pieces] = peek(readPieces(file), (piece) => /\S/.test(piece));
  const start = opening.at(-1)?.trimStart() ?? "";
  if (start === "") return [];
  if (start[0] === "[") return parseArray(pieces, file, origin);
  if (origin.kind === "recordings" && SERVER_SENT.test(start)) {
    return [{ value: readText(file, pieces), place: () => ({ file: origin.file, line: 1 }) }];
  }
  if (start[0] !== "{" && formatOf(file).name !== "JSON Lines") throw notJson(start, origin);
  const isFilled = (line: string) => line.trim() !== "";
  const [read, batches] = peek(readLines(file, pieces), (lines) => lines.some(isFilled));
  if (isJsonLines(file, read.at(-1)!.find(isFilled)!)) return parseLines(batches, origin);
  const joined = (function* () {
    for (const lines of batches) yield `${lines.join("\n")}\n`;
  })();
  const source = parseSource(readText(file, joined), origin);
  return source ? [source] : [];
}

function notJson(start: string, { kind, file }: Origin): InputError {
  const [first, second = ""] = start.split(/\r?\n/, 2);
  const isRow = (line: string) => /^[^,;\t]*[,;\t]/.test(line);
  const [looks, help] = /^(---|(http_)?interactions:)/.test(first)
    ? ["looks like YAML", "if it is a cassette, end its name in .yaml"]
    : isRow(first) && !/[{]|, /.test(first) && (isRow(second) || second === "")
    ? ["looks like CSV", "to have it read as that, end its name in .csv"]
    : ["is not JSON", "write JSON Lines, a JSON array or one JSON object"];
  return inputError(kind, `the file ${looks}`, { place: { file, line: 1 }, help });
}
