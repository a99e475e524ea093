/** Rules, references and expressions at work: what they explain, inherit, mask and keep apart. */

import assert from "node:assert/strict";
import * as fc from "fast-check";
import { load } from "js-yaml";
import { approve, assertContract, check, checkValue, loadSuite, render } from "../../../mod.ts";
import { REPORT_FORMATS } from "../../../lib/core/reporters/check/formats.ts";
import { compared } from "../../features/baseline/_helpers.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { calling, says, user } from "../../support/conversations.ts";
import { syntheticKey } from "../../support/keys.ts";
import { holds } from "../../support/property.ts";
import { checked, statuses } from "../../support/suites.ts";

const from = (path, more) => ({ $from: path, ...more });
const codes = (...args) => checkValue(...args).problems.map(({ code }) => code);

/** What `assertContract` throws, without its first lines. */
function explanation(...args) {
  let message;
  assert.throws(() => assertContract(...args), (error) => (message = error.message, true));
  return message.split("\n").slice(2).join("\n");
}

Deno.test("a reference stands for an expected value, text, list or bound, at any depth", () => {
  const expected = {
    label: "a",
    words: ["x", "y"],
    most: "$1,200.",
    calls: [{ name: "f", kwargs: { n: 1 } }],
  };
  const known = {
    expected,
    meta: { tools: ["f"] },
    metrics: { latency_ms: 5 },
    tool_calls: [{ name: "f", args: { n: 1 } }],
  };
  const most = from("@expected.most", { parse: "number" });
  assertContract({ label: "a", text: "x y", n: 3, deep: [{ a: "a" }], odd: { $from: "x" } }, {
    equals: { deep: [{ a: from("@expected.label") }], odd: { $literal: { $from: "x" } } },
    not_equals: { text: from("label") },
    one_of: { label: ["z", from("@expected.label")] },
    contains: { text: from("@expected.words.*") },
    not_contains: { text: [from("@expected.label")] },
    range: { n: { min: 1, max: most } },
    max_latency_ms: most,
    allowed_tools: from("@meta.tools"),
    tool_calls: { expect: from("@expected.calls"), args: "exact" },
  }, known);
  assert.deepEqual(codes(1, { tool_calls: [{ name: "f", args: { n: from("$") } }] }, known), []);
  assert.deepEqual(codes(2, { tool_calls: [{ name: "f", args: { n: from("$") } }] }, known), [
    "wrong_arguments",
  ]);
});

Deno.test("a reference that leads nowhere, or to the wrong type, is undecidable and hides nothing", () => {
  const contract = {
    not_equals: { a: from("@expected.a"), b: 1 },
    range: { b: { max: from("c") } },
  };
  assert.deepEqual(codes({ a: 1, b: 1, c: "5" }, contract, { expected: {} }), [
    "missing",
    "equal",
    "wrong_type",
  ]);
  const tool_calls = [{ name: "f", args: { n: 2 } }];
  for (const expected of [[], [{ name: "f", parameters: { n: 1 } }], "f"]) {
    assert.deepEqual(codes("", { tool_calls: from("@expected") }, { expected, tool_calls }), [
      "wrong_type",
    ]);
  }
  assert.throws(
    () => checkValue(1, { equals: { $: from("a", { prase: "json" }) } }),
    /did you mean "parse"/,
  );
  assert.throws(() => checkValue(1, { matches: { $: from("a") } }), /must be a pattern/);
  assert.throws(() => checkValue(1, { schema: { const: from("a") } }), /takes no references/);
});

Deno.test("a model's output cannot supply what it is compared with", async () => {
  const sly = { a: 1, "@expected": 1, "@meta": 1 };
  for (
    const contract of [
      { equals: { a: from("@expected") } },
      { equals: { a: from("@meta") } },
      { equals: { "@expected": from("a") } },
      { equals: { "@expected": 1 } },
      { equals: { "@meta": 1 } },
      { any_of: [{ equals: { "@expected": 1 } }] },
      { found_in: { a: "@expected" } },
      { expr: "it.a == expected" },
    ]
  ) assert.equal(checkValue(sly, contract).status, "failed", JSON.stringify(contract));
  assertContract(sly, { equals: { "\\@expected": 1, "\\@meta": 1 } });
  assert.deepEqual(codes({ a: 1, b: from("a") }, { equals: { a: from("b") } }), ["not_equal"]);

  const result = await checked({
    "a.json": {
      recordings: { files: "r.jsonl", map: { actual: "$" } },
      defaults: { assert: { equals: { a: from("@expected") } } },
    },
    "r.jsonl": jsonLines([{ id: "a", a: 1, expected: 1 }]),
  });
  assert.equal(result.status, "failed");
});

