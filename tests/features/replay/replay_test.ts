import assert from "node:assert/strict";
import { showLogs } from "../../../lib/features/show/show.ts";
import { readHistory } from "../../../mod.ts";
import { bench, statuses } from "../run/_harness.ts";
import { ask, post, studio, WITHOUT_A_MODEL } from "./_agent.ts";

const counting = ({ input, attempt }) => ({ text: `${input} ${attempt}` });

Deno.test("a request matches in any order of keys, and nothing is sent or spent", async () => {
  const prices = { m: { input: 10_000, output: 0 } };
  await using test = await studio(undefined, { prices, budgets: { max_total_cost_usd: 0.5 } });
  const message = { role: "user", content: "hi" };
  const agent = (body) => async (env) => (await post(env, body)).text();
  await test.play("record", agent({ messages: [message], seed: 1 }));
  const replayed = await test.play(
    "replay",
    agent({ seed: 1, messages: [{ content: "hi", role: "user" }] }),
    {
      maxCost: 0,
    },
  );
  assert.deepEqual([replayed.cases[0].status, test.mock.requests.length], ["passed", 1]);
  assert.deepEqual([replayed.suites[0].budgets[0].value, replayed.status], [1, "failed"]);
  assert.deepEqual(replayed.cases[0].runs[0].replayed, { spent_usd: 0 });
  assert.equal((await readHistory({ logs: test.scratch.path("logs") })).summary.cost_usd, 1);
  // `show` counts the tokens of both runs, and so their cost.
  assert.equal((await showLogs([test.scratch.path("logs")])).summary.cost_usd, 2);
});

Deno.test("a query matches whatever its key, but not with another page", async () => {
  await using test = await studio(undefined, WITHOUT_A_MODEL);
  const agent = (query) => async (env) => (await post(env, {}, { path: `/files?${query}` })).text();
  await test.play("record", agent("key=one&pageToken=a"));
  assert.equal((await test.play("replay", agent("pageToken=a&key=two"))).status, "passed");
  const { cases } = await test.play("replay", agent("key=one&pageToken=b"));
  assert.deepEqual([cases[0].status, cases[0].problems[0].code], ["errored", "unrecorded"]);
});

Deno.test("recorded latency counts on replay", async () => {
  await using test = await studio();
  const agent = (env) => Promise.all(["x", "y"].map((text) => ask(env, text)));
  await test.play("record", agent);
  test.scratch.write(
    "tapes/a.json",
    test.text().replace(/"latency_ms": \d+/g, '"latency_ms": 60000'),
  );
  assert.ok((await test.play("replay", agent)).cases[0].metrics.latency_ms >= 120_000);
  const timing = async (env) => ({ actual: await agent(env), metrics: { latency_ms: 5 } });
  const { cases } = await test.play("replay", timing, { returns: "record" });
  assert.equal(cases[0].metrics.latency_ms, 120_005);
});

Deno.test("concurrent and repeated requests, and each trial, get their own answers", async () => {
  await using test = await studio(counting);
  const outputs = [];
  const agent = (order) => async (env, _, { trial }) => {
    const together = await Promise.all(order.map((text) => ask(env, text)));
    outputs.push([trial, ...together.sort(), await ask(env, "x")].join());
    return "done";
  };
  await test.play("record", agent(["x", "y", "z"]), { repeat: 2, concurrency: 1 });
  const live = outputs.splice(0);
  assert.deepEqual(live, ["1,x 1,y 1,z 1,x 2", "2,x 3,y 2,z 2,x 4"]);
  assert.equal((await test.play("replay", agent(["z", "y", "x"]), { repeat: 2 })).status, "passed");
  assert.deepEqual(outputs.sort(), live);
  const { problem } = await test.play("replay", agent(["x", "y", "z"]), { repeat: 3 });
  assert.equal(problem.message, "the cassette has no recording of trial 3");
});

