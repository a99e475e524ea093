import assert from "node:assert/strict";
import { check, loadSuite } from "../../../mod.ts";
import { syntheticJwt } from "../../support/keys.ts";
import { MOCK_KEY } from "../../support/mock_api.ts";
import { answer, bench, numbered, statuses, suiteOf } from "./_harness.ts";

// The mock's 100 input tokens cost ten cents at this price.
const prices = { m: { input: 1000, output: 0 } };

Deno.test("failures and doubt are routed; slowness and the suite's warnings are not", async () => {
  const replies = {
    sure: answer("a", 0.7),
    unsure: answer("a", 0.69),
    silent: { text: '{"result": "a"}' },
    empty: answer(""),
    prose: { text: "It is a." },
    cut: { text: '{"result": "a', stop: "max_tokens" },
    wrong: answer("b"),
    down: { status: 400 },
  };
  await using b = await bench(({ input }) => replies[input]);
  const suite = suiteOf(Object.keys(replies), {
    harness: { warn_latency_ms: 0 },
    defaults: { assert: { not_equals: { result: "b" } }, warn: { required: ["sources"] } },
  });
  const { cases } = await b.run(suite);
  const routing = ({ id, status, runs: [{ routing_reasons }] }) =>
    [id, status, ...routing_reasons.map((reason) => reason.split(":")[0])].join(" ");
  assert.deepEqual(cases.map(routing), [
    "sure passed",
    "unsure passed confidence_threshold",
    "silent passed confidence_threshold",
    "empty failed result_not_empty",
    "prose failed output_is_json",
    "cut failed agent_success",
    "wrong failed not_equals",
    "down errored agent_success",
  ]);
  for (const log of b.logs()) {
    assert.equal(log.routed_to_human, log.case !== "sure");
    assert.equal(log.validations.length, 9);
    const own = log.validations.find(({ rule }) => rule === "not_equals");
    assert.equal(own.passed, ["sure", "unsure", "silent", "empty"].includes(log.case));
  }
  const [strict] = (await b.run(suite, { strict: true, cases: ["sure"] })).cases;
  assert.deepEqual([strict.status, strict.runs[0].routed_to_human], ["failed", false]);
});

Deno.test("every mistake is found before anything is sent", async () => {
  await using b = await bench();
  const good = suiteOf(["a"]);
  const refusals = [
    [{ ...good, cases: [...good.cases, { id: "last" }] }, {}, /no "input" in case last/],
    [{ ...good, defaults: { assert: { forbidden: "/pin/i" } } }, {}, /waive doubtful_pattern/],
    [
      {
        ...good,
        target: { ...good.target, tools: [{ name: "refund", input_schema: { type: "object" } }] },
        defaults: { assert: { forbidden_tools: "refnud" } },
      },
      {},
      /there is "refund"/,
    ],
    [{ ...good, target: undefined }, { record: b.scratch.path("o") }, /no "target"/],
    [{ ...good, cases: [{ id: "a", input: 1, skip: "later" }] }, {}, /no case to run/],
    [{ ...good, prices }, { maxCost: 1, model: "other" }, /needs a price for other/],
    [good, { maxCost: 1, target: () => 1 }, /reports its cost/],
    [good, { concurrency: 0 }, /"concurrency" must be/],
    [good, { maxCost: NaN }, /"maxCost" must be/],
    [good, { shard: [3, 2] }, /"shard" must be/],
    [good, { cases: ["b"] }, /no case has the id/],
    [
      good,
      { record: b.scratch.path("a.suite.json") },
      /would overwrite .*a\.suite\.json, which is an input/,
    ],
    [good, { record: b.scratch.path("a.suite.json/out.jsonl") }, /cannot write/],
    [good, { record: b.scratch.path("out.csv") }, /CSV is not/],
    [{ ...good, recordings: { map: { id: "n" } } }, { record: b.scratch.path("o") }, /"map"/],
    [good, { logs: b.scratch.path("a.suite.json") }, /not a folder/],
    [good, { webhook: "nowhere" }, /not a valid URL/],
  ];
  for (const [suite, options, said] of refusals) await assert.rejects(b.run(suite, options), said);
  assert.deepEqual(b.mock.requests, []);
});

