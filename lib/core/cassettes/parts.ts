/** Each request of a conversation repeats the last. This holds, and works on, each message once. */

import { jsonEquals } from "../../base/json/equals.ts";
import { canonical, stringify } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { fingerprint } from "../../base/text/hash.ts";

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
  const following = new Map<Json, Json>();
  let last: Json = null;
  const shared = (item: Json) => {
    // Most items follow the one that they followed before, and need not be written out to be known.
    const likely = following.get(last);
    if (likely !== undefined && jsonEquals(likely, item)) return last = likely;
    const text = stringify(item);
    const found = known.get(text) ?? known.set(text, item).get(text)!;
    following.set(last, found);
    return last = found;
  };
  return (body) => withLists(body, shared, (rest) => rest);
}

const HASHES = new WeakMap<object, string>();

/** A body with a hash in the place of each item of its lists. */
export function withPartsHashed(body: Json): Json {
  const hashOf = (item: Json) => fingerprint(canonical(item));
  const once = (item: Json) =>
    isObject(item) ? HASHES.get(item) ?? HASHES.set(item, hashOf(item)).get(item)! : hashOf(item);
  return withLists(body, once, (rest) => rest);
}

function withLists(body: Json, ofItem: (item: Json) => Json, ofRest: (rest: Json) => Json): Json {
  const keys = LISTS.filter((key) => isList(field(body, key)));
  if (keys.length === 0) return ofRest(body);
  const each = (value: (list: readonly Json[]) => Json) =>
    Object.fromEntries(keys.map((key) => [key, value(field(body, key) as readonly Json[])]));
  const rest = ofRest({ ...body as JsonObject, ...each(() => []) });
  return { ...rest as JsonObject, ...each((list) => list.map(ofItem)) };
}
