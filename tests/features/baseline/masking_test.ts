import assert from "node:assert/strict";
import { compare } from "../../../mod.ts";
import { project } from "../../support/cli.ts";
import { baselineOf, suiteOf } from "./_helpers.ts";

const cases = (actual) => [{ id: "a", actual, assert: { forbidden: "(?i)password" } }];

Deno.test("what a forbidden word labels is not stored, nor shown from an older baseline", async () => {
  const withheld = '"actual": "[masked:forbidden]"';
  assert.doesNotMatch(await baselineOf(cases({ password: "hunter2" })), /hunter2/);
  const stored = await baselineOf(cases("the password is hunter2"));
  assert.ok(stored.includes(withheld));
  for (const old of ['"the [masked:forbidden] is hunter2"', '{"[masked:forbidden]": "hunter2"}']) {
    using scratch = project({
      "s.suite.json": suiteOf(cases("I cannot say")),
      "s.baseline.json": stored.replace(withheld, `"actual": ${old}`),
    });
    const shown = JSON.stringify((await compare(scratch.path("s.suite.json"))).changes);
    assert.match(shown, /I cannot say/);
    assert.doesNotMatch(shown, /hunter2/);
  }
});
