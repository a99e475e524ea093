/** An answer that came in pieces. Checked as it is, a forbidden word could hide between two. */

import { tryParseJson } from "../../base/json/parse.ts";
import { isList, type Json } from "../../base/json/value.ts";
import { isServerSent } from "../../core/traffic/events.ts";
import { fromEvents, isLog, TranscriptError } from "../../core/transcripts/read.ts";
import { opensStream, serverSentEvents } from "../../core/transcripts/streams.ts";
import { CallFailure } from "./target.ts";

/** What an agent wrote. */
interface Written {
  readonly written: string;
  /** The object or list that it is, if it is one. */
  readonly structured?: Json;
  readonly mediaType: string;
}

const JSON_LINES = /^application\/(x-)?(ndjson|jsonl|jsonlines)\b/i;

/** Version 4 of Vercel's AI SDK streams lines of a code and a value, as plain text. */
const CODED_LINES = /^(f:\{"messageId"|0:".*"\n[0-9a-k]:)/;

/**
 * The transcript of a streamed answer, or nothing if it was not streamed. Throws if it cannot be
 * read.
 */
export function streamedTranscript(
  answer: Written,
  returns?: "output" | "record",
): Json | undefined {
  try {
    const events = eventsIn(answer, returns === undefined);
    return events && fromEvents(events);
  } catch (error) {
    throw error instanceof TranscriptError ? unreadable() : error;
  }
}

/**
 * `mayGuess` allows for JSON Lines that are not a model's stream, and so could be meant as the
 * output.
 */
function eventsIn(
  { written, structured, mediaType }: Written,
  mayGuess: boolean,
): readonly Json[] | undefined {
  if (isList(structured)) return opensStream(structured[0] ?? null) ? structured : undefined;
  if (structured !== undefined && !JSON_LINES.test(mediaType)) return undefined;
  if (/^text\/event-stream/i.test(mediaType) || isServerSent(written)) {
    return serverSentEvents(written);
  }
  if (CODED_LINES.test(written)) throw unreadable();
  if (!/^\s*\{/.test(written)) return undefined;

  const lines = written.split("\n").filter((line) => line.trim() !== "");
  const first = tryParseJson(lines[0]);
  if (first === undefined) return undefined;
  const events = [first, ...lines.slice(1).map((line) => tryParseJson(line) ?? null)];
  const isStream = opensStream(first) ||
    (mayGuess && (isLog(events) || (JSON_LINES.test(mediaType) && events.length > 1)));
  if (!isStream) return undefined;
  // Only the last line can have been broken off.
  if (events.at(-1) === null) events.pop();
  if (events.includes(null)) throw unreadable();
  return events;
}

function unreadable(): CallFailure {
  return new CallFailure(
    "the answer is a stream that cannot be put together; send it whole, or pass on the events " +
      "of Anthropic, OpenAI or Gemini unchanged",
  );
}
