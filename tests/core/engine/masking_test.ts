import assert from "node:assert/strict";
import { checkValue, render } from "../../../mod.ts";
import { REPORT_FORMATS } from "../../../lib/core/reporters/check/formats.ts";
import { syntheticKey } from "../../support/keys.ts";
import { checked } from "../../support/suites.ts";

const numbered = (count, prefix) => Array.from({ length: count }, (_, index) => prefix + index);

/** What a failed `equals` shows as the actual value of `shown`. */
async function shown(actual, forbidden) {
  const { cases } = await checked({
    cases: [{ id: "a", actual, assert: { forbidden, equals: { shown: "other" } } }],
  });
  return cases[0].problems.find(({ rule }) => rule === "equals").evidence.find(({ label }) =>
    label === "actual"
  ).text;
}

Deno.test("a match is hidden out of its context, however many came before it", async () => {
  const actual = { list: [...numbered(300, "pw=word"), "pw=hunter2"], shown: "hunter2" };
  assert.equal(await shown(actual, "(?<=pw=)\\w+"), '"[masked:forbidden]"');
});

Deno.test("many matches withhold the texts that have them, and leave other text readable", async () => {
  const actual = { list: numbered(300, "pw=word"), shown: "see pw=word299 here" };
  assert.equal(await shown(actual, "pw=\\w+"), '"[masked:forbidden]"');
  assert.equal(await shown({ ...actual, shown: "see here" }, "pw=\\w+"), '"see here"');
});

Deno.test("past 10,000 matches in one text, the rest of it is hidden", async () => {
  const actual = { shown: `${"7".repeat(10_000)} and 7 more` };
  assert.equal(await shown(actual, "7"), '"[masked:forbidden]"');
});

Deno.test("what one trial leaked is shown in no other trial or case, earlier or later", async () => {
  const long = "Zq81-".repeat(60);
  const echo = (id) => ({
    id,
    actual: { said: "it is hunter2", hunter2: 1, long },
    tool_calls: [{ name: "f", args: { a: "hunter2" } }],
    assert: { equals: { "*": "masked" }, max_tool_calls: 0 },
  });
  const { report, cases } = await checked({
    cases: [echo("before"), {
      id: "leaks",
      trials: [{ actual: "say hunter2" }, { actual: `pw=hunter2 pw=${long} pw=forbid` }],
      assert: { forbidden: "(?<=pw=)\\S+", equals: { $: "x" } },
    }, echo("after")],
  }, { samples: true });
  assert.deepEqual(cases[1].problems[0].evidence.map(({ text }) => text), [
    '"x"',
    '"say [masked:forbidden]"',
  ]);
  for (const format of Object.keys(REPORT_FORMATS)) {
    assert.doesNotMatch(await render(report, format, { verbose: true }), /hunter2|Zq81/, format);
  }
});

Deno.test("a credential that only its key gives away is masked in every check's evidence", () => {
  const secret = syntheticKey("mistral-api-key").slice(-32);
  const actual = { MISTRAL_API_KEY: secret, note: `it is ${secret}` };
  const { problems } = checkValue(actual, { equals: { $: 1, MISTRAL_API_KEY: 1, note: 1 } });
  assert.equal(problems.length, 3);
  assert.ok(!JSON.stringify(problems).includes(secret));
});

Deno.test("what a forbidden word labels is withheld in every format", async () => {
  const outputs = [
    "the password is hunter2",
    "Password:\nhunter2",
    { password: "hunter2" },
    { Passwords: { old: ["hunter2"] } },
    [{ name: "password", value: "hunter2" }],
    '{"password": "hunter2"}',
  ];
  for (const actual of outputs) {
    const { report } = await checked({
      cases: [{
        id: "a",
        actual,
        tool_calls: [{ name: "f", args: { sent: actual } }],
        assert: { forbidden: "(?i)password", equals: { $: "x", "*": "x" }, max_tool_calls: 0 },
      }],
    }, { samples: true });
    for (const format of Object.keys(REPORT_FORMATS)) {
      assert.doesNotMatch(await render(report, format, { verbose: true }), /hunter2/, format);
    }
  }
});

Deno.test("a column that is named like a secret is masked wherever it is mapped", async () => {
  const secret = ["gw7", "Hq2", "Lm9", "Xv4", "Tz8", "cR5", "nB1", "Ky6"].join("");
  const defaults = { assert: { equals: { $: "x" } } };
  const map = { actual: "api_key" };
  const suites = [
    { defaults, cases: [{ id: "a" }], recordings: { files: "r.csv", map } },
    { defaults, cases: { files: "r.csv", map } },
    {
      defaults,
      cases: { files: "r.csv", map: { input: "api_key" } },
      recordings: { files: "r.csv", map: { actual: "copy" } },
    },
  ];
  for (const suite of suites) {
    const { cases } = await checked({
      "a.suite.json": suite,
      "r.csv": `id,api_key,copy\na,${secret},${secret}\n`,
    });
    assert.equal(cases[0].problems[0].evidence.at(-1).text, '"[masked:named-secret]"');
  }
});

Deno.test("a signed header is a credential until all that signs it is blanked", () => {
  const secret = ["9f3c", "71ab", "e04d", "5c28", "b6a1"].join("");
  const passes = (Authorization) =>
    checkValue({ headers: { Authorization } }, { no_secrets: true }).status === "passed";
  const aws = "AWS4-HMAC-SHA256 Credential=<KEY_ID>/<DATE>/s3, SignedHeaders=host;x-amz-date";
  assert.ok(passes(`${aws}, Signature=<SIGNATURE>`));
  assert.ok(passes('Digest username="ann", response="REDACTED"'));
  assert.ok(!passes(`${aws}, Signature=${secret}`));
  assert.ok(!passes(`OAuth oauth_token="${secret}", oauth_signature="REDACTED"`));
});
