import assert from "node:assert/strict";
import * as fc from "fast-check";
import { sanitize } from "../../../lib/features/sanitize/sanitize.ts";
import { findCredentials } from "../../../lib/core/secrets/credentials.ts";
import { utf16 } from "../scan/_repository.ts";
import { jsonLines, project } from "../../support/cli.ts";
import { SYNTHETIC_RULES, syntheticKey } from "../../support/keys.ts";

async function sanitized(content, options = {}) {
  using folder = project({ in: content });
  await sanitize(folder.path("in"), { ...options, output: folder.path("out") });
  return folder.read("out");
}

Deno.test("all but the sensitive text stays as it was written", async () => {
  const document = (email) =>
    `\r\n{ "id":12345678901234567890, "ids": [1.0, 1E+2, -0, 4111111111111111],\r\n\t"a": 1, "a": 2,` +
    ` "__proto__": "caf\\u00e9 \\ud83d\\ude00\\n${email}\\/\\"" }`;
  assert.equal(await sanitized(document("ann\\u0040example.com")), document("[email-1]"));
  const lines = (email) => `"${email}"\r\n\n[]\n"${email}"`;
  assert.equal(await sanitized(lines("ann@example.com")), lines("[email-1]"));
});

Deno.test("equal values stay equal and different ones different, in keys too", async () => {
  const record = (a, b) => ({ [a]: `from ${b}`, [b]: [a] });
  assert.equal(
    await sanitized(jsonLines([record("a@x.io", "b@x.io"), record("b@x.io", "a@x.io")])),
    jsonLines([record("[email-1]", "[email-2]"), record("[email-2]", "[email-1]")]),
  );
});

Deno.test("what a label gives away is replaced wherever it stands in the file", async () => {
  const [key, token] = [1, 2].map(() => crypto.randomUUID().replaceAll("-", ""));
  const records = [
    { user: `Use ${key} for 5558675309.`, to: 5558675309, order: 155586753091, mode: "disabled" },
    { api_key: key, phone: "5558675309", url: "/?q=Jane%20Doe", name: "Jane Doe" },
    {
      headers: { authorization: `Bearer 1|${token}`, cookie: "ads=disabled" },
      error: `1|${token}`,
    },
  ];
  const options = { patterns: ["Jane Doe"] };
  const text = await sanitized(jsonLines(records), options);
  assert.deepEqual([key, token, "Jane"].filter((each) => text.includes(each)), []);
  const [first, second] = text.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(first, {
    ...records[0],
    user: `Use ${second.api_key} for [phone-1].`,
    to: "[phone-1]",
  });
  assert.equal(await sanitized(text, options), text);
});

Deno.test("no kind of credential survives, and a second pass changes nothing", async () => {
  const keys = SYNTHETIC_RULES.map((rule) => syntheticKey(rule));
  const once = await sanitized({ keys, encoded: keys.map(btoa), text: "a@x.io 415-555-2671" });
  assert.deepEqual(findCredentials(once), []);
  JSON.parse(once).keys.forEach((text, at) => assert(text.includes(`[${SYNTHETIC_RULES[at]}-`)));
  assert.equal(await sanitized(once, { patterns: ["email-\\d"] }), once);
});

Deno.test("JSON inside a string is still JSON", async () => {
  const call = (card, to) => ({
    arguments: JSON.stringify({ card_number: card, note: `\n${to}` }),
  });
  assert.deepEqual(
    JSON.parse(await sanitized(call(4111111111111111, "ann@example.com"))),
    call("[card-1]", "[email-1]"),
  );
});

Deno.test("a key says what a bare value is", async () => {
  const secret = syntheticKey("aws-secret-access-key").slice(-40);
  const record = { phone: 4155552671, ssn: "123456789", id: 4155552672, SecretAccessKey: secret };
  const { SecretAccessKey, ...rest } = JSON.parse(await sanitized(record));
  assert.deepEqual(rest, { phone: "[phone-1]", ssn: "[ssn-1]", id: 4155552672 });
  assert.match(SecretAccessKey, /^\[aws-secret-access-key-\w{12}\]$/);
});

