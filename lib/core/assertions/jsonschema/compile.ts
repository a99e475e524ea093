/** Validates values against a JSON Schema of draft 2020-12, 2019-09 or 7. Nothing is fetched. */

import type { Json } from "../../../base/json/value.ts";
import { listFaults, type SchemaViolation } from "./_faults.ts";
import { Loader, type SchemaMistake, type SchemaOptions } from "./_loader.ts";
import { evaluate } from "./_visit.ts";

export { constrains, hasNoKeyword, passesAnything, presumedType } from "./_slips.ts";
export type { SchemaMistake, SchemaOptions, SchemaViolation };

/** A schema cannot be used. The message is that of its first mistake. */
export class SchemaError extends Error {
  override name = "SchemaError";

  constructor(readonly mistakes: readonly SchemaMistake[]) {
    super(mistakes[0].message);
  }
}

/** Lists a value's faults. It may throw `UndecidedPattern`. */
export interface Validate {
  (value: Json): SchemaViolation[];
  /** Whether the verdict on the last value would be the other if "500" were 500, and "true" true. */
  turnsOnType(value: Json): boolean;
  /** Keys of the schema that are ignored, but were probably meant to count. */
  readonly slips: readonly SchemaMistake[];
}

/** Compiles a schema, or throws a {@linkcode SchemaError} with all of its mistakes. */
export function compileSchema(
  schema: Json,
  options: SchemaOptions = {},
): Validate {
  const loader = new Loader(options);
  const root = loader.load(schema);
  if (loader.mistakes.length > 0) throw new SchemaError(loader.mistakes);
  const { ownText } = loader;
  // Most values are valid, so the reasons are gathered only on a second pass.
  const validate = (value: Json) => {
    ownText.isSame = ownText.mattered = false;
    return evaluate(root, value, false).failed ? listFaults(evaluate(root, value, true)) : [];
  };
  const fails = (value: Json, isSame: boolean) => {
    ownText.isSame = isSame;
    return evaluate(root, value, false).failed;
  };
  const turnsOnType = (value: Json) =>
    ownText.mattered && fails(value, true) !== fails(value, false);
  return Object.assign(validate, { turnsOnType, slips: loader.slips });
}
