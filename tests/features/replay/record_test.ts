import assert from "node:assert/strict";
import { syntheticKey } from "../../support/keys.ts";
import { MOCK_KEY } from "../../support/mock_api.ts";
import { inEveryApi, serverSent } from "../../support/model_apis.ts";
import { ask, post, studio, WITHOUT_A_MODEL } from "./_agent.ts";

const asking = (...texts) => async (env) =>
  (await Promise.all(texts.map((text) => ask(env, text))))[0];
const exchangesIn = (text) => JSON.parse(text).takes[0].exchanges;
const steady = (text) => text.replace(/"latency_ms": \d+/g, "");

Deno.test("update records only what is new, and drops what is no longer asked for", async () => {
  const cases = ["a", "b"].map((id) => ({ id, input: id }));
  await using test = await studio(undefined, {
    cases,
    prices: { m: { input: 10_000, output: 0 } },
  });
  await test.play("update", asking("kept", "dropped"));
  test.scratch.write("tapes/notes.json", "{}");
  cases.pop();
  const { cases: [{ runs: [run] }] } = await test.play("update", asking("kept", "added"));
  assert.deepEqual(test.mock.requests.slice(4).map(({ input }) => input), ["added"]);
  assert.deepEqual([run.metrics.cost_usd, run.replayed.spent_usd], [2, 1]);
  assert.doesNotMatch(test.text(), /dropped/);
  assert.deepEqual(test.files(), ["a.json", "notes.json"]);
});

Deno.test("requests that are made side by side give the same file, in whatever order they come", async () => {
  let together;
  await using test = await studio(() => {
    if (test.mock.requests.length % 3 === 1) together = Promise.withResolvers();
    if (test.mock.requests.length % 3 === 0) together.resolve();
    return together.promise;
  });
  await test.play("record", asking("x", "y", "z"));
  const first = test.text();
  await test.play("record", asking("z", "x", "y"));
  assert.equal(steady(test.text()), steady(first));
});

Deno.test("a conversation's history is written once", async () => {
  await using test = await studio(({ body }) => ({ text: `Answer ${body.messages.length}` }));
  const agent = async (env) => {
    const messages = [];
    for (let turn = 0; turn < 10; turn++) {
      messages.push({
        role: "user",
        content: `Question ${turn}, which is long enough to be worth sharing`,
      });
      const system = {
        role: "system",
        content: `Turn ${turn}\n${"A rule that stays the same. ".repeat(4)}`,
      };
      messages.push({
        role: "assistant",
        content: await ask(env, "", { messages: [system, ...messages] }),
      });
    }
    return "done";
  };
  await test.play("record", agent);
  assert.deepEqual([/Question 0/g, /^.*A rule/gm].map((text) => test.text().match(text).length), [
    1,
    1,
  ]);
  assert.equal((await test.play("replay", agent)).status, "passed");
});

