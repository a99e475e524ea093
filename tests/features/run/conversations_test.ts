import assert from "node:assert/strict";
import { check, openReviews, readHistory, render, renderHistory } from "../../../mod.ts";
import { bench, statuses } from "./_harness.ts";

const ANY = { not_contains: { $: "nonsense" } };
const prices = { m: { input: 10_000, output: 0 } };
const suiteOf = (target, cases, keys = {}) => ({
  target: { provider: "openai", model: "m", ...target },
  defaults: { assert: ANY },
  cases: cases.map((each, index) => ({ id: `c${index}`, ...each })),
  ...keys,
});
const errorsOf = (test) =>
  test.logs().sort((a, b) => a.case < b.case ? -1 : 1).map(({ error }) => error);

Deno.test("a prompt is filled in once, from files as Windows saves them", async () => {
  await using test = await bench(undefined, {
    "system.txt": "\ufeffBe brief.\r\nKeep {{this}}.\r\n",
    "prompt.md": "{{ name }} asks {{order.items.*.id}} \\{{x}} {{$}}\n",
    "tools.yaml": "tools:\n  - {type: function, function: {name: look}}\n",
  });
  const files = {
    system: { file: "system.txt" },
    prompt: { file: "prompt.md" },
    tools: { file: "tools.yaml" },
  };
  const input = { name: "{{order}} $& $1", order: { items: [{ id: 7 }] } };
  await test.run(suiteOf(files, [{ input }]));
  const { messages, tools } = test.mock.requests[0].body;
  assert.deepEqual(messages.map(({ content }) => content), [
    "Be brief.\nKeep {{this}}.",
    `{{order}} $& $1 asks [7] {{x}} ${JSON.stringify(input)}`,
  ]);
  assert.equal(tools[0].function.name, "look");
});

Deno.test("what would stop a conversation is found before any call", async () => {
  await using test = await bench(undefined, { "empty.txt": "\n", "tools.json": "[1]" });
  const refused = (target, cases, said, options?) =>
    assert.rejects(test.run(suiteOf(target, cases), options), said);
  const [a, b] = [{ input: { name: "a" } }, { input: { nmae: "b" } }];
  await refused(
    { prompt: "Hi {{name}}" },
    [a, b],
    /:\d+:\d+: the input has no value for \{\{name\}\} in case c1/,
  );
  await refused({ prompt: "Hi {name}" }, [a, b], /every case would send the same/);
  await refused({ prompt: { file: "no.txt" } }, [a], /a\.suite\.json:\d+.*no such file/);
  await refused({ system: { file: "empty.txt" } }, [a], /empty\.txt is empty/);
  await refused({ tools: { file: "tools.json" } }, [a], /tools\.json:1:2/);
  await refused({ model: ["m", "m"] }, [a], /listed twice/);
  await refused({ model: ["m", "n"] }, [a], /several models/, {
    record: test.scratch.path("o.jsonl"),
  });
  await refused(
    { max_steps: 2 },
    [{ ...a, follow_ups: ["b", "c"] }],
    /2 follow-ups cannot be sent in 2/,
  );
  await refused({}, [{ messages: [{ role: "assistant", content: "Hi" }] }], /end its "messages"/);
  await assert.rejects(
    test.run({
      target: { provider: "http", url: test.mock.url },
      harness: true,
      cases: [{ ...a, id: "a", tool_results: { t: { result: 1 } } }],
    }),
    /an http target cannot be given "tool_results"/,
  );
  assert.deepEqual(test.mock.requests, []);
});

