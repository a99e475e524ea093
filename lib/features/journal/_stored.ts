/** What the journal's files have in common: a version, JSON, and room for fields added later. */

import { stringify } from "../../base/json/stringify.ts";
import { field, isObject } from "../../base/json/value.ts";
import type { Fields, ObjectOf } from "../../base/shape/combinators.ts";
import { text } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { parseStored } from "../../core/records/stored.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";

/** A kind of file. */
export interface StoredFormat<T> {
  /** What messages call one: `run log`. */
  readonly noun: string;
  readonly version: number;
  readonly shape: Shape<T>;
}

/** An object whose unknown keys are passed over, since a later release may have added them. */
export function openObject<F extends Fields, Required extends keyof F & string>(
  fields: F,
  required: readonly Required[],
): Shape<ObjectOf<F, Required>> {
  const keys = Object.keys(fields);
  return {
    expects: "an object",
    schema: { type: "object" },
    fits: isObject,
    read(value, reading) {
      const result: Record<string, unknown> = {};
      for (const key of keys) {
        const given = field(value, key);
        if (given !== undefined) result[key] = reading.child(key, fields[key], given);
        else if (required.includes(key as Required)) reading.reject(`"${key}" is missing`);
      }
      return result as ObjectOf<F, Required>;
    },
  };
}

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** A moment, read as UTC to the millisecond so that two compare as text. */
export const moment: Shape<string> = {
  ...text,
  read(value, reading) {
    const time = ISO_TIME.test(value as string) ? Date.parse(value as string) : NaN;
    return Number.isNaN(time)
      ? reading.reject(`${reading.subject} must be a time such as 2026-01-31T09:00:00Z`)
      : new Date(time).toISOString();
  },
};

export function encode<T>({ version }: StoredFormat<T>, fields: NoInfer<Masked<T>>): Masked {
  return ours`${laidOut(stringify, { version, ...fields as object }, 2)}\n`;
}

/** Throws an `InputError` that names `file` and its first mistake. */
export function decode<T>(
  { noun, version, shape }: StoredFormat<T>,
  content: string,
  file: string,
): T {
  const { newer, read, mistakes: [mistake] } = parseStored(file, content, shape, version);
  if (read) return read;
  const [reason, help] = newer
    ? [`it is in format version ${newer}`, "upgrade AgentProof"]
    : [mistake.message, "restore the file, or remove it"];
  const place = mistake?.place ?? { file };
  throw inputError("journal", `not a readable ${noun}: ${reason}`, { place, help });
}