Deno.test("tasks go out side by side, and are reported in the suite's order", async () => {
  const full = Promise.withResolvers();
  await using b = await bench(async () => {
    if (b.mock.requests.length === 3) full.resolve();
    await full.promise;
  });
  const { cases, summary } = await b.run(suiteOf(numbered(5)), { concurrency: 3, repeat: 2 });
  assert.equal(b.mock.mostAtOnce, 3);
  assert.deepEqual(cases.map(({ id }) => id), numbered(5));
  assert.deepEqual(cases[0].runs.map(({ trial }) => trial), [1, 2]);
  assert.deepEqual([summary.trials, b.logs().length], [10, 10]);
});

Deno.test("--max-cost holds at any concurrency, and no pass rate forgives what it left", async () => {
  await using b = await bench();
  const record = b.scratch.path("out.jsonl");
  const lenient = {
    prices,
    defaults: { min_pass_rate: 0.1 },
    budgets: { min_case_pass_rate: 0.1 },
  };
  const options = { maxCost: 0.3, concurrency: 50, repeat: 2, record };
  const { status, cases } = await b.run(suiteOf(numbered(3), lenient), options);
  assert.equal(b.mock.requests.length, 3);
  assert.equal(status, "failed");
  assert.deepEqual(statuses(cases), ["passed", "errored", "errored"]);
  assert.match(cases[1].problems[0].message, /not sent: the \$0\.30 of --max-cost/);
  const replay = await check(b.scratch.path("a.suite.json"), { recordings: [record] });
  assert.equal(replay.status, "failed");
  assert.deepEqual(statuses([...replay.suites[0].cases]), statuses(cases));
});

Deno.test("--max-cost stops at an answer whose cost is unknown", async () => {
  await using b = await bench(() => ({ usage: {} }));
  await assert.rejects(b.run(suiteOf(numbered(5), { prices }), { maxCost: 1 }), /no known cost/);
  assert.equal(b.mock.requests.length, 1);
});

Deno.test("a stopped run keeps the call under way, and leaves the recording alone", async () => {
  const stop = new AbortController();
  const earlier = '{"id": "t0", "actual": "earlier"}';
  await using b = await bench(() => stop.abort(), { "out.jsonl": earlier });
  const options = { concurrency: 1, signal: stop.signal, record: b.scratch.path("out.jsonl") };
  const { status, cases } = await b.run(suiteOf(numbered(3)), options);
  assert.deepEqual([status, ...statuses(cases)], ["failed", "passed", "errored", "errored"]);
  assert.equal(b.logs().length, 1);
  assert.equal(b.scratch.read("out.jsonl"), earlier);
});

Deno.test("a recording is not written over lines that it would lose", async () => {
  await using b = await bench(undefined, { "out.json": '[{"id": "t0", "actual": 1}]' });
  const record = b.scratch.path("out.json");
  await assert.rejects(b.run(suiteOf(["t1"]), { record }), /out\.json:1: .* would be lost/);
  assert.equal(b.mock.requests.length, 0);
});

Deno.test("shards partition the cases by id, and may be empty", async () => {
  await using b = await bench();
  const shard = async (inputs, shard) => {
    const { status, cases } = await b.run(suiteOf(inputs), { shard });
    assert.equal(status, "passed");
    return cases.map(({ id }) => id);
  };
  const parts = [];
  for (const index of [1, 2, 3]) parts.push(await shard(numbered(12), [index, 3]));
  assert.deepEqual(parts.flat().sort(), numbered(12).sort());
  assert.ok(parts.every((part) => part.length > 0));
  assert.deepEqual(
    await shard(numbered(12).slice(1).reverse(), [2, 3]),
    parts[1].filter((id) => id !== "t0").reverse(),
  );
  assert.deepEqual(await shard(parts[0], [2, 3]), []);
  assert.deepEqual(b.warnings.map(({ message }) => message), ["this shard has no tasks"]);
});

Deno.test("logs mask credentials, forbidden matches and personal data", async () => {
  const token = syntheticJwt({ sub: "someone" });
  const replies = {
    token: answer(token),
    escaped: { text: '{"result": "M\\u00fcller"}' },
    mail: { ...answer("a"), calls: [{ name: "mail", args: { to: "jo.lind@fastmail.com" } }] },
  };
  await using b = await bench(({ input }) => replies[input]);
  const defaults = { assert: { forbidden: ["Müller"], no_pii: true } };
  const record = b.scratch.path("out.jsonl");
  await b.run(suiteOf(Object.keys(replies), { defaults }), { record });
  for (const hidden of [token, "ller", "jo.lind"]) {
    assert.ok(!b.logTexts().join().includes(hidden));
    assert.equal(b.scratch.read("out.jsonl").includes(hidden), hidden === "jo.lind");
  }
  assert.deepEqual(b.warnings, []);
  if (Deno.build.os !== "windows") assert.equal(Deno.statSync(record).mode & 0o777, 0o600);
});

