/**
 * Generates the JSON Schema of suite files, for editors, from the shapes that read them.
 *
 * usage: deno task schema
 */

import { REFERENCE_SCHEMA } from "../lib/core/assertions/_references.ts";
import { BUILT_IN } from "../lib/core/assertions/built_in.ts";
import { NO_FILES, Schemas } from "../lib/core/engine/schemas.ts";
import { caseShapes, headerShape } from "../lib/core/suite/format.ts";

export const SCHEMA_FILE: URL = new URL("../suite.schema.json", import.meta.url);

export function suiteSchemaText(): string {
  const shapes = caseShapes(BUILT_IN, new Schemas(NO_FILES));
  // Draft 7 is the latest that every editor reads.
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "AgentProof suite",
    ...headerShape.schema,
    definitions: {
      case: { ...shapes.case.schema, required: ["id"] },
      defaults: shapes.defaults.schema,
      checks: shapes.checks.error.schema,
      reference: REFERENCE_SCHEMA,
    },
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}

if (import.meta.main) Deno.writeTextFileSync(SCHEMA_FILE, suiteSchemaText());
