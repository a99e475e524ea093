/** What goes to an agent and comes back, as text. */

import { tryParseJson } from "../json/parse.ts";
import { stringify } from "../json/stringify.ts";
import type { Json } from "../json/value.ts";
import { CallFailure } from "./target.ts";

/** The longest answers of any model are about a thirtieth of this. */
const MOST_MEGABYTES = 16;
export const MOST_BYTES = MOST_MEGABYTES * 1024 * 1024;

/** Text is sent as it is, and any other input as JSON. */
export function textOf(input: Json): string {
  return typeof input === "string" ? input : stringify(input);
}

/** Reads an answer to its end, and refuses one that has none in sight. */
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

/**
 * The record for what an agent wrote. Only the suite can say that it is a record already: going by
 * its keys would let an output pass for one, and report its own cost or tool calls.
 */
export function recordOf(written: string, returns: "output" | "record" = "output"): Json {
  if (returns === "record") {
    const record = tryParseJson(written);
    if (record === undefined) throw new CallFailure("the record is not JSON", { detail: written });
    return record;
  }
  const structured = /^\s*[[{]/.test(written) ? tryParseJson(written) : undefined;
  return { actual: structured ?? written.replace(/\r?\n$/, "") };
}
