/** `{"$from": P}`: an expected value that comes from the trial, and is looked up for each one. */

import { EVERY } from "../../base/json/path.ts";
import { field, isList, isObject } from "../../base/json/value.ts";
import type { Json, JsonObject, Pointer } from "../../base/json/value.ts";
import { described, nonEmptyListOf, object, oneOrMore } from "../../base/shape/combinators.ts";
import { anything } from "../../base/shape/scalars.ts";
import { Reading, type Shape } from "../../base/shape/shape.ts";
import { findAnswer, type Finder, FINDER_FIELDS } from "../results/answer.ts";
import type { Trial } from "../results/trial.ts";
import { missing } from "./_paths.ts";
import type { Fact, Violation } from "./assertion.ts";
import { type Path, path } from "./path.ts";

/** Reads data as configuration. A `$from` in data is only a key, or a model could write its own. */
export class DataReading extends Reading {}

const referenceShape = object({
  $from: described("Stands for the value at this path. A path with * gives a list.", path),
  ...FINDER_FIELDS,
}, ["$from"]);

const literalShape = object({
  $literal: described("Stands for this, just as it is written.", anything),
}, ["$literal"]);

/** For the editor schema's `definitions`. */
export const REFERENCE_SCHEMA: JsonObject = { anyOf: [referenceShape.schema, literalShape.schema] };

/** A reference, and where in its check's configuration it is. */
export class Reference {
  constructor(readonly path: Path, readonly finder: Finder, readonly at: Pointer) {}

  /** Its value, or why it has none. */
  resolve(trial: Trial): { readonly value: Json } | Violation {
    const values: Json[] = [];
    for (const reached of this.path.follow(trial)) {
      const where = { path: this.path.pointerTo(reached) };
      if (reached.value === undefined) return { ...missing(reached), ...where };
      const { value, unparsed } = findAnswer(reached.value, this.finder);
      if (unparsed) {
        return {
          ...where,
          code: unparsed.code,
          message: unparsed.message,
          actual: value,
          undecidable: true,
        };
      }
      values.push(value);
    }
    return { value: this.path.steps.includes(EVERY) ? values : values[0] };
  }
}

/** A piece of configuration that cannot be read until its references have values. */
class Pending {
  constructor(readonly template: unknown, readonly shape: Shape<unknown>, readonly at: Pointer) {}
}

function isSpecial(value: Json): value is JsonObject {
  return isObject(value) && ("$from" in value || "$literal" in value);
}

function holdsSpecial(value: Json): boolean {
  return typeof value === "object" && value !== null &&
    (isSpecial(value) || Object.values(value).some(holdsSpecial));
}

/**
 * A shape in whose place a reference may stand. What it then reads is no `T`, but the engine puts one
 * there before the check is compiled. With `deep`, references may stand anywhere within the value.
 */
export function referable<T>(shape: Shape<T>, { deep = false } = {}): Shape<T> {
  const { description, ...schema } = shape.schema;
  return {
    ...shape,
    schema: {
      ...description !== undefined && { description },
      anyOf: [schema, { $ref: "#/definitions/reference" }],
    },
    fits: (value) => shape.fits(value) || isSpecial(value),
    // A reference has no entries to merge by: lists still add up, and a limit is replaced.
    inherit: (base, own) =>
      isSpecial(base) || isSpecial(own) ? shape.inherit && base : shape.inherit?.(base, own),
    read(value, reading) {
      if (!(deep ? holdsSpecial(value) : isSpecial(value))) return shape.read(value, reading);
      if (reading instanceof DataReading) return reading.read(shape, value);
      const notes = reading.notes.length;
      const filled = reading.read(template, value);
      if (filled === undefined) return undefined;
      if (reading.notes.slice(notes).some(({ kind }) => kind === "reference")) {
        return new Pending(filled, shape, reading.pointer) as T;
      }
      const data = new DataReading(reading.pointer);
      const literal = data.read(shape, filled as Json);
      reading.mistakes.push(...data.mistakes);
      return literal;
    },
  };
}

