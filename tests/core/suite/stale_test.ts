/** Records and cassettes that were made for another task than their case has today. */

import assert from "node:assert/strict";
import { check, compare, mutate } from "../../../mod.ts";
import { bench } from "../../features/run/_harness.ts";
import { checked } from "../../support/suites.ts";

const user = (content) => ({ role: "user", content });

const INPUTS = {
  passed: [
    ["Refund  order 1.\n", "Refund order 1."],
    ["It’s late", { messages: [user("It's late")] }],
    [17, "17"],
    [{ to: "Rome", seats: 2 }, '{"seats": 2, "to": "Rome"}'],
    ["Refund order 1", ""],
    ["Mail bob@corp.net, phone +44 20 7946 0958", "Mail [email-1], phone [phone-1]"],
  ],
  warned: [
    ["Refund order 1", "Answer the customer:\n\nRefund order 1\n\nBe brief."],
    ["退款", "请处理退款请求"],
    [{ to: "Rome", seats: 2 }, "Book 2 seats to Rome."],
    [{ question: "Why?", context: "Long" }, "Why?"],
    [{ question: "Why?" }, { question: "Why?", user: 7 }],
    [[user("Hi")], [{ role: "system", content: "Be kind." }, user("Hi")]],
    ["Write to ann@corp.net now", "Task: Write to [email-1] now"],
    ["Is a < b & c's?", "Is a &lt; b &amp; c&#39;s?"],
    ["Refund order 1 unless it shipped", "Refund order 1 unl..."],
    ["Find CUST-17 now", "Find [pattern-1] now"],
  ],
  errored: [
    ["Refund order 1", "Cancel order 1"],
    ["Refund order 1", "Refund order 17"],
    ["Refund order 1 now", "Refund order 2…"],
    ["Refund order 1", { messages: [user("Refund order 2")] }],
    ["Write to ann@corp.net", "Write to bo@corp.net"],
    ["Write to ann@corp.net", "Call [phone-1]"],
    [{ from: "Rome", to: "Oslo" }, { from: "Oslo", to: "Rome" }],
    [{ to: "Rome", seats: 2 }, "Book 3 seats to Rome."],
    [[1, 2], [1, 2, 3]],
  ],
};

Deno.test("a record of another input errors its case, and one that may be of this input warns", async () => {
  const rows = Object.entries(INPUTS).flatMap(([verdict, pairs]) =>
    pairs.map(([input, logged]) => ({ verdict, input, logged }))
  );
  rows.push({ verdict: "passed", input: "Hello", logged: "Bonjour", waive: "other_input" });
  const { cases } = await checked({
    "a.suite.json": {
      recordings: { files: "r.json" },
      defaults: { assert: { not_empty: "$" } },
      cases: rows.map(({ input, waive }, id) => ({ id, input, waive })),
    },
    "r.json": rows.map(({ logged }, id) => ({ id, input: logged, actual: "Done" })),
  });
  cases.forEach(({ status, problems }, at) => {
    const verdict = status === "passed" && problems.length > 0 ? "warned" : status;
    assert.equal(verdict, rows[at].verdict, JSON.stringify(rows[at]));
  });
  const [{ evidence }] = cases.find(({ status }) => status === "errored").problems;
  assert.match(JSON.stringify(evidence), /Refund.*Cancel/);
});

const suiteWith = (target) => ({
  target: {
    provider: "openai",
    model: "m",
    system: { file: "s.txt" },
    cassettes: "tapes",
    ...target,
  },
  defaults: { assert: { contains: { $: "Yes" } } },
  cases: [{ id: "a", input: "Well?" }],
});

Deno.test("a cassette is stale once anything that shapes a model's request has changed", async () => {
  await using test = await bench(() => ({ text: "Yes" }), { "s.txt": "Be kind." });
  await test.run(suiteWith({}), { cassettes: "record" });
  const codeWith = async (target) => {
    test.scratch.write("a.suite.json", suiteWith(target));
    const [{ problems }] = (await check(test.scratch.path("a.suite.json"))).suites[0].cases;
    return problems[0]?.code;
  };
  assert.equal(await codeWith({ system: "Be kind.", timeout_ms: 5 }), undefined);
  for (
    const target of [
      { prompt: "Q: {{$}}" },
      { params: { temperature: 1 } },
      { max_tokens: 9 },
      { tools: [{ name: "refund" }] },
      { provider: "anthropic" },
    ]
  ) assert.equal(await codeWith(target), "stale", JSON.stringify(target));
  test.scratch.write("s.txt", "Be brief.");
  assert.equal(await codeWith({}), "stale");
});

