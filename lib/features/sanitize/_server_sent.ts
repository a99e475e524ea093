/** Cuts server-sent text into the JSON of its events and the text between them. */

import { tryParseJson } from "../../base/json/parse.ts";
import type { Part } from "./_part.ts";

const DATA = /(?<=^data:)([^\r\n]*)/m;
const DATA_LINES = /^data:[^\r\n]*(?:(?:\r\n?|\n)data:[^\r\n]*)+/gm;

export function* partsOfEvents(stream: string): Generator<Part> {
  const texts = stream.replace(DATA_LINES, onOneLine).split(DATA);
  for (const [index, text] of texts.entries()) {
    const isData = index % 2 === 1;
    if (isData && tryParseJson(text) !== undefined) yield { text, kind: "document" };
    // A last event that breaks off cannot be joined to the others, and may end a secret.
    else if (!(isData && index === texts.length - 2 && /^\s*\{/.test(text))) {
      yield { text, kind: "text" };
    }
  }
}

/** One event's JSON may take several lines. */
function onOneLine(lines: string): string {
  const line = lines.replace(/(?:\r\n?|\n)data:/g, " ");
  return tryParseJson(line.slice("data:".length)) === undefined ? lines : line;
}
