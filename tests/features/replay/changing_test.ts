/** Values that change on every run, in a replay and in a pull request. */

import assert from "node:assert/strict";
import { asSent, joinRuns } from "../../../lib/core/traffic/runs.ts";
import { inEveryApi, serverSent } from "../../support/model_apis.ts";
import { ask, post, studio } from "./_agent.ts";

const changedLines = (before, after) => {
  const old = new Set(before.split("\n"));
  return after.split("\n").filter((line) => !old.has(line) && !line.includes("latency_ms")).map((
    line,
  ) => line.trim());
};

for (const stream of [false, true]) {
  Deno.test(`an ignored id comes back with today's value, ${stream ? "streamed" : "whole"}`, async () => {
    await using test = await studio(
      inEveryApi(({ input }) => ({ text: `I have ${input.slice(-36)}` })),
    );
    const agent = async (env) => {
      const id = crypto.randomUUID();
      const response = await post(env, {
        stream,
        messages: [{ role: "user", content: `Order ${id}` }],
      });
      const said = (await response.text()).match(/(?<="content":")[^"]*/g).join("");
      return said === `I have ${id}` ? "found" : "nonsense";
    };
    await test.play("record", agent);
    const { problem } = await test.play("replay", agent);
    const [, offered] = /ignore: \['(.*)'\]$/.exec(problem.help);
    for (const ignore of [[offered], ["Order \\S+"]]) {
      assert.equal((await test.play("replay", agent, { ignore })).problem, undefined);
    }
  });
}

Deno.test("an id that the agent invents may differ, but not one that the model gave", async () => {
  let given = [];
  await using test = await studio(({ body }) => {
    const tool_calls = ["f", "g"].map((name, at) => ({
      id: given[at],
      function: { name, arguments: "{}" },
    }));
    const message = { role: "assistant", tool_calls };
    return body.messages.length > 1 ? { text: "ok" } : { body: { choices: [{ message }] } };
  });
  const agent = (ids) => async (env) => {
    await ask(env, "x");
    const made = ids();
    const tool_calls = made.toSorted().map((id, at) => ({
      id,
      function: { name: "fg"[at], arguments: "{}" },
    }));
    const results = made.map((id) => ({ role: "tool", tool_call_id: id, content: "ok" }));
    await (await post(env, {
      messages: [{ role: "user", content: "x" }, { role: "assistant", tool_calls }, ...results],
    })).text();
    return "done";
  };
  const invented = agent(() => [crypto.randomUUID(), crypto.randomUUID()]);
  assert.equal((await test.play("record", invented)).problem, undefined);
  assert.equal((await test.play("replay", invented)).problem, undefined);
  given = ["t0", "t1"];
  assert.equal((await test.play("record", agent(() => given))).problem, undefined);
  assert.equal((await test.play("replay", agent(() => ["t1", "t0"]))).problem.code, "unrecorded");
});

Deno.test("recording again changes the prompt's line, and no id, time or cut", async () => {
  let round = 0;
  await using test = await studio(({ body: { messages } }) => {
    const base = {
      id: `chatcmpl-${crypto.randomUUID()}`,
      created: ++round,
      object: "chat.completion.chunk",
    };
    const call = {
      index: 0,
      id: `call_${crypto.randomUUID()}`,
      function: { name: "f", arguments: "{}" },
    };
    const pieces = "It is on its way.".match(new RegExp(`.{1,${round}}`, "g"));
    const deltas = messages.length === 2
      ? [{ tool_calls: [call] }]
      : pieces.map((content) => ({ content }));
    const chunks = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: "stop" }];
    return serverSent(chunks.map((choice) => ({ ...base, choices: [choice] })));
  });
  const agent = (word) => async (env) => {
    const system =
      `You answer questions about orders.\nBe ${word}.\nNever guess where an order is.`;
    const messages = [{ role: "system", content: system }, { role: "user", content: "Where?" }];
    const [id] = /call_[\w-]+/.exec(await (await post(env, { messages })).text());
    messages.push({
      role: "assistant",
      tool_calls: [{ id, function: { name: "f", arguments: "{}" } }],
    }, { role: "tool", tool_call_id: id, content: "sent" });
    return (await (await post(env, { messages })).text()).match(/(?<="content":")[^"]*/g).join("");
  };
  await test.play("record", agent("brief"));
  const before = test.text();
  assert.match(before, /"content": "It is on its way\."/);
  await test.play("record", agent("kind"));
  assert.deepEqual(changedLines(before, test.text()), ['"Be kind.",']);
  assert.equal((await test.play("replay", agent("kind"))).problem, undefined);
});

Deno.test("a run of events is sent as it came", () => {
  const events = ["He", "llo 🙂", "!"].map((delta, at) => (
    { event: "delta", data: { type: "response.output_text.delta", sequence_number: 4 + at, delta } }
  ));
  const joined = joinRuns([...events, { data: "[DONE]" }]);
  assert.deepEqual([joined.length, joined[0].data.delta], [2, "Hello 🙂!"]);
  assert.deepEqual(joined.flatMap(asSent), [...events, { data: "[DONE]" }]);
});

