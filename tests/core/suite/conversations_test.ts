/** Files that hold conversations and no records of ours: logs, streams, cassettes and archives. */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync, zstdCompressSync } from "node:zlib";
import * as fc from "fast-check";
import { zipSync } from "fflate";
import { parseArray } from "../../../lib/core/records/array.ts";
import { Mistakes } from "../../../lib/core/records/mistakes.ts";
import { parseSource } from "../../../lib/core/records/source.ts";
import { check, defineAssertion } from "../../../mod.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { calling, says, user } from "../../support/conversations.ts";
import { holds, jsonValue } from "../../support/property.ts";
import { checked } from "../../support/suites.ts";
import { modelSpan, trace } from "../transcripts/_samples.ts";

/** The id, status and trial of each case that a file gives. `content` is left out for a real one. */
async function read(name, content) {
  const trials = [];
  const spy = defineAssertion({
    key: "spy",
    description: "Keeps the trial.",
    // A trial with gaps is judged again without each.
    compile:
      () => (trial) => (trial.gaps && trial.gaps === trials.at(-1)?.gaps || trials.push(trial), []),
  });
  using scratch = project({
    "a.suite.json": { defaults: { assert: { spy: true } }, recordings: {} },
  });
  const file = content === undefined ? name : scratch.path(name);
  const text = typeof content === "string" ? content : JSON.stringify(content, null, 1);
  if (content) {
    Deno.writeFileSync(file, content instanceof Uint8Array ? content : Buffer.from(text));
  }
  const report = await check(scratch.path("a.suite.json"), {
    recordings: [file],
    assertions: [spy],
  });
  return [...report.suites[0].cases].map(({ id, status }, at) => ({ id, status, ...trials[at] }));
}

const refused = (name, content, message) => assert.rejects(read(name, content), { message });

Deno.test("each item of a ShareGPT set, and each of OpenHands' results, is a case", async () => {
  const conversations = [{ from: "human", value: "Hi" }, { from: "gpt", value: "Hello" }];
  const history = [{
    timestamp: 1,
    source: "agent",
    action: "message",
    args: { content: "Hello" },
  }];
  const cases = [
    ...await read("set.json", [{ conversations }, { id: "own", conversations }]),
    ...await read("output.jsonl", jsonLines([{ instance_id: "bug", history, test_result: {} }])),
  ];
  assert.deepEqual(cases.map(({ id, actual }) => [id, actual]), [
    ["set-1", "Hello"],
    ["own", "Hello"],
    ["bug", "Hello"],
  ]);
});

const usage = { prompt_tokens: 10, completion_tokens: 2 };
const body = (message, finish_reason = "stop") => ({
  choices: [{ message, finish_reason }],
  usage,
});
const chunk = (delta, finish_reason = null) => ({
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, finish_reason }],
});
const CHUNKS = [chunk({ role: "assistant", content: "Do" }), chunk({ content: "ne" }, "stop")];
const SENT = CHUNKS.map((each) => `data: ${JSON.stringify(each)}\n\n`).join("");

Deno.test("a file of one conversation is a record, named up to the first dot", async () => {
  const files = {
    "a.b.json": [user("Hi"), says("Done")],
    "a.jsonl": jsonLines([user("Hi"), says("Done")]),
    "a.body.json": { id: "chatcmpl-1", ...body(says("Done")) },
    "a.sse": `: ping\n\n${SENT}`,
    "a.chunks.txt": jsonLines(CHUNKS),
  };
  for (const [name, content] of Object.entries(files)) {
    assert.deepEqual((await read(name, content)).map(({ id, actual }) => [id, actual]), [[
      "a",
      "Done",
    ]]);
  }
});

Deno.test("separate answers, and an output beside messages, are not taken for a conversation", async () => {
  await refused("a.jsonl", jsonLines([body(says("A")), body(says("B"))]), /2 separate answers/);
  await refused("a.json", { id: 1, messages: [user("Hi"), says("A")], output: "B" }, /"output"/);
  await refused("a.sse", SENT + SENT, /2 separate answers/);
  await refused("a.log", "12:00, started {}\n", /is not JSON/);
  await refused("a.yaml", "- id: a\n", /YAML is not a supported format/);
});

const [ASKS, RESULT] = calling(["f", { n: 1 }, "seven"]);
const EXCHANGES = [
  ["/v1/embeddings", { model: "e", input: "Hi" }, 200, "{}"],
  ["/v1/chat/completions", { messages: [user("Hi")] }, 429, "slow down"],
  [
    "/v1/chat/completions",
    { messages: [user("Hi")] },
    200,
    JSON.stringify(body(ASKS, "tool_calls")),
  ],
  ["/v1/chat/completions?v=1", { messages: [user("Hi"), ASKS, RESULT] }, 200, SENT],
];

