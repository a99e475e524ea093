import * as fc from "fast-check";
import assert from "node:assert/strict";
import { join } from "node:path";
import { check, draftSuite, InputError } from "../../../mod.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { syntheticKey } from "../../support/keys.ts";

/** Drafts from records and saves the draft. `judge` holds other records to it. */
async function drafted(records, options = {}) {
  const files = project({ "out.jsonl": jsonLines(records) });
  const file = files.path("out.suite.json");
  try {
    const draft = await draftSuite(files.path("out.jsonl"), { file, ...options });
    files.write("out.suite.json", draft.text);
    return {
      ...draft,
      checks: draft.suite.defaults.assert,
      said: draft.diagnostics.map(({ message }) => message).join("\n"),
      async judge(others) {
        files.write("out.jsonl", jsonLines(others));
        return (await check(file)).status;
      },
      [Symbol.dispose]: files[Symbol.dispose],
    };
  } catch (error) {
    files[Symbol.dispose]();
    throw error;
  }
}

const outputs = (values) => values.map((actual, id) => ({ id, actual }));
const twice = (values) => [...values, ...values];
const answer = (text) => ({ role: "assistant", content: text });

const TRIAGE = twice(["billing", "shipping"]).map((category, id) => ({
  id,
  actual: {
    category,
    draft: `Reply number ${id}.`,
    customer: { tier: id % 2 ? "gold" : "basic", visits: id },
    citations: [{ source: "faq", rank: 1 }, { source: "policy", rank: 2 }],
    ...id < 2 && { note: "Check by hand." },
  },
  metrics: { latency_ms: 400 + id * 10, cost_usd: 0.003, input_tokens: 90, output_tokens: 21 },
  tool_calls: [{ name: "lookup_order", args: {} }],
}));

Deno.test("a draft states what the recordings share, with headroom on limits", async () => {
  using draft = await drafted(TRIAGE);
  const { schema: _, ...checks } = draft.checks;
  assert.deepEqual(checks, {
    required: ["category", "draft", "customer", "citations"],
    not_empty: ["draft"],
    one_of: {
      category: ["billing", "shipping"],
      "customer.tier": ["basic", "gold"],
      "citations.*.source": ["faq", "policy"],
    },
    allowed_tools: ["lookup_order"],
    max_tool_calls: 2,
    max_latency_ms: 860,
    max_cost_usd: 0.006,
    max_tokens: 230,
    no_secrets: true,
    no_pii: true,
  });
  assert.deepEqual(draft.suite.budgets, { max_p95_latency_ms: 650, max_mean_cost_usd: 0.0045 });
  assert.deepEqual(draft.suite.recordings, { files: ["out.jsonl"] });
  assert.deepEqual(JSON.parse(draft.text), draft.suite);
  assert.deepEqual(draft.diagnostics, []);
});

Deno.test("it passes the same kind of output, and fails one that has drifted", async () => {
  using draft = await drafted(TRIAGE);
  const changed = (change) => {
    const record = structuredClone(TRIAGE[0]);
    change(record.actual, record);
    return draft.judge([...TRIAGE.slice(1), record]);
  };
  assert.equal(await changed((actual) => delete actual.note), "passed");
  assert.equal(await changed((actual) => actual.customer.visits = 0.5), "passed");
  assert.equal(await changed((actual) => actual.added = true), "passed");
  for (
    const drift of [
      (actual) => delete actual.draft,
      (actual) => delete actual.citations[1].rank,
      (actual) => actual.customer.visits = "3",
      (actual) => actual.note = null,
      (actual) => actual.category = "sales",
      (actual) => actual.draft = " ",
      (actual) => actual.draft = syntheticKey(),
      (_, record) => record.tool_calls[0].name = "issue_refund",
      (_, record) => record.metrics.latency_ms = 900,
    ]
  ) assert.equal(await changed(drift), "failed", String(drift));
});