const transcript = [
  { role: "system", content: "Be brief." },
  user("Cancel B-52."),
  ...calling(["lookup", { order: "A-17" }, { status: "packing" }], ["lookup", { order: "B-52" }, {
    status: "shipped",
  }]),
  says("It has shipped. Cancel anyway?"),
  user("No, write to jo@corp.net"),
  ...calling(["lookup", { order: "B-52" }, { status: "packing" }], ["cancel", { order: "B-52" }]),
].flat();

Deno.test("@messages, @before and @earlier hold what the model had seen", () => {
  const cancel = { each_call: "cancel", earlier: { call: "look*", same_args: "order" } };
  assertContract(undefined, {
    equals: {
      "@messages.0": { role: "system", text: "Be brief.", calls: [] },
      "@messages.2.calls.1.result.status": "shipped",
    },
    same_items: { "@replies": ["It has shipped. Cancel anyway?"] },
    length: { "@messages": { min: 6, max: 6 } },
    rules: {
      seen: {
        ...cancel,
        assert: {
          equals: {
            "@earlier.result.status": "shipped",
            "@before.user.0": "Cancel B-52.",
            "@output": "",
          },
          expr: ["size(before.calls) == 2", "size(before.user) == 2", "size(before.replies) == 1"],
        },
      },
    },
  }, { transcript });
});

Deno.test("with no earlier call, a check of @earlier says that there is none", () => {
  const checks = [{ required: "@earlier" }, { equals: { name: from("@earlier.name") } }, {
    expr: "earlier.failed",
  }];
  for (const check of checks) {
    const rules = { r: { each_call: "f", earlier: { call: "g" }, assert: check } };
    const said = explanation(undefined, { rules }, { tool_calls: [{ name: "f", args: {} }] });
    assert.match(said, /there is no such earlier call/);
  }
});

Deno.test("double() of text that is no finite number is undecidable", () => {
  const expr = "!(double(it) > 100)";
  for (const text of ["NaN", "-Infinity"]) {
    assert.deepEqual(codes(text, { expr }), ["not_evaluated"]);
  }
  for (const value of ["99.5", 99.5]) assert.deepEqual(codes(value, { expr }), []);
});

Deno.test("a broken rule says what it is, what was said, which call, and why each way failed", () => {
  const rules = {
    "cancel-unshipped": {
      description: "Only an order that has not shipped.",
      each_call: "cancel",
      earlier: { call: "lookup", same_args: "order" },
      assert: {
        any_of: [
          { equals: { "@earlier.result.status": from("@meta.status") } },
          { expr: 'before.user.exists(u, u == "yes") || size(it.args.order) + 1 > 9' },
        ],
      },
    },
  };
  assert.equal(
    explanation(undefined, { rules }, { transcript, meta: { status: "packing" } }),
    `error[cancel-unshipped]: none of 2 alternatives holds
   = rule: Only an order that has not shipped.
   = agent said: "It has shipped. Cancel anyway?"
   = user said: "No, write to [masked:email]"
   = call: 4  cancel  {"order": "B-52"}
   = earlier: 2  lookup  {"order": "B-52"}
   = why:
     1. @earlier.result.status is not the expected value
          expected: "packing"
          actual: "shipped"
          from: @meta.status is "packing"
     2. before.user.exists(u, u == "yes") || size(it.args.order) + 1 > 9 is false
          read: before.user is ["Cancel B-52.", "No, write to jo@corp.net"]
          read: it.args.order is "B-52"
          read: size(it.args.order) + 1 is 5
`,
  );
});

/** Contracts over the output `{a: 1}` with how each comes out, and every way of nesting them. */
const LEAVES = [
  [{ equals: { a: 1 } }, true],
  [{ equals: { a: 2 } }, false],
  [{ required: "gone" }, false],
  ...[
    { equals: { gone: 1 } },
    { not_contains: { a: "x" } },
    { range: { a: { max: from("@expected") } } },
    { max_tool_calls: 1 },
    { max_cost_usd: 1 },
    { required: "a.b" },
    { expr: "it.gone == 1" },
    { expr: "it.a" },
  ].map((contract) => [contract, undefined]),
];