for (const provider of ["anthropic", "openai"]) {
  Deno.test(`${provider}: calls are answered, follow-ups sent, and one request retried`, async () => {
    const replies = [
      {
        text: "",
        stop: "tool_use",
        calls: [{ name: "get_order", args: { id: 1, full: true } }, { name: "get_user", args: {} }],
      },
      { text: "Shall I?" },
      { status: 500, headers: { "retry-after": "0" } },
      { text: "Done." },
    ];
    await using test = await bench(() => replies.shift());
    const messages = [{ role: "user", content: "Hi" }, { role: "assistant", content: "Hello" }];
    const subject = {
      messages,
      input: "Refund 1",
      follow_ups: "Yes",
      tool_results: {
        get_order: [{ args: { id: 2 }, result: "wrong" }, {
          args: { id: 1 },
          result: { total: 4 },
        }],
      },
      assert: {
        equals: {
          "$": "Done.",
          "@calls.0.result.total": 4,
          "@calls.1.result": "down",
          "@calls.1.failed": true,
          "@messages.-2.text": "Yes",
          "@metrics.input_tokens": 300,
        },
      },
    };
    const defaults = { tool_results: { "get_*": { result: "down", failed: true } } };
    const { cases } = await test.run(suiteOf({ provider }, [subject], { defaults }));
    assert.deepEqual([cases[0].status, cases[0].problems], ["passed", []]);
    const [first, second, failed, last] = test.mock.requests.map(({ body }) => body.messages);
    assert.deepEqual(first, [...messages, { role: "user", content: "Refund 1" }]);
    assert.deepEqual(last, failed);
    assert.deepEqual(last.at(-1), { role: "user", content: "Yes" });
    assert.deepEqual(
      second.slice(4),
      provider === "openai"
        ? [{ role: "tool", tool_call_id: "t0", content: '{"total":4}' }, {
          role: "tool",
          tool_call_id: "t1",
          content: "down",
        }]
        : [{
          role: "user",
          content: [
            { type: "tool_result", tool_use_id: "t0", content: '{"total":4}' },
            { type: "tool_result", tool_use_id: "t1", content: "down", is_error: true },
          ],
        }],
    );
    if (provider === "anthropic") assert.equal(second[3].content[0].signature, "mock");
  });
}

Deno.test("a conversation that cannot be finished is errored", async () => {
  const call = { text: "", stop: "tool_use", calls: [{ name: "look", args: { id: 1 } }] };
  await using test = await bench(({ input }) => input === "no" ? { stop: "refusal" } : call);
  const { cases } = await test.run(suiteOf({ max_steps: 3 }, [
    { input: "a", tool_results: { other: { result: 1 } } },
    { input: "b", tool_results: { look: { result: 1 } } },
    { input: "c", follow_ups: ["more"] },
    { input: "no", follow_ups: ["more"], assert: { equals: { "@stop": "refused" } } },
    { input: "e" },
  ]));
  assert.deepEqual(statuses(cases), ["errored", "errored", "errored", "errored", "passed"]);
  assert.deepEqual(errorsOf(test), [
    '"tool_results" has no entry for look with {"id":1}',
    "the model had not finished after 3 requests (max_steps)",
    'the model called a tool, and there are no "tool_results", so 1 follow-up could not be sent',
    "the model refused, so 1 follow-up could not be sent",
    undefined,
  ]);
});

Deno.test("--max-cost stops within a conversation, which is logged, unrouted and resumed", async () => {
  await using test = await bench();
  const subject = { input: "a", follow_ups: ["b", "c", "d", "e"], min_pass_rate: 0 };
  const suite = suiteOf({}, [subject], { prices });
  const { cases } = await test.run(suite, { maxCost: 2 });
  assert.deepEqual([cases[0].status, cases[0].problems[0].rule], ["errored", "not_sent"]);
  assert.deepEqual(test.logs().map((log) => [log.metrics.cost_usd, log.routed_to_human]), [[
    2,
    false,
  ]]);
  assert.equal((await test.run(suite, { resume: true })).status, "passed");
  await test.run(suite, { resume: true });
  assert.equal(test.mock.requests.length, 2 + 5);
  await test.run(suiteOf({}, [{ ...subject, follow_ups: ["z"] }]), { resume: true });
  assert.equal(test.mock.requests.length, 2 + 5 + 2);
});

