/**
 * Streams of Anthropic Messages, OpenAI Chat Completions and Responses, and Gemini, as whole
 * bodies.
 */

import { tryParseJson } from "../../base/json/parse.ts";
import type { Json } from "../../base/json/value.ts";
import { stretchesOf } from "../traffic/events.ts";
import { anyStream, assembled } from "./_assemble.ts";
import { Node } from "./_node.ts";
import { streamError } from "./_unread.ts";
import { errorBody } from "./providers/error_body.ts";
import { TranscriptError } from "./transcript.ts";

/** Whether an event can be the first of a stream that {@linkcode assembleStream} takes. */
export function opensStream(event: Json): boolean {
  return anyStream(new Node(event)) !== undefined;
}

/**
 * The bodies that the API would have sent unstreamed, from server-sent text or a list of events:
 * one for each response, and one for an error that broke it off. A response that ends early says
 * that it was cut off, and has no usage. Throws a `TranscriptError` for any other stream.
 */
export function assembleStream(stream: string | readonly Json[]): Json[] {
  const root = new Node(stream);
  return assembleEvents(typeof stream === "string" ? root.decoded(serverSentEvents(stream)) : root);
}

/** The same, for events that are already parsed. */
export function assembleEvents(list: Node): Json[] {
  const events = list.items().filter(({ type }) => type !== "ping");
  const unassembled = new Set(events);
  return assembled(events).map((body) => {
    // Any other event may hold a fragment, which would pass for a whole message.
    if (unassembled.has(body) && !standsAlone(body)) throw streamError(body);
    return body.object;
  });
}

function standsAlone(event: Node): boolean {
  return errorBody.recognises(event) || event.has("candidates", "promptFeedback");
}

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
