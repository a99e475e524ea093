/** What goes to an agent and comes back, as text. */

import { tryParseJson } from "../../base/json/parse.ts";
import { fromPython } from "../../base/json/python.ts";
import { isObject, type Json } from "../../base/json/value.ts";
import { MARK, RECORD_KEYS } from "../../core/records/map.ts";
import { streamedTranscript } from "./_streamed.ts";
import { CallFailure } from "./target.ts";

/** The longest answers of any model are about a thirtieth of this. */
const MOST_MEGABYTES = 16;
export const MOST_BYTES = MOST_MEGABYTES * 1024 * 1024;

const NOT_FINITE = /\b(NaN|Infinity|nan|inf)\b/g;

/** Reads an answer to its end, and refuses one that is over the limit. */
export async function readAnswer(
  reader: ReadableStreamDefaultReader<Uint8Array> | undefined,
): Promise<string> {
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  for (let chunk; (chunk = (await reader?.read())?.value);) {
    if ((size += chunk.length) > MOST_BYTES) {
      await reader!.cancel();
      throw new CallFailure(`the answer is over the limit of ${MOST_MEGABYTES} MB`);
    }
    text += decoder.decode(chunk, { stream: true });
  }
  return text + decoder.decode();
}

/** The record for what an agent wrote. Unless the suite says which it is, the keys tell. */
export function recordOf(written: string, returns?: "output" | "record", mediaType = ""): Json {
  const structured = /^\s*[[{]/.test(written) ? tryParseJson(written) : undefined;
  const transcript = streamedTranscript({ written, structured, mediaType }, returns);
  if (transcript !== undefined) return { transcript };
  // Python prints `NaN` or its own quotes. As an output, such a record would hide its `error`.
  const isRecord = isPlainlyARecord(structured ?? fromPython(written.replace(NOT_FINITE, "0")));
  if (returns === "record" || (returns === undefined && isRecord)) {
    if (structured !== undefined) return structured;
    throw new CallFailure("the record is not JSON", { detail: written });
  }
  return { actual: structured ?? written.replace(/\r?\n$/, "") };
}

/** An output may well have an `actual` too, so any key that no record has makes it an output. */
function isPlainlyARecord(value: Json | undefined): boolean {
  return isObject(value) && ("actual" in value || "transcript" in value) &&
    Object.keys(value).every((key) => RECORD_KEYS.includes(key) || key === MARK);
}