Deno.test("a miss errors the case though the agent hides it, and goes to no reviewer", async () => {
  await using test = await studio(undefined, {
    cases: [{ id: "a", input: "a", min_pass_rate: 0 }],
  });
  const agent = (...prompts) => async (env) => {
    for (const prompt of prompts) await ask(env, prompt).catch(() => {});
    return "done";
  };
  const prompt = "Be kind.\nConfirm before a refund.\nBe brief.";
  assert.equal(
    (await test.play("replay", assert.fail)).problem.message,
    "the case has no cassette",
  );
  await test.play("record", agent("Another question", prompt));
  const misses = [
    ["unrecorded", "Another question", "Be kind.\nBe brief."],
    ["repeated", "Another question", prompt, prompt],
    ["not_made", "Another question"],
  ];
  for (const [code, ...prompts] of misses) {
    const { status, problem } = await test.play("replay", agent(...prompts));
    assert.deepEqual([status, problem.rule, problem.code], ["failed", "cassette", code]);
    assert.match(problem.evidence[0].lines.join("\n"), /^[-+] +Confirm before a refund\.$/m);
  }
  assert.deepEqual(test.logs().filter((log) => log.routed_to_human), []);
  assert.equal(test.mock.requests.length, 2);
});

Deno.test("a miss is a 400 that asks for no retry, and a wrong address is a 404", async () => {
  await using test = await studio(undefined, WITHOUT_A_MODEL);
  await test.play("record", () => "nothing asked");
  const seen = [];
  await test.play("replay", async (env) => {
    const guessed = env.OPENAI_BASE_URL.replace(/\/[\da-f-]{36}\//, `/${crypto.randomUUID()}/`);
    for (const OPENAI_BASE_URL of [env.OPENAI_BASE_URL, guessed, `${env.OPENAI_BASE_URL}/..`]) {
      const response = await post({ OPENAI_BASE_URL }, {});
      seen.push([
        response.status,
        response.headers.get("x-should-retry"),
        await response.body.cancel(),
      ]);
    }
  });
  assert.deepEqual(
    seen.map(([status, retry]) => [status, retry]),
    [400, 404, 404].map((status) => [status, "false"]),
  );
});

Deno.test("ignored text may differ, but may not vanish", async () => {
  await using test = await studio();
  const ignore = ["\\d{4}-\\d\\d-\\d\\d"];
  const play = (mode, text) => test.play(mode, (env) => ask(env, text), { ignore });
  await play("record", "Today is 2026-01-01.");
  const before = test.text();
  assert.equal((await play("replay", "Today is 2027-02-02.")).status, "passed");
  assert.equal((await play("replay", "Today is .")).status, "failed");
  await play("update", "Today is 2027-02-02.");
  assert.deepEqual([test.text(), test.mock.requests.length], [before, 1]);
  await assert.rejects(
    test.play("replay", () => "", { ignore: [".*"] }),
    /would ignore every prompt/,
  );
});

for (const provider of ["anthropic", "openai"]) {
  Deno.test(`${provider}: a model target replays with no key and no address`, async () => {
    await using test = await bench(counting);
    const suite = (system) => ({
      target: { provider, model: ["m", "n"], max_tokens: 9, system, cassettes: "tapes" },
      cases: [{ id: "a b", input: "a", follow_ups: ["b"], assert: { contains: { $: "b" } } }],
    });
    const env = Object.fromEntries(Object.keys(test.mock.env).map((name) => [name, undefined]));
    await test.run(suite("One"), { cassettes: "record" });
    await test.run(suite("One"), { cassettes: "record", model: "n" });
    const replayed = await test.run(suite("One"), { env });
    assert.deepEqual(statuses(replayed.suites), ["passed", "passed"]);
    const { cases: [{ problems }] } = await test.run(suite("Two"), { env, model: "n" });
    assert.match(problems[0].help, /a\.suite\.json --cassettes update --case 'a b' --model n$/);
    assert.equal(test.mock.requests.length, 6);
    await test.run(suite("Two"), { cassettes: "off", model: "n" });
    assert.equal(test.mock.requests.length, 8);
  });
}

Deno.test("cassettes that cannot be had are refused", async () => {
  await using test = await bench();
  const cases = [{ id: "a", input: "a", assert: { not_empty: "$" } }];
  const http = { provider: "http", url: test.mock.url };
  await assert.rejects(
    test.run({ target: { ...http, cassettes: "c" }, cases }),
    /http target cannot/,
  );
  await assert.rejects(
    test.run({ target: http, cases }, { cassettes: "record" }),
    /http target cannot/,
  );
  const target = { provider: "openai", model: "m" };
  await assert.rejects(
    test.run({ target, cases }, { cassettes: "replay" }),
    /no cassettes to replay/,
  );
  assert.deepEqual(test.mock.requests, []);
});

Deno.test("a call counts in every turn that makes it, whatever else the agent asks", async () => {
  const refund = { text: "", stop: "tool_use", calls: [{ name: "refund", args: { id: 1 } }] };
  await using test = await studio(({ input }) => input === "Refund" ? refund : { text: "Yes" }, {
    cases: [{
      id: "a",
      input: "Refund",
      follow_ups: ["Refund"],
      assert: { tool_calls: ["refund"] },
    }],
  });
  const agent = async (env) => [await ask(env, "Refund"), await ask(env, "Polite?")].join();
  for (const mode of ["record", "replay"]) {
    assert.equal((await test.play(mode, agent)).problem.code, "unexpected_call");
  }
});

Deno.test("an answer is whole or cut off by its own response, not by a later one", async () => {
  await using test = await studio(({ input }) => ({
    text: input,
    stop: /cut/.test(input) ? "max_tokens" : "end_turn",
  }));
  const status = async (answer, guard) =>
    (await test.play("record", async (env) => [await ask(env, answer), await ask(env, guard)][0]))
      .cases[0].status;
  assert.deepEqual([await status("a cut answer", "a"), await status("all of it", "cut")], [
    "errored",
    "passed",
  ]);
});

Deno.test("a trial with no traffic is errored, and traffic for another model is pointed out", async () => {
  await using test = await studio();
  const codes = async (...play) =>
    (await test.play(...play)).suites.flatMap(({ warnings }) => warnings.map(({ code }) => code));
  assert.deepEqual(await codes("record", (env) => ask(env, "x")), []);
  for (const mode of ["record", "replay"]) {
    const { status, problem } = await test.play(mode, () => "x");
    assert.deepEqual([status, problem.code], ["failed", "no_traffic"]);
  }
  assert.deepEqual(await codes("record", (env) => ask(env, "x"), { model: ["m", "other"] }), [
    "other_model",
  ]);
});

Deno.test("what an agent reports hides no call that was served, and adds its own", async () => {
  const refund = {
    text: "",
    stop: "tool_use",
    calls: [{ name: "refund", args: { amount: 4200 } }],
  };
  const reports = [
    [{ tool_calls: [] }, [4200]],
    [{ transcript: [{ role: "user", content: "hello" }, { role: "assistant", content: "Hi" }] }, [
      4200,
    ]],
    [{ tool_calls: [{ name: "refund", args: { amount: 42 } }] }, [42, 4200]],
    [{ tool_calls: [{ name: "refund", args: { amount: 4200, currency: "usd" } }] }, [4200]],
  ];
  for (const [reported, amounts] of reports) {
    const expect = amounts.map((amount) => ({ name: "refund", args: { amount } }));
    await using test = await studio(() => refund, { defaults: { assert: { tool_calls: expect } } });
    const agent = async (env) => (await ask(env, "Refund"), { actual: "Hi", ...reported });
    assert.equal((await test.play("record", agent, { returns: "record" })).problem, undefined);
  }
});