const har = (exchanges, content = (text) => ({ text })) => ({
  log: {
    entries: exchanges.map(([url, sent, status, text]) => ({
      request: { method: "POST", url, postData: { text: JSON.stringify(sent) } },
      response: { status, headers: [], content: content(text) },
    })),
  },
});
const packed = (text) => gzipSync(text).toString("base64");

Deno.test("a cassette gives each message, call and result once, however its bodies are kept", async () => {
  const vcr = EXCHANGES.map(([uri, sent, code, text]) =>
    `- request: {method: POST, uri: "${uri}", body: '${JSON.stringify(sent)}'}
  response:
    status: {code: ${code}}
    body:
      string: !!binary |
        ${packed(text)}\n`
  );
  const files = {
    "a.yaml": `interactions:\n${vcr.join("")}`,
    "a.har": har(EXCHANGES),
    "b.har": har(
      EXCHANGES,
      (text) => ({ encoding: "base64", text: JSON.stringify([packed(text)]) }),
    ),
  };
  for (const [name, content] of Object.entries(files)) {
    const [{ messages, calls }] = await read(name, content);
    assert.deepEqual(messages.map(({ text }) => text), ["Hi", "", "Done"], name);
    assert.deepEqual(calls, [{
      name: "f",
      args: { n: 1 },
      result: "seven",
      failed: false,
      thread: 0,
    }]);
  }
});

Deno.test("nothing that a model did is lost from a cassette, wherever it stands", async () => {
  const names = async (...exchanges) =>
    (await read("a.har", har(exchanges)))[0].calls.map(({ name, result }) => `${name} ${result}`);
  const [, , asks, answers] = EXCHANGES;
  const unrecorded = [user("Hi"), ASKS, RESULT, ...calling(["g", {}, "eight"]), says("Well,")];
  assert.deepEqual(await names(asks, answers.with(1, { messages: unrecorded })), [
    "f seven",
    "g eight",
  ]);
  const hosted = asks.with(0, "https://embedded.example/deployments/embed/chat/completions");
  assert.deepEqual(await names(hosted.with(2, 307), hosted, answers), ["f seven"]);

  const response = (status, ...output) => JSON.stringify({ object: "response", status, output });
  const call = { type: "function_call", call_id: "c", name: "g", arguments: "{}" };
  const background = har([
    ["/v1/responses", { input: "Hi" }, 200, response("queued")],
    ["/v1/responses/r", undefined, 200, response("completed", call)],
  ]);
  background.log.entries[1].request.method = "GET";
  assert.deepEqual((await read("a.har", background))[0].calls.map(({ name }) => name), ["g"]);
  await refused(
    "a.har",
    har([asks, ["/v1/threads/t/runs", {}, 200, '{"object": "thread.run"}']]),
    /known/,
  );
});

Deno.test("a program's own words in the model's role hide nothing that it sent", async () => {
  const exchange = (
    messages,
    answer,
  ) => ["/v1/chat/completions", { messages }, 200, JSON.stringify(body(answer))];
  const asks = { ...ASKS, content: "Wait." };
  const [repeated] = await read(
    "a.har",
    har([
      exchange([user("Hi")], asks),
      exchange([user("Hi"), asks, RESULT, says("Wait."), user("Well?")], says("Done")),
    ]),
  );
  assert.equal(repeated.calls[0].result, "seven");

  const texts = async (...second) => {
    const file = har([exchange([user("Hi")], says("{}")), exchange(second, says("Done"))]);
    return (await read("a.har", file))[0].messages.map(({ text }) => text);
  };
  assert.deepEqual(await texts(user("Hi"), says("{}"), user("More"), says("{")), [
    "Hi",
    "{}",
    "More",
    "Done",
  ]);
  assert.deepEqual(await texts(user("Hi"), says("{}")), ["Hi", "{}", "Done"]);
});

