import assert from "node:assert/strict";
import * as fc from "fast-check";
import { check, loadSuite, openReviews, run } from "../../../mod.ts";
import { project } from "../../support/cli.ts";
import { acting, call, doubtful, request, runLog, withLogs } from "../journal/_logs.ts";

/** Each decision is `[log, "approve" | "reject", corrected, wrong]`. With no verb it is pending. */
async function exported(decisions, origin) {
  using scratch = withLogs(decisions.map(([log]) => log), origin && { "quiz.suite.json": origin });
  const reviews = await openReviews(scratch.path("logs"));
  for (const [{ run_id }, verb, corrected, wrong] of decisions) {
    if (verb) reviews[verb](run_id, { corrected, wrong });
  }
  return await reviews.export(origin && scratch.path("quiz.suite.json"));
}

/** Whether each output passes the suite's first case. */
async function verdicts(suite, outputs) {
  const cases = outputs.map((actual, id) => ({ ...suite.cases[0], id, actual }));
  const report = await check(await loadSuite({ ...suite, cases }));
  return Array.from(report.suites[0].cases, ({ status }) => status === "passed");
}

const answer = (result, confidence = 0.99) => ({ result, confidence });
const plain = (actual) => runLog({ harness: false, actual });

Deno.test("the correction passes and the mistake fails, whatever the confidence", async () => {
  const { suite, unresolved } = await exported([[doubtful("Sydney"), "reject", "Canberra"]]);
  assert.deepEqual(suite.cases[0].assert, { equals: { result: "Canberra" } });
  const fenced = '```json\n{"result": "Canberra", "confidence": 0.8}\n```';
  assert.deepEqual(await verdicts(suite, [answer("Sydney"), answer("Canberra"), fenced]), [
    false,
    true,
    true,
  ]);
  assert.equal((await check(await loadSuite(suite), { strict: true })).status, "passed");
  assert.deepEqual(unresolved, []);
});

Deno.test("the decisions on one task make one case", async () => {
  const { suite } = await exported([
    [doubtful("Canberra"), "approve"],
    [doubtful("canberra"), "approve"],
    [doubtful("Perth"), "reject"],
  ]);
  assert.equal(suite.cases.length, 1);
  const outputs = ["Canberra", "canberra", "Perth"].map((city) => answer(city));
  assert.deepEqual(await verdicts(suite, outputs), [true, true, false]);
});

Deno.test("with rejections alone any other answer passes, and the case fails until then", async () => {
  for (const wrong of [["Perth"], ["Perth", "Sydney"]]) {
    const { suite, unresolved } = await exported(wrong.map((city) => [doubtful(city), "reject"]));
    const outputs = ["Canberra", ...wrong].map((city) => answer(city));
    assert.deepEqual(await verdicts(suite, outputs), [true, ...wrong.map(() => false)]);
    assert.equal((await check(await loadSuite(suite))).status, "failed");
    assert.deepEqual(unresolved, ["capital"]);
  }
  const { suite } = await exported([[runLog({ actual: "not JSON" }), "reject"]]);
  assert.deepEqual(await verdicts(suite, ["not JSON", answer("x")]), [false, true]);
});

Deno.test("without the harness confidence is not pinned either, even inside text", async () => {
  const logged = plain('{"label": "spam", "confidence": 0.5}');
  const { suite } = await exported([[logged, "reject", { label: "ham" }]]);
  assert.equal(suite.harness, undefined);
  const outputs = [logged.actual, '{"label": "ham", "confidence": 0.8}', { label: "ham" }];
  assert.deepEqual(await verdicts(suite, outputs), [false, true, true]);
});

