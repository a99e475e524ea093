/** What the checks that take a JSON Schema share. */

import { isObject, type Json, type Pointer } from "../../base/json/value.ts";
import { Lazy } from "../../base/lazy.ts";
import type { Reading, Shape } from "../../base/shape/shape.ts";
import { holdsReference } from "./_references.ts";
import type { Resources, Validator } from "./assertion.ts";

/** Where a tool's definition keeps the schema of its arguments. */
export const SCHEMA_KEYS = ["input_schema", "inputSchema", "parametersJsonSchema", "parameters"];

export const schemaOrFile: Shape<Json> = {
  expects: "a JSON Schema or a file name",
  schema: { type: ["object", "boolean", "string"] },
  fits: (value) => isObject(value) || typeof value === "boolean" || typeof value === "string",
  read: (value, reading) =>
    holdsReference(value)
      ? reading.reject("a schema takes no references", 'compare the value with "equals" or "range"')
      : value,
};

/** The validator of the schema at `at`. If it has mistakes they are noted, and nothing is judged. */
export function validatorOf(
  schema: Json,
  at: Pointer,
  reading: Reading,
  resources: Resources,
): Validator {
  const result = resources.schema(schema);
  if ("validate" in result) {
    for (const { at: within, ...slip } of result.slips) reading.doubt(slip, [...at, ...within]);
    return result.validate;
  }
  for (const mistake of result.mistakes) {
    reading.reject(mistake.message, mistake.help, [...at, ...mistake.at]);
  }
  return () => [{ message: "the schema is not valid" }];
}

export const SCHEMA_COMPILER: Lazy<typeof import("./jsonschema/compile.ts")> = new Lazy(
  () => import("./jsonschema/compile.ts"),
);
