/** Server-sent text. It is split here alone, so that what is masked is what is replayed and judged. */

import { tryParseJson } from "../../base/json/parse.ts";

/** A stretch of server-sent text. The stretches join up to all of it. */
export interface Stretch {
  readonly text: string;
  /** Its first line, from 1. */
  readonly line: number;
  /** Present if it is an event: the content of its `data` lines, joined. */
  readonly data?: string;
  /** The name of that event, if it has one. */
  readonly event?: string;
  /** It is a line that has no place in such text. */
  readonly isStray?: boolean;
}

const OTHER_FIELD = /^(?::|(?:event|id|retry)(?::|$))/;
const LINE_END = /\r\n?|\n/;
/** Servers open with a few comments at most, so this much of the text is enough to tell. */
const HEAD_LENGTH = 16_384;

/** Whether text opens as server-sent events do. One line of prose that starts `data:` does not. */
export function isServerSent(text: string): boolean {
  const lines = text.slice(0, HEAD_LENGTH).trimStart().split(LINE_END);
  const first = lines.findIndex((line) => line !== "" && !OTHER_FIELD.test(line));
  if (!lines[first]?.startsWith("data:")) return false;
  const isEnded = lines[first + 1] === "" && lines.length > first + 2;
  return isEnded || /^data: ?\{"/.test(lines[first]) ||
    (lines[first + 1]?.startsWith("data:") ?? false);
}

export function* stretchesOf(stream: string): Generator<Stretch> {
  const lines = stream.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const bare = (line: string) => line.replace(LINE_END, "");
  const valueOf = (line: string) => bare(line).replace(/^\w+: ?/, "");
  const isField = (line = "") => line.startsWith("data:") || OTHER_FIELD.test(bare(line));
  for (let start = 0, end; start < lines.length; start = end) {
    for (end = start; isField(lines[end]);) end++;
    if (end === start) {
      yield { text: lines[end++], line: end, isStray: lines[start].trim() !== "" };
      continue;
    }
    const block = lines.slice(start, end);
    const named = block.find((line) => line.startsWith("event:"));
    const data = block.filter((line) => line.startsWith("data:")).map(valueOf);
    // Logs often lose the blank lines. Each line of JSON is then an event of its own.
    const isSeveral = data.length > 1 && /^\s*\{/.test(data[0]) &&
      tryParseJson(data.join("\n")) === undefined;
    if (!isSeveral) {
      const own = data.length > 0 && { data: data.join("\n"), event: named && valueOf(named) };
      yield { text: block.join(""), line: start + 1, ...own };
      continue;
    }
    let event: string | undefined;
    for (const [at, text] of block.entries()) {
      if (text.startsWith("event:")) event = valueOf(text);
      const own = text.startsWith("data:") && { data: valueOf(text), event };
      yield { text, line: start + at + 1, ...own };
    }
  }
}