Deno.test("embeddings are kept once, and a changed document is recorded once for all cases", async () => {
  await using test = await studio(
    ({ path }) => path.endsWith("embeddings") ? { body: { data: [{ embedding: [0.5] }] } } : {},
    {
      cases: ["a", "b", "c"].map((id) => ({ id, input: id })),
    },
  );
  const agent = (...documents) => async (env, question) => {
    for (const input of documents) {
      await (await post(env, { input }, { path: "/embeddings" })).text();
    }
    return await ask(env, question);
  };
  const kept = () => [...Deno.readDirSync(test.scratch.path("tapes/shared"))].length;
  await test.play("record", agent("one", "two"));
  const before = test.text("b");
  assert.deepEqual([test.mock.requests.length, kept()], [5, 2]);
  assert.equal((await test.play("replay", agent("one", "three"))).problem.code, "unrecorded");
  await test.play("update", agent("one", "three"), { cases: ["a"] });
  assert.equal((await test.play("replay", agent("one", "three"))).status, "passed");
  await test.play("update", agent("one", "three"));
  assert.deepEqual([test.mock.requests.length, kept(), changedLines(before, test.text("b"))], [
    6,
    2,
    [],
  ]);
  assert.match(test.warnings.at(-1).message, /^removed a shared response/);
});

Deno.test("update points to record once the server has forgotten a response", async () => {
  const answer = inEveryApi(() => ({ text: "Hi" }));
  let isForgotten = false;
  await using test = await studio((request) => isForgotten ? { status: 400 } : answer(request));
  const agent = (input) => async (env) => {
    const { id } = await (await post(env, { input: "x" }, { path: "/responses" })).json();
    return (await post(env, { input, previous_response_id: id }, { path: "/responses" })).text();
  };
  await test.play("record", agent("a"));
  isForgotten = true;
  const { problem } = await test.play("update", agent("b"));
  assert.deepEqual([problem.code, problem.help], [
    "expired",
    'record it: run with cassettes: "record"',
  ]);
});

Deno.test("streamed interactions and older completions are read", async () => {
  const step = (index, step, ...deltas) => [
    { event_type: "step.start", index, step },
    ...deltas.map((delta) => ({ event_type: "step.delta", index, delta })),
    { event_type: "step.stop", index },
  ];
  const usage = { total_input_tokens: 7, total_output_tokens: 3 };
  const interaction = serverSent([
    { event_type: "interaction.created", interaction: { id: "i", status: "in_progress" } },
    ...step(0, { type: "model_output" }, ...["Hel", "lo"].map((text) => ({ type: "text", text }))),
    ...step(
      1,
      { type: "function_call", id: "c", name: "f", arguments: {} },
      ...['{"a"', ":1}"].map((text) => ({ type: "arguments_delta", arguments: text })),
    ),
    {
      event_type: "interaction.completed",
      interaction: { id: "i", status: "requires_action", usage },
    },
  ]);
  const completion = {
    body: { object: "text_completion", choices: [{ text: "Hello", finish_reason: "stop" }] },
  };
  for (
    const [path, body, reply, more] of [
      ["/interactions", { input: "x" }, interaction, {
        "@calls.0.args": { a: 1 },
        "@metrics.input_tokens": 7,
      }],
      ["/completions", { prompt: "x" }, completion, {}],
    ]
  ) {
    await using test = await studio(() => reply, {
      defaults: { assert: { equals: { "@replies": ["Hello"], "@messages.0.text": "x", ...more } } },
    });
    const agent = async (env) => (await (await post(env, body, { path })).text(), "done");
    for (const mode of ["record", "replay"]) {
      assert.equal((await test.play(mode, agent)).problem, undefined);
    }
  }
});

Deno.test("an ignored id may not change once the agent has made it up, or has been given it", async () => {
  const cards = [crypto.randomUUID(), crypto.randomUUID()];
  await using test = await studio(() => ({ text: cards.join() }));
  const agent = (order, card) => async (env) => {
    const orders = [crypto.randomUUID(), crypto.randomUUID()];
    await ask(env, `Make ${orders.join(" and ")}`);
    return await ask(env, `Refund ${orders[order]} to ${cards[card]}`);
  };
  const options = { ignore: ["[0-9a-f-]{36}"] };
  await test.play("record", agent(0, 0), options);
  const codes = [];
  for (const picks of [[0, 0], [1, 0], [0, 1]]) {
    codes.push((await test.play("replay", agent(...picks), options)).problem?.code);
  }
  assert.deepEqual(codes, [undefined, "other_id", "other_id"]);
});

Deno.test("a last request that sums up another's call is read", async () => {
  const calls = [{ name: "f", args: {} }];
  await using test = await studio(({ body }) =>
    body.tools ? { text: "", stop: "tool_use", calls } : { text: "It is done." }
  );
  const agent = async (env) => {
    const tools = [{ type: "function", function: { name: "f" } }];
    const { choices: [{ message }] } =
      await (await post(env, { tools, messages: [{ role: "user", content: "Do it" }] })).json();
    const result = { role: "tool", tool_call_id: "t0", content: "ok" };
    return await ask(env, "", { messages: [{ role: "user", content: "Sum up" }, message, result] });
  };
  assert.equal((await test.play("record", agent)).problem, undefined);
});