Deno.test("whatever the outputs, accepted ones pass and rejected ones fail", async () => {
  const value = fc.constantFrom("a", "b", 1, null, ["a"], { a: 1 });
  const key = fc.constantFrom("result", "confidence", "a.b", "*", "@input", "$", "");
  const output = fc.oneof(value, fc.dictionary(key, value, { maxKeys: 3, noNullPrototype: true }));
  const decision = fc.tuple(
    output,
    fc.constantFrom("approve", "reject"),
    fc.option(output, { nil: undefined }),
  )
    .filter(([actual, , corrected]) => corrected === undefined || !isSame(actual, corrected));
  const selector = ([actual]) => JSON.stringify(Object.entries(Object(actual)).sort());
  let checked = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(decision, { minLength: 1, maxLength: 3, selector }),
      async (all) => {
        const logs = all.map(([actual]) => plain(actual));
        const result = await exported(all.map(([, ...rest], at) => [logs[at], ...rest])).catch(
          (error) => {
            assert.match(error.message, /is left out/);
          },
        );
        if (!result || result.left_out.length > 0) return;
        const expected = all.flatMap(([actual, verb, corrected]) => [
          ...verb === "reject" ? [[actual, false]] : [],
          ...corrected !== undefined
            ? [[corrected, true]]
            : verb === "approve"
            ? [[actual, true]]
            : [],
        ]);
        assert.deepEqual(
          await verdicts(result.suite, expected.map(([output]) => output)),
          expected.map(([, passes]) => passes),
        );
        checked++;
      },
    ),
    { seed: 1, numRuns: 200 },
  );
  assert.ok(checked > 100);
});

function isSame(a, b) {
  return JSON.stringify(Object.entries(Object(a)).sort()) ===
    JSON.stringify(Object.entries(Object(b)).sort());
}

const [LOOK, RIGHT, WRONG] = [
  call("find_order", { id: 7 }),
  call("refund", { amount: 43 }),
  call("refund", { amount: 99999 }),
];

/** Whether each run passes the exported case. A run is its words, and then its calls. */
async function passing(decisions, ...runs) {
  const { suite, left_out, unresolved } = await exported(decisions);
  assert.deepEqual(left_out, []);
  const recorded = (await check(await loadSuite(suite))).status;
  assert.equal(recorded, unresolved.length > 0 ? "failed" : "passed");
  const cases = runs.map(([words, ...tool_calls], id) => (
    { ...suite.cases[0], id, actual: answer(words), tool_calls }
  ));
  const report = await check(await loadSuite({ ...suite, cases }));
  return Array.from(report.suites[0].cases, ({ status }) => status === "passed");
}

Deno.test("a rejection fails what was wrong, and nothing that the mended agent keeps", async () => {
  const failing = (rule, message, failed_on_calls) => {
    const log = acting(LOOK, WRONG);
    const failure = { rule, severity: "error", passed: false, message };
    return { ...log, validations: [...log.validations, failure], failed_on_calls };
  };
  const runs = [
    ["Refunded.", LOOK, WRONG],
    ["Done.", LOOK, WRONG],
    ["Refunded.", LOOK, RIGHT],
    ["Done.", LOOK, RIGHT],
  ];
  const [ofCalls, ofOutput, ofBoth] = [[false, false, true, true], [false, true, false, true], [
    false,
    false,
    false,
    true,
  ]];
  for (
    const [log, corrected, wrong, expected] of [
      [acting(LOOK, WRONG), undefined, undefined, ofCalls],
      [acting(LOOK, WRONG), undefined, "output", ofOutput],
      [acting(LOOK, WRONG), undefined, "both", ofBoth],
      [acting(LOOK, WRONG), "Done.", undefined, ofOutput],
      [acting(LOOK, WRONG), "Done.", "calls", ofBoth],
      [failing("equals", "result is not the expected value"), undefined, undefined, ofOutput],
      [failing("range", "@calls.1.args.amount is above 100", true), undefined, undefined, ofCalls],
      [failing("forbidden_tools", "refund is forbidden", true), "Done.", undefined, ofBoth],
    ]
  ) assert.deepEqual(await passing([[log, "reject", corrected, wrong]], ...runs), expected);
  await assert.rejects(exported([[doubtful(), "reject", undefined, "calls"]]), /no tool calls/);
});