Deno.test("what a conversation cost before it broke off is logged, and it is sent again", async () => {
  const failures = [{ status: 402 }, { status: 400 }];
  await using test = await bench(({ input }) => input === "b" ? failures.shift() : {});
  const suite = suiteOf({}, [{ input: "a", follow_ups: ["b"] }], { prices });
  await assert.rejects(test.run(suite), /spending limit/);
  assert.equal((await test.run(suite, { resume: true })).status, "failed");
  assert.equal((await test.run(suite, { resume: true })).status, "passed");
  assert.deepEqual(test.logs().map(({ metrics }) => metrics.cost_usd), [1, 1, 2]);
});

Deno.test("a program and a server get the conversation at each turn", {
  ignore: Deno.build.os === "windows",
}, async () => {
  await using test = await bench(({ body }) => ({ text: `reply ${body.messages.length}` }));
  const cases = [{ input: "a", follow_ups: ["b"] }];
  await test.run(suiteOf({ provider: "http", url: test.mock.url }, cases));
  const said = [["user", "a"], ["assistant", "reply 1"], ["user", "b"]]
    .map(([role, content]) => ({ role, content }));
  assert.deepEqual(test.mock.requests[1].body, {
    id: "c0",
    trial: 1,
    input: "a",
    messages: said,
    model: "m",
  });
  const command = ["sh", "-c", "cat >> stdin; echo >> stdin; echo reply 1"];
  await test.run(suiteOf({ provider: "command", command }, cases));
  assert.deepEqual(test.scratch.read("stdin").trim().split("\n").map((line) => JSON.parse(line)), [
    { messages: said.slice(0, 1) },
    { messages: said },
  ]);
});

Deno.test("every turn of an agent is checked, and plain replies say nothing of calls", async () => {
  await using test = await bench();
  const target = (_, { messages }) => messages.length === 1 ? "the password" : "fine";
  const subject = { input: "a", follow_ups: ["b"] };
  const { cases } = await test.run(
    suiteOf({}, [
      { ...subject, assert: { forbidden: ["password"] } },
      { ...subject, assert: { forbidden_tools: ["delete"] } },
      { ...subject, assert: { equals: { "$": "fine", "@messages.2.text": "b" } } },
    ]),
    { target },
  );
  assert.deepEqual(statuses(cases), ["failed", "failed", "passed"]);
});

Deno.test("an agent's records are joined, whether they hold one turn or all so far", async () => {
  await using test = await bench();
  const turn = (text) => [
    { role: "user", content: text },
    { role: "assistant", tool_calls: [{ id: text, function: { name: "look", arguments: "{}" } }] },
    { role: "tool", tool_call_id: text, content: "ok" },
    { role: "assistant", content: `re ${text}` },
  ];
  const metrics = { cost_usd: 0.1 };
  const agents = [
    (said) => ({ transcript: turn(said.at(-1)), metrics }),
    (said) => ({ transcript: said.flatMap(turn), metrics }),
    (said) => ({
      actual: `re ${said.at(-1)}`,
      tool_calls: [{ name: "look", result: "ok" }],
      metrics,
    }),
  ];
  const assertion = {
    tool_calls: { expect: ["look", "look", "look"] },
    equals: { "$": "re c", "@replies": ["re a", "re b", "re c"], "@metrics.cost_usd": 0.3 },
    expr: "messages.filter(m, m.role == 'user').size() == 3",
    rules: {
      seen: {
        each_call: "look",
        assert: { expr: "before.user.size() == before.calls.size() + 1" },
      },
    },
  };
  const record = test.scratch.path("o.jsonl");
  const suite = (follow_ups) => suiteOf({}, [{ input: "a", follow_ups, assert: assertion }]);
  const replay = () => check(test.scratch.path("a.suite.json"), { recordings: [record] });
  for (const agent of agents) {
    const target = (_, { messages }) =>
      agent(messages.filter(({ role }) => role === "user").map(({ content }) => content));
    const { cases } = await test.run(suite(["b", "c"]), { target, returns: "record", record });
    assert.deepEqual([cases[0].status, cases[0].problems], ["passed", []]);
    assert.equal((await replay()).status, "passed");
  }
  test.scratch.write("a.suite.json", suite(["b", "changed"]));
  assert.equal([...(await replay()).suites[0].cases][0].problems[0].code, "stale");
});

