import assert from "node:assert/strict";
import { check, defineAssertion } from "../../../mod.ts";
import { calling, says } from "../../support/conversations.ts";
import { syntheticKey } from "../../support/keys.ts";
import { answer, bench, statuses, suiteOf } from "./_harness.ts";

const resume = true;
const checking = (assert, inputs = ["a"]) => suiteOf(inputs, { defaults: { assert } });

/** How many requests `work` makes. */
async function paidFor(b, work) {
  const before = b.mock.requests.length;
  await work();
  return b.mock.requests.length - before;
}

Deno.test("the verdicts are the same, masked or not, and nothing is sent or logged", async () => {
  const replies = {
    good: {},
    unsure: answer("a", 0.1),
    cut: { stop: "max_tokens" },
    leak: answer("the password is swordfish"),
    lookup: { calls: [{ name: "find", args: { mail: "jo.lind@fastmail.com" } }] },
  };
  await using b = await bench(({ input }) => replies[input]);
  const checks = { forbidden: ["sword\\w+"], no_pii: true, schema: { type: "object" } };
  const suite = {
    ...checking(checks, Object.keys(replies)),
    prices: { m: { input: 1, output: 1 } },
  };
  const first = await b.run(suite, { repeat: 2 });
  const second = await b.run(suite, { repeat: 2, resume });
  assert.deepEqual(statuses(first.cases), ["passed", "passed", "failed", "failed", "passed"]);
  assert.deepEqual(
    second.cases,
    first.cases.map((c) => ({ ...c, runs: c.runs.map((run) => ({ ...run, resumed: true })) })),
  );
  assert.deepEqual([b.mock.requests.length, b.logs().length], [10, 10]);
});

Deno.test("a run of another input, model, prompt, target or trial is not reused", async () => {
  await using b = await bench();
  const suite = suiteOf(["a"]);
  await b.run(suite);
  const changes = [
    [suite, { env: { ANTHROPIC_API_KEY: "a-new-key" } }, 0],
    [{ ...suite, cases: [{ id: "a", input: "b" }] }, {}, 1],
    [{ ...suite, cases: [{ id: "b", input: "a" }] }, {}, 1],
    [{ ...suite, target: { ...suite.target, system: "Be brief." } }, {}, 1],
    [{ ...suite, target: { provider: "openai", model: "m" } }, {}, 1],
    [suite, { model: "other" }, 1],
    [suite, { repeat: 3 }, 2],
  ];
  for (const [changed, options, calls] of changes) {
    assert.equal(await paidFor(b, () => b.run(changed, { ...options, resume })), calls);
  }
});

Deno.test("a call that gave no answer is made again", async () => {
  await using b = await bench(({ attempt }) => attempt === 1 ? { status: 400 } : {});
  await b.run(suiteOf(["a"]));
  assert.equal((await b.run(suiteOf(["a"]), { resume })).status, "passed");
});

Deno.test("a changed contract is applied to the old answer, and routes it", async () => {
  await using b = await bench();
  const prices = { m: { input: 1, output: 1 } };
  await b.run({ ...suiteOf(["a"]), prices });
  const stricter = { ...checking({ forbidden: ["Paris"] }), prices };
  for (const _ of [1, 2]) {
    const { status, cases } = await b.run(stricter, { resume });
    assert.deepEqual([status, cases[0].metrics.cost_usd], ["failed", 0.00012]);
  }
  assert.equal(b.mock.requests.length, 1);
  const logged = b.logs().map((
    { routed_to_human, metrics },
  ) => [routed_to_human, metrics.cost_usd]);
  assert.deepEqual(logged, [[false, 0.00012], [true, undefined]]);
});

