/** Streams, cassettes and archives, in which a secret is not there to be seen in the text. */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { zipSync } from "fflate";
import { readRecords } from "../../../lib/core/records/files.ts";
import { Mistakes } from "../../../lib/core/records/mistakes.ts";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { sanitize } from "../../../lib/features/sanitize/sanitize.ts";
import { CORPUS, jsonLines, project } from "../../support/cli.ts";
import { says, user } from "../../support/conversations.ts";
import { syntheticKey } from "../../support/keys.ts";

async function sanitized(name, content, options = {}) {
  using folder = project({ [name]: content });
  let text;
  await sanitize(folder.path(name), { ...options, output: (all) => text = [...all].join("") });
  return text;
}

const KEY = syntheticKey("npm-token");
const SAID = `Use ${KEY}\nand "write" to ann@example.com today`;
const CLEAN = JSON.parse(await sanitized("a", JSON.stringify(SAID)));
const cut = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, "g"));

const chunk = (delta, index = 0) => ({ choices: [{ index, delta }] });
const anthropic = (text) => ({
  type: "content_block_delta",
  index: 0,
  delta: { type: "text_delta", text },
});
const EVENTS = [
  anthropic,
  (content) => chunk({ content }),
  (delta) => ({ type: "response.output_text.delta", output_index: 0, delta }),
  (text) => ({ candidates: [{ content: { parts: [{ text }] } }] }),
  (text) => ({ role: "model", parts: [{ text }] }),
  (text) => ({ type: "stream_event", session_id: "s", event: anthropic(text) }),
  (content) => ({ model: "m", message: says(content), done: false }),
  (content) => ({ type: "message", role: "assistant", content, delta: true }),
];
const sent = (events) => events.map((each) => `data: ${JSON.stringify(each)}\n\n`).join("");
const har = (content, request = {}) => ({
  log: {
    entries: [{
      request: { method: "POST", url: "/v1/chat/completions", ...request },
      response: { status: 200, content },
    }],
  },
});
const HOLDERS = [
  sent,
  jsonLines,
  (events) => JSON.stringify(events, null, 1),
  (transcript) => jsonLines([{ id: 1, transcript }]),
  (events) => jsonLines([{ id: 1, transcript: sent(events) }]),
  (events) => JSON.stringify(har({ text: sent(events) })),
  (events) => JSON.stringify(har({ text: JSON.stringify(events) })),
];

Deno.test("a secret that is split over events is replaced, and all else stays", async () => {
  const [key] = CLEAN.match(/\[npm.*?\]/);
  const before = ["Use npm", KEY.slice(3, 9), `${KEY.slice(9)}\nann@exam`, "ple.co", "m today"];
  const after = [`Use ${key}`, "", "\n[email-1]", "", " today"];
  for (const event of EVENTS) {
    for (const hold of HOLDERS) {
      assert.equal(await sanitized("a", hold(before.map(event))), hold(after.map(event)));
    }
  }
});

Deno.test("calls and choices that take turns are each searched whole", async () => {
  const call = (index, piece) =>
    chunk({ tool_calls: [{ index, function: { name: "f", arguments: piece } }] });
  for (const size of [1, 3, 10]) {
    const events = cut(JSON.stringify({ text: SAID }), size)
      .flatMap((piece) => [call(0, piece), chunk({ content: "x" }, 1), call(1, piece)]);
    const { calls } = readTranscript(await sanitized("a", sent(events)));
    assert.deepEqual(calls.map(({ args }) => args.text), [CLEAN, CLEAN]);
  }
});

Deno.test("one response's text does not run on into the next", async () => {
  const two = (...texts) =>
    jsonLines(texts.flatMap((text) => [anthropic(text), { type: "message_stop" }]));
  assert.equal(await sanitized("a", two("a@x.io", "Next")), two("[email-1]", "Next"));
});

Deno.test("a damaged stream is refused, and a last event that breaks off is left out", async () => {
  const start = sent([anthropic("Hi")]);
  await assert.rejects(sanitized("a", `${start}data: {"a\n\n${start}`), /line 3 .* is not JSON/);
  assert.equal(await sanitized("a", `${start}data: {"text": "example.com`), `${start}data:`);
});

Deno.test("a file whose text is packed is written as records, under no misleading name", async () => {
  const packed = gzipSync(sent(cut(SAID, 5).map(EVENTS[1]))).toString("base64");
  const bytes = (value) => Buffer.from(JSON.stringify(value));
  const files = {
    "a.har": har({ encoding: "base64", text: packed }),
    "a.yaml": `interactions:
- request: {method: POST, uri: /v1/chat/completions}
  response: {body: {string: !!binary ${packed}}}`,
    "a.eval": zipSync({
      "header.json": bytes({ version: 2, eval: {} }),
      "samples/a.json": bytes({ id: "a", epoch: 1, messages: [user("Hi"), says(SAID)] }),
    }),
  };
  for (const [name, content] of Object.entries(files)) {
    const { id, transcript } = JSON.parse(await sanitized(name, content));
    assert.deepEqual([id, readTranscript(transcript).replies], ["a", [CLEAN]]);
    using folder = project({ [name]: content });
    for (const options of [{ inPlace: true }, { output: folder.path("b.yaml") }]) {
      await assert.rejects(sanitize(folder.path(name), options), /written as JSON Lines/);
    }
  }
  await assert.rejects(sanitized("a", [files["a.har"]]), /one of several values/);
});