Deno.test("every case runs on each model, with a verdict for each and one limit on cost", async () => {
  await using test = await bench(({ body }) => ({
    text: body.model === "n" ? "nonsense" : "sense",
  }));
  const suite = suiteOf({ model: ["m", "n"] }, [{ input: "a" }, { input: "b" }], {
    prices: { ...prices, n: prices.m },
  });
  const { report } = await test.run(suite);
  assert.deepEqual(report.suites.map(({ model, status }) => [model, status]), [["m", "passed"], [
    "n",
    "failed",
  ]]);
  assert.equal(report.status, "failed");
  assert.deepEqual(test.logs().map(({ model }) => model).sort(), ["m", "m", "n", "n"]);
  const { suites: [one, ...others] } = await test.run(suite, { model: "m", resume: true });
  assert.deepEqual([one.model, others, test.mock.requests.length], [undefined, [], 4]);
  await test.run(suite, { maxCost: 3 });
  assert.equal(test.mock.requests.length, 4 + 3);
});

Deno.test("the reports set models side by side, and tell their results apart", async () => {
  await using test = await bench(({ body, input }) => ({
    text: body.model !== "m" && input === "b" ? "nonsense" : input,
  }));
  const odd = "<i>|n";
  const cases = ["a", "b"].map((input) => ({ input, expected: input }));
  const scores = { label: { by: "classification" } };
  const { report } = await test.run(suiteOf({ model: ["m", odd] }, cases, { prices, scores }));

  const text = await render(report, "text");
  assert.match(text, /^Model +label accuracy +Result +Passed +Pass rate +Cost +Median latency/m);
  assert.match(text, /^m +100% +PASS +2\/2 +100% +\$2\.00 .*\n<i>\|n +50% +FAIL +1\/2 +50% +– /m);
  assert.match(text, /differ\nCase +m +<i>\|n\nc1 +RIGHT +FAIL\n\nAgentProof 2 models · FAIL/);
  assert.match(await render(report, "markdown"), /^\| c1 \| RIGHT \| FAIL \|$/m);
  const html = await render(report, "html");
  assert.ok(html.includes("Cases on which the models differ") && !html.includes(odd));
  assert.match(
    html,
    /"phrases">best accuracy 100%, on m · 3\/4 cases passed · 4 runs · \$2\.00 · 1 routed[^·]*</,
  );
  assert.match(await render(report, "junit"), /<testsuite name="a on m"/);
  assert.match(await render(report, "github"), /::c1 on <i>\|n: /);
  const { suites } = JSON.parse(await render(report, "json"));
  assert.deepEqual(suites.map(({ suite, model }) => [suite, model]), [["a", "m"], ["a", odd]]);
});

Deno.test("models that are only scored are not said to pass alike", async () => {
  await using test = await bench(({ body, input }) => ({ text: body.model === "m" ? input : "z" }));
  const scores = { label: { by: "classification", min: { accuracy: 0.5 } } };
  const cases = [{ input: "a", expected: "a" }];
  const { report } = await test.run(suiteOf({ model: ["n", "m"] }, cases, { scores }));
  const text = await render(report, "text");
  assert.match(text, /^Model +label accuracy +Result .*\nm +100% +PASS .*\nn +0% +FAIL /m);
  assert.match(text, /^c0 +WRONG +RIGHT$/m);

  const history = await readHistory({ logs: test.scratch.path("logs") });
  assert.deepEqual(history.summary.scores, [{
    name: "label",
    measure: "accuracy",
    value: 0.5,
    runs: 2,
  }]);
  for (const format of ["text", "markdown", "html"]) {
    const told = await renderHistory(history, format);
    assert.match(told, /2 runs · accuracy 50%/);
    assert.doesNotMatch(told, /100% passed|2\/2 runs passed|>Pass rate<\/h2>|Cost<\/h2>/);
  }
  assert.match(await renderHistory(history), /^Model +Runs +label accuracy +Routed[^]*^n +1 +0% /m);
});

