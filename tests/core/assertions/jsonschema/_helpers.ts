import assert from "node:assert/strict";
import { formatPointer } from "../../../../lib/base/json/path.ts";
import { compileSchema, SchemaError } from "../../../../lib/core/assertions/jsonschema/compile.ts";

export const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
export const DRAFT_2019 = "https://json-schema.org/draft/2019-09/schema";
export const DRAFT_2020 = "https://json-schema.org/draft/2020-12/schema";

/** A value's faults as sentences, with their notes in brackets. */
export function faults(schema, value, options = {}) {
  return compileSchema(schema, options)(value).map(({ path, message, notes = [] }) =>
    [formatPointer(path), message, ...notes.map((note) => `(${note})`)].join(" ")
  );
}

/** Asserts that a schema accepts some values and rejects others. */
export function divides(schema, valid, invalid, options = {}) {
  const validate = compileSchema(schema, options);
  assert.deepEqual(valid.filter((value) => validate(value).length > 0), []);
  assert.deepEqual(invalid.filter((value) => validate(value).length === 0), []);
}

/** The mistakes of a schema that must have some. */
export function mistakes(schema, options = {}) {
  try {
    compileSchema(schema, options);
  } catch (error) {
    if (error instanceof SchemaError) return error.mistakes;
    throw error;
  }
  assert.fail("the schema was accepted");
}

/** `innermost`, wrapped so many times. */
export function nested(depth, innermost, wrap) {
  return Array.from({ length: depth }).reduce((inner) => wrap(inner), innermost);
}
