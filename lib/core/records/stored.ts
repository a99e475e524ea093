/** Reads the JSON files that we write and that carry a version, such as baselines and cassettes. */

import { JsonError, parseJson } from "../../base/json/parse.ts";
import { field, isNumber, isObject, type Json } from "../../base/json/value.ts";
import { numberFrom } from "../../base/shape/scalars.ts";
import { type Mistake, Reading, type Shape } from "../../base/shape/shape.ts";
import type { Place } from "../results/diagnostic.ts";
import { JsonSource } from "./source.ts";

/** What a stored file holds, as far as it could be read. */
export interface Stored<T> {
  /** Absent if it is not JSON. */
  readonly value?: Json;
  /** Present if its version is newer than this release reads. */
  readonly newer?: number;
  /** Present only if there are no mistakes. */
  readonly read?: T;
  readonly mistakes: readonly (Omit<Mistake, "at"> & { readonly place: Place })[];
}

export function parseStored<T>(
  file: string,
  text: string,
  shape: Shape<T>,
  newest: number,
): Stored<T> {
  const source = new JsonSource(file, text, 1);
  try {
    source.value = parseJson(text);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return {
      mistakes: [{ message: error.message, help: error.help, place: source.placeAt(error.offset) }],
    };
  }
  const { value } = source;
  const version = field(value, "version");
  if (isNumber(version) && version > newest) return { value, newer: Number(version), mistakes: [] };
  const reading = new Reading();
  if (version !== undefined) reading.child("version", numberFrom(1, newest, true), version);
  else if (isObject(value)) reading.reject('"version" is missing', `add "version": ${newest}`);
  const read = reading.read(shape, value);
  const mistakes = reading.mistakes.map((each) => ({
    ...each,
    place: source.place(each.at, each.onKey),
  }));
  return { value, mistakes, read: mistakes.length === 0 ? read : undefined };
}
