import { schemaOrFile, validatorOf } from "./schema_config.ts";
import { type Assertion, defineAssertion } from "./assertion.ts";

export const schema: Assertion = defineAssertion({
  key: "schema",
  description: "The output is valid under a JSON Schema, given inline or as a file name.",
  config: schemaOrFile,
  whole: true,
  usesSchemas: true,
  compile(schema, reading, resources) {
    const validate = validatorOf(schema, [], reading, resources);
    return ({ actual }) =>
      actual === undefined
        ? [{ path: [], message: "was not recorded", unrecorded: true }]
        : validate(actual);
  },
});