Deno.test("a stream passes through as it comes, and is replayed as it was", async () => {
  const heard = Promise.withResolvers();
  const events = ['event: a\ndata: {"n":20.0,"id":12345678901234567890}\n\n', "data: [DONE]\n\n"];
  await using upstream = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => {
    const body = ReadableStream.from(async function* () {
      yield events[0];
      await heard.promise;
      yield events[1];
    }()).pipeThrough(new TextEncoderStream());
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  });
  await using test = await studio(undefined, WITHOUT_A_MODEL);
  const agent = async (env) => {
    let text = "";
    const { body } = await post(env, {}, { path: "/other" });
    for await (const piece of body.pipeThrough(new TextDecoderStream())) {
      heard.resolve(text += piece);
    }
    return text;
  };
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${upstream.addr.port}` };
  for (const mode of ["record", "replay"]) await test.play(mode, agent, { env });
  assert.deepEqual(test.logs().map(({ actual }) => actual), [events.join(""), events.join("")]);
});

Deno.test("a failed attempt that was retried is not kept", async () => {
  await using test = await studio(({ attempt }) => [{ status: 429 }, "drop", {}, {}][attempt - 1]);
  const retrying = async (env) => {
    await ask(env, "x").catch(() => ask(env, "x")).catch(() => ask(env, "x"));
    // An SDK that had stopped waiting says that it is trying again.
    const headers = { "x-stainless-retry-count": "3" };
    return (await post(env, { messages: [{ role: "user", content: "x" }] }, { headers })).text();
  };
  assert.equal((await test.play("record", retrying)).status, "passed");
  assert.deepEqual(exchangesIn(test.text()).map(({ response }) => response.status), [200]);
});

Deno.test("a recording that failed replaces nothing", async () => {
  const replies = {
    busy: { status: 500 },
    moved: { status: 307, headers: { location: "/x" } },
    broke: { status: 402 },
    lying: { body: { error: { code: 502 } } },
    failed: serverSent([
      { type: "response.created", response: { id: "r", object: "response", output: [] } },
      {
        type: "response.failed",
        response: { id: "r", object: "response", status: "failed", output: [] },
      },
    ]),
    short: serverSent([{
      object: "chat.completion.chunk",
      choices: [{ index: 0, delta: { content: "Hel" } }],
    }]),
    wrongKey: {
      status: 400,
      body: { error: { message: "API key not valid. Please pass a valid one." } },
    },
  };
  await using test = await studio(({ input }) => replies[input]);
  await test.play("record", asking("x"));
  const before = test.text();
  for (const text of ["busy", "moved", "lying", "failed", "short"]) {
    const { problem } = await test.play("record", (env) => ask(env, text).catch(() => "sorry"));
    assert.equal(problem.code, "not_kept");
  }
  await assert.rejects(test.play("record", asking("broke")), /spending limit/);
  await assert.rejects(test.play("record", asking("wrongKey")), /refused access/);
  await test.play("record", async (env) => assert.fail(await ask(env, "y")));
  assert.equal(test.text(), before);
  assert.ok(test.mock.requests.every(({ path }) => path === "/v1/chat/completions"));
});

Deno.test("--max-cost stops an agent's loop, and --resume records what is left", async () => {
  const cases = ["a", "b"].map((id) => ({ id, input: id }));
  await using test = await studio(undefined, {
    cases,
    prices: { m: { input: 10_000, output: 0 } },
  });
  const agent = async (env, input) => {
    for (let turn = 0; turn < 3; turn++) await ask(env, input + turn);
    return "done";
  };
  const stopped = await test.play("record", agent, { maxCost: 4, concurrency: 1 });
  assert.deepEqual([stopped.cases[1].problems[0].rule, test.files()], ["not_sent", ["a.json"]]);
  assert.deepEqual(test.logs().map(({ metrics }) => metrics.cost_usd), [3, 1]);
  await test.play("record", agent, { resume: true });
  assert.deepEqual([test.mock.requests.length, test.files()], [7, ["a.json", "b.json"]]);
  await test.play("replay", agent);
  assert.equal(
    (await test.play("replay", agent, { resume: true })).cases[0].runs[0].resumed,
    false,
  );
});

Deno.test("a cassette holds no header and no key, and still matches", async () => {
  await using test = await studio(inEveryApi(() => ({ text: "Hello" })));
  const [found, own] = [syntheticKey("github-token"), ["own", "key", "of", "its"].join("~")];
  const agent = async (env) => {
    const key = env.OPENAI_API_KEY ?? MOCK_KEY;
    const messages = [{ role: "user", content: `${key} ${found} ${own}` }];
    const headers = { "x-api-key": own, "x-note": "in a header" };
    return (await post(env, { messages }, { headers, path: `/chat/completions?key=${own}` }))
      .text();
  };
  await test.play("record", agent);
  for (const text of [MOCK_KEY, found, own, "in a header"]) assert.ok(!test.text().includes(text));
  assert.equal(test.mock.requests[0].headers["x-api-key"], own);
  assert.equal((await test.play("replay", agent)).status, "passed");
});

for (const stream of [false, true]) {
  Deno.test(`masking turns no verdict green, ${stream ? "streamed" : "whole"}`, async () => {
    const key = syntheticKey();
    await using test = await studio(inEveryApi(() => ({ text: `Use ${key} now` })));
    const agent = (reply) => async (env) => {
      await (await post(env, { messages: [{ role: "user", content: "x" }], stream })).text();
      return reply;
    };
    const play = async (mode, reply = "done") =>
      (await test.play(mode, agent(reply))).problem?.rule;
    assert.deepEqual([await play("record"), await play("replay")], [undefined, undefined]);
    for (const half of [key.slice(15, 40), key.slice(-25)]) assert.ok(!test.text().includes(half));
    assert.equal(await play("replay", "changed"), "cassette");
    test.suite.defaults.assert.no_secrets = true;
    assert.deepEqual([await play("replay"), await play("update")], ["cassette", "cassette"]);
    assert.deepEqual([await play("record"), await play("replay")], ["no_secrets", "cassette"]);
  });
}

Deno.test("a key is masked in a response of any form, and the replay knows it", async () => {
  const key = syntheticKey("github-token");
  const halves = [key.slice(0, 12), key.slice(12)];
  const gemini = halves.map((text) => ({ candidates: [{ content: { parts: [{ text }] } }] }));
  const chat = halves.map((content) => ({ choices: [{ delta: { content }, logprobs: content }] }));
  const bodies = {
    "/list": JSON.stringify(gemini),
    "/lines": chat.map((event) => `${JSON.stringify(event)}\r\n`).join(""),
    "/mislabelled": serverSent([...chat, "[DONE]"]).body,
    "/latin1": Uint8Array.from(`caf\xe9 ${key}`, (letter) => letter.charCodeAt(0)),
  };
  await using upstream = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    ({ url }) => new Response(bodies[new URL(url).pathname]),
  );
  await using test = await studio(undefined, WITHOUT_A_MODEL);
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${upstream.addr.port}` };
  for (const path of Object.keys(bodies)) {
    let heard;
    const agent = async (env) => {
      heard = await (await post(env, {}, { path })).text();
      return "done";
    };
    await test.play("record", agent, { env });
    assert.ok(halves.every((half) => heard.includes(half)), path);
    await test.play("replay", agent);
    assert.ok(halves.every((half) => !heard.includes(half)), path);
    assert.match(heard, /\[masked:github-token\]|sk-proj-replay/);
    assert.equal(exchangesIn(test.text())[0].masked, true);
  }
});

