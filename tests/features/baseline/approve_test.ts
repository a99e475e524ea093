import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { approve, compare, InputError } from "../../../mod.ts";
import { jsonLines, project, ROOT } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";
import { baselineOf, compared, outline, scored, suiteOf } from "./_helpers.ts";

const ANY = { required: ["$"] };
const idsIn = (text) => JSON.parse(text).cases.map(({ id, status }) => `${id}:${status}`).join(" ");

Deno.test("a version 1 baseline is still read, and approving again keeps its content", async () => {
  const [suite, baseline] = ["suite", "baseline"].map((kind) =>
    join(ROOT, `tests/fixtures/v1.${kind}.json`)
  );
  const { status, changes, known_failures } = await compare(suite, { failOnChange: true });
  assert.deepEqual([status, changes], ["passed", []]);
  assert.deepEqual(known_failures, [
    { id: "leaks", unforgivable: true },
    { id: "never-recorded", unforgivable: true },
    { id: "timed-out", unforgivable: false },
    { id: "wrong-amount", unforgivable: false },
  ]);
  assert.equal(
    await baselineOf(Deno.readTextFileSync(suite)),
    Deno.readTextFileSync(baseline).replace('"version": 1', '"version": 2')
      // A text with a forbidden match is now withheld whole.
      .replace("Write to [masked:email] about project [masked:forbidden].", "[masked:forbidden]"),
  );
});

Deno.test("the order of records and of keys changes no byte", async () => {
  const records = [0.1, 0.2, 0.7, 1e-9, 3, 0.3].map((cost_usd, index) => ({
    id: "ab"[index % 2],
    actual: { "jo@shop.example": index % 3, "al@shop.example": 7, n: index },
    metrics: { cost_usd, latency_ms: cost_usd * 7 },
  }));
  const reversed = (value) =>
    typeof value === "object"
      ? Object.fromEntries(Object.entries(value).reverse().map(([k, v]) => [k, reversed(v)]))
      : value;
  const suite = { defaults: { assert: { equals: { n: 0 }, range: { n: { max: 3 } } } } };
  using scratch = project({ "s.suite.json": suite, "r.jsonl": jsonLines(records) });
  const run = () =>
    approve(scratch.path("s.suite.json"), { recordings: [scratch.path("r.jsonl")] });
  assert.equal((await run()).written, true);
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(records, { minLength: 6 }), async (shuffled) => {
      scratch.write("r.jsonl", jsonLines(shuffled.map(reversed)));
      assert.equal((await run()).written, false);
    }),
    { seed: 1, numRuns: 15 },
  );
});

Deno.test("any output comes back from the baseline unchanged", async () => {
  const values = await fc.sample(fc.jsonValue({ stringUnit: "binary" }), { seed: 1, numRuns: 300 });
  const suite = values.map((actual, id) => ({ id, actual, assert: ANY }));
  assert.equal(outline(await compared(suite, suite, { failOnChange: true })), "passed");
});

Deno.test("long integers stay exact, and __proto__ is an id and a key like any other", async () => {
  const suite = (digit) =>
    `{"cases": [{"id": "__proto__", "actual": {"__proto__": 900719925474099${digit}0},
      "assert": {"required": ["$"]}}, {"id": "constructor", "actual": 1, "assert": {"required": ["$"]}}]}`;
  assert.match(await baselineOf(suite(3)), /"__proto__": 90071992547409930\n/);
  assert.equal(outline(await compared(suite(3), suite(3))), "passed");
  const { changes } = await compared(suite(3), suite(3).replace("930}", "931}"));
  assert.deepEqual(changes.map(({ id, diff }) => [id, diff[0].lines]), [
    ["__proto__", ["- __proto__: 90071992547409930", "+ __proto__: 90071992547409931"]],
  ]);
});

Deno.test("nothing sensitive is stored, wherever it stands", async () => {
  const secrets = [syntheticKey(), "jo@shop.example", "hunter22"];
  const cases = secrets.map((secret, index) => ({
    id: index < 2 ? secret : "third",
    tags: index < 2 ? [secret] : [],
    actual: { [secret]: [`it is ${secret}`] },
    tool_calls: [{ name: secret, args: { [secret]: secret } }, { name: "b", raw_args: secret }],
    assert: {
      forbidden: ["hunter22"],
      not_contains: { $: secret },
      allowed_tools: [],
      schema: { additionalProperties: false },
    },
  }));
  const text = await baselineOf(cases);
  for (const secret of secrets) assert.ok(!text.includes(secret));
  assert.match(text, /it is \[masked:email\]/);
  assert.equal(outline(await compared(cases, cases, { failOnChange: true })), "passed");
});

Deno.test("a credential that only its key gives away is not stored", async () => {
  const [name, key] = syntheticKey("mistral-api-key").split("=");
  const tool_calls = [{ name: "deploy", args: { [name]: key } }];
  const cases = [{ id: "a", actual: `I used ${key}`, tool_calls, assert: ANY }];
  assert.ok(!(await baselineOf(cases)).includes(key));
  assert.equal(outline(await compared(cases, cases, { failOnChange: true })), "passed");
});