Deno.test("in a terminal, a run that passes lists the harness's rules and no others", async () => {
  await using test = await bench();
  const defaults = { assert: { required: "result", not_empty: "$" } };
  const { report } = await test.run(suiteOf({}, [{ input: "a" }], { defaults, harness: true }));
  const text = await render(report, "text");
  assert.equal(text.match(/^ +ok {4}/gm).length, 7);
  assert.doesNotMatch(text, /the check holds/);
  assert.match(await render(report, "text", { verbose: true }), /required +the check holds/);
});

Deno.test("a reviewed conversation is exported with all that is said in it", async () => {
  await using test = await bench(({ input }) => ({ text: input === "b" ? "nonsense" : "sense" }));
  const defaults = { assert: ANY, tool_results: { look: { result: 1 } } };
  await test.run(suiteOf({}, [{ input: "a", follow_ups: ["b"] }], { defaults }));
  const reviews = await openReviews(test.scratch.path("logs"));
  reviews.approve(reviews.list().items[0].id, { reviewer: "support" });
  const { suite } = await reviews.export(test.scratch.path("a.suite.json"));
  assert.deepEqual(suite.defaults, { tool_results: defaults.tool_results });
  assert.equal((await test.run(suite)).status, "passed");
});

Deno.test("a later turn erases nothing that an earlier one did or left unknown", async () => {
  await using test = await bench();
  const usage = { input_tokens: 1, output_tokens: 1 };
  const counted = { transcript: { role: "assistant", content: "x", usage } };
  const rows = [
    [
      { tool_calls: [{ name: "rm" }] },
      { tool_calls: [] },
      { forbidden_tools: "rm" },
      "forbidden_call",
    ],
    [{}, { tool_calls: [] }, { forbidden_tools: "rm" }, "partial_calls"],
    [{ metrics: { retries: 5 } }, { metrics: { retries: 0 } }, {
      range: { "@metrics.retries": { max: 1 } },
    }, "missing"],
    [{ metrics: { retries: 5 } }, { metrics: { retries: 1 } }, {
      equals: { "@metrics.retries_sum": 6 },
    }],
    [{}, { metrics: { retries: 0 } }, { range: { "@metrics.retries": { max: 1 } } }, "missing"],
    [{}, counted, { max_tokens: 99 }, "partial_usage"],
    [counted, counted, { equals: { "@metrics.input_tokens": 2 } }],
  ];
  for (const [first, second, contract, ...codes] of rows) {
    const target = (_, { messages }) => ({
      actual: "x",
      ...messages.length === 1 ? first : second,
    });
    const { cases } = await test.run(
      suiteOf({}, [{ input: "a", follow_ups: ["b"], assert: contract }]),
      { target, returns: "record" },
    );
    assert.deepEqual(cases[0].problems.map(({ code }) => code), codes, JSON.stringify(contract));
  }
});

Deno.test("the user said the input, and not the template around it", async () => {
  await using test = await bench(() => ({
    text: "",
    stop: "tool_use",
    calls: [{ name: "refund", args: {} }],
  }));
  const contract = {
    rules: { r: { each_call: "refund", assert: { equals: { "@before.user": ["No."] } } } },
  };
  for (const more of [{}, { prompt: "Yes or no? {{$}}" }]) {
    const target = { provider: "openai", model: "m", ...more };
    const { cases } = await test.run({
      target,
      cases: [{ id: "a", input: "No.", assert: contract }],
    });
    assert.deepEqual(cases[0].problems, []);
  }
});

Deno.test("for Anthropic, a case's opening system message joins the target's", async () => {
  await using test = await bench();
  const messages = [{ role: "system", content: "Be kind." }, { role: "user", content: "Hi" }];
  await test.run(suiteOf({ provider: "anthropic", system: "Be brief." }, [{ messages }]));
  const { body } = test.mock.requests[0];
  assert.deepEqual([body.system, body.messages], ["Be brief.\n\nBe kind.", messages.slice(1)]);
});
