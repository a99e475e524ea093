/** Keeps a transcript that cannot be read from being taken for an output that is JSON. */

import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { partOf, type Source } from "../../core/records/source.ts";
import { type InputError, inputError } from "../../core/results/diagnostic.ts";
import { streamEventOf } from "../../core/traffic/pieces.ts";
import { readTranscript, TranscriptError } from "../../core/transcripts/read.ts";

const MODEL_ROLE = /^(assistant|model|chatbot|ai)$/i;
const MESSAGE_KEYS = ["content", "parts", "message", "text", "tool_calls"];
/** What an API says about an answer, and no answer says of itself. */
const ENVELOPE_KEY =
  /^(finish|stop|done|completion)_?reason$|^(tool|function)_?(calls?|use|call_?id|use_?id)$/i;

/** Throws at an event of a stream, or at a body of which only the message could be read. */
export function refuseFragments(records: readonly Source[]): void {
  const found = records.find(({ value }) => {
    if (field(field(value, "message"), "role") === undefined) {
      return hasPieces(value) && field(value, "done") !== true;
    }
    return hasPieces(value) || Object.keys(value as object).some((key) => ENVELOPE_KEY.test(key));
  });
  if (found) throw unread(found);
}

/** Throws if what would be the output, a record's `key` or else all of it, is a transcript's JSON. */
export function refuseAsOutput(records: readonly Source[], key: string | undefined): void {
  for (const record of records) {
    const output = key === undefined
      ? record
      : partOf(record, [key], field(record.value, key) ?? null);
    if (looksLikeTranscript(output.value)) throw unread(output);
  }
}

/** What a log says of its lines, and a model's answer does not. */
const LOG_KEY = /^(ts|timestamp|created_?at|start_?time|role|event|(session|trace|span|run)_?id)$/i;

/**
 * Throws unless each record could be all that a model answered: a few plain fields. Any other may be
 * a log that was not understood, whose draft would pass whatever the agent did.
 */
export function refuseAsWhole(records: readonly Source[]): void {
  const found = records.find(({ value }) =>
    Object.entries(value as JsonObject).some(([key, item]) =>
      LOG_KEY.test(key) || [item].flat().some((each) => isObject(each) || isList(each))
    )
  );
  if (!found) return;
  throw inputError("recordings", "no output or transcript was found in this record", {
    place: found.place([]),
    help: "save a log in a shape that docs/transcripts.md lists, or say where the output is with " +
      "--map actual=PATH; if the model wrote the whole record, that is --map 'actual=$'",
  });
}

function unread(source: Source): InputError {
  return inputError("recordings", `this looks like a transcript, but ${faultIn(source.value)}`, {
    place: source.place([]),
    help: "save it in a shape that docs/transcripts.md lists, " +
      "or say where the output is with --map actual=PATH or --map transcript=PATH",
  });
}

function hasPieces(value: Json): boolean {
  return (streamEventOf(value)?.pieces.length ?? 0) > 0;
}

function looksLikeTranscript(value: Json): boolean {
  if (isList(value)) return value.some(looksLikeTranscript);
  if (!isObject(value)) return false;
  const isMessage = typeof value.role === "string" && MODEL_ROLE.test(value.role) &&
    MESSAGE_KEYS.some((key) => key in value);
  return isMessage || hasPieces(value) ||
    Object.entries(value).some(([key, item]) =>
      ENVELOPE_KEY.test(key) || looksLikeTranscript(item)
    );
}

function faultIn(value: Json): string {
  try {
    readTranscript(value);
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    return `cannot be read: ${error.message}`;
  }
  return "the records around it do not";
}