for (const provider of ["anthropic", "openai"]) {
  Deno.test(`${provider}: a recording replays to the same verdicts`, async () => {
    const replies = {
      plain: {},
      refused: { text: "No.", stop: "refusal" },
      cut: { text: '{"result": "Par', stop: "max_tokens" },
      calls: { stop: "tool_use", calls: [{ name: "refund", args: { amount: 42 } }] },
      down: { status: 400 },
    };
    await using b = await bench(({ input, attempt }) => attempt % 3 ? replies[input] : answer("x"));
    const record = b.scratch.path("out.jsonl");
    const checks = { contains: { "@replies": "Paris" }, max_tool_calls: 0, max_cost_usd: 0.01 };
    const contracts = [
      { defaults: { assert: checks } },
      { harness: false, defaults: { assert: checks } },
      { harness: false, defaults: { assert: { equals: { "@stop": "finished" } } } },
    ];
    for (const keys of contracts) {
      const target = { provider, model: "m" };
      const suite = suiteOf(Object.keys(replies), { target, prices, ...keys });
      const live = await b.run(suite, { record, repeat: 3 });
      const replay = await check(b.scratch.path("a.suite.json"), { recordings: [record] });
      const gist = ({ runs: _, problems, ...verdict }) => ({
        ...verdict,
        problems: problems.map(({ rule, message, trial }) => [rule, message, trial]),
      });
      assert.deepEqual([...replay.suites[0].cases].map(gist), live.cases.map(gist));
    }
  });
}

Deno.test("a report's preview masks personal data though no check looks for it", async () => {
  await using b = await bench(() => answer("write to jo.lind@fastmail.com"));
  const { cases } = await b.run(suiteOf(["a"]));
  assert.match(cases[0].runs[0].preview, /"write to \[masked:/);
});

Deno.test("hiding the target's key does not turn a recording green", async () => {
  await using b = await bench(() => answer(MOCK_KEY));
  const record = b.scratch.path("out.jsonl");
  const suite = suiteOf(["a"], { defaults: { assert: { forbidden: ["orange"] } } });
  assert.equal((await b.run(suite, { record })).status, "failed");
  const replay = await check(b.scratch.path("a.suite.json"), { recordings: [record] });
  assert.equal(replay.status, "failed");
  assert.match(b.warnings[0].message, /held a secret/);
});

Deno.test("a key that shows only once the answer is decoded is not recorded", async () => {
  const escaped = MOCK_KEY.replace("/", "\\u002f");
  await using b = await bench(() => ({ text: `{"result": "${escaped}", "confidence": 1}` }));
  await b.run(suiteOf(["a"]), { record: b.scratch.path("out.jsonl") });
  assert.doesNotMatch(b.scratch.read("out.jsonl"), /orange|canoe/);
  assert.match(b.scratch.read("out.jsonl"), /result\\": \\"\[masked:secret\]/);
});

Deno.test("what one task leaks is hidden in the report of another", async () => {
  await using b = await bench(({ input }) => answer(input === "a" ? "code: Zq81xw" : "Zq81xw"));
  const defaults = { assert: { forbidden: ["(?<=code: )\\w+"] } };
  const { cases } = await b.run(suiteOf(["a", "b"], { defaults }));
  assert.deepEqual(statuses(cases), ["failed", "passed"]);
  assert.match(cases[1].runs[0].preview, /masked:forbidden/);
});

Deno.test("a record that run made for another input errors its case, whatever the pass rate", async () => {
  await using b = await bench();
  const recordings = [b.scratch.path("out.jsonl")];
  await b.run(suiteOf(["a", "b"]), { record: recordings[0] });
  const edited = suiteOf(["a", "b"], { budgets: { min_case_pass_rate: 0 } });
  edited.cases[1].input = "another task";
  const report = await check(await loadSuite(edited), { recordings });
  const [same, stale] = report.suites[0].cases;
  assert.deepEqual([report.status, same.problems, stale.status], ["failed", [], "errored"]);
  assert.deepEqual(stale.problems.map(({ code }) => code), ["stale"]);

  // As `sanitize` might leave it: the input reads otherwise, and is still the same task.
  b.scratch.write("out.jsonl", b.scratch.read("out.jsonl").replace('"input":"a"', '"input":"[x]"'));
  assert.equal(
    (await check(await loadSuite(suiteOf(["a", "b"])), { recordings })).summary.warnings,
    0,
  );
});