Deno.test("a number goes when no_pii would fail it, and a repeated key hides nothing", async () => {
  const record = (a, b, c) =>
    `{"n": ${a}, "phone": ${b}, "ssn": ${c}, "ssn": 1, "id": 4111111111111111}`;
  assert.equal(
    await sanitized(record("4111111111111111", "4155552671.0", "536228145")),
    record('"[card-1]"', '"[phone-1]"', '"[ssn-1]"'),
  );
});

Deno.test("a key in a list of lines gets its one placeholder, and the list its length", async () => {
  const key = syntheticKey("private-key");
  const [placeholder] = JSON.parse(await sanitized([key]));
  const lines = `k = """${key}"""\nto("ann@example.com")`.split(/(?<=\n)/);
  const clean = [`k = """${placeholder}`, ...Array(13).fill(""), '"""\n', 'to("[email-1]")'];
  assert.deepEqual(JSON.parse(await sanitized({ source: lines })), { source: clean });
  assert.deepEqual(JSON.parse(await sanitized([...lines, {}])), [...clean, {}]);
});

Deno.test("placeholders hold across files: a token's always, personal data's under a key", async () => {
  const last = async (values, key) => JSON.parse(await sanitized(values, { key })).at(-1);
  const [a, b] = [syntheticKey("npm-token", 1), syntheticKey("npm-token", 2)];
  assert.equal(await last([a, b]), await last([b]));
  assert.equal(await last(["a@x.io", "b@x.io"], "k"), await last(["b@x.io"], "k"));
  assert.notEqual(await last(["b@x.io"], "k"), await last(["b@x.io"], "other"));
});

Deno.test("new values keep clear of placeholders that are there already", async () => {
  assert.equal(await sanitized('"b@x.io"\n"[email-1]"\n'), '"[email-2]"\n"[email-1]"\n');
});

Deno.test("the user's patterns replace text, and a number only as a whole", async () => {
  const patterns = ["(?i)cust-\\d+", "9\\d{3}", "x*"];
  assert.equal(
    await sanitized('["for CUST-7", 9001, 190011]', { patterns }),
    '["for [pattern-1]", "[pattern-2]", 190011]',
  );
});

Deno.test("a byte order mark and UTF-16 read like UTF-8", async () => {
  for (const content of ['\ufeff["é a@x.io"]', utf16('\ufeff["é a@x.io"]')]) {
    assert.equal(await sanitized(content), '["é [email-1]"]');
  }
});

Deno.test("any JSON around a secret comes through unchanged", async () => {
  await fc.assert(
    fc.asyncProperty(fc.jsonValue(), fc.string({ unit: "binary" }), async (value, text) => {
      const record = (email) => JSON.stringify([value, `${text} ${email} ${text}`], null, 1);
      assert.equal(await sanitized(record("ann@example.com")), record("[email-1]"));
    }),
    { seed: 5, numRuns: 100 },
  );
});

Deno.test("a file that is not JSON is refused before anything is written", async () => {
  const content = `${'"a@x.io"\n'.repeat(20_000)}{"key": ${syntheticKey()}}\n`;
  using folder = project({ in: content });
  for (const options of [{ inPlace: true }, { output: () => assert.fail("it was written") }]) {
    await assert.rejects(
      sanitize(folder.path("in"), options),
      ({ message }) => /in:20001:9: /.test(message) && !message.includes("sk-"),
    );
  }
  assert.equal(folder.read("in"), content);
});

Deno.test("a folder is refused with the same cure wherever the output is to go", async () => {
  using folder = project({});
  for (const options of [{ inPlace: true }, { output: () => assert.fail("it was written") }]) {
    await assert.rejects(
      sanitize(folder.root, options),
      ({ diagnostics: [{ help }] }) => help === "name a file",
    );
  }
});

Deno.test("a setting, a plain word or a dummy is replaced only where it has its label", async () => {
  const bare = {
    id: "development",
    model: "gpt-4o-mini-2024-07-18",
    user: 10482913,
    n: "0.0000000000",
  };
  const labelled = {
    headers: { cookie: `user_id=${bare.user}; model=${bare.model}` },
    url: ["postgres://app", "development@db.internal/shop"].join(":"),
    phone: "0000000000",
  };
  const [first, second] = (await sanitized(jsonLines([bare, labelled]))).split("\n");
  assert.deepEqual(JSON.parse(first), bare);
  assert.doesNotMatch(second, /development|10482913/);
});
