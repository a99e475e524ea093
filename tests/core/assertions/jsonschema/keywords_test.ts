import assert from "node:assert/strict";
import * as fc from "fast-check";
import { jsonEquals } from "../../../../lib/base/json/equals.ts";
import { parseJson } from "../../../../lib/base/json/parse.ts";
import { divides, DRAFT_2019, DRAFT_7, faults } from "./_helpers.ts";

const BIG = 2n ** 63n;

/** A schema, values that it accepts, and values that it rejects. */
const KEYWORDS = {
  "true": [true, [null, {}], []],
  "false": [false, [], [null, {}]],
  "unknown keywords": [{ nullable: 1, "x-a": { type: 5 }, type: "null" }, [null], [0]],
  "type": [{ type: ["integer", "null"] }, [1, BIG, 1e30, null], [1.5, "1", true, []]],
  "const": [{ const: { a: [1], b: 2 } }, [{ b: 2, a: [1] }], [{ a: [true], b: 2 }]],
  "enum": [{ enum: [0, BIG, "a", [1]] }, [-0, 2 ** 63, BIG, [1n]], [false, "0", BIG + 1n, "[1]"]],
  "bounds": [{ minimum: 1, exclusiveMaximum: BIG }, [1, BIG - 1n, "0"], [0.5, BIG]],
  "other bounds": [{ exclusiveMinimum: 1, maximum: 2 }, [2], [1, 2.1, BIG]],
  "multipleOf 0.1": [{ multipleOf: 0.1 }, [0.3, -4.1, 1e308, BIG], [0.35, 0.1 + 0.2, 1e-7]],
  "multipleOf 0.01": [{ multipleOf: 0.01 }, [19.99, 0], [19.999]],
  "multipleOf 2": [{ multipleOf: 2 }, [BIG, -4], [BIG + 1n, 3, 2.5]],
  "lengths": [{ minLength: 2, maxLength: 2 }, ["😀😀", 1], ["😀", "abc"]],
  "pattern": [{ pattern: "\\p{Lu}\\d$" }, ["aÉ1", 1], ["É1\n", "É১"]],
  "counts of items": [{ minItems: 1, maxItems: 2 }, [[1], ""], [[], [1, 2, 3]]],
  "counts of keys": [{ minProperties: 1, maxProperties: 1 }, [{ a: 1 }, []], [{}, { a: 1, b: 1 }]],
  "uniqueItems": [{ uniqueItems: true }, [[1, "1", true], [BIG, BIG + 1n]], [[BIG, 2 ** 63]]],
  "prefixItems": [{ prefixItems: [{ const: 1 }], items: { const: 2 } }, [[1, 2]], [[2], [1, 1]]],
  "contains": [{ contains: { const: 1 } }, [[0, 1]], [[], [0]]],
  "counted contains": [
    { contains: { const: 1 }, minContains: 2, maxContains: 2 },
    [[1, 0, 1]],
    [[1], [1, 1, 1]],
  ],
  "three kinds of properties": [
    {
      properties: { a: { const: 1 } },
      patternProperties: { "^x": { const: 2 } },
      additionalProperties: { const: 3 },
    },
    [{ a: 1, x1: 2, b: 3 }],
    [{ a: 3 }, { x1: 3 }, { b: 1 }],
  ],
  "dependentRequired": [{ dependentRequired: { a: ["b"] } }, [{ b: 1 }], [{ a: 1 }]],
  "dependentSchemas": [{ dependentSchemas: { a: false } }, [{ b: 1 }], [{ a: 1 }]],
  "dependencies": [{ dependencies: { a: ["b"], c: false } }, [{ b: 1 }], [{ a: 1 }, { c: 1 }]],
  "allOf and not": [{ allOf: [{ minimum: 1 }, { not: { const: 2 } }] }, [1], [0, 2]],
  "oneOf": [{ oneOf: [{ multipleOf: 2 }, { multipleOf: 3 }] }, [2, 3], [5, 6]],
  "if": [{ if: { minimum: 0 }, then: { const: 1 }, else: { const: -1 } }, [1, -1], [2, -2]],
  "unevaluatedProperties": [
    {
      anyOf: [{ properties: { a: { const: 1 } } }, { properties: { b: true } }],
      unevaluatedProperties: false,
    },
    [{ a: 1, b: 1 }],
    [{ a: 2, b: 1 }, { c: 1 }],
  ],
  "unevaluatedItems": [
    { allOf: [{ prefixItems: [true] }], contains: { const: 1 }, unevaluatedItems: false },
    [[0, 1, 1]],
    [[0, 1, 2]],
  ],
  "2019-09: contains evaluates nothing": [
    { $schema: DRAFT_2019, items: [true], contains: { const: 1 }, unevaluatedItems: false },
    [[1]],
    [[0, 1]],
  ],
  "draft 7: tuples": [
    { $schema: DRAFT_7, items: [{ const: 1 }], additionalItems: false, prefixItems: [false] },
    [[1]],
    [[2], [1, 1]],
  ],
};

for (const [name, [schema, valid, invalid]] of Object.entries(KEYWORDS)) {
  Deno.test(`keywords: ${name}`, () => divides(schema, valid, invalid));
}

Deno.test("inherited names are ordinary keys", () => {
  const schema = parseJson(`{
    "properties": {"__proto__": {"type": "number"}, "toString": false},
    "required": ["__proto__"], "additionalProperties": false, "constructor": 1, "format": "valueOf"
  }`);
  assert.deepEqual(faults(schema, parseJson('{"__proto__": 1}')), []);
  assert.deepEqual(faults(schema, { constructor: 1 }), [
    "__proto__ is missing",
    "constructor is not allowed",
  ]);
  assert.deepEqual(faults(schema, parseJson('{"__proto__": {}}')), [
    "__proto__ must be a number, not an object",
  ]);
});

Deno.test("uniqueItems agrees with comparing every pair", async () => {
  const scalar = fc.constantFrom(0, -0, 1, 1n, "1", true, null, BIG, 2 ** 63, BIG + 1n);
  const keyed = fc.dictionary(fc.constantFrom("a", "b"), scalar);
  const item = fc.oneof(scalar, keyed, fc.array(scalar, { maxLength: 2 }));
  const property = fc.property(fc.array(item, { maxLength: 40, size: "max" }), (items) => {
    const expected = items.flatMap((item, index) =>
      items.slice(0, index).some((other) => jsonEquals(item, other))
        ? [`${index} repeats an earlier item`]
        : []
    );
    assert.deepEqual(faults({ uniqueItems: true }, items), expected);
  });
  await fc.assert(property, { seed: 1 });
});
