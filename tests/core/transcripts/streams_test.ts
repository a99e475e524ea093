import assert from "node:assert/strict";
import type { Json } from "../../../lib/base/json/value.ts";
import { isServerSent } from "../../../lib/core/traffic/events.ts";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { assembleStream } from "../../../lib/core/transcripts/streams.ts";
import { chunk, geminiChunk, STREAMS } from "./_stream_samples.ts";

const sent = (events: Json[], end = "\n\n") =>
  events.map((event) => `data: ${JSON.stringify(event)}${end}`).join("");
const callsOf = (saved: Json) => readTranscript(saved).calls.map(({ name, args }) => [name, args]);
const CALLS = [["a", { q: 1 }], ["b", {}]];

for (const [api, events] of Object.entries(STREAMS)) {
  Deno.test(`${api}: events, server-sent text and the assembled body read alike`, () => {
    const before = structuredClone(events);
    const transcript = readTranscript(events);
    const { text, stop, usage, messages } = transcript;
    assert.deepEqual(
      [text, stop, usage, messages.length, callsOf(events)],
      ["The password", "tool_call", [{ model: "m", input: 10, output: 5 }], 1, CALLS],
    );
    const spread = events.map((event) => JSON.stringify(event, null, 1).replace(/^/gm, "data:"));
    const forms = [
      sent(events) + "data: [DONE]\n\n",
      `\uFEFF: hello\r\n\r\nevent: x\r\n${sent(events, "\r\n\r\n")}`,
      sent(events, "\n"),
      spread.join("\n\n"),
      assembleStream(sent(events))[0],
    ];
    for (const form of forms) assert.deepEqual(readTranscript(form), transcript);
    assert.deepEqual(events, before);
  });

  Deno.test(`${api}: a stream that ends at any earlier point is cut off`, () => {
    const text = sent(events).trimEnd();
    for (let end = sent(events.slice(0, 1)).length; end < text.length; end++) {
      const { stop, usage } = readTranscript(text.slice(0, end));
      assert.deepEqual([stop, usage], ["cut_off", []], `at ${end}`);
    }
    assert.equal(readTranscript(events.slice(0, -1)).text, "The password");
    assert.deepEqual(callsOf(events.slice(0, -1)), CALLS);
  });

  Deno.test(`${api}: streams follow each other, and mix with messages`, () => {
    assert.equal(assembleStream([...events, ...events]).length, 2);
    const user = { role: "user", content: "Go" };
    const { messages, usage } = readTranscript([user, ...events, user, ...events]);
    assert.deepEqual(messages.map(({ role }) => role), ["user", "assistant", "user", "assistant"]);
    assert.equal(usage.length, 2);
  });

  Deno.test(`${api}: an error in the stream errors the trial`, () => {
    const error = { type: "error", error: { type: "overloaded", message: "private" } };
    assert.match(readTranscript(sent([...events.slice(0, -1), error])).error!, /\(overloaded\)$/);
  });

  Deno.test(`${api}: a damaged event before the last is an error`, () => {
    const text = sent(events.slice(0, 1)) + "data: {private\n\n" + sent(events.slice(1));
    assert.throws(() => readTranscript(text), {
      message: "line 3 of the server-sent text is not JSON",
    });
  });
}

Deno.test("compatible servers' ways of streaming calls give each call once", () => {
  const piece = (more: object, name: string, args: string) =>
    chunk({ tool_calls: [{ ...more, function: { name, arguments: args } }] });
  const ways = [
    [piece({ index: 0, id: "1" }, "a", '{"q":1}'), piece({ index: 0, id: "2" }, "b", "{}")],
    [piece({ id: "" }, "a", '{"q":1}'), piece({ id: "" }, "b", "{}")],
    [piece({ id: "1" }, "a", '{"q"'), piece({ id: "1" }, "a", ":1}"), piece({ id: "2" }, "b", "")],
  ];
  for (const chunks of ways) assert.deepEqual(callsOf(chunks), CALLS);
  assert.throws(() => readTranscript([chunk({ toolCalls: [{ name: "a" }] })]), /looks like/);
});

Deno.test("chunks make one completion despite new ids, other choices and trailers", () => {
  const { replies, stop, usage } = readTranscript([
    { choices: [], prompt_filter_results: [] },
    chunk({ role: "assistant", content: "a" }, null, "1"),
    { ...chunk({}, null, "2"), choices: [{ index: 1, delta: { content: "other" } }] },
    chunk({ role: "assistant", content: "b" }, "stop", "3"),
    { choices: [], usage: { prompt_tokens: 1, completion_tokens: 2 } },
  ]);
  assert.deepEqual([replies, stop, usage.length], [["ab"], "finished", 1]);
});

Deno.test("what a chunk has beside its delta is read or refused, and is never counted twice", () => {
  const tool_calls = [{ id: "1", function: { name: "b", arguments: "{}" } }];
  const ending = (choice: object) => ({
    ...chunk({}),
    choices: [{ finishReason: "stop", ...choice }],
  });
  const whole = ending({ message: { content: "ab", tool_calls } });
  for (const first of [chunk({ content: "" }), chunk({ content: "ab", tool_calls })]) {
    const { text, calls, stop } = readTranscript([first, whole]);
    assert.deepEqual([text, calls.length, stop], ["ab", 1, "tool_call"]);
  }
  assert.throws(() => readTranscript([ending({ delta: {}, tool_calls })]), /looks like/);
});

Deno.test("a response whose last event has no output keeps the items that were streamed", () => {
  const end = { type: "response.completed", response: { status: "completed", output: [] } };
  assert.deepEqual(callsOf([...STREAMS.Responses.slice(0, -1), end]), CALLS);
});

Deno.test("Gemini's streamed arguments are joined at their paths", () => {
  const piece = (jsonPath: string, stringValue: string) =>
    geminiChunk([{
      functionCall: { partialArgs: [{ jsonPath, stringValue }], willContinue: true },
    }]);
  const chunks = [
    geminiChunk([{ functionCall: { name: "a", willContinue: true } }]),
    piece("$.to[0].city", "Os"),
    piece("$.to[0].city", "lo"),
    piece("$['the day']", "Monday"),
    geminiChunk([{ functionCall: {} }], { finishReason: "STOP" }),
  ];
  assert.deepEqual(callsOf(chunks), [["a", { "to": [{ city: "Oslo" }], "the day": "Monday" }]]);
});

Deno.test("in Gemini's history, consecutive contents of the model are one message", () => {
  const history = ["The pass", "word"].map((text) => ({ role: "model", parts: [{ text }] }));
  assert.deepEqual(readTranscript(history).replies, ["The password"]);
});

Deno.test("prose is not taken for server-sent text", () => {
  for (
    const text of ["", "Hi", "data: none\n", "id: 7\nname: Ada\n\n", "event: launch\n\nAt noon."]
  ) {
    assert.equal(isServerSent(text), false, text);
  }
});
