import assert from "node:assert/strict";
import { checked, refusal, statuses } from "../../support/suites.ts";

const OK = { equals: { $: "ok" } };
const trials = (...outputs) => outputs.map((actual) => ({ actual }));
const rules = ({ problems }) => problems.map(({ rule }) => rule);

Deno.test("min_pass_rate decides a case, and identical failures fold", async () => {
  const { cases, summary } = await checked({
    defaults: { assert: OK },
    cases: [
      { id: "enough", min_pass_rate: 0.75, trials: trials("ok", "no", "ok", "ok") },
      { id: "short", min_pass_rate: 0.5, trials: trials("no", "ok", "other", "no", "no") },
      {
        id: "exact",
        min_pass_rate: 0.28,
        trials: trials(...Array(7).fill("ok"), ...Array(18).fill("no")),
      },
    ],
  });
  assert.deepEqual(cases.map(({ status, trials_required }) => [status, trials_required]), [
    ["passed", 3],
    ["failed", 3],
    ["passed", 7],
  ]);
  assert.deepEqual(cases[1].problems.map(({ trial, trials }) => [trial, trials]), [[1, [1, 4, 5]], [
    3,
    undefined,
  ]]);
  assert.equal(summary.flaky, 3);
  assert.deepEqual(Object.keys(summary.pass_hat_k), ["1", "2", "3", "4"]);
});

Deno.test("pass^k is by combinations", async () => {
  const { summary } = await checked({
    cases: [{ id: 1, assert: OK, trials: trials("ok", "ok", "no", "ok") }],
  });
  assert.deepEqual(summary.pass_hat_k, { 1: 0.75, 2: 0.5, 3: 0.25, 4: 0 });
});

Deno.test("no pass rate forgives a security check or a missing recording", async () => {
  const lenient = (subject) =>
    checked({
      defaults: { min_pass_rate: 0.1, assert: { ...OK, forbidden: ["leak"] } },
      budgets: { min_case_pass_rate: 0.1 },
      cases: [{ id: "fine", actual: "ok" }, { id: "other", ...subject }],
    });
  assert.equal((await lenient({ actual: "no" })).status, "passed");
  assert.equal((await lenient({ error: "timed out" })).status, "passed");
  for (
    const subject of [
      { trials: trials("ok", "ok", "leak") },
      { trials: [{ actual: "ok" }, { actual: "leak", error: "cut short" }] },
      { parse: "json", trials: trials('"ok"', "{leak") },
      {},
    ]
  ) assert.equal((await lenient(subject)).status, "failed", JSON.stringify(subject));
});

Deno.test("no answer is errored, a wrong or unparsable one is failed", async () => {
  const result = await checked({
    defaults: { parse: "json", assert: { required: ["a"], forbidden: { a: "x" } } },
    cases: [
      { id: "fenced", actual: '```json\n{"a": 1}\n```' },
      { id: "parsed", actual: { a: 1 } },
      { id: "prose", actual: "Sure!" },
      { id: "twice", actual: '{"a": "x", "a": 1}' },
      { id: "error", error: "HTTP 529" },
      { id: "nothing" },
      { id: "skipped", skip: "later" },
    ],
  });
  assert.deepEqual(result.cases.map((item) => [item.status, ...rules(item)]), [
    ...[["passed"], ["passed"], ["failed", "parse"], ["failed", "parse", "forbidden"]],
    ...[["errored", "error"], ["errored", "recording"], ["skipped"]],
  ]);
});

Deno.test("warnings fail only under strict", async () => {
  const suite = { cases: [{ id: 1, actual: "no", warn: OK }] };
  const { status, summary } = await checked(suite);
  assert.deepEqual([status, summary.warnings], ["passed", 1]);
  assert.equal((await checked(suite, { strict: true })).status, "failed");
});

Deno.test("defaults merge one level deep", async () => {
  const actual = { a: 1, b: 2 };
  const tool_calls = [{ name: "g" }];
  const { cases } = await checked({
    defaults: {
      assert: {
        required: ["x"],
        equals: { a: 0, b: 0 },
        max_latency_ms: 1,
        allowed_tools: ["f"],
        schema: false,
        max_tool_calls: 0,
      },
    },
    cases: [
      {
        id: "own",
        actual,
        tool_calls,
        metrics: { latency_ms: 5 },
        assert: {
          required: ["y"],
          equals: { a: 1 },
          max_latency_ms: 9,
          allowed_tools: ["g"],
          schema: true,
          max_tool_calls: { g: 1 },
        },
      },
      {
        id: "waived",
        actual,
        tool_calls,
        waive: ["equals", "max_latency_ms", "allowed_tools", "schema", "max_tool_calls"],
      },
    ],
  });
  assert.deepEqual(cases.map(({ problems }) => problems.map(({ message }) => message)), [
    [
      "x is missing",
      "b is not the expected value",
      "tools were called 1 time, over the limit of 0",
      "y is missing",
    ],
    ["x is missing"],
  ]);
  assert.ok(cases[0].problems[1].place.line < cases[0].problems[3].place.line);
});

Deno.test("a case's forbidden pattern adds to the default's, even when each is written alone", async () => {
  const { cases } = await checked({
    defaults: { assert: { forbidden: "one" } },
    cases: [{ id: 1, actual: "one", assert: { forbidden: "two" } }],
  });
  assert.deepEqual(rules(cases[0]), ["forbidden"]);
});

