/** Cuts server-sent text into the JSON of its events and the text between them. */

import { tryParseJson } from "../../base/json/parse.ts";
import { stretchesOf } from "../../core/traffic/events.ts";
import type { Part } from "./_part.ts";

export function* partsOfEvents(stream: string): Generator<Part> {
  const stretches = [...stretchesOf(stream)];
  for (const stretch of stretches) {
    const { text, data } = stretch;
    const start = text.search(/(?<=^data:)/m);
    if (data !== undefined && tryParseJson(data) !== undefined) {
      // One event's JSON may take several lines, and comes out on one.
      const [, space, end] = /^( ?).*?(\r\n?|\n|)$/s.exec(text.slice(start))!;
      const others = text.slice(start).match(/(?<=[\r\n])(?!data:)[^\r\n]+(\r\n?|\n)?/g) ?? [];
      yield { text: text.slice(0, start), kind: "text" };
      yield { text: space + data.replaceAll("\n", "  "), kind: "document" };
      yield {
        text: (others.length > 0 && end === "" ? "\n" : end) + others.join(""),
        kind: "text",
      };
    } else {
      // A last event that breaks off cannot be joined to the others, and may end a secret.
      const isBroken = /^\s*\{/.test(data ?? "") &&
        stretches.findLast((each) => each.data) === stretch;
      yield { text: isBroken ? text.slice(0, start) : text, kind: "text" };
    }
  }
}