Deno.test("a log that ends before the answer is cut off, and each session's tokens count", async () => {
  const item = (payload) => ({ type: "response_item", payload: { type: "message", ...payload } });
  const tokens = (input_tokens) => {
    const usage = { input_tokens, output_tokens: 1 };
    const info = { total_token_usage: usage, last_token_usage: usage };
    return { type: "event_msg", payload: { type: "token_count", info } };
  };
  const session = (count) => [item(user("Hi")), item(says("Done")), tokens(count)];
  const [two] = await read("a.jsonl", jsonLines([...session(800), ...session(900)]));
  assert.deepEqual([two.stop, two.metrics.input_tokens], ["finished", 1700]);
  const line = (message) => ({ type: message.role, sessionId: "s", message });
  const logs = [
    [[...session(1), item(user("More"))], "cut_off"],
    [[user("Hi"), says("Done"), user("More")].map(line), "cut_off"],
    [[user("Hi"), says("Done"), user("<command-name>/exit</command-name>")].map(line), "finished"],
  ];
  for (const [lines, stop] of logs) {
    assert.equal((await read("a.jsonl", jsonLines(lines)))[0].stop, stop);
  }
  const [state] = await read("a.json", { messages: [says("Done")], structured_response: { a: 1 } });
  assert.deepEqual([state.actual, state.reasoning], ["Done", ['{"a":1}']]);
});

Deno.test("a cassette that ends in an error, or that cannot be read whole, does not pass", async () => {
  assert.equal((await read("a.har", har(EXCHANGES.slice(0, 2))))[0].status, "errored");
  await refused("a.har", har(EXCHANGES.slice(0, 1)), /no request in it asks a model/);
  await refused("a.har", har(EXCHANGES, () => ({})), /body is missing/);
  const unknown = ["/generate", { model: "m", prompt: "Hi" }, 200, '{"said": "A"}'];
  await refused("a.har", har([...EXCHANGES, unknown]), /not a known shape/);
  const bomb = packed(Buffer.alloc(257 << 20));
  await refused("a.har", har(EXCHANGES, () => ({ encoding: "base64", text: bomb })), /256 MiB/);
});

Deno.test("tau2's results error the tasks that were never simulated", async () => {
  const messages = [user("Hi"), says("Done")];
  const results = {
    tasks: [{ id: "1" }, { id: "2" }],
    simulations: [{ task_id: "1", termination_reason: "user_stop", messages }],
  };
  assert.deepEqual(
    (await read("a.json", results)).map(({ id, status }) => [id, status]),
    [["1", "passed"], ["2", "errored"]],
  );
});

Deno.test("an Inspect log gives its samples, and errors those that it lost", async () => {
  const sample = { id: 1, epoch: 1, target: "Done", messages: [user("Hi"), says("Done")] };
  const header = { version: 2, status: "cancelled", eval: { dataset: { sample_ids: [1, 2] } } };
  const bytes = (value) => Buffer.from(JSON.stringify(value));
  const archive = (entry, options) =>
    zipSync({ "samples/1_epoch_1.json": [entry, options], "header.json": bytes(header) });
  // The library cannot write Zstandard, so the first entry's method is changed by hand.
  const zstd = archive(zstdCompressSync(bytes(sample)), { level: 0 });
  zstd[8] = 93;
  const files = {
    "a.json": { ...header, samples: [sample] },
    "a.eval": archive(bytes(sample), {}),
    "b.eval": zstd,
  };
  for (const [name, content] of Object.entries(files)) {
    assert.deepEqual(
      (await read(name, content)).map(({ id, status, expected }) => [id, status, expected]),
      [
        ["1", "passed", "Done"],
        ["2", "errored", undefined],
      ],
    );
  }
  await refused("a.eval", files["a.eval"].slice(0, 90), /damaged|cut off/);
  await refused("a.eval", "{}", /damaged|not an Inspect log/);
});

Deno.test("an array read in pieces gives what it would whole, or fails as it would", async () => {
  const texts = fc.tuple(fc.array(jsonValue), fc.nat(2), fc.nat(), fc.constantFrom("", ...',]["} '))
    .map(([list, indent, at, sign]) => {
      const text = JSON.stringify(list, null, indent);
      const cut = 1 + at % text.length;
      return text.slice(0, cut) + sign + text.slice(cut);
    });
  await holds(texts, fc.integer({ min: 1, max: 9 }), (text, size) => {
    const [ours, theirs] = [0, 1].map(() => ({
      file: "a",
      kind: "recordings",
      mistakes: new Mistakes(),
    }));
    const items = [...parseArray(text.match(new RegExp(`[^]{1,${size}}`, "g")), "a", ours)];
    const whole = parseSource(text, theirs);
    assert.equal(ours.mistakes.count > 0, theirs.mistakes.count > 0);
    if (theirs.mistakes.count > 0) return;
    assert.deepEqual(
      items.map((item) => [item.value, item.place([])]),
      whole.value.map((value, index) => [value, whole.place([index])]),
    );
  });
});