Deno.test("a run failed on its calls by what the check read, whatever its words", async () => {
  const contracts = [
    [{ contains: { $: "we will call you" } }, undefined],
    [{ required: "tool" }, undefined],
    [{ equals: { $: "Yes.", "@calls.0.name": "pay" } }, undefined],
    [{ rules: { "tool-tips": { assert: { contains: { $: "tip" } } } } }, undefined],
    [{ equals: { "@calls.0.name": "look" } }, true],
    [{ forbidden: "666" }, true],
    [{ any_of: [{ max_tool_calls: 0 }, { tool_order: [{ first: "look", then: "pay" }] }] }, true],
    [{ rules: { small: { each_call: "pay", assert: { range: { "args.n": { max: 1 } } } } } }, true],
  ];
  const cases = contracts.map(([contract], id) => ({ id, input: "Pay.", assert: contract }));
  using scratch = project({});
  const target = () => ({ actual: "No.", tool_calls: [{ name: "pay", args: { n: 666 } }] });
  await run(await loadSuite({ cases }), { target, returns: "record", logs: scratch.path("logs") });
  const reviews = await openReviews(scratch.path("logs"));
  assert.deepEqual(
    reviews.list().items.toSorted((a, b) => a.case - b.case)
      .map(({ id }) => reviews.show(id).failed_on_calls),
    contracts.map(([, expected]) => expected),
  );
});

Deno.test("calls may be wrong by their order, by an attempt, or by what they leave out", async () => {
  const attempt = call("delete_account", {}, { failed: true });
  for (const calls of [[RIGHT, LOOK], [LOOK, RIGHT, attempt], [LOOK], []]) {
    const decisions = [[acting(...calls), "reject", undefined, "calls"]];
    assert.deepEqual(await passing(decisions, ["Done.", ...calls], ["Refunded.", LOOK, RIGHT]), [
      false,
      true,
    ]);
  }
});

Deno.test("an approved answer passes only with the calls that it was approved with", async () => {
  const decisions = [
    [acting(LOOK, RIGHT), "approve"],
    [doubtful("No such order.", { tool_calls: [LOOK] }), "approve"],
    [acting(LOOK, WRONG), "reject"],
  ];
  assert.deepEqual(
    await passing(
      decisions,
      ["Refunded.", LOOK, RIGHT],
      ["No such order.", LOOK],
      ["Refunded.", LOOK, WRONG],
      ["Refunded.", LOOK],
      ["Refunded.", LOOK, RIGHT, call("delete_account")],
    ),
    [true, true, false, false, false],
  );
  const mail = (to, $from = 1) => call("mail", { to, $from });
  assert.deepEqual(
    await passing(
      [[acting(mail("[masked:email]")), "approve"]],
      ["Refunded.", mail("someone")],
      ["Refunded.", mail("someone", 2)],
    ),
    [true, false],
  );
});

Deno.test("requests are pinned as calls are, but for what is masked in them", async () => {
  const paying = (amount, key, path = "/refunds") =>
    request("POST", `${path}?key=${key}`, { amount, "card.pin": key });
  const runs = [
    [paying(43, "k")],
    [paying(99999, "k")],
    [paying(43, "k", "/payouts")],
    [paying(43, "k"), request("DELETE", "/accounts/7")],
    [],
  ];
  for (const key of ["k", "[masked:secret]"]) {
    for (const verb of ["approve", "reject"]) {
      const log = doubtful("Refunded.", { requests: [paying(43, key)] });
      const { suite } = await exported([[log, verb]]);
      const cases = runs.map((agentproof_requests, id) => (
        { ...suite.cases[0], id, transcript: { ...suite.cases[0].transcript, agentproof_requests } }
      ));
      const report = await check(await loadSuite({ ...suite, cases: [...suite.cases, ...cases] }));
      assert.deepEqual(
        Array.from(report.suites[0].cases, ({ status }) => status === "passed"),
        [true, true, false, false, false, false].map((isSame) => isSame === (verb === "approve")),
      );
    }
  }
});

Deno.test("an answer with a key that means something to us is exported as it is", async () => {
  for (const key of ["result", "$from", "$literal"]) {
    const [wrong, right] = [{ [key]: "lost" }, { [key]: "won" }];
    const { suite } = await exported([[doubtful(wrong), "reject", right]]);
    const outputs = [right, wrong, "won"].map((result) => answer(result));
    assert.deepEqual(await verdicts(suite, outputs), [true, false, false]);
  }
});

