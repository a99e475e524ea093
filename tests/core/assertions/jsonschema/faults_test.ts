import assert from "node:assert/strict";
import { compileSchema } from "../../../../lib/core/assertions/jsonschema/compile.ts";
import { faults } from "./_helpers.ts";

Deno.test("a fault names its place in the value and in the schema", () => {
  const validate = compileSchema({
    required: ["id"],
    properties: { lines: { items: { $ref: "urn:line#/$defs/price" } }, old: false },
  }, { resolve: () => ({ $defs: { price: { type: "number" } } }) });
  assert.deepEqual(validate({ lines: [1, "2"], old: null }), [
    { path: ["id"], keyword: "required", at: ["required"], message: "is missing" },
    {
      path: ["lines", 1],
      keyword: "type",
      at: ["$defs", "price", "type"],
      document: "urn:line",
      message: "must be a number, not text",
      actual: "2",
    },
    {
      path: ["old"],
      keyword: "properties",
      at: ["properties", "old"],
      message: "is not allowed",
      actual: null,
    },
  ]);
});

Deno.test("messages say what is wanted, and hold nothing of the value", () => {
  const cases = [
    [{ type: "integer" }, 7.5, "$ must be a whole number, not a fraction"],
    [{ enum: ["a", 1, null] }, "private", '$ must be "a", 1 or null'],
    [{ maximum: 5 }, 77, "$ must be at most 5"],
    [{ maxLength: 1 }, "private", "$ must have at most 1 character"],
    [{ pattern: "^a" }, "private", "$ must match /^a/"],
    [{ format: "date" }, "private", "$ must be a date such as 2025-01-31"],
    [{ contains: false }, [7], '$ must have at least 1 item matching "contains"'],
    [{ not: {} }, 7, '$ must not match the schema under "not"'],
    [{ oneOf: [{}, false, {}] }, 7, "$ must match only one oneOf branch, not 1 and 3"],
    [{ propertyNames: { pattern: "^a" } }, { b: 7 }, "b has a name that must match /^a/"],
    [
      { dependentRequired: { a: ["b"] } },
      { a: 7 },
      'b is missing (it is required when "a" is present)',
    ],
    [
      { properties: { total: {} }, additionalProperties: false },
      { totl: 7 },
      'totl is not allowed (did you mean "total"?)',
    ],
  ];
  for (const [schema, value, fault] of cases) assert.deepEqual(faults(schema, value), [fault]);
});

const pet = (kind, properties) => ({
  type: "object",
  properties: { kind: { const: kind }, size: { enum: ["s", "l"] }, ...properties },
  required: ["kind", ...Object.keys(properties)],
});
const PETS = {
  oneOf: [{ type: "null" }, { $ref: "#/$defs/cat" }, { $ref: "#/$defs/dog" }],
  $defs: { cat: pet("cat", {}), dog: pet("dog", { breed: { type: "string" }, age: true }) },
};

Deno.test("the branch whose discriminator matches is closest, however many its faults", () => {
  assert.deepEqual(faults(PETS, { kind: "dog", size: "m", breed: 1 }), [
    "age is missing (closest of 3 oneOf branches: 3)",
    'size must be "s" or "l" (closest of 3 oneOf branches: 3)',
    "breed must be text, not a number (closest of 3 oneOf branches: 3)",
  ]);
});

Deno.test("without a discriminator, the branch with the right keys is closest", () => {
  const anyOf = [{ required: ["a"] }, { properties: { b: { items: { type: "null" } } } }];
  assert.deepEqual(faults({ anyOf }, { b: [1, 2] }), [
    "b.0 must be null, not a number (closest of 2 anyOf branches: 2)",
    "b.1 must be null, not a number (closest of 2 anyOf branches: 2)",
  ]);
});

Deno.test("when no branch is close, one fault lists the choices", () => {
  const optional = (schema) => ({ anyOf: [schema, { type: "null" }] });
  assert.deepEqual(faults(PETS, { kind: "fox" }), ['kind must be "cat" or "dog"']);
  assert.deepEqual(faults(PETS, "cat"), ["$ must be null or an object, not text"]);
  assert.deepEqual(faults(optional({ type: "string", enum: ["a", "b"] }), "c"), [
    '$ must be "a", "b" or null',
  ]);
  assert.deepEqual(faults(optional({ type: "integer" }), 0.5), [
    "$ must be a whole number or null, not a fraction",
  ]);
});

Deno.test("a member with a fault is not called unevaluated as well", () => {
  const schema = { allOf: [{ properties: { a: { const: 1 } } }], unevaluatedProperties: false };
  assert.deepEqual(faults(schema, { a: 2, b: 2 }), ["a must be 1", "b is not allowed"]);
});

Deno.test("equal values in different places each have their fault", () => {
  const id = { $ref: "#/$defs/id" };
  const schema = { items: { allOf: [id, id] }, $defs: { id: { type: "string" } } };
  assert.deepEqual(faults(schema, [1, 1]), [
    "0 must be text, not a number",
    "1 must be text, not a number",
  ]);
});
