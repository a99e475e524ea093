import assert from "node:assert/strict";
import { casesFrom } from "../../../lib/features/draft/as_case.ts";
import { draftSuite } from "../../../mod.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { says, user } from "../../support/conversations.ts";

async function drafted(content, map) {
  using folder = project({ "a.json": content });
  return (await draftSuite(folder.path("a.json"), { file: folder.path("b.json"), map })).suite;
}

const COHERE = { id: "c", finish_reason: "COMPLETE", message: says([{ type: "text", text: "A" }]) };

Deno.test("cases whose ids are masked alike stay apart", async () => {
  const ids = ["r.okafor", "m.lindqvist"].map((name) => `${name}@fastmail.com`);
  const log = jsonLines(ids.map((id) => ({ id, messages: [user("Hi"), says("Hello")] })));
  using folder = project({ "a.jsonl": log });
  const { text } = await casesFrom([folder.path("a.jsonl")], folder.path("b.json"), {});
  assert.deepEqual(JSON.parse(text).cases.map(({ id }) => id), [
    "[masked:email] 1",
    "[masked:email] 2",
  ]);
});

Deno.test("a transcript that cannot be read is never taken for the output", async () => {
  const files = [
    COHERE,
    jsonLines([false, true].map((done) => ({ model: "m", message: says("A"), done }))),
    { id: 1, response: COHERE },
    { id: 1, messages: [{ role: "narrator", content: "Once" }, says("A")] },
    jsonLines([{ type: "start" }, { type: "text-delta", id: "0", text: "A" }]),
    jsonLines([{ model: "m", response: "A", done: false }, { model: "m", done: true }]),
    'data: {"token": "A"}\n\n',
    jsonLines([{ type: "assistant", message: says("A") }, { type: "deed", command: "rm" }]),
  ];
  for (const content of files) {
    await assert.rejects(
      drafted(content),
      /cannot be (read|put together)|may be an action|"narrator"/,
      JSON.stringify(content),
    );
  }
});

Deno.test("a map reads the file as it is written, and separate answers get one", async () => {
  const mapOf = async (...args) => (await drafted(...args)).recordings.map;
  assert.deepEqual(await mapOf(COHERE, { actual: "$" }), { actual: "$" });
  const log = { id: 1, topic: "a", messages: [user("Hi"), says("A")] };
  assert.deepEqual(await mapOf(log, { input: "topic" }), {
    transcript: "messages",
    input: "topic",
  });
  const usage = { prompt_tokens: 1, completion_tokens: 1 };
  const bodies = ["a", "b"].map((id) => ({ id, choices: [{ message: says(id) }], usage }));
  assert.deepEqual(await mapOf(jsonLines(bodies)), { transcript: "$" });
});

Deno.test("every saved file passes a draft that reads it", { ignore: !CORPUS }, async () => {
  const index = JSON.parse(Deno.readTextFileSync(`${CORPUS}/saved/index.json`));
  for (const { file, conversations } of index) {
    const { suite, report } = await draftSuite(`${CORPUS}/saved/${file}`);
    assert.deepEqual(
      [report.status, suite.recordings.map, suite.defaults.assert.allowed_tools.toSorted()],
      ["passed", undefined, [...new Set(conversations.flatMap(({ calls }) => calls))].sort()],
      file,
    );
  }
});

Deno.test("a log that was not understood is not taken whole for the output", async () => {
  const logs = [{ steps: [{ did: "rm -rf a" }] }, { ts: 1, did: "rm -rf a" }];
  for (const log of logs) {
    await assert.rejects(drafted(log), /no output or transcript was found/);
    assert.deepEqual((await drafted(log, { actual: "$" })).recordings.map.actual, "$");
  }
});

Deno.test("of a request and its response, the response is the transcript", async () => {
  const messages = [user("Hi"), says("Hello"), user("Bye")];
  const response = { choices: [{ message: says("Bye"), finish_reason: "stop" }] };
  for (
    const [record, transcript] of [
      [{ messages, response }, "response"],
      [{ request: { model: "m", messages }, response }, "response"],
      [{ inputs: { messages }, outputs: { messages: [...messages, says("Bye")] } }, "outputs"],
      [{ messages: [...messages, says("Bye")], response }, "messages"],
    ]
  ) {
    const { recordings } = await drafted(jsonLines([1, 2].map((id) => ({ id, ...record }))));
    assert.equal(recordings.map?.transcript ?? "messages", transcript);
  }
});
