import assert from "node:assert/strict";
import { compileSchema } from "../../../../lib/core/assertions/jsonschema/compile.ts";
import { divides, DRAFT_2019, DRAFT_2020, DRAFT_7, faults } from "./_helpers.ts";

const from = (documents) => ({ resolve: (uri) => documents[uri] });

Deno.test("a reference follows pointers, anchors and ids", () => {
  const one = { const: 1 };
  const schemas = [
    { $ref: "#/$defs/a~1b%20~0", $defs: { "a/b ~": one } },
    { $ref: "#/components/schemas/0", components: { schemas: [one] } },
    { $ref: "#a", $defs: { a: { $anchor: "a", ...one } } },
    { $ref: "a.json", $defs: { a: { $id: "a.json", ...one }, copy: { $id: "a.json", ...one } } },
    { $schema: DRAFT_7, $ref: "#a", const: 2, definitions: { a: { $id: "#a", ...one } } },
  ];
  for (const schema of schemas) divides(schema, [1], [2]);
});

Deno.test("a document is asked for once, relative to the one that refers to it", () => {
  const documents = {
    "file:///s/parts/a.json": { $ref: "b.json#/$defs/b" },
    "file:///s/parts/b.json": { $defs: { b: { $id: "urn:b", const: 1 } } },
  };
  const asked = [];
  const resolve = (uri) => (asked.push(uri), documents[uri]);
  const allOf = [{ $ref: "urn:b" }, { $ref: "parts/a.json" }, { $ref: "./parts/a.json#" }];
  divides({ allOf }, [1], [2], { base: "file:///s/root.json", resolve });
  assert.deepEqual(asked, ["urn:b", ...Object.keys(documents)]);
});

Deno.test("documents that claim one id keep their own definitions", () => {
  const withValue = (value) => ({ $id: "urn:same", $defs: { a: { const: value } } });
  const other = { ...withValue(2), $ref: "#/$defs/a" };
  divides({ ...withValue(1), $ref: "urn:other" }, [2], [1], from({ "urn:other": other }));
});

Deno.test("an error in resolving passes through", () => {
  const resolve = () => {
    throw new RangeError();
  };
  assert.throws(() => compileSchema({ $ref: "urn:a" }, { resolve }), RangeError);
});

Deno.test("a dynamic reference takes the outermost anchor", () => {
  const drafts = [
    [{ $dynamicAnchor: "node" }, { $dynamicRef: "#node" }],
    [{ $schema: DRAFT_2019, $recursiveAnchor: true }, { $recursiveRef: "#" }],
  ];
  for (const [anchor, next] of drafts) {
    const options = from({ "urn:list": { ...anchor, properties: { next } } });
    const strict = { $ref: "urn:list", unevaluatedProperties: false };
    const value = { next: { extra: 1 } };
    assert.deepEqual(faults({ ...anchor, ...strict }, value, options), [
      "next.extra is not allowed",
    ]);
    assert.deepEqual(
      faults({ $schema: anchor.$schema ?? DRAFT_2020, ...strict }, value, options),
      [],
    );
  }
});

Deno.test("one value is judged afresh under other dynamic anchors", () => {
  const listOf = (type) => ({
    $id: `urn:${type}`,
    $ref: "urn:list",
    $defs: { item: { $dynamicAnchor: "item", type } },
  });
  const list = { items: { $dynamicRef: "#item" }, $defs: { item: { $dynamicAnchor: "item" } } };
  const schema = { anyOf: [listOf("string"), listOf("number")] };
  divides(schema, [["a"], [1]], [["a", 1]], from({ "urn:list": list }));
});

Deno.test("drafts are known by any spelling of their URI", () => {
  for (const $schema of [DRAFT_7, "https://json-schema.org/draft-06/schema", `${DRAFT_2019}#`]) {
    divides({ $schema, items: [{ const: 1 }] }, [[1, 2]], [[2]]);
  }
});

Deno.test("a custom metaschema chooses the vocabularies", () => {
  const $vocabulary = {
    "https://json-schema.org/draft/2020-12/vocab/applicator": true,
    "urn:optional": false,
  };
  const schema = { $schema: "urn:meta", properties: { a: false }, required: ["b"] };
  divides(schema, [{}], [{ a: 1 }], from({ "urn:meta": { $vocabulary, $ref: "urn:unread" } }));
});

Deno.test("the official metaschemas are built in, and can be extended", () => {
  divides({ $ref: DRAFT_7 }, [true, { items: [{}] }], [1, { items: [{ minLength: -1 }] }]);
  assert.deepEqual(faults({ $ref: DRAFT_2020 }, { properties: { a: { required: true } } }), [
    "properties.a.required must be a list of distinct key names",
  ]);
  const titled = { $dynamicAnchor: "meta", $ref: DRAFT_2020, required: ["title"] };
  assert.deepEqual(faults(titled, { title: "a", not: {} }), ["not.title is missing"]);
});
