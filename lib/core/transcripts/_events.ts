/** Reads server-sent text as the JSON values of a model's events. */

import { tryParseJson } from "../../base/json/parse.ts";
import type { Json } from "../../base/json/value.ts";
import { stretchesOf } from "../traffic/events.ts";
import { TranscriptError } from "./transcript.ts";

/** The data of each event. A last one that breaks off is dropped, as if it had not been sent. */
export function serverSentEvents(text: string): Json[] {
  const events: Json[] = [];
  const stretches = [...stretchesOf(text.trim())];
  for (const stretch of stretches) {
    const data = stretch.data?.trim() || "[DONE]";
    const event = stretch.isStray ? undefined : data === "[DONE]" ? null : tryParseJson(data);
    if (event !== undefined) events.push(...event === null ? [] : [event]);
    else if (stretch !== stretches.at(-1) || events.length === 0) {
      const line = stretch.line +
        Math.max(0, stretch.text.split("\n").findIndex((each) => each.startsWith("data:")));
      throw new TranscriptError(
        `line ${line} of the server-sent text ${
          stretch.isStray ? "is no part of an event" : "is not JSON"
        }`,
        [],
        "save the stream as the provider sent it, or the final message that the SDK makes of it",
      );
    }
  }
  return events;
}