Deno.test("any outputs but blanks alone pass their own draft", async () => {
  const key = fc.constantFrom("a", "b.c", "@input", "__proto__", "$ref", "Full Name", "", "*", "0");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, true, 1, 0.5, "", "yes", "no", '{"a": 1}', "[]", "Some text."),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(key, tie("value"), { maxKeys: 4 }),
    ),
  }));
  const values = fc.array(value, { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(values, fc.boolean(), async (values, repeat) => {
      const records = outputs(repeat ? twice(values) : values);
      using draft = await drafted(records);
      const isBlank = values.every((value) => value === "");
      assert.equal(await draft.judge(records), isBlank ? "failed" : "passed");
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("keys with dots and signs are checked as they are written", async () => {
  using draft = await drafted(outputs([{ "a.b": 1, "@input": 2 }]));
  assert.equal(await draft.judge([{ id: 1, input: 1, actual: { "a.b": 1 } }]), "failed");
  assert.equal(await draft.judge(outputs([{ a: { b: 1 }, "@input": 2 }])), "failed");
});

Deno.test("JSON in text is parsed, but only if every output holds some", async () => {
  const texts = ['{"total": 1}', '```json\n{"total": 2}\n```'];
  using draft = await drafted(outputs(texts));
  assert.equal(draft.suite.defaults.parse, "json");
  assert.equal(await draft.judge(outputs(['{"total": "1"}'])), "failed");
  using mixed = await drafted(outputs([...texts, "I cannot say."]));
  assert.equal(mixed.suite.defaults.parse, undefined);
  assert.match(mixed.said, /only 2 of 3 outputs hold JSON/);
});

Deno.test("only short labels that recur across cases are listed", async () => {
  for (
    const [key, values, listed] of [
      ["team", twice(["red", "blue"]), true],
      ["category", twice(["Billing", "Technical Support"]), true],
      ["priority", twice(["P1", "P2"]), true],
      ["status", Array(10).fill("ok"), true],
      ["status", ["ok", "ok"], false],
      ["team", ["red", "red", "blue", "blue", "green"], false],
      ["winner", twice(["Alice", "Bob"]), false],
      ["assignee", twice(["alice", "bob"]), false],
      ["firstName", twice(["alice", "bob"]), false],
      ["password", twice(["swordfish", "letmein"]), false],
      ["status", twice(["We will look into it.", "ok"]), false],
      ["type", twice(["ab12cd34", "ef56"]), false],
    ]
  ) {
    using draft = await drafted(outputs(values.map((value) => ({ [key]: value }))));
    assert.equal(draft.text.includes(JSON.stringify(values[0])), listed, `${key}: ${values}`);
  }
  using trials = await drafted(twice(outputs([{ team: "red" }, { team: "blue" }])));
  assert.doesNotMatch(trials.text, /"red"/);
});

Deno.test("nothing private is copied from values, keys, ids or tool names", async () => {
  const key = syntheticKey("github-token");
  const private_ = [key, "jane@example.com", "Jane Doe", "jane_doe_3668"];
  const records = twice(private_).map((text, index) => ({
    id: `${text}${index < 4 ? "" : " again"}`,
    actual: { status: text, seen: Object.fromEntries(private_.map((text) => [text, 1])) },
    tool_calls: [{ name: text }],
  }));
  using draft = await drafted(records);
  assert.doesNotMatch(draft.text + draft.said, new RegExp(`jane|${key.slice(4, 14)}`, "i"));
  assert.match(draft.said, /no allowed_tools/);
  assert.match(draft.said, /4 keys may be data/);
});

Deno.test("a table keeps its keys to itself, and its rows are still checked", async () => {
  const row = { score: 1 };
  using draft = await drafted(outputs([{ alice: row }, { alice: row, bob: row }, { carol: row }]));
  assert.doesNotMatch(draft.text, /alice|bob|carol/);
  assert.equal(await draft.judge(outputs([{ dave: row }])), "passed");
  for (const drifted of [{}, { dave: {} }, { dave: { score: "1" } }]) {
    assert.equal(await draft.judge(outputs([drifted])), "failed");
  }
});

Deno.test("a credential or an errored trial fails the draft until it is gone", async () => {
  const good = outputs([{ text: "Hello." }]);
  for (
    const [bad, message] of [
      [{ actual: { text: syntheticKey() } }, /a credential is in 1 trial/],
      [{ error: "timed out", actual: null }, /1 trial did not complete/],
    ]
  ) {
    using draft = await drafted([...good, { id: "bad", ...bad }]);
    assert.equal(draft.report.status, "failed");
    assert.match(draft.said, message);
    assert.deepEqual(draft.checks.required, ["text"]);
    assert.equal(await draft.judge(good), "passed");
  }
});

Deno.test("personal data warns where it was, and fails where it was not", async () => {
  const email = "jane@example.com";
  using draft = await drafted(outputs([{ email, summary: "A refund." }]));
  assert.deepEqual([draft.report.status, draft.report.summary.warnings], ["passed", 1]);
  assert.match(draft.said, /personal data is in 1 trial/);
  assert.equal(await draft.judge(outputs([{ email, summary: email }])), "failed");
});

Deno.test("what only some trials recorded is left out, and said to be", async () => {
  using draft = await drafted([
    { id: 1, actual: "a", metrics: { cost_usd: 1 }, tool_calls: [{ name: "t", raw_args: "{" }] },
    { id: 2, actual: "b" },
  ]);
  assert.equal(draft.report.status, "passed");
  assert.match(draft.said, /only 1 of 2 trials recorded cost/);
  assert.match(draft.said, /only 1 of 2 trials recorded tool calls/);
  assert.match(draft.said, /1 trial cannot be searched in full/);
  assert.equal(await draft.judge(outputs([syntheticKey()])), "failed");
});

Deno.test("the map of a foreign record is guessed from names and shapes", async () => {
  const body = { id: "c", object: "chat.completion", choices: [{ message: answer("Hi") }] };
  const asked = [{ role: "user", content: "Hello" }];
  for (
    const [record, map, given] of [
      [{ task_id: 1, output: "Hi" }, { id: "task_id", actual: "output" }],
      [{ question: "Why?", answer: "So." }, { id: "question", actual: "answer" }],
      [{ ticket_id: 7, category: "a" }, { id: "ticket_id", actual: "$" }],
      [{ id: 1, log: [...asked, answer("Hi")] }, { transcript: "log" }],
      [{ id: 1, messages: asked, response: "Hi" }, { actual: "response" }],
      [{ id: 1, response: body }, { transcript: "response" }],
      [body, undefined],
      [{ custom_id: "a", response: { status_code: 200, body } }, undefined],
      [
        { id: 1, output: "Hi", duration_ms: 5, latency: 2, usage: { prompt_tokens: 3 } },
        {
          actual: "output",
          "metrics.latency_ms": "duration_ms",
          "metrics.input_tokens": "usage.prompt_tokens",
        },
      ],
      [{ n: 1, output: "Hi", x: { y: 1 } }, { id: "n", actual: "x.y" }, { actual: "x.y" }],
    ]
  ) {
    using draft = await drafted([record], { map: given });
    assert.deepEqual(draft.suite.recordings.map, map, JSON.stringify(record));
  }
});

Deno.test("a counter is taken for the id, and a measurement is not", async () => {
  const timed = [412, 388, 701].map((ms) => ({ output: "a", ms }));
  using numbered = await drafted(timed);
  assert.deepEqual(numbered.suite.recordings.map, { actual: "output" });
  assert.deepEqual([...numbered.report.suites[0].cases].map(({ id }) => id), ["1", "2", "3"]);
  using draft = await drafted(timed.map((record, row) => ({ ...record, row })));
  assert.equal(draft.suite.recordings.map.id, "row");
});

Deno.test("recordings with nothing to draft from are refused", async () => {
  for (
    const [records, message, options] of [
      [[], /hold no records/],
      [[{ id: 1, error: "timed out" }], /every trial errored/],
      [[{ id: 1, output: "a" }, { output: "b" }], /no "id", though others have/],
      [[{ id: 1, text: "a", gold: "b" }], /right answers in "gold", and no outputs/],
      [[{ id: 1, gold: "b" }], /right answers in "gold", and no outputs/],
      [outputs(["a"]), /did you mean "actual"/, { map: { actaul: "a" } }],
      [outputs(["a"]), /a record has no "id"/, { map: { id: "nowhere" } }],
    ]
  ) {
    await assert.rejects(
      drafted(records, options),
      (error) => error instanceof InputError && message.test(error.message),
    );
  }
});

Deno.test("real agent runs and answers pass their drafts", { ignore: !CORPUS }, async () => {
  const tau = await draftSuite(join(CORPUS, "tau-bench/gpt-4o-airline.json"));
  assert.deepEqual(tau.suite.recordings.map, { id: "task_id", transcript: "traj" });
  assert.deepEqual([tau.report.summary.passed, tau.report.summary.trials], [50, 200]);
  assert.equal(tau.suite.defaults.assert.allowed_tools.length, 14);
  const ifeval = await draftSuite(join(CORPUS, "ifeval/input_response_*.jsonl"));
  assert.deepEqual(ifeval.suite.recordings.map, { id: "prompt", actual: "response" });
  assert.equal(ifeval.report.summary.passed, 541);
});