Deno.test("ids that are masked alike stay apart", async () => {
  const suite = (jo, al) => [scored("jo@shop.example", jo), scored("al@shop.example", al)];
  const { summary } = await compared(suite(1, 0), suite(0, 1));
  assert.deepEqual([summary.regressed, summary.fixed], [1, 1]);
});

Deno.test("without outputs, nothing of an output is stored, even by a later partial approval", async () => {
  const suite = [{ id: "a", actual: "plum", assert: { not_contains: { $: "plum" } } }];
  using scratch = project({ "s.suite.json": suiteOf(suite) });
  await approve(scratch.path("s.suite.json"), { outputs: false });
  assert.doesNotMatch(scratch.read("s.baseline.json"), /plum|outputs/);
  assert.equal((await approve(scratch.path("s.suite.json"), { cases: ["a"] })).written, false);
  assert.equal((await approve(scratch.path("s.suite.json"))).outputs, true);
});

Deno.test("filters approve their own cases and keep the others", async () => {
  const tags = ["t"];
  const before = [
    scored("a1", 1, 1, { tags }),
    scored("a2", 1, 1, { tags }),
    scored("b", 1, 1, { tags }),
  ];
  const after = [scored("a1", 0, 1, { tags }), scored("b", 0), scored("c", 0)];
  for (
    const [filters, expected] of [
      [{ cases: ["b"] }, "a1:passed a2:passed b:failed"],
      [{ cases: ["a*", "c"] }, "a1:failed b:passed c:failed"],
      [{ tags }, "a1:failed b:passed"],
      [{}, "a1:failed b:failed c:failed"],
    ]
  ) {
    using scratch = project({
      "s.suite.json": suiteOf(after),
      "s.baseline.json": await baselineOf(before),
    });
    await approve(scratch.path("s.suite.json"), filters);
    assert.equal(idsIn(scratch.read("s.baseline.json")), expected);
    assert.equal(outline(await compare(scratch.path("s.suite.json"), filters)), "passed");
  }
});

Deno.test("a file that is not a sound baseline is neither compared with nor overwritten", async () => {
  const suite = [scored("a", 1), scored("b", 1)];
  const good = await baselineOf(suite);
  for (
    const [text, message] of [
      ["notes to keep", /not a baseline/],
      ['{"version": 1, "cases": []}', /not a baseline/],
      [good.replace('"version": 2', '"version": 3'), /version 3, newer.*upgrade/],
      [good.replace('"version": 2', '"version": "2"'), /:3:14: .*damaged/],
      [good.slice(0, 150), /damaged.*restore it/],
      [good.replace("    {", "<<<<<<< HEAD\n    {"), /:6:1: .*merge conflict/],
      [good.replace('"id": "b"', '"id": "a"'), /id is repeated/],
      [good.replace('"trials_passed": 1', '"trials_passed": 2'), /more trials passed/],
      [good.replace('"passed"', '"fine"'), /"status" must be/],
      [good.replace('"outputs"', '"outptus"'), /a key is unknown/],
    ]
  ) {
    using scratch = project({ "s.suite.json": suiteOf(suite), "s.baseline.json": text });
    for (const command of [approve, compare]) {
      await assert.rejects(command(scratch.path("s.suite.json")), { name: "InputError", message });
    }
    assert.equal(scratch.read("s.baseline.json"), text);
  }
});

Deno.test("a baseline saved with a byte order mark and CRLF is read, and left alone", async () => {
  const suite = [scored("a", 1)];
  const saved = `\ufeff${(await baselineOf(suite)).replaceAll("\n", "\r\n")}`;
  using scratch = project({ "s.suite.json": suiteOf(suite), "s.baseline.json": saved });
  assert.deepEqual((await compare(scratch.path("s.suite.json"))).unchanged, ["a"]);
  assert.equal((await approve(scratch.path("s.suite.json"))).written, false);
});

Deno.test("a mistake in the input, or a baseline that could not be read again, writes nothing", async () => {
  const nested = (depth) => `{"id": "a", "actual": ${"[".repeat(depth)}${"]".repeat(depth)}}\n`;
  using scratch = project({
    "s.suite.json": { defaults: { assert: ANY } },
    "r.jsonl": nested(995),
  });
  const args = [scratch.path("s.suite.json"), { recordings: [scratch.path("r.jsonl")] }];
  await approve(...args);
  assert.deepEqual((await compare(...args)).unchanged, ["a"]);
  const approved = scratch.read("s.baseline.json");
  for (const records of [`${nested(1)}{"id":`, nested(996)]) {
    scratch.write("r.jsonl", records);
    await assert.rejects(approve(...args), InputError);
    assert.equal(scratch.read("s.baseline.json"), approved);
  }
});