const { nested } = fc.letrec((tie) => ({
  nested: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...LEAVES),
    tie("nested").map((
      [contract, truth],
    ) => [{ not: contract }, truth === undefined ? truth : !truth]),
    fc.array(tie("nested"), { minLength: 1, maxLength: 3 }).map((ways) => {
      const truths = ways.map(([, truth]) => truth);
      const truth = truths.includes(true) || (truths.includes(undefined) ? undefined : false);
      return [{ any_of: ways.map(([contract]) => contract) }, truth];
    }),
    fc.tuple(tie("nested"), tie("nested")).map(([[when, applies], [contract, truth]]) => [
      { rules: { r: { when, assert: contract } } },
      applies === undefined ? undefined : !applies || truth,
    ]),
  ),
}));

Deno.test("no nesting of not, any_of and when turns an undecidable check into a pass", async () => {
  await holds(nested, ([contract, truth]) => {
    const passes = (contract) => checkValue({ a: 1 }, contract).status === "passed";
    assert.deepEqual([passes(contract), passes({ not: contract })], [
      truth === true,
      truth === false,
    ]);
  });
});

Deno.test("a security check in a rule masks what it finds, and is not forgiven", async () => {
  const mail = (body) => ({
    transcript: [user("Go"), ...calling(["mail", { body }]), says("Sent")].flat(),
  });
  const suite = (trials) => ({
    defaults: {
      min_pass_rate: 0,
      assert: {
        rules: {
          mail: {
            each_call: "mail",
            assert: { forbidden: "Zq\\d+", length: { "args.body": { max: 9 } } },
          },
        },
      },
    },
    cases: [{ id: "a", trials, assert: { rules: { mail: { assert: { required: "$" } } } } }],
  });
  assert.equal((await checked(suite([mail("a long, harmless text")]))).status, "passed");
  const { report, status } = await checked(suite([mail("the code is Zq81"), mail("ok")]), {
    samples: true,
  });
  assert.equal(status, "failed");
  for (const format of Object.keys(REPORT_FORMATS)) {
    assert.doesNotMatch(await render(report, format), /Zq81/, format);
  }
  assert.equal((await checked(suite([{ ...mail("Zq81"), error: "lost" }]))).status, "failed");
});

