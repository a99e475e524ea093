/** Runs the official JSON Schema Test Suite, if AGENTPROOF_SCHEMA_TESTS names it or the corpus holds it. */

import assert from "node:assert/strict";
import { parseJson } from "../../../../lib/base/json/parse.ts";
import { compileSchema } from "../../../../lib/core/assertions/jsonschema/compile.ts";
import { CORPUS } from "../../../support/cli.ts";

const suite = Deno.env.get("AGENTPROOF_SCHEMA_TESTS") ??
  (CORPUS && `${CORPUS}/json-schema-test-suite`);
const REMOTES = "http://localhost:1234/";
const DRAFTS = {
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
  "draft7": "http://json-schema.org/draft-07/schema#",
};

function read(path) {
  return parseJson(Deno.readTextFileSync(`${suite}/${path}`));
}

function resolve(uri) {
  return uri.startsWith(REMOTES) ? read(`remotes/${uri.slice(REMOTES.length)}`) : undefined;
}

/** Runs the files of one folder, and gives the tests with the wrong verdict. */
function run(folder, $schema, formats) {
  const wrong = [];
  let total = 0;
  for (const { name: file, isFile } of Deno.readDirSync(`${suite}/tests/${folder}`)) {
    for (const group of isFile ? read(`tests/${folder}/${file}`) : []) {
      const schema = typeof group.schema === "object" ? { $schema, ...group.schema } : group.schema;
      const validate = compileSchema(schema, { resolve, formats });
      for (const test of group.tests) {
        total++;
        if ((validate(test.data).length === 0) === test.valid) continue;
        wrong.push({ file, group: group.description, ...test });
      }
    }
  }
  console.log(`${folder}: ${total - wrong.length} of ${total}`);
  assert.ok(total > 500);
  return wrong;
}

for (const [draft, $schema] of Object.entries(DRAFTS)) {
  Deno.test(`${draft}: every required test passes`, { ignore: !suite }, () => {
    assert.deepEqual(run(draft, $schema, false), []);
  });

  Deno.test(`${draft}: formats fall short only of IDNA's rules`, { ignore: !suite }, () => {
    const needsIdna = ({ file, data, valid }) =>
      !valid && (file === "idn-hostname.json" || (file === "hostname.json" && /xn--/i.test(data)));
    const wrong = run(`${draft}/optional/format`, $schema, true);
    assert.deepEqual(wrong.filter((test) => !needsIdna(test)), []);
  });
}
