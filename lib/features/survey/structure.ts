/** Turns the outline of the outputs into checks: `required`, `not_empty`, `one_of` and `schema`. */

import { formatPointer } from "../../base/json/path.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { areLabels, isFieldName } from "./copying.ts";
import { Outline } from "./outline.ts";

/** A field that never varied is taken for a constant only after this many values. */
const FEWEST_FOR_A_CONSTANT = 10;

/** A position in the outputs. */
interface Position {
  readonly keys: readonly string[];
  /** The steps of a path that every output has. Absent below anything optional. */
  readonly steps?: readonly string[];
}

/** The path of a key of the output, even one that looks like `@input`. */
export function pathOfKey(key: string): string {
  return formatPointer([key]).replace(/^@/, "\\@");
}

export class Structure {
  /** The paths of the output's own fields that are always there. */
  readonly required: string[] = [];
  readonly notEmpty: string[] = [];
  readonly oneOf = new Map<string, string[]>();
  readonly schema: JsonObject;
  /** How many keys were left unnamed because they may be data. */
  withheld = 0;

  /** The schema of all that an outline saw, with no check beside it. */
  static schemaOf(outline: Outline, valuesPerLabel = 1): JsonObject {
    return new Structure(outline, valuesPerLabel).#schemaOf(outline, { keys: [] });
  }

  /** Labels are listed only where there were `valuesPerLabel` values for each. */
  constructor(output: Outline, readonly valuesPerLabel = 1) {
    const { required, ...rest } = this.#schemaOf(output, { keys: [], steps: [] });
    // `required` says it more plainly, and with both a missing field would be reported twice.
    const names = output.isAlways("object") ? required as string[] | undefined : undefined;
    this.schema = required && !names ? { ...rest, required } : rest;
    this.required.push(...(names ?? []).map(pathOfKey));
    const isFilled = (outline: Outline) => outline.isAlways("string") && outline.empties === 0;
    const texts = (names ?? []).filter((key) => isFilled(output.fields.get(key)!)).map(pathOfKey);
    this.notEmpty.push(
      ...(isFilled(output) ? ["$"] : texts).filter((path) => !this.oneOf.has(path)),
    );
  }

  #schemaOf(outline: Outline, { keys, steps }: Position): JsonObject {
    const types = [...outline.types].sort();
    const schema: Record<string, Json> = { type: types.length === 1 ? types[0] : types };
    const hasEvidence = outline.count >= (outline.texts?.size ?? 0) * this.valuesPerLabel;
    const labels = hasEvidence ? labelsOf(outline, keys) : undefined;
    if (labels && steps && outline.isAlways("string")) {
      this.oneOf.set(steps.join(".") || "$", labels);
    } else if (labels) schema.enum = outline.types.has("null") ? [...labels, null] : labels;
    if (outline.items) {
      const below = steps && outline.isAlways("array") ? [...steps, "*"] : undefined;
      schema.items = this.#schemaOf(outline.items, { keys, steps: below });
    }
    if (outline.objects === 0) return schema;
    const position = { keys, steps: outline.isAlways("object") ? steps : undefined };
    return { ...schema, ...this.#objectKeywords(outline, position) };
  }

  #objectKeywords(outline: Outline, { keys, steps }: Position): JsonObject {
    const properties: [string, Json][] = [];
    const required: string[] = [];
    const unnamed = outline.overflow ? [outline.overflow] : [];
    const isAlways = (field: Outline) => field.count === outline.objects;
    const constant = [...outline.fields.values()].filter(isAlways).length;
    // The values of a table are all of one kind, and none of its keys is sure to be there.
    const kinds = new Set([...outline.fields.values()].flatMap(({ types }) => [...types]));
    kinds.delete("null");
    const inRecord = !outline.overflow && (constant > 0 || kinds.size > 1);
    for (const [key, field] of outline.fields) {
      const always = isAlways(field);
      if (isFieldName(key, { above: keys, always, recurs: field.cases.recurs, inRecord })) {
        const below = steps && always ? [...steps, pathOfKey(key)] : undefined;
        properties.push([key, this.#schemaOf(field, { keys: [...keys, key], steps: below })]);
        if (always) required.push(key);
      } else {
        unnamed.push(field);
        this.withheld++;
      }
    }
    // A key that cannot be named can still be counted, and its type checked.
    const fewest = Math.max(constant, outline.empties === 0 ? 1 : 0);
    const rest = unnamed.reduce((all, field) => all.absorb(field), new Outline());
    return {
      ...required.length > 0 && { required },
      ...fewest > required.length && { minProperties: fewest },
      ...properties.length > 0 && { properties: Object.fromEntries(properties) },
      ...unnamed.length > 0 &&
        { additionalProperties: this.#schemaOf(rest, { keys: [...keys, "*"] }) },
    };
  }
}

/** A value seen in only one case may be that case's data, and hints at others yet unseen. */
function labelsOf({ texts, types, count }: Outline, keys: readonly string[]): string[] | undefined {
  if (!texts?.size || [...types].some((type) => type !== "string" && type !== "null")) return;
  if (texts.size === 1 && count < FEWEST_FOR_A_CONSTANT) return;
  const labels = [...texts.keys()].sort();
  const recur = [...texts.values()].every(({ recurs }) => recurs);
  return recur && areLabels(labels, keys) ? labels : undefined;
}