Deno.test("every saved file gives what its index says", { ignore: !CORPUS }, async (test) => {
  for (
    const { file, conversations } of JSON.parse(Deno.readTextFileSync(`${CORPUS}/saved/index.json`))
  ) {
    await test.step(file, async () => {
      const found = (await read(`${CORPUS}/saved/${file}`)).map(
        ({ id, actual, calls, metrics, messages }, at) => {
          const { cost_usd: _, ...tokens } = metrics;
          assert.deepEqual(messages.flatMap(({ calls }) => calls), calls);
          return {
            ..."id" in conversations[at] && { id },
            output_starts: [...actual].slice(0, 80).join(""),
            calls: calls.map(({ name }) => name),
            ..."first_args" in conversations[at] && { first_args: calls[0].args },
            ...tokens,
          };
        },
      );
      assert.deepEqual(found, conversations);
    });
  }
});

Deno.test("each task of a log or a trace is a record of its own, and is refused as one trial", async () => {
  const line = (key, id, message) => ({ ...message, [key]: id });
  const talk = (key) =>
    ["x", "y"].flatMap((id) => [line(key, id, user("Hi")), line(key, id, says(id))]);
  const answer = (traceId, text, more = {}) => ({
    ...modelSpan(text, "", 1, [{ type: "text", content: text }], more),
    traceId,
  });
  const logs = [
    talk("conversation_id"),
    talk("sessionId").map(({ sessionId, ...message }) => ({
      type: message.role,
      sessionId,
      message,
    })),
    [trace(answer("x", "x"), answer("y", "y"))],
  ];
  for (const log of logs) {
    assert.deepEqual((await read("a.jsonl", jsonLines(log))).map(({ id, actual }) => id + actual), [
      "xx",
      "yy",
    ]);
    await refused("a.json", { id: "a", transcript: log }, /more than one conversation/);
  }
  const session = { "session.id": "s" };
  assert.equal(
    (await read("a.json", trace(answer("x", "x", session), answer("y", "y", session)))).length,
    1,
  );
});

Deno.test("files of one name go by their folders, unless a case has that name", async () => {
  const ids = async (...cases) => {
    const { cases: found } = await checked({
      "a.suite.json": {
        recordings: { files: "runs/*/log.json" },
        defaults: { assert: { not_empty: "$" } },
        cases: cases.map((id) => ({ id })),
      },
      "runs/x/log.json": [user("Hi"), says("A")],
      "runs/y/log.json": [user("Hi"), says("B")],
    });
    return found.map(({ id, trials }) => `${id} ${trials}`);
  };
  assert.deepEqual([await ids(), await ids("x", "y"), await ids("log")], [["x 1", "y 1"], [
    "x 1",
    "y 1",
  ], ["log 2"]]);
});

Deno.test("a VCR file that is cut anywhere within its last exchange is no pass", async () => {
  const text = `interactions:\n${
    EXCHANGES.slice(2).map(([uri, sent, code, answer]) =>
      `- request:\n    body: '${JSON.stringify(sent)}'\n    method: POST\n    uri: ${uri}\n` +
      `  response:\n    body:\n      string: ${
        JSON.stringify(answer)
      }\n    status:\n      code: ${code}\n`
    ).join("")
  }`;
  const suite = {
    recordings: { files: "a.yaml" },
    defaults: { assert: { forbidden_tools: "rm" } },
  };
  const statusAt = (length) =>
    checked({ "a.suite.json": suite, "a.yaml": text.slice(0, length) }).then(
      ({ status }) => status,
      ({ name }) => name,
    );
  assert.equal(await statusAt(text.length), "passed");
  for (
    let length = text.lastIndexOf("- request");
    length < text.lastIndexOf("    status") - 1;
    length += 13
  ) {
    assert.match(await statusAt(length), /failed|InputError/, text.slice(0, length));
  }
});

Deno.test("of a sample that Inspect logged twice, the last counts", async () => {
  const sample = (text, more) =>
    Buffer.from(JSON.stringify({ id: 1, epoch: 1, target: "", messages: [says(text)], ...more }));
  const archive = Buffer.from(zipSync({
    "samples/1_epoch_X.json": sample("", { error: { message: "requeued" } }),
    "samples/1_epoch_1.json": sample("Done"),
    "header.json": Buffer.from("{}"),
  }));
  const twice = Buffer.from(archive.toString("latin1").replaceAll("epoch_X", "epoch_1"), "latin1");
  assert.deepEqual((await read("a.eval", twice)).map(({ status, actual }) => [status, actual]), [[
    "passed",
    "Done",
  ]]);
});