Deno.test("budgets measure over trials, and name the cases that weigh most", async () => {
  const trial = (latency_ms, cost_usd) => ({
    actual: "ok",
    metrics: { latency_ms, cost_usd, input_tokens: 10, output_tokens: 5 },
  });
  const { status, budgets } = await checked({
    defaults: { assert: OK },
    budgets: {
      max_total_cost_usd: 0.3,
      max_mean_cost_usd: 0.07,
      max_total_tokens: 60,
      max_mean_latency_ms: 250,
      max_p50_latency_ms: 200,
      max_p95_latency_ms: 399,
      max_p99_latency_ms: 400,
    },
    cases: [
      { id: "a", trials: [trial(100, 0.1), trial(400, 0), trial(200, 0)] },
      { id: "b", ...trial(300, 0.2) },
      { id: "c", skip: "later" },
    ],
  });
  assert.equal(status, "failed");
  assert.deepEqual(budgets.map(({ value, status }) => `${value} ${status}`), [
    ...[
      "0.3 passed",
      "0.075 failed",
      "60 passed",
      "250 passed",
      "200 passed",
      "400 failed",
      "400 passed",
    ],
  ]);
  assert.deepEqual(budgets[0].contributors, [{ id: "b", value: 0.2 }, { id: "a", value: 0.1 }]);
  assert.deepEqual(budgets[5].contributors.map(({ id }) => id), ["a", "b"]);
});

Deno.test("a budget over a metric that a trial lacks fails, and says which", async () => {
  const { budgets } = await checked({
    defaults: { assert: OK },
    budgets: { max_total_cost_usd: 9 },
    cases: [{ id: "a", actual: "ok", metrics: { cost_usd: 1 } }, { id: "b", actual: "ok" }],
  });
  assert.deepEqual([budgets[0].status, budgets[0].value], ["failed", null]);
  assert.equal(budgets[0].message, "total cost is not known: cost_usd was not recorded in b");
});

Deno.test("a transcript gives the output, tokens and cost, unless they are given outright", async () => {
  const transcript = {
    type: "message",
    role: "assistant",
    model: "m",
    content: [{ type: "text", text: "ok" }],
    stop_reason: "end_turn",
    usage: { input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 10 },
  };
  const { cases } = await checked({
    prices: { m: { input: 1, output: 5, cache_read: 0.1 } },
    defaults: { assert: OK },
    cases: [{ id: "read", transcript }, {
      id: "given",
      transcript,
      actual: null,
      metrics: { cost_usd: 1 },
    }],
  });
  assert.deepEqual(cases[0].metrics, { cost_usd: 0.00024, input_tokens: 1000, output_tokens: 10 });
  assert.deepEqual([cases[0].status, cases[1].status, cases[1].metrics.cost_usd], [
    "passed",
    "failed",
    1,
  ]);
  const unknown = { cases: [{ id: 1, transcript: { steps: 3 }, assert: { max_tool_calls: 0 } }] };
  assert.match((await refusal(unknown))[0], /^5:21 .*transcript/);
});

Deno.test("the harness applies in check", async () => {
  const answer = (id, actual, latency_ms = 5) => ({ id, actual, metrics: { latency_ms } });
  const result = await checked({
    harness: true,
    cases: [
      answer("good", '{"result": 0, "confidence": 0.7}'),
      answer("unsure", '{"result": false, "confidence": 0.69}', 10_000),
      answer("percent", { result: "x", confidence: 95 }),
      answer("silent", { result: "x" }),
      answer("blank", { result: " ", confidence: 1 }),
      answer("list", "[1]"),
      { id: "down", error: "HTTP 500" },
    ],
  });
  assert.deepEqual(result.cases.map(rules), [
    [],
    ["confidence_threshold", "latency_acceptable"],
    ["confidence_threshold"],
    ["confidence_field_present", "confidence_threshold"],
    ["result_not_empty"],
    ["output_is_json"],
    ["agent_success"],
  ]);
  assert.deepEqual(Object.values(statuses(result)), [
    "passed",
    "passed",
    "passed",
    "passed",
    "failed",
    "failed",
    "errored",
  ]);
});

Deno.test("a check that fails for every item lists fifty and counts the rest", async () => {
  const { cases } = await checked({
    cases: [{ id: 1, actual: Array(300).fill(0), assert: { equals: { "*": 1 } } }],
  });
  assert.equal(cases[0].problems.length, 51);
  assert.equal(cases[0].problems[50].message, "the check fails in 250 more places");
});

Deno.test("a pattern that cannot be decided refuses the check and is named", async () => {
  const suite = {
    cases: [{ id: "slow", actual: "a".repeat(100), assert: { forbidden: ["(a+)+\\1b"] } }],
  };
  assert.match(
    (await refusal(suite))[0],
    /^7:22 the pattern \(a\+\)\+\\1b could not be decided within 50,010,000 steps in case slow/,
  );
});

Deno.test("an answer that is whole JSON but unfinished fails the harness", async () => {
  const content = [{ type: "text", text: '{"result": 1, "confidence": 1}' }];
  const stops = ["end_turn", "pause_turn", "schema_enforcement_failed"];
  const { cases } = await checked({
    harness: true,
    cases: stops.map((id) => ({
      id,
      transcript: { type: "message", role: "assistant", content, stop_reason: id },
    })),
  });
  assert.deepEqual(cases.map(({ status }) => status), ["passed", "failed", "failed"]);
});