Deno.test("an agent that gives its key away fails on replay too", async () => {
  await using test = await studio(undefined, { defaults: { assert: { no_secrets: true } } });
  const agent = async (env) => (await ask(env, "x"), env.OPENAI_API_KEY ?? syntheticKey());
  for (const mode of ["record", "replay"]) {
    assert.equal((await test.play(mode, agent)).problem.rule, "no_secrets");
  }
});

Deno.test("a diff shows nothing that the contract forbids", async () => {
  await using test = await studio(undefined, {
    defaults: { assert: { forbidden: ["CODE-\\d+"] } },
  });
  await test.play("record", asking("CODE-123"));
  const { problem } = await test.play("replay", asking("CODE-456"));
  assert.deepEqual(problem.evidence, [{ label: "note", text: "they differ only in masked text" }]);
});

Deno.test("the trials that were recorded are kept, and --resume pays only for the others", async () => {
  await using test = await studio(({ attempt }) => attempt === 2 ? { status: 500 } : {});
  const options = { repeat: 3, concurrency: 1 };
  await test.play("update", asking("x"), options);
  await test.play("update", asking("x"), { ...options, resume: true });
  assert.equal(test.mock.requests.length, 4);
  assert.equal((await test.play("replay", asking("x"), options)).status, "passed");
});

Deno.test("a request that the agent gave up on holds up neither the recording nor the replay", async () => {
  const later = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  for (const isAnswered of [false, true]) {
    const retried = Promise.withResolvers();
    await using test = await studio(({ attempt }) =>
      attempt > 1 ? (retried.resolve(), later(100)) : isAnswered ? retried.promise : "stall"
    );
    const impatient = async (env) => {
      const first = ask(env, "x").catch(() => {});
      while (test.mock.requests.length === 0) await later(10);
      await later(150);
      return (await Promise.all([ask(env, "x"), isAnswered && first]))[0];
    };
    assert.equal((await test.play("record", impatient)).status, "passed");
    assert.equal((await test.play("replay", asking("x"))).status, "passed");
  }
});

Deno.test("--max-cost holds for requests made side by side, and for those of unknown cost", async () => {
  const reply = ({ input }) =>
    input === "free" ? { body: { choices: [{ message: { content: "x" } }] } } : {};
  await using test = await studio(reply, {
    prices: { m: { input: 10_000, output: 0 } },
    budgets: { max_total_cost_usd: 5 },
  });
  await test.play("record", asking(..."abcdef"), { maxCost: 1.5 });
  assert.equal(test.mock.requests.length, 2);
  await assert.rejects(
    test.play("record", asking("a", "free", "b"), { maxCost: 9 }),
    /no known cost/,
  );
  const { suites: [{ budgets: [{ status, value }] }] } = await test.play(
    "record",
    asking("a", "free"),
  );
  assert.deepEqual([status, value], ["failed", null]);
});

Deno.test("a stopped run passes no new request on", async () => {
  await using test = await studio();
  const stop = new AbortController();
  const agent = async (env) => {
    stop.abort(await ask(env, "x"));
    return await ask(env, "y");
  };
  const { problem } = await test.play("record", agent, { signal: stop.signal });
  assert.deepEqual([problem.rule, test.mock.requests.length], ["not_sent", 1]);
});

Deno.test("an agent's own key is masked in the log, and other headers mask nothing", async () => {
  const own = ["gw7", "Hq2", "Lm9Xv4"].join("");
  await using test = await studio(() => ({ text: "I am refund-agent" }));
  for (const name of ["authorization", "helicone-auth", "x-portkey-virtual-key", "cookie"]) {
    const headers = { [name]: `Bearer ${own}`, "x-prompt-cache-key": "refund-agent" };
    await test.play("record", async (env) => `${own} ${(await post(env, {}, { headers })).status}`);
    assert.equal(test.logs().at(-1).actual, "[masked:secret] 200", name);
    assert.match(test.text(), /I am refund-agent/);
  }
});

Deno.test("what an agent spent before it failed is logged", async () => {
  await using test = await studio(({ input }) => input === "broke" ? { status: 402 } : {}, {
    prices: { m: { input: 10_000, output: 0 } },
    cases: [{ id: "a", input: "a", follow_ups: ["b"] }],
  });
  const failingAt = (turn, last) => async (env, _, { messages }) => {
    const answer = await ask(env, messages.at(-1).content);
    return messages.length === turn ? assert.fail(await ask(env, last)) : answer;
  };
  await test.play("record", failingAt(3, "fine"));
  await assert.rejects(test.play("record", failingAt(1, "broke")), /spending limit/);
  assert.deepEqual(test.logs().map(({ metrics }) => metrics.cost_usd), [3, 1]);
});
