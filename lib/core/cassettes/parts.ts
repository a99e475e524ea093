/** Each request of a conversation repeats the last. This holds, and works on, each message once. */

import { stringify } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";

const LISTS = ["messages", "contents", "input", "tools"];

/** Applies `change` to a body, and only once to an item of its lists that other bodies have too. */
export function byParts(change: (part: Json) => Json): (body: Json) => Json {
  const done = new WeakMap<object, Json>();
  const once = (item: Json) =>
    isObject(item) ? done.get(item) ?? done.set(item, change(item)).get(item)! : change(item);
  return (body) => withLists(body, once, change);
}

/** Gives bodies in which equal items are one object. */
export function sharingParts(): (body: Json) => Json {
  const known = new Map<string, Json>();
  const shared = (item: Json) => {
    const text = stringify(item);
    return known.get(text) ?? known.set(text, item).get(text)!;
  };
  return (body) => withLists(body, shared, (rest) => rest);
}

function withLists(body: Json, ofItem: (item: Json) => Json, ofRest: (rest: Json) => Json): Json {
  const keys = LISTS.filter((key) => isList(field(body, key)));
  if (keys.length === 0) return ofRest(body);
  const each = (value: (list: readonly Json[]) => Json) =>
    Object.fromEntries(keys.map((key) => [key, value(field(body, key) as readonly Json[])]));
  const rest = ofRest({ ...body as JsonObject, ...each(() => []) });
  return { ...rest as JsonObject, ...each((list) => list.map(ofItem)) };
}
