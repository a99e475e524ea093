/** The two ways in which an event changes what the earlier ones said. */

import { field, isList, isObject, setField } from "../../base/json/value.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";

/** An object that is being put together. */
export type Draft = Record<string, Json>;

/** Fields that say what a thing is. Servers repeat them, where they send other text in pieces. */
const LABELS = ["role", "type", "id", "name", "format"];

/** Sets each field that has a value. */
export function overwrite(draft: Draft, fields: JsonObject): void {
  for (const [key, value] of Object.entries(fields)) {
    if (value !== null && value !== "") setField<Json>(draft, key, value);
  }
}

/** Adds each field to what is there, at any depth, so that even unknown ones reach the reader. */
export function append(draft: Draft, delta: JsonObject): void {
  for (const [key, piece] of Object.entries(delta)) {
    const held = field(draft, key);
    if (piece === null || (LABELS.includes(key) && piece === held)) continue;
    setField(draft, key, key === "id" && held ? held : joined(held, piece));
  }
}

/** Lists and objects in a draft are copies, so they may be changed in place. */
function joined(held: Json | undefined, piece: Json): Json {
  if (isObject(piece)) {
    const draft = isObject(held) ? held as Draft : {};
    append(draft, piece);
    return draft;
  }
  if (isList(piece) || isList(held)) {
    // Mistral sends content now as text, now as a list of parts.
    const list = isList(held) ? held as Json[] : held ? [held] : [];
    for (const item of isList(piece) ? piece : [piece]) list.push(item);
    return list;
  }
  return typeof held === "string" && typeof piece === "string" ? held + piece : piece;
}