Deno.test("no part of a secret is shown or stored after extract or an expression has cut it", async () => {
  const key = syntheticKey();
  const part = key.slice(-12);
  const shown = [
    [`key ${key}`, { equals: { $: "x" } }, { extract: { pattern: "(\\w{20})$" } }],
    [`key ${key}`, { equals: { $: from("$", { extract: { pattern: "(\\w{20})$" } }) } }],
    [key, { expr: ["it.substring(5) == 'x'", "it.upperAscii() == 'x'", "it.split('') == []"] }],
    [key, { rules: { r: { when: { expr: "it.substring(5) != ''" }, assert: { required: "a" } } } }],
    [key, { any_of: [{ expr: "{'a': 1}[it.substring(5)] == 1" }] }],
    ["ZEBRA-77123", { forbidden: "ZEBRA-\\d+", equals: { $: 1 } }, { extract: "number" }],
    [4111111111111111, { no_pii: true, close_to: { $: { value: 0, within: 1 } } }],
  ].map((args) => explanation(...args).toLowerCase().replace(/[", ]/g, ""));
  for (const text of shown) {
    assert.match(text, /masked:part/);
    assert.doesNotMatch(text, new RegExp(`${part.slice(0, 6)}|77123|41111`, "i"));
  }
  const label = { extract: { pattern: "^(\\w+)" } };
  const open = explanation(
    "billing: billing@acme.com",
    { no_pii: true, equals: { $: "x" } },
    label,
  );
  assert.match(open, /actual: "billing"/);

  const cases = [{ id: "a", actual: `key ${key}`, extract: { pattern: "(\\w{20})$" } }];
  using scratch = project({ "a.suite.json": { defaults: { assert: { not_empty: "$" } }, cases } });
  await approve(scratch.path("a.suite.json"));
  assert.match(
    Deno.readTextFileSync(scratch.path("a.baseline.json")),
    /"actual": ?"\[masked:part\]"/,
  );
});

Deno.test("a leak in an output that did not parse is not forgiven, wherever it was looked for", async () => {
  const forbidden = "ZEBRA";
  const contracts = [
    { forbidden: { "i.*": forbidden } },
    { rules: { r: { each: "i.*", assert: { forbidden } } } },
    { rules: { r: { when: { required: "i" }, assert: { forbidden } } } },
  ];
  for (const [cut, status] of [['{"i": ["ZEBRA"', "failed"], ['{"i": ["b"', "passed"]]) {
    const trials = [{ actual: cut }, { actual: '{"i": ["a"]}' }];
    const { cases } = await checked({
      defaults: { parse: "json", min_pass_rate: 0.5 },
      cases: contracts.map((assert, id) => ({ id, assert, trials })),
    });
    assert.deepEqual(cases.map((each) => each.status), [status, status, status]);
  }
  const eachReply = { rules: { r: { each: "@replies.*", assert: { forbidden } } } };
  assert.deepEqual(codes(undefined, eachReply, { transcript: [says("<think>ZEBRA</think>ok")] }), [
    "forbidden_text",
  ]);
});

Deno.test("a rule on calls reads what a call has, and does not guess at what it lacks", () => {
  const judged = (rule, call) =>
    codes("", { rules: { r: { each_call: "f", ...rule } } }, {
      tool_calls: [{ name: "f", ...call }],
    });
  assert.throws(() => judged({ when: { required: "amount" }, assert: { required: "name" } }, {}), {
    message: /a call has no "amount"/,
  });
  const inner = { rules: { s: { each: "args.*", assert: { required: "amount" } } } };
  assert.deepEqual(judged({ assert: inner }, { args: { a: { amount: 1 } } }), []);
  assert.deepEqual(judged({ assert: { absent: "result.error" } }, { args: {} }), ["missing"]);
  const failing = { assert: { expr: "false" } };
  assert.deepEqual(judged({ when: { required: "result.error" }, ...failing }, {}), ["missing"]);
  assert.deepEqual(judged({ when: { expr: "has(it.args)" }, ...failing }, { raw_args: "{" }), [
    "not_evaluated",
  ]);
  const expr = [
    "size(it['result']) == 0",
    "it.result == []",
    "it.result == '[]'",
    "cel.bind(r, it.result, size(r) == 0)",
    "calls.map(c, c.result) == [[]]",
  ];
  assert.deepEqual(judged({ assert: { expr } }, { args: {}, result: "[]" }), []);
});

Deno.test("an id must be found whole, in JSON text and in prose", () => {
  const isFound = (id, input) => codes(id, { found_in: { $: "@input" } }, { input }).length === 0;
  const json = '{"id": "ZFA04Y", "doc-10": {"n": 1}}';
  const ids = ["ZFA04Y", "doc-10", '"n": 1', "ZFA04", "doc-", "FA"];
  assert.deepEqual(ids.filter((id) => isFound(id, json)), ids.slice(0, 3));
  assert.deepEqual(ids.slice(0, 4).filter((id) => isFound(id, "It is ZFA04Y.")), ["ZFA04Y"]);
});

Deno.test("an expression takes no bad text for a number or a time, and its work is bounded", () => {
  const outcome = (it, expr) => codes(it, { expr })[0];
  assert.equal(outcome(1 / 3, "it * 1 == it && 1.0 / 3.0 == it"), undefined);
  assert.equal(outcome("", "int(it) <= 100"), "not_evaluated");
  const early = "timestamp(it) < timestamp('2030-01-01T00:00:00Z')";
  const times = ["05-14T15:00:00.123456+02:00", "05-14T15:00:00.123", "02-31T00:00:00Z"];
  assert.deepEqual(times.map((time) => outcome(`2024-${time}`, early)), [
    undefined,
    "not_evaluated",
    "not_evaluated",
  ]);
  assert.equal(outcome("1".repeat(8000), "duration(it) < duration('1h')"), "not_evaluated");
  assert.throws(() => outcome(1, "sizeOf(it) == 1"), /there is no function "sizeOf"/);
  const long = "a".repeat(400_000);
  for (const expr of ["it.split('').join(it) == ''", "it.lastIndexOf(it.substring(9) + 'b') > 0"]) {
    assert.throws(() => outcome(long, expr), /more than 20,000,000 steps/);
  }
  const eachItem = { rules: { r: { each: "*", assert: { expr: "!input.contains(input + it)" } } } };
  const input = "a".repeat(10_000);
  assert.deepEqual(codes(["b"], eachItem, { input }), []);
  assert.throws(() => codes(Array(100).fill("b"), eachItem, { input }), /20,000,000 steps/);
});

Deno.test("rules merge by name, can be waived or only warn, and an idle one is pointed out", async () => {
  const needs = (key) => ({ assert: { required: key } });
  const suite = {
    defaults: {
      assert: {
        rules: { a: needs("a"), b: needs("b"), idle: { when: { required: "z" }, ...needs("y") } },
      },
      warn: { rules: { c: needs("c") } },
    },
    cases: [
      { id: "own", actual: { b: 1, c: 1, d: 1 }, assert: { rules: { a: needs("d") } } },
      { id: "waived", actual: { a: 1 }, waive: "b" },
      { id: "broken", actual: { a: 1, c: 1 } },
    ],
  };
  const result = await checked(suite);
  assert.deepEqual(statuses(result), { own: "passed", waived: "passed", broken: "failed" });
  assert.deepEqual(
    result.cases.flatMap(({ problems }) => problems.map((p) => `${p.severity} ${p.rule}`)),
    ["warning c", "error b"],
  );
  assert.deepEqual(result.report.suites[0].warnings.map(({ rule, code }) => [rule, code]), [[
    "idle",
    "idle_rule",
  ]]);
  assert.deepEqual((await checked(suite, { cases: ["own"] })).report.suites[0].warnings, []);
});

Deno.test("a red case that breaks one more rule regresses", async () => {
  const rule = (key) => ({ each: "*", assert: { equals: { [key]: from("@meta") } } });
  const suite = (
    ...actual
  ) => [{ id: "a", meta: 1, actual, assert: { rules: { x: rule("x"), y: rule("y") } } }];
  const before = suite({ x: 2, y: 1 });
  assert.equal((await compared(before, suite({ x: 1, y: 1 }, { x: 3, y: 1 }))).status, "passed");
  const { changes: [change] } = await compared(before, suite({ x: 2, y: 2 }));
  assert.deepEqual([change.change, change.newly_failing.map(({ rule }) => rule)], ["regressed", [
    "y",
  ]]);
});

const AIRLINE = `${CORPUS}/tau-bench`;
const RETAIL = `${CORPUS}/tau2-retail`;

/** Holds a suite to the counts in the comments of `policy`. */
async function assertKept(file, policy, { rules, conversations }) {
  const broken = {};
  for (const { id, problems } of (await check(file)).suites[0].cases) {
    for (const { rule, trial, trials = [trial] } of problems) {
      for (const each of trials) (broken[rule] ??= new Set()).add(`${id} ${each}`);
    }
  }
  const known = [...policy.matchAll(/([\w-]+): # (\d+)/g)];
  assert.equal(known.length, rules);
  assert.deepEqual(
    known.map(([, rule]) => [rule, conversations - (broken[rule]?.size ?? 0)]),
    known.map(([, rule, kept]) => [rule, +kept]),
  );
}

Deno.test("each rule of a real policy is kept by its known number of conversations", {
  ignore: !CORPUS,
}, async () => {
  const [airline, retail] = [AIRLINE, RETAIL].map((folder) => `${folder}/policy.suite.yaml`);
  await assertKept(airline, Deno.readTextFileSync(airline), { rules: 7, conversations: 200 });
  await assertKept(retail, Deno.readTextFileSync(retail), { rules: 5, conversations: 80 });

  const rest = Deno.readTextFileSync(new URL("../../fixtures/retail-policy.yaml", import.meta.url));
  const files = `${RETAIL}/gpt-4.1*.json`;
  const suite = await loadSuite({ recordings: { files }, defaults: { assert: load(rest) } });
  await assertKept(suite, rest, { rules: 12, conversations: 80 });
});

Deno.test(
  "each conversation's own actions serve as its expected calls",
  { ignore: !CORPUS },
  async () => {
    const passes = async (tool_calls) =>
      (await checked({
        recordings: {
          files: `${AIRLINE}/gpt-4o-airline.json`,
          map: { id: "task_id", transcript: "traj", expected: "info.task.actions" },
        },
        defaults: { assert: { tool_calls: { expect: from("@expected"), ...tool_calls } } },
        cases: [],
      })).summary.trials_passed;
    assert.equal(await passes({ args: "exact", extra: "allow" }), 76);
    const only = ["book_reservation", "cancel_reservation", "send_certificate", "update_*"];
    assert.equal(await passes({ only, extra: "forbid", ignore_failed: "^Error" }), 88);
  },
);
