/**
 * Writes a request as what it adds to an earlier one, since each turn of a conversation repeats
 * all those before it.
 *
 * ```json
 * { "messages": [{ "$same": [0, 2] }, { "content": "Yes.", "role": "user" }], "tools": { "$same": true } }
 * ```
 *
 * `{"$same": true}` is the earlier request's value in that place, and `{"$same": [0, 2]}` the
 * items 0 to 2 of its list. `{"$lines": [...]}` is a text, which a diff can then show by the line.
 */

import { jsonEquals } from "../../base/json/equals.ts";
import { canonical } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { Exchange } from "../traffic/exchange.ts";

/** A shorter value is easier to read than a reference to it. */
const SHORTEST_SHARED = 60;

/** A request's own key of this form gets one more `$`. */
const OUR_KEY = /^\$+(same|lines)$/;

/** A reference that leads nowhere. */
export class PackingError extends Error {}

/** Keys come out sorted. */
export function pack(value: Json, base?: Json): Json {
  if (base !== undefined && isWorthSharing(value, base)) return { $same: true };
  if (isList(value)) return packItems(value, isList(base) ? base : []);
  if (typeof value === "string" && value.length >= SHORTEST_SHARED && value.includes("\n")) {
    return { $lines: packItems(value.split("\n"), linesOf(base)) };
  }
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.keys(value).sort()
      .map((key) => [OUR_KEY.test(key) ? `$${key}` : key, pack(value[key], field(base, key))]),
  );
}

/** About how much of a body another one has too, counted at its top and in its lists. */
export function overlap(body: Json, base: Json | undefined): number {
  const partsOf = (value: Json = null) => isObject(value) ? Object.values(value).flat() : [];
  const known = new Set(partsOf(base).map(textOf));
  return partsOf(body).map(textOf).reduce(
    (sum, text) => sum + (known.has(text) ? text.length : 0),
    0,
  );
}

function isWorthSharing(value: Json, base: Json): boolean {
  return jsonEquals(value, base) && textOf(value).length >= SHORTEST_SHARED;
}

/** The requests of a conversation share their messages, so each is written out once. */
const TEXTS = new WeakMap<object, string>();

function textOf(value: Json): string {
  if (typeof value !== "object" || value === null) return canonical(value);
  return TEXTS.get(value) ?? TEXTS.set(value, canonical(value)).get(value)!;
}

function packItems(items: readonly Json[], base: readonly Json[]): Json[] {
  const [own, earlier] = [items, base].map((list) => list.map(textOf));
  const starts = new Map(earlier.map((text, index) => [text, index] as const).reverse());
  const packed: Json[] = [];
  for (let at = 0; at < items.length;) {
    const from = starts.get(own[at]) ?? NaN;
    let count = 0;
    while (at + count < own.length && own[at + count] === earlier[from + count]) count++;
    if (own.slice(at, at + count).reduce((sum, text) => sum + text.length, 0) >= SHORTEST_SHARED) {
      packed.push({ $same: [from, from + count - 1] });
      at += count;
    } else packed.push(pack(items[at], base[at++]));
  }
  return packed;
}

/** Throws a {@linkcode PackingError}. What is the same is shared with `base`, and not copied. */
export function unpack(packed: Json, base?: Json): Json {
  if (isList(packed)) return unpackItems(packed, isList(base) ? base : []);
  if (!isObject(packed)) return packed;
  const { $same, $lines } = packed;
  if (isList($lines)) return unpackItems($lines, linesOf(base)).join("\n");
  if ($same === true && base !== undefined) return base;
  if ($same !== undefined) throw new PackingError();
  return Object.fromEntries(
    Object.entries(packed).map(([written, value]) => {
      const key = OUR_KEY.test(written) ? written.slice(1) : written;
      return [key, unpack(value, field(base, key))];
    }),
  );
}

function unpackItems(packed: readonly Json[], base: readonly Json[]): Json[] {
  const items: Json[] = [];
  for (const item of packed) {
    const range = field(item, "$same");
    if (!isList(range)) items.push(unpack(item, base[items.length]));
    else {
      const [from, to] = range as number[];
      if (!(from in base && to in base)) throw new PackingError();
      for (const shared of base.slice(from, to + 1)) items.push(shared);
    }
  }
  return items;
}

function linesOf(base: Json | undefined): string[] {
  return typeof base === "string" ? base.split("\n") : [];
}

/** What an answer is packed against, since its transcript repeats the last request and the responses. */
export function repeatedInAnswers(exchanges: readonly Exchange[]): Json {
  const last = exchanges.findLast(({ request }) => isList(field(request.body, "messages")));
  const { system = null, messages = [] } = last?.request.body as JsonObject ?? {};
  const bodies = exchanges.map(({ response }) => response.body ?? null);
  return { transcript: [{ role: "system", content: system }, ...messages as Json[], ...bodies] };
}
