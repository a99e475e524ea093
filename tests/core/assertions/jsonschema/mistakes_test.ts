import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DEFAULT_DIALECT, dialectOf } from "../../../../lib/core/assertions/jsonschema/_dialect.ts";
import { compileSchema, SchemaError } from "../../../../lib/core/assertions/jsonschema/compile.ts";
import { DRAFT_2019, DRAFT_2020, DRAFT_7, mistakes } from "./_helpers.ts";

Deno.test("every mistake is reported at once, even where nothing refers", () => {
  const schema = {
    type: "strng",
    properties: { a: "string", b: { required: true } },
    patternProperties: { "\\_": true },
    additionalProperties: false,
    $defs: { unused: { $ref: "#/$defs/unsued" } },
  };
  assert.deepEqual(mistakes(schema), [
    {
      message: `"type" must be a type's name or a list of distinct ones`,
      at: ["type"],
      help: 'did you mean "string"?',
    },
    { message: "a schema must be an object, true or false, not text", at: ["properties", "a"] },
    {
      message: '"required" must be a list of distinct key names',
      at: ["properties", "b", "required"],
      help: 'list the key in "required" of the object that holds it',
    },
    {
      message: "invalid pattern: invalid escape",
      at: ["patternProperties", "\\_"],
      help: "remove the backslash from \\_, which needs none",
    },
    {
      message: '"$ref" leads nowhere: "#/$defs/unsued"',
      at: ["$defs", "unused", "$ref"],
      help: 'did you mean "#/$defs/unused"?',
    },
  ]);
});

Deno.test("a keyword of the wrong form is a mistake at that keyword", () => {
  const settings = {
    minLength: -1,
    maxItems: 1.5,
    multipleOf: 0,
    exclusiveMinimum: true,
    enum: "a",
    anyOf: [],
    items: [{}],
    required: ["a", "a"],
    dependentRequired: { a: "b" },
    pattern: "(",
    $id: "a#b",
    $anchor: "1",
    $ref: "#%",
  };
  for (const [keyword, setting] of Object.entries(settings)) {
    assert.deepEqual(mistakes({ [keyword]: setting }).map(({ at }) => at), [[keyword]]);
  }
});

Deno.test("a mistake in another document names it", () => {
  assert.deepEqual(mistakes({ $ref: "urn:a" }, { resolve: () => ({ minimum: "1" }) }), [
    { message: '"minimum" must be a number', at: ["minimum"], document: "urn:a" },
  ]);
});

Deno.test("a reference to an unknown document says how to supply it", () => {
  const [{ help }] = mistakes({ $ref: "https://example.com/a.json#/b" });
  assert.equal(help, 'nothing is fetched; add "https://example.com/a.json" to "schemas"');
});

Deno.test("an unknown draft or required vocabulary is refused", () => {
  const draft4 = { $schema: "http://json-schema.org/draft-04/schema#", exclusiveMinimum: true };
  assert.deepEqual(mistakes(draft4).map(({ at }) => at), [["$schema"]]);
  const resolve = () => ({ $vocabulary: { "urn:units": true } });
  assert.match(
    mistakes({ $schema: "urn:meta" }, { resolve })[0].message,
    /vocabulary: "urn:units"/,
  );
});

Deno.test("an id or anchor cannot name two schemas", () => {
  for (const name of [{ $id: "urn:a" }, { $anchor: "a" }]) {
    const found = mistakes({ $defs: { a: name, b: { ...name, type: "null" } } });
    assert.deepEqual(found.map(({ at }) => at), [["$defs", "b", ...Object.keys(name)]]);
  }
});

Deno.test("a cycle that never enters the value is refused at its reference", () => {
  const cycles = [
    [{ $ref: "#" }, ["$ref"]],
    [{ anyOf: [true, { not: { $ref: "#" } }] }, ["anyOf", 1, "not", "$ref"]],
    [{ $defs: { a: { $ref: "#/$defs/b" }, b: { $ref: "#/$defs/a" } } }, ["$defs", "b", "$ref"]],
    [{
      $dynamicAnchor: "a",
      allOf: [{ $id: "urn:a", $dynamicRef: "#a", $defs: { a: { $dynamicAnchor: "a" } } }],
    }, ["allOf", 0, "$dynamicRef"]],
  ];
  for (const [schema, at] of cycles) {
    const [mistake, ...others] = mistakes(schema);
    assert.match(mistake.message, /leads back to itself/);
    assert.deepEqual([mistake.at, others], [at, []]);
  }
});

Deno.test("any schema is either refused or gives a verdict that its negation reverses", async () => {
  const keywords = new Set([...DEFAULT_DIALECT.forms.keys(), ...dialectOf(2019).forms.keys()]);
  const scalar = fc.constantFrom(true, false, 1, "#", "#a", "a", "object", null);
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(fc.constantFrom(...keywords), tie("setting"), { maxKeys: 2 }),
    setting: fc.oneof(
      { maxDepth: 3 },
      scalar,
      tie("schema"),
      fc.array(tie("schema"), { maxLength: 2 }),
      fc.record({ a: tie("schema") }),
    ),
  }));
  const values = [1, "a", [], [1, [1]], { a: { a: 1 }, b: 1 }];
  let rejected = 0;
  const draft = fc.constantFrom(DRAFT_7, DRAFT_2019, DRAFT_2020);
  const property = fc.property(schema, draft, (keywords, $schema) => {
    const options = { resolve: (uri) => uri === "urn:a" ? { ...keywords, $schema } : undefined };
    try {
      const validate = compileSchema({ $ref: "urn:a" }, options);
      const negation = compileSchema({ not: { $ref: "urn:a" } }, options);
      for (const value of values) {
        assert.notEqual(validate(value).length > 0, negation(value).length > 0);
        rejected += validate(value).length;
      }
    } catch (error) {
      if (!(error instanceof SchemaError)) throw error;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 4000 });
  assert.ok(rejected > 50);
});