Deno.test("a log's masked text is never judged or recorded", async () => {
  await using b = await bench(() => answer("swordfish"), { "s.json": { type: "object" } });
  const masking = { warn: { forbidden: ["sword"] } };
  const suite = (assert) => suiteOf(["a"], { defaults: { ...masking, assert } });
  const again = async (suite, options = {}) => {
    let status;
    const calls = await paidFor(b, async () => {
      ({ status } = await b.run(suite, { ...options, resume }));
    });
    return [status, calls];
  };
  assert.deepEqual(await again(suite({ schema: "s.json" })), ["passed", 1]);
  assert.deepEqual(await again(suite({ schema: "s.json" })), ["passed", 0]);
  b.scratch.write("s.json", { type: "array" });
  assert.deepEqual(await again(suite({ schema: "s.json" })), ["failed", 1]);
  assert.deepEqual(await again(suite({ not_contains: { result: "sword" } })), ["failed", 1]);
  assert.deepEqual(await again(suite({})), ["passed", 1]);
  assert.deepEqual(await again(suite({}), { strict: true }), ["failed", 1]);
  assert.deepEqual(await again(suite({}), { strict: true, record: b.scratch.path("o") }), [
    "failed",
    1,
  ]);
  assert.match(b.scratch.read("o"), /"text":"\[masked:forbidden\]".*"hidden":"found"/);
  assert.match(b.warnings.at(-1).message, /1 task must be sent again/);

  const own = (faults) => ({
    assertions: [
      defineAssertion({ key: "own", description: "Ours.", compile: () => () => faults }),
    ],
  });
  assert.deepEqual(await again(suite({ own: true }), own([])), ["passed", 1]);
  assert.deepEqual(await again(suite({ own: true }), own([{ message: "no" }])), ["failed", 1]);
});

Deno.test("an answer that was edited in its log is not trusted", async () => {
  await using b = await bench(() => answer("Lyon"));
  const suite = checking({ not_contains: { result: "Lyon" } });
  await b.run(suite);
  b.scratch.write(`logs/${b.logs()[0].run_id}.json`, b.logTexts()[0].replaceAll("Lyon", "[city]"));
  b.scratch.write("logs/damaged.json", "{");
  assert.equal((await b.run(suite, { resume })).status, "failed");
  assert.match(b.warnings[0].place.file, /damaged\.json/);
});

Deno.test("resumed answers are recorded whole", async () => {
  await using b = await bench(({ input }) => ({ stop: input }));
  const suite = suiteOf(["end_turn", "refusal"]);
  await b.run(suite);
  const record = b.scratch.path("out.jsonl");
  assert.equal(await paidFor(b, () => b.run(suite, { resume, record })), 0);
  const replay = await check(b.scratch.path("a.suite.json"), { recordings: [record] });
  assert.deepEqual(statuses([...replay.suites[0].cases]), ["passed", "failed"]);
});

Deno.test("an answer is logged even if a check cannot be made, and judged once it can", async () => {
  await using b = await bench(() => answer("a".repeat(100)));
  const undecidable = checking({ matches: { result: "(a+)+\\1b" } });
  await assert.rejects(b.run(undecidable), { name: "InputError" });
  await assert.rejects(b.run(undecidable, { resume }), { name: "InputError" });
  const gist = ({ status, routed_to_human, validations }) => [
    status,
    routed_to_human,
    validations.map(({ rule, passed }) => [rule, passed]),
  ];
  assert.deepEqual(b.logs().map(gist), [["errored", false, [["matches", false]]]]);
  assert.equal((await b.run(checking({ matches: { result: "b" } }), { resume })).status, "failed");
  assert.equal(b.mock.requests.length, 1);
});

Deno.test("an answer that a plugin throws on is masked, and leaves no verdict", async () => {
  await using b = await bench(() => ({ text: '{"result": "\\u0073wordfish", "confidence": 1}' }));
  const compile = () => ({ actual }) => {
    throw new Error(`cannot read ${actual.result}`);
  };
  const assertions = [defineAssertion({ key: "own", description: "Ours.", compile })];
  const suite = checking({ own: true, forbidden: ["sword\\w+"] });
  await assert.rejects(b.run(suite, { assertions }), /could not be made/);
  assert.equal(b.logs()[0].actual.result, "[masked:forbidden]");
  assert.doesNotMatch(b.logTexts()[0], /wordfish/);
  await assert.rejects(b.run(suite, { assertions, resume }), /could not be made/);
});

Deno.test("a verdict that is kept for a masked answer hides no slip, and moves no score", async () => {
  await using b = await bench();
  const transcript = [
    ...calling(["delete_account", {}, syntheticKey("github-token")]),
    says("done"),
  ];
  const options = { target: () => ({ transcript }), returns: "record" };
  const cases = [{ id: "a", input: "a", expected: "done" }];
  const misspelt = { cases, defaults: { assert: { forbidden_tools: "delete_acount" } } };
  const label = { by: "classification", actual: "@replies.-1", min: { accuracy: 1 } };
  for (const resume of [false, true]) {
    await assert.rejects(b.run(misspelt, { ...options, resume }), /there is "delete_account"/);
  }
  for (const resume of [false, true]) {
    const { status } = await b.run({ cases, scores: { label } }, { ...options, resume });
    assert.equal(status, "passed");
  }
});
