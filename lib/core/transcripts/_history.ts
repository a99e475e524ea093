/**
 * Each request sends the conversation again. A message in it that repeats an earlier response is
 * called an echo here.
 */

import { canonical } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import { callKey, textKey } from "./_call.ts";
import { Node } from "./_node.ts";
import { answeredBy, isFromModel, withIds } from "./_requests.ts";
import { conversationIn, type Transcript, TranscriptError } from "./read.ts";

/** What a model has said and called so far, and what it has been sent. */
export class History {
  /** The ids of the calls, by their `callKey`. */
  readonly #ids = new Map<string, Set<string | undefined>>();
  readonly #answered = new Set<Json>();
  readonly #sent = new Set<string>();
  /** Under `run`, requests share their messages, and one that was an echo need not be read again. */
  readonly #echoes = new WeakMap<object, readonly Made[]>();
  #text = "";

  add(read: Read | undefined): void {
    if (!read) return;
    for (const { key, id } of madeIn(read)) {
      this.#ids.set(key, (this.#ids.get(key) ?? new Set()).add(id));
    }
    this.#text += read.replies.join("").replace(/\s/g, "");
  }

  /**
   * What follows an echo was sent before, unless that echo is the last. A program's own words in
   * the model's role may pass for an echo, so a result is also known by its id. Where the server
   * keeps the history, a request `isAllNew`.
   */
  newIn(said: readonly Json[], isAllNew: boolean): Json[] {
    const echoed = said.map((entry) => isFromModel(entry) ? this.#echoed(entry) : undefined);
    const isEcho = said.map((entry, at) => isFromModel(entry) ? Boolean(echoed[at]) : undefined);
    const lastEcho = isEcho.lastIndexOf(true);
    // A request may end with the opening of the answer, such as "{", which the model has said before.
    const prefilledFrom = isEcho.at(-1) ? isEcho.slice(0, -1).lastIndexOf(true) : said.length;
    let followsNew = false;
    const added = this.#withModelsIds(said, echoed).filter((entry, at) => {
      if (isEcho[at] !== undefined) return followsNew = !isEcho[at];
      const known = this.#answered.size;
      for (const id of answeredBy(entry)) this.#answered.add(id);
      if (isAllNew || this.#answered.size > known) return true;
      if (field(entry, "call_id") !== undefined) return false;
      if (followsNew || (at > lastEcho && lastEcho !== -1)) return true;
      return (lastEcho === -1 || at > prefilledFrom) && !this.#sent.has(canonical(entry));
    });
    for (const entry of added) this.#sent.add(canonical(entry));
    for (const entry of added.filter(isFromModel)) this.add(readable([entry]));
    return added;
  }

  /** The calls of a message in the model's role, if it is an echo. */
  #echoed(entry: Json): readonly Made[] | undefined {
    if (["reasoning", "item_reference", "compaction"].includes(field(entry, "type") as string)) {
      return [];
    }
    if (this.#echoes.has(entry as object)) return this.#echoes.get(entry as object);
    const read = readable([entry]);
    if (!read) return undefined;
    const made = madeIn(read);
    const isEcho = made.length > 0
      ? made.every(({ key }) => this.#ids.has(key))
      : this.#text.includes(textKey(read.replies.join("")));
    if (isEcho) this.#echoes.set(entry as object, made);
    return isEcho ? made : undefined;
  }

  /**
   * Some agents send the model's calls back under ids of their own. This gives their results the
   * model's ids again. Like calls are paired from the last, since a history may be trimmed.
   */
  #withModelsIds(
    said: readonly Json[],
    echoed: readonly (readonly Made[] | undefined)[],
  ): readonly Json[] {
    const all = echoed.flatMap((made) => made ?? []);
    const isRenamed = ({ key, id }: Made) => !this.#ids.get(key)!.has(id);
    if (!all.some(isRenamed)) return said;
    const originals = new Map<Made, string | undefined>();
    for (const [key, alike] of Map.groupBy(all, ({ key }) => key)) {
      const [inUse, renamed] = [new Set(alike.map(({ id }) => id)), alike.filter(isRenamed)];
      const free = [...this.#ids.get(key)!].filter((id) => !inUse.has(id));
      renamed.forEach((made, at) => originals.set(made, free.at(at - renamed.length) ?? free[0]));
    }
    const ids = new Map<string | undefined, string | undefined>();
    return said.map((entry, at) => {
      for (const made of echoed[at] ?? []) ids.set(made.id, originals.get(made));
      return isFromModel(entry) ? entry : withIds(entry, ids);
    });
  }
}

/** A call, by its `callKey`. */
interface Made {
  readonly key: string;
  readonly id?: string;
}

function madeIn({ calls, ids }: Read): Made[] {
  return calls.map((call, at) => ({ key: callKey(call), id: ids[at] }));
}

/** A transcript, with the id of each of its calls. */
export type Read = Transcript & { readonly ids: readonly (string | undefined)[] };

/** What cannot be read here is kept, and is refused when the whole transcript is read. */
export function readable(entries: readonly Json[]): Read | undefined {
  try {
    const conversation = conversationIn(new Node(entries));
    if (!conversation.isEmpty) return { ...conversation.finish(), ids: conversation.callIds };
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
  }
}
