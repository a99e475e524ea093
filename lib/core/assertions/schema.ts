import { field } from "../../base/json/value.ts";
import { CALL_FIELDS } from "./_slips.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";
import { OUTCOME, startsAtCall } from "./path.ts";
import { SCHEMA_COMPILER, schemaOrFile, validatorOf } from "./schema_config.ts";
import { identity, notRecorded } from "./violation.ts";

export const schema: Assertion = defineAssertion({
  key: "schema",
  description: "The output is valid under a JSON Schema, given inline or as a file name.",
  config: schemaOrFile,
  whole: true,
  needs: [SCHEMA_COMPILER],
  compile(schema, reading, resources) {
    const validate = validatorOf(schema, [], reading, resources);
    if (
      startsAtCall.get(reading) &&
      (typeof schema === "string" || /"(result|failed)"/.test(JSON.stringify(schema)))
    ) reading.note({ kind: "root", name: OUTCOME });
    const keys = Object.keys(field(schema, "properties") ?? {});
    if (
      startsAtCall.get(reading) && keys.length > 0 && !keys.some((key) => CALL_FIELDS.includes(key))
    ) {
      reading.doubt({
        code: "doubtful_path",
        message: `the schema is applied to the call, which has no "${keys[0]}"`,
        help: 'put it under {properties: {args: ...}}, or use "tool_schemas"',
      });
    }
    return ({ actual }) =>
      (actual === undefined ? [notRecorded("was not recorded", { path: [] })] : validate(actual))
        // A schema says what it says in too many ways to name, but each fault has its place.
        .map((fault) => ({ ...fault, identities: identity({ recorded: fault.path ?? [] }) }));
  },
});
