/** Joins the pieces of streamed texts, since a secret may be split over events. */

import { valueAt } from "../../base/json/path.ts";
import { field, isList, isObject, type Json, type Pointer } from "../../base/json/value.ts";
import { type StreamEvent, streamEventOf } from "./pieces.ts";

/** A piece of a text, `at` a place in one of the values that were read. */
export interface HeldPiece<Holder> {
  readonly holder: Holder;
  readonly at: Pointer;
  readonly text: string;
}

/** The responses under way in one list of events: one for each agent, as sub-agents take turns. */
export class StreamedTexts<Holder> {
  readonly #open = new Map<Json, { id?: Json; texts: Map<string, HeldPiece<Holder>[]> }>();

  /** `onText` is given each text that came in several pieces, once it has ended. */
  constructor(readonly onText: (whole: string, pieces: readonly HeldPiece<Holder>[]) => void) {}

  get isOpen(): boolean {
    return this.#open.size > 0;
  }

  /** A log may wrap each event, and a record may hold a list of its own. */
  read(value: Json, holder: Holder, at: Pointer = [], agent: Json = null): void {
    const event = streamEventOf(value);
    if (event) this.#add(event, holder, at, agent);
    else if (isList(value)) {
      const inner = new StreamedTexts(this.onText);
      value.forEach((item, index) => inner.read(item, holder, [...at, index]));
      inner.endAll();
    } else if (isObject(value)) {
      agent = field(value, "parent_tool_use_id") ?? agent;
      for (const [key, item] of Object.entries(value)) {
        if (typeof item === "object") this.read(item, holder, [...at, key], agent);
      }
    }
  }

  endAll(): void {
    for (const agent of this.#open.keys()) this.#end(agent);
  }

  #add(event: StreamEvent, holder: Holder, at: Pointer, agent: Json): void {
    const { response: id } = event;
    if (id != null && id !== this.#open.get(agent)?.id) this.#end(agent);
    const open = this.#open.get(agent) ?? { id, texts: new Map<string, HeldPiece<Holder>[]>() };
    this.#open.set(agent, open);
    for (const { of, text, at: within } of event.pieces) {
      if (!open.texts.has(of)) open.texts.set(of, []);
      open.texts.get(of)!.push({ holder, at: [...at, ...within], text });
    }
    for (const prefix of event.isLast ? [""] : event.ends ?? []) this.#end(agent, prefix);
    if (open.texts.size === 0) this.#open.delete(agent);
  }

  #end(agent: Json, prefix = ""): void {
    const { texts } = this.#open.get(agent) ?? {};
    for (const [of, pieces] of texts ?? []) {
      if (!of.startsWith(prefix)) continue;
      texts!.delete(of);
      if (pieces.length > 1) this.onText(pieces.map(({ text }) => text).join(""), pieces);
    }
    if (texts?.size === 0) this.#open.delete(agent);
  }
}

/** If `isAffected` by what is to be done to it, a text that comes in pieces is put whole in the first. */
export function withTextsJoined<T extends Json>(
  content: T,
  isAffected: (whole: string) => boolean,
): T {
  let copy: T | undefined;
  new StreamedTexts((whole, pieces) => {
    if (!isAffected(whole)) return;
    copy ??= structuredClone(content);
    pieces.forEach(({ at }, index) => {
      const holder = valueAt(copy, at.slice(0, -1).map(String)) as Record<string, Json>;
      holder[at.at(-1)!] = index === 0 ? whole : "";
    });
  }).read(content, null);
  return copy ?? content;
}
