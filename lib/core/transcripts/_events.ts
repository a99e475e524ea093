/** Splits server-sent text into the JSON values of its events. */

import { tryParseJson } from "../../base/json/parse.ts";
import type { Json } from "../../base/json/value.ts";
import { TranscriptError } from "./transcript.ts";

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

/** The data of each event. A last one that breaks off is dropped, as if it had not been sent. */
export function serverSentEvents(text: string): Json[] {
  const events: Json[] = [];
  const lines = text.trim().split(LINE_END);
  let data: { text: string; index: number }[] = [];

  const endEvent = () => {
    // Logs often lose the blank lines, and each `data` is then an event of its own.
    const joined = data.length > 1
      ? tryParseJson(data.map(({ text }) => text).join("\n"))
      : undefined;
    if (joined !== undefined) events.push(joined);
    for (const { text, index } of joined === undefined ? data : []) {
      const event = text === "" || text === "[DONE]" ? null : tryParseJson(text);
      if (event === undefined) refuse(index, "is not JSON");
      else if (event !== null) events.push(event);
    }
    data = [];
  };
  const refuse = (index: number, why: string) => {
    if (index === lines.length - 1 && events.length > 0) return;
    throw new TranscriptError(
      `line ${index + 1} of the server-sent text ${why}`,
      [],
      "save the stream as the provider sent it, or the final message that the SDK makes of it",
    );
  };

  for (const [index, line] of lines.entries()) {
    if (line.startsWith("data:")) data.push({ text: line.slice("data:".length).trim(), index });
    else if (!OTHER_FIELD.test(line)) {
      endEvent();
      if (line.trim() !== "") refuse(index, "is no part of an event");
    }
  }
  endEvent();
  return events;
}
