/** Sizes at which a recursive, quadratic or exponential validator would not finish. */

import assert from "node:assert/strict";
import { MAX_DEPTH } from "../../../../lib/base/json/value.ts";
import { compileSchema } from "../../../../lib/core/assertions/jsonschema/compile.ts";
import { UndecidedPattern } from "../../../../lib/base/regex/pattern.ts";
import { divides, DRAFT_2020, faults, nested } from "./_helpers.ts";

for (const keyword of ["anyOf", "oneOf"]) {
  Deno.test(`a recursive ${keyword} judges the deepest value`, () => {
    // The discriminator comes last, so each branch goes all the way down before it fails.
    const branch = (op) => ({
      type: "object",
      allOf: [{ properties: { of: { $ref: "#" }, op: { const: op } } }],
      unevaluatedProperties: false,
    });
    const validate = compileSchema({ [keyword]: [branch("-"), branch("+"), { type: "number" }] });
    const around = (innermost) => nested(MAX_DEPTH, innermost, (of) => ({ of, op: "+" }));
    assert.deepEqual(validate(around(1)), []);
    const [fault, ...others] = validate(around("1"));
    assert.deepEqual(others, []);
    assert.deepEqual(fault.path, Array(MAX_DEPTH).fill("of"));
    assert.equal(fault.message, "must be an object or a number, not text");
    assert.deepEqual(fault.notes, [`closest of 3 ${keyword} branches: 2`]);
  });
}

Deno.test("a long chain of doubled references gives one fault", () => {
  const $defs = { 5000: { type: "null" } };
  for (let index = 0; index < 5000; index++) {
    $defs[index] = { allOf: Array(2).fill({ $ref: `#/$defs/${index + 1}` }) };
  }
  assert.deepEqual(faults({ $ref: "#/$defs/0", $defs }, 1), ["$ must be null, not a number"]);
});

Deno.test("the deepest schema compiles, and is valid under the metaschema", () => {
  const schema = nested(MAX_DEPTH - 1, { const: 1 }, (items) => ({ items }));
  const around = (innermost) => nested(MAX_DEPTH - 1, innermost, (item) => [item]);
  divides(schema, [around(1)], [around(2)]);
  assert.deepEqual(faults({ $ref: DRAFT_2020 }, schema), []);
});

Deno.test("uniqueItems and enum take long lists", () => {
  const items = Array.from({ length: 60_000 }, (_, id) => id % 2 ? { id } : id);
  const schema = { uniqueItems: true, items: { enum: items } };
  assert.deepEqual(faults(schema, [...items, { id: 1 }]), ["60000 repeats an earlier item"]);
});

Deno.test("a pattern gives its verdict or says that it cannot", () => {
  const text = `${"a".repeat(100)}!`;
  assert.equal(faults({ pattern: "^(a+)+$" }, text).length, 1);
  assert.throws(() => faults({ not: { pattern: "^(a+)+\\1$" } }, text), UndecidedPattern);
});
