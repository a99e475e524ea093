/** The shapes that a user's own check can describe its configuration with. */

import { entriesOf, listOf, object, type ObjectOf } from "./combinators.ts";
import { amount, boolean, count, pattern, text, word } from "./scalars.ts";
import type { Shape } from "./shape.ts";

/** Shapes for `defineAssertion`'s `config`. A suite that does not fit one is refused. */
export interface Shapes {
  /** Any text. */
  readonly text: Shape<string>;
  /** `true` or `false`. */
  readonly boolean: Shape<boolean>;
  /** A number from 0 up. */
  readonly amount: Shape<number>;
  /** A whole number from 0 up. */
  readonly count: Shape<number>;
  /** A Python pattern, which cannot hang. */
  readonly pattern: Shape<{ readonly source: string; test(text: string): boolean }>;
  /** One of a few words. */
  word<const T extends string>(...words: T[]): Shape<T>;
  /** A list. */
  listOf<T>(item: Shape<T>): Shape<T[]>;
  /** An object with keys of the user's choosing, read as its entries. */
  entriesOf<K, V>(key: Shape<K>, item: Shape<V>): Shape<[K, V][]>;
  /** An object with known keys, of which some may be required. */
  object<F extends Record<string, Shape<unknown>>, Required extends keyof F & string = never>(
    fields: F,
    required?: readonly Required[],
  ): Shape<ObjectOf<F, Required>>;
}

/** See {@linkcode Shapes}. */
export const shapes: Shapes = {
  text,
  boolean,
  amount,
  count,
  pattern,
  word,
  listOf,
  entriesOf,
  object,
};
