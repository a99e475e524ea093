import assert from "node:assert/strict";
import { project } from "../support/cli.ts";

Deno.test("a report does not replace a schema that the suite reads", async () => {
  using scratch = project({
    "a.suite.json": { cases: [{ id: "a", actual: {}, assert: { schema: "schema.json" } }] },
    "schema.json": '{"type": "object"}',
  });
  const { code, stderr } = await scratch.run(["check", "a.suite.json", "-o", "schema.json"]);
  assert.equal(code, 2);
  assert.match(stderr, /would overwrite schema\.json/);
  assert.equal(scratch.read("schema.json"), '{"type": "object"}');
});