Deno.test("a cassette loses its logins, though they have no known form", async () => {
  const listed = (login, cookie) =>
    har({ text: "{}" }, {
      headers: [{ name: "Authorization", value: login }, { name: "accept", value: "*/*" }],
      cookies: [{ name: "session", value: cookie }],
    });
  const keyed = (login, cookie) => ({
    interactions: [{ request: { headers: { "x-api-key": [login], Cookie: cookie } } }],
  });
  for (const cassette of [listed, keyed]) {
    const once = await sanitized("a", cassette("Bearer opaque", "s=1"));
    assert.deepEqual(JSON.parse(once), cassette("[header-1]", "[header-2]"));
    assert.equal(await sanitized("a", once), once);
  }
});

Deno.test("an array is sanitized, or refused, as it would be within a document", async () => {
  const item = fc.oneof(fc.jsonValue(), fc.constantFrom("a@x.io", { phone: 1 }, 4155552671));
  const outcome = (text) => sanitized("a", text).catch(() => "refused");
  await fc.assert(
    fc.asyncProperty(
      fc.array(item),
      fc.nat(),
      fc.constantFrom("", "", ...',]["} '),
      async (list, at, sign) => {
        const whole = JSON.stringify(list, null, 1);
        const place = 1 + at % (whole.length - 1);
        const text = whole.slice(0, place) + sign + whole.slice(place);
        const within = await outcome(`{"":\n${text}}`);
        assert.equal(await outcome(text), within.replace(/^\{"":\n|\}$/g, ""));
      },
    ),
    { seed: 5, numRuns: 200 },
  );
  const lines = (email) => `["${email}"] \r\n\n[1, "${email}"]\n{"a": "${email}"}`;
  assert.equal(await sanitized("a", lines("a@x.io")), lines("[email-1]"));
  await assert.rejects(sanitized("a", "[1,\n 2, x]"), /a:2:5: /);
  await assert.rejects(sanitized("a", "[1,\n]"), /a:1:3: /);
  await assert.rejects(sanitized("a", "[1]\n\n[x]"), /a:3:2: /);
});

Deno.test("every saved file keeps its calls and tokens", { ignore: !CORPUS }, async () => {
  const read = async (file) =>
    [...await readRecords(file, new Mistakes())].map(({ value }) => {
      const { calls, usage } = readTranscript(value.transcript ?? value);
      return { id: value.id, calls: calls.map(({ name }) => name), usage };
    });
  for (const { file } of JSON.parse(Deno.readTextFileSync(`${CORPUS}/saved/index.json`))) {
    using folder = project();
    const output = folder.path(file.replace(/.*\/|\..*/g, "") + ".jsonl");
    await sanitize(`${CORPUS}/saved/${file}`, { output });
    assert.deepEqual(await read(output), await read(`${CORPUS}/saved/${file}`), file);
  }
});

Deno.test("log probabilities go wherever their text was replaced, and stay elsewhere", async () => {
  const token = (token) => ({ token, bytes: [...Buffer.from(token)], top_logprobs: [{ token }] });
  const whole = (content) => ({
    choices: [{ message: says(content), logprobs: { content: cut(content, 7).map(token) } }],
  });
  const events = cut(KEY, 7).map((content) => ({
    choices: [{ delta: { content }, logprobs: { content: [token(content)] } }],
  }));
  const files = [
    jsonLines([whole(KEY)]),
    jsonLines([{ body: JSON.stringify(whole(KEY)) }]),
    jsonLines(events),
    jsonLines([{ events }]),
    sent(events),
  ];
  for (const file of files) {
    const text = await sanitized("a", file);
    assert.doesNotMatch(text, /bytes/);
    assert.match(text, /logprobs\\?":null/);
    assert.ok(!text.includes(KEY.slice(7, 14)));
  }
  for (const key of ["prompt_logprobs", "completion_probabilities"]) {
    const body = JSON.stringify({ content: KEY, [key]: cut(KEY, 7).map(token) });
    assert.doesNotMatch(await sanitized("a", jsonLines([{ body }])), /bytes/);
  }
  const legacy = cut(KEY, 7).map((text) => ({ object: "text_completion", choices: [{ text }] }));
  assert.ok(!(await sanitized("a", jsonLines(legacy))).includes(KEY.slice(7, 14)));
  const clean = jsonLines([whole("nothing to hide")]);
  assert.ok((await sanitized("a", files[0] + clean)).endsWith(clean));
});

Deno.test("so do lists of tokens and of their ids, but not other lists of those names", async () => {
  const tokens = cut(KEY, 7).map((text, id) => ({ id, text, logprob: -1, special: false }));
  const spelt = [
    { details: { prefill: tokens, tokens, top_tokens: [tokens] } },
    { meta_info: { output_token_logprobs: tokens.map(({ id, text }) => [-1, id, text]) } },
    { context: [31337, 7], prompt_token_ids: [31337, 7], output_ids: [31337, 7] },
  ].map((more) => ({ generated_text: KEY, ...more }));
  const events = tokens.map((token, index) => ({ index, token, generated_text: null }));
  const streams = [
    (response) => ({ model: "m", response, done: false }),
    (delta) => ({ type: "TEXT_MESSAGE_CONTENT", messageId: "m", delta }),
    (content) => ({ content, stop: false, id_slot: -1 }),
    (text) => ({ is_finished: false, event_type: "text-generation", text }),
  ].map((event) =>
    jsonLines([...cut(KEY, 7).map(event), { model: "m", done: true, context: [31337, 7] }])
  );
  for (const file of [jsonLines(spelt), JSON.stringify(spelt, null, 2), sent(events), ...streams]) {
    const text = await sanitized("a", file);
    assert.ok(!text.includes(KEY.slice(14, 21)) && !text.includes("31337"), text);
  }
  const others = { tokens: ["Ask", "Ann"], context: [{ id: 1 }], usage: { tokens: { input: 3 } } };
  const { key: _, ...kept } = JSON.parse(
    await sanitized("a", jsonLines([{ key: KEY, ...others }])),
  );
  assert.deepEqual(kept, others);
});
