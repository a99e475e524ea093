/**
 * Generates the JSON Schema of suite files, for editors, from the shapes that read them.
 *
 * usage: deno task schema
 */

import { loadAll } from "../lib/base/lazy.ts";
import { described, entriesOf, object } from "../lib/base/shape/combinators.ts";
import { name } from "../lib/base/shape/scalars.ts";
import type { Shape } from "../lib/base/shape/shape.ts";
import { REFERENCE_SCHEMA } from "../lib/core/assertions/_references.ts";
import type { Assertion } from "../lib/core/assertions/assertion.ts";
import { BUILT_IN } from "../lib/core/assertions/built_in.ts";
import { NO_FILES, Schemas } from "../lib/core/engine/schemas.ts";
import { caseShapes, headerShape } from "../lib/core/suite/format.ts";

export const SCHEMA_FILE: URL = new URL("../suite.schema.json", import.meta.url);

await loadAll(BUILT_IN.values());

function shapeOf({ description, config, named }: Assertion): Shape<unknown> {
  const one = described(description, config);
  return named ? described(description, entriesOf(name, one)) : one;
}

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
      checks:
        object(Object.fromEntries([...BUILT_IN].map(([key, { code }]) => [key, shapeOf(code)])))
          .schema,
      reference: REFERENCE_SCHEMA,
    },
  };
  return `${JSON.stringify(schema, null, 2)}\n`;
}

if (import.meta.main) Deno.writeTextFileSync(SCHEMA_FILE, suiteSchemaText());
