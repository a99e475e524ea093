/** Shapes made of other shapes. */

import { isList, isObject, type Json, type JsonObject } from "../json/value.ts";
import { suggest } from "../text/spelling.ts";
import { listed } from "../text/wording.ts";
import type { Infer, Reading, Shape } from "./shape.ts";

/** A list, which may be empty. */
export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return {
    expects: "a list",
    schema: { type: "array", items: item.schema },
    fits: isList,
    inherit: (base) => base,
    read(value, reading) {
      const items: T[] = [];
      for (let index = 0; index < (value as Json[]).length; index++) {
        const entry = reading.child(index, item, (value as Json[])[index]);
        if (entry !== undefined) items.push(entry);
      }
      return items;
    },
  };
}

/** A list with something in it. */
export function nonEmptyListOf<T>(item: Shape<T>): Shape<T[]> {
  const list = listOf(item);
  return {
    ...list,
    schema: { ...list.schema, minItems: 1 },
    read: (value, reading) =>
      (value as Json[]).length === 0
        ? reading.reject(
          `${reading.subject} must not be an empty list`,
          "add an item, or remove it",
        )
        : list.read(value, reading),
  };
}

/** One item, or a list of them that is read by `many`. */
export function oneOrMore<T>(item: Shape<T>, many: Shape<T[]> = nonEmptyListOf(item)): Shape<T[]> {
  return { ...either(refine(item, (one) => [one]), many), inherit: (base) => base };
}

/** An object with keys of the user's choosing, read as its entries. */
export function entriesOf<K, V>(key: Shape<K>, item: Shape<V>): Shape<[K, V][]> {
  return {
    expects: "an object",
    schema: { type: "object", additionalProperties: item.schema },
    fits: isObject,
    inherit: otherKeys,
    read(value, reading) {
      const entries: [K, V][] = [];
      for (const name in value as JsonObject) {
        const readKey = reading.child(name, key, name);
        const readItem = reading.child(name, item, (value as JsonObject)[name]);
        if (readKey !== undefined && readItem !== undefined) entries.push([readKey, readItem]);
      }
      return entries;
    },
  };
}

/** The entries of the object `base` whose keys `own` does not have. */
export function otherKeys(base: Json, own: Json): Json {
  const kept = Object.entries(base!).filter(([key]) => !Object.hasOwn(own as object, key));
  return kept.length === Object.keys(base!).length ? base : Object.fromEntries(kept);
}

/** The shapes of an object's fields, by key. */
export type Fields = Record<string, Shape<unknown>>;

/**
 * What {@linkcode object} reads: the `Required` keys, and any of the others.
 * @internal
 */
export type ObjectOf<F extends Fields, Required extends keyof F> =
  & { [K in Required]: Infer<F[K]> }
  & { [K in Exclude<keyof F, Required>]?: Infer<F[K]> };

/** An object with known keys. Any other key is a mistake, answered with the nearest real one. */
export function object<F extends Fields, Required extends keyof F & string = never>(
  fields: F,
  required: readonly Required[] = [],
): Shape<ObjectOf<F, Required>> {
  const shapes = new Map(Object.entries(fields));
  const properties = Object.fromEntries([...shapes].map(([key, shape]) => [key, shape.schema]));
  return {
    expects: "an object",
    schema: {
      type: "object",
      properties,
      ...(required.length > 0 && { required }),
      additionalProperties: false,
    },
    fits: isObject,
    inherit: otherKeys,
    read(value, reading) {
      const result: Record<string, unknown> = {};
      for (const key in value as JsonObject) {
        const shape = shapes.get(key);
        if (shape) result[key] = reading.child(key, shape, (value as JsonObject)[key]);
        else reading.rejectKey(key, `unknown key "${key}"`, suggest(key, [...shapes.keys()]));
      }
      let complete = true;
      for (const key of required) {
        if (!(key in result)) reading.reject(`"${key}" is missing`, `add "${key}"`);
        complete &&= result[key] !== undefined;
      }
      return complete ? result as ObjectOf<F, Required> : undefined;
    },
  };
}

/** Whichever of several shapes fits the value's JSON type. */
export function either<const S extends readonly Shape<unknown>[]>(
  ...shapes: S
): Shape<Infer<S[number]>> {
  const fitting = (value: Json) => {
    for (const shape of shapes) if (shape.fits(value)) return shape;
  };
  return {
    expects: listed(shapes.map((shape) => shape.expects), "or"),
    schema: { anyOf: shapes.map((shape) => shape.schema) },
    fits: (value) => fitting(value) !== undefined,
    read: (value, reading) => fitting(value)!.read(value, reading) as Infer<S[number]>,
    // Two forms of one setting, such as a limit in all and limits by name, both apply.
    inherit: (base, own) =>
      fitting(base) === fitting(own) ? fitting(base)!.inherit?.(base, own) : base,
  };
}

/** Converts or further checks what a shape has read without a mistake. */
export function refine<T, U>(
  shape: Shape<T>,
  convert: (value: T, reading: Reading) => U | undefined,
): Shape<U> {
  return {
    ...shape,
    read(value, reading) {
      const before = reading.mistakes.length;
      const result = shape.read(value, reading);
      return reading.mistakes.length === before ? convert(result as T, reading) : undefined;
    },
  };
}

/** Adds the help that an editor shows on hover. */
export function described<T>(description: string, shape: Shape<T>): Shape<T> {
  return { ...shape, schema: { description, ...shape.schema } };
}