Deno.test("so is a record, and a cassette that is read like one", async () => {
  await using test = await bench(() => ({ text: "Yes" }), { "s.txt": "Be kind." });
  const { path, write } = test.scratch;
  await test.run(suiteWith({}), { cassettes: "record", record: path("r.jsonl") });
  write("own.jsonl", '{"id": "a", "actual": "Yes"}');
  write("policy.suite.json", { ...suiteWith({}), target: undefined });
  const codes = (suite) =>
    Promise.all(["r.jsonl", "tapes/a.json", "own.jsonl"].map(async (file) => {
      const { suites } = await check(path(suite), { recordings: [path(file)] });
      return [...suites[0].cases][0].problems[0]?.code ?? "passes";
    }));
  assert.deepEqual(await codes("a.suite.json"), ["passes", "passes", "passes"]);
  write("other.suite.json", suiteWith({ model: "n" }));
  assert.equal((await codes("other.suite.json"))[0], "stale");
  write("s.txt", "Be brief.");
  assert.deepEqual(await codes("a.suite.json"), ["stale", "stale", "passes"]);
  const sides = { base: [path("r.jsonl")], recordings: [path("own.jsonl")] };
  assert.equal((await compare(path("a.suite.json"), sides)).status, "passed");
  assert.deepEqual(await codes("policy.suite.json"), ["passes", "passes", "passes"]);
  Deno.removeSync(path("s.txt"));
  assert.deepEqual(await codes("a.suite.json"), ["stale", "stale", "passes"]);
});

Deno.test("a record of the model that --model named is not stale", async () => {
  await using test = await bench(() => ({ text: "Yes" }), { "s.txt": "Be kind." });
  const [suite, record] = ["a.suite.json", "r.jsonl"].map(test.scratch.path);
  await test.run(suiteWith({}), { cassettes: "off", model: "n", record });
  assert.equal((await check(suite, { recordings: [record] })).status, "passed");
});

Deno.test("nothing passes on the masked text of a record that does not say what held", async () => {
  const agentproof = { version: 1, input_hash: "0" };
  const { cases } = await checked({
    "a.suite.json": {
      recordings: { files: "r.json" },
      defaults: { assert: { not_contains: { $: "sk-" } } },
    },
    "r.json": [
      { id: "masked", actual: "It is [masked:key]", agentproof },
      { id: "whole", actual: "No", agentproof },
    ],
  });
  assert.deepEqual(cases.map(({ problems }) => problems[0]?.code), ["masked", undefined]);
});

Deno.test("a base may lack the cassettes or have them elsewhere, and a model may pass nothing", async () => {
  let text = "Yes";
  await using test = await bench(({ body }) => ({ text: body.model === "m" ? text : "No" }), {
    "s.txt": "Be kind.",
  });
  const file = test.scratch.path("a.suite.json");
  const commit = async () => {
    for (
      const line of ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"]
    ) {
      await new Deno.Command("git", { args: line.split(" "), cwd: test.scratch.root }).output();
    }
  };
  const changes = async () =>
    (await compare(file, { baseRef: "HEAD" })).changes.map(({ change }) => change);
  await commit();
  await test.run(suiteWith({}), { cassettes: "record" });
  assert.deepEqual(await changes(), ["new"]);
  await commit();
  text = "Maybe";
  await test.run(suiteWith({ cassettes: { dir: "moved/here" } }), { cassettes: "record" });
  assert.deepEqual(await changes(), ["regressed"]);
  text = "Yes";
  await test.run(suiteWith({ model: ["bad", "m"] }), { cassettes: "record" });
  assert.ok((await mutate(file)).summary.mutants > 0);
});