Deno.test("what cannot be a test is left out, with the reason", async () => {
  const { suite, pending, left_out } = await exported([
    [doubtful("x", { case: "kept" }), "approve"],
    [doubtful("x", { case: "waiting" })],
    [doubtful("x", { case: "task", input: "use [masked:secret]" }), "approve"],
    [doubtful("[masked:forbidden]", { case: "leak" }), "reject"],
    [runLog({ case: "down", actual: null, error: "timed out" }), "reject"],
    [runLog({ case: "prose", actual: "Canberra" }), "approve"],
    [doubtful("x", { case: "bolder" }), "reject", answer("x")],
  ]);
  assert.deepEqual([suite.cases.map(({ id }) => id), pending], [["kept"], 1]);
  assert.deepEqual(left_out.map(({ message }) => message.replace(/ \(.*out:|, .*/g, "")), [
    "task part of its input is masked",
    "leak part of its output is masked",
    "down the call gave no answer",
    "prose the accepted output has no result",
    "bolder its correction changes nothing in result",
  ]);
  await assert.rejects(exported([[doubtful()]]), /there is no decision/);
});

Deno.test("of two decisions that disagree on one answer, the later is kept", async () => {
  const { suite, left_out } = await exported([
    [doubtful("Perth"), "approve"],
    [runLog({ actual: answer("Perth", 0.1) }), "reject"],
  ]);
  assert.deepEqual(await verdicts(suite, [answer("Perth")]), [false]);
  assert.match(left_out[0].message, /says the opposite/);
});

Deno.test("cases that share an id are told apart", async () => {
  const { suite } = await exported([
    [doubtful("a"), "approve"],
    [doubtful("b", { input: "another" }), "approve"],
    [doubtful("c", { suite: "other" }), "approve"],
  ]);
  assert.equal((await check(await loadSuite(suite))).summary.passed, 3);
});

Deno.test("the original suite gives its target, without a key that is written in it", async () => {
  const headers = { "X-Api-Key": "open-sesame", Authorization: "Bearer ${TOKEN}" };
  const target = { provider: "http", url: "https://agent.invalid/?token=let-me-in&v=2", headers };
  const { suite, left_out } = await exported(
    [[doubtful(), "approve"], [doubtful("x", { suite: "other" }), "approve"]],
    { target, harness: { min_confidence: 0.9 }, cases: [] },
  );
  assert.deepEqual([suite.cases.length, suite.harness], [1, { min_confidence: 0.9 }]);
  assert.deepEqual(suite.target, {
    provider: "http",
    url: "https://agent.invalid/?token=[masked:secret]&v=2",
    headers: { ...headers, "X-Api-Key": "[masked:secret]" },
  });
  assert.match(left_out[0].message, /a key that is written in the target/);
});

Deno.test("an exported case reads the answer as the original did", async () => {
  for (
    const finder of [{ extract: "number" }, { extract: { pattern: "is (.*)" }, parse: "number" }]
  ) {
    const defaults = {
      ...finder,
      waive: "no_traffic",
      assert: { equals: { $: 42 }, not_empty: "$" },
    };
    const cases = [{ id: "sum", input: "Add.", waive: ["not_empty"] }];
    using scratch = project({ "a.suite.json": { defaults, cases } });
    const [file, logs] = [scratch.path("a.suite.json"), scratch.path("logs")];
    const status = async (suite, sum) =>
      (await run(await loadSuite(suite), { logs, target: () => `It is $${sum}` })).status;
    await status(file, 41);
    const reviews = await openReviews(logs);
    reviews.reject(reviews.list().items[0].id);
    const { suite } = await reviews.export(file);
    assert.deepEqual(suite.cases[0].waive, ["no_traffic"]);
    assert.deepEqual([await status(suite, 41), await status(suite, 42)], ["failed", "passed"]);
  }
});

Deno.test("an export has no secret of the target's variables, and reads a correction as a number", async () => {
  const password = crypto.randomUUID().slice(0, 13);
  const target = { provider: "command", command: ["agent"], env: { DB_PASSWORD: password } };
  const decisions = [[plain("I am not sure."), "reject", "42"]];
  const { suite } = await exported(decisions, { target, defaults: { extract: "number" } });
  assert.deepEqual(suite.target.env, { DB_PASSWORD: "[masked:secret]" });
  assert.deepEqual(await verdicts(suite, ["It is 42.", "It is 41."]), [true, false]);
});

Deno.test("a rejected run is no trial beside a cassette", async () => {
  const target = { provider: "command", command: ["agent"], cassettes: "tapes" };
  const { suite, unresolved } = await exported([[plain("Perth"), "reject"]], { target });
  assert.deepEqual([suite.cases[0].actual, unresolved], [undefined, ["capital"]]);
});