/** One item or a list of them. A reference may stand for the one, for the list or for an item. */
export function someOf<T>(item: Shape<T>): Shape<T[]> {
  return referable(oneOrMore(item, nonEmptyListOf(referable(item))));
}

/** Any JSON value, with references at any depth. */
export const expectedValue: Shape<Json> = referable(anything, { deep: true });

/** Reads a value with a {@linkcode Reference} in the place of each that it has. */
const template: Shape<unknown> = {
  ...anything,
  read(value, reading) {
    if (typeof value !== "object" || value === null) return value;
    if (isList(value)) return value.map((item, index) => reading.child(index, template, item));
    if (!isSpecial(value)) {
      return Object.fromEntries(
        Object.entries(value as JsonObject).map((
          [key, item],
        ) => [key, reading.child(key, template, item)]),
      );
    }
    if (!("$from" in value)) return literalShape.read(value, reading)?.$literal;
    const { $from, ...finder } = referenceShape.read(value, reading) ?? {};
    if (!$from) return undefined;
    reading.note({ kind: "reference" });
    for (const name of $from.origin) reading.note({ kind: "root", name, surely: true }, ["$from"]);
    return new Reference($from, finder, reading.pointer);
  },
};

/** The configuration with a value for each reference, and where each came from. */
export interface Resolved<T> {
  readonly config: T;
  readonly sources: readonly { readonly reference: Reference; readonly fact: Fact }[];
  /** Why the configuration is of no use, if it is not. */
  readonly faults: readonly Violation[];
}

/** `depth` is how many steps lead to the check itself. */
export function resolve<T>(config: T, trial: Trial, depth: number): Resolved<T> {
  const sources: Resolved<T>["sources"][number][] = [];
  const faults: Violation[] = [];
  const fill = (part: unknown): unknown => {
    if (part instanceof Reference) {
      const found = part.resolve(trial);
      if (!("value" in found)) return void faults.push({ ...found, at: part.at.slice(depth) });
      sources.push({
        reference: part,
        fact: {
          label: "from",
          text: `${part.path.text} is`,
          value: found.value,
          derived: part.finder.extract !== undefined,
        },
      });
      return found.value;
    }
    if (!(part instanceof Pending)) return mapParts(part, fill);
    const known = faults.length;
    const value = fill(part.template);
    if (faults.length > known) return undefined;
    const reading = new DataReading(part.at);
    const read = reading.read(part.shape, value as Json);
    for (const mistake of reading.mistakes) faults.push(unusable(mistake, part.at.slice(depth)));
    return read;
  };
  return { config: fill(config) as T, sources, faults };
}

/** The fault of a value from the trial that the check cannot take. */
export function unusable(
  { message, help }: { message: string; help?: string },
  at: Pointer,
): Violation {
  // Advice on writing a suite does not apply to data.
  const note = help === "remove the quotes" ? 'add "parse": "number" to the reference' : undefined;
  return {
    code: "wrong_type",
    message: `the value of a reference does not fit: ${message}`,
    note,
    at,
    undecidable: true,
  };
}

/** Rewrites the items of a list or the fields of a plain object, and leaves all else as it is. */
export function mapParts(part: unknown, rewrite: (part: unknown) => unknown): unknown {
  if (Array.isArray(part)) return part.map((item) => rewrite(item));
  if (!isObject(part) || Object.getPrototypeOf(part) !== Object.prototype) return part;
  return Object.fromEntries(Object.entries(part).map(([key, item]) => [key, rewrite(item)]));
}

/** Whether some reference stands in a value in which none may, such as a schema. */
export function holdsReference(value: Json): boolean {
  return typeof value === "object" && value !== null &&
    (typeof field(value, "$from") === "string" || Object.values(value).some(holdsReference));
}
