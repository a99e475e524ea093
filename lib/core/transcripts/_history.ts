/**
 * Each request sends the conversation again. A message in it that repeats an earlier response is
 * called an echo here.
 */

import { canonical } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import { callKey, textKey } from "./_call.ts";
import { answeredBy, isFromModel } from "./_requests.ts";
import { readTranscript, type Transcript, TranscriptError } from "./read.ts";

/** What a model has said and called so far, and what it has been sent. */
export class History {
  readonly #callKeys = new Set<string>();
  readonly #answered = new Set<Json>();
  readonly #sent = new Set<string>();
  /** Under `run`, requests share their messages, and one that was an echo need not be read again. */
  readonly #echoes = new WeakSet<object>();
  #text = "";

  add({ calls, replies }: Pick<Transcript, "calls" | "replies">): void {
    for (const call of calls) this.#callKeys.add(callKey(call));
    this.#text += replies.join("").replace(/\s/g, "");
  }

  /**
   * What follows an echo was sent before, unless that echo is the last. A program's own words in
   * the model's role may pass for an echo, so a result is also known by its id. Where the server
   * keeps the history, a request `isAllNew`.
   */
  newIn(said: readonly Json[], isAllNew: boolean): Json[] {
    const isEcho = said.map((entry) =>
      isFromModel(entry) ? this.#echoes.has(entry as object) || this.#has(entry) : undefined
    );
    said.forEach((entry, at) => isEcho[at] && this.#echoes.add(entry as object));
    const lastEcho = isEcho.lastIndexOf(true);
    // A request may end with the opening of the answer, such as "{", which the model has said before.
    const prefilledFrom = isEcho.at(-1) ? isEcho.slice(0, -1).lastIndexOf(true) : said.length;
    let followsNew = false;
    const added = said.filter((entry, at) => {
      if (isEcho[at] !== undefined) return followsNew = !isEcho[at];
      const known = this.#answered.size;
      for (const id of answeredBy(entry)) this.#answered.add(id);
      if (isAllNew || this.#answered.size > known) return true;
      if (field(entry, "call_id") !== undefined) return false;
      if (followsNew || (at > lastEcho && lastEcho !== -1)) return true;
      return (lastEcho === -1 || at > prefilledFrom) && !this.#sent.has(canonical(entry));
    });
    for (const entry of added) this.#sent.add(canonical(entry));
    for (const entry of added.filter(isFromModel)) this.add(readable([entry]) ?? NOTHING);
    return added;
  }

  #has(entry: Json): boolean {
    if (["reasoning", "item_reference", "compaction"].includes(field(entry, "type") as string)) {
      return true;
    }
    const { calls, replies = [] } = readable([entry]) ?? {};
    if (calls?.length) return calls.every((call) => this.#callKeys.has(callKey(call)));
    return calls !== undefined && this.#text.includes(textKey(replies.join("")));
  }
}

export const NOTHING: Pick<Transcript, "calls" | "replies"> = { calls: [], replies: [] };

/** What cannot be read here is kept, and is refused when the whole transcript is read. */
export function readable(entries: readonly Json[]): Transcript | undefined {
  try {
    return readTranscript(entries);
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
  }
}
