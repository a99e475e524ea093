import assert from "node:assert/strict";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { modelSpan, span, toolSpan, trace } from "./_samples.ts";

const tokens = (input: number) => ({
  "gen_ai.usage.input_tokens": input,
  "gen_ai.usage.output_tokens": 1,
});
const call = (id: string, args = {}) => ({ type: "tool_call", id, name: "a", arguments: args });
const DONE = [{ type: "text", content: "Done" }];
const CHAT = { "gen_ai.operation.name": "chat" };

Deno.test("what an agent, a framework and a client all record counts once", () => {
  const saved = trace(
    modelSpan("agent", "", 0, DONE, { "gen_ai.operation.name": "invoke_agent", ...tokens(30) }),
    modelSpan("outer", "agent", 1, [call("1")], tokens(10)),
    span("http", "outer", 2, {}),
    modelSpan("inner", "HTTP", 3, [call("1")], tokens(10)),
    toolSpan("tool", 4, "a", { "gen_ai.tool.call.id": "1" }),
    { ...toolSpan("mcp", 5, "a"), parentSpanId: "tool" },
    modelSpan("last", "agent", 6, DONE),
    span("client", "last", 7, { ...CHAT, ...tokens(20) }),
  );
  for (const { calls, usage, replies, text } of [saved, [saved, saved]].map(readTranscript)) {
    assert.deepEqual([calls.length, replies, text], [1, ["Done"], "Done"]);
    assert.deepEqual(usage.map(({ input }) => input), [10, 20]);
  }
});

Deno.test("a model that a tool calls is counted as well as the model that called the tool", () => {
  const { usage } = readTranscript(trace(
    modelSpan("outer", "", 1, [call("1")], tokens(10)),
    { ...toolSpan("tool", 2, "a"), parentSpanId: "outer" },
    modelSpan("inner", "tool", 3, DONE, tokens(20)),
  ));
  assert.deepEqual(usage.map(({ input }) => input), [10, 20]);
});

Deno.test("tool spans with no id find their calls by arguments", () => {
  const ran = (id: string, time: number, q: number) =>
    toolSpan(id, time, "a", { "gen_ai.tool.call.arguments": { q }, "gen_ai.tool.call.result": id });
  const { calls } = readTranscript(trace(
    modelSpan("m", "", 1, [call("1", { q: 1 }), call("2", { q: 2 })]),
    ran("two", 2, 2),
    ran("one", 3, 1),
  ));
  assert.deepEqual(calls.map(({ result }) => result), ["one", "two"]);
});

Deno.test("without captured content, tool spans give calls with no arguments", () => {
  const ended = (reason: string) => ({ ...CHAT, "gen_ai.response.finish_reasons": [reason] });
  const { calls, stop } = readTranscript(trace(
    span("m", "", 1, ended("tool_calls")),
    toolSpan("t", 2, "a"),
    span("n", "", 3, ended("length")),
  ));
  assert.deepEqual([calls, stop], [[{ name: "a", failed: false, thread: 0 }], "cut_off"]);
});

Deno.test("a call that a model's span only names has its tool span's arguments, or none", () => {
  const named = (id: string) => ({ type: "tool_call", id, name: "a" });
  const { calls } = readTranscript(trace(
    modelSpan("m", "", 1, [named("1"), named("2")]),
    toolSpan("t", 2, "a", { "gen_ai.tool.call.id": "2", "gen_ai.tool.call.arguments": { q: 1 } }),
  ));
  assert.deepEqual(calls.map(({ args }) => args), [undefined, { q: 1 }]);
});

Deno.test("calls that only a request's history shows count once", () => {
  const history = {
    "gen_ai.input.messages": [
      { role: "assistant", parts: [call("1")] },
      { role: "tool", parts: [{ type: "tool_call_response", id: "1", response: "ok" }] },
    ],
  };
  const saved = trace(modelSpan("m", "", 1, DONE, history), modelSpan("n", "", 2, DONE, history));
  assert.deepEqual(readTranscript(saved).calls, [{
    name: "a",
    args: {},
    result: "ok",
    failed: false,
    thread: 0,
  }]);
});

Deno.test("a failed model call is an error unless a later one succeeds", () => {
  const failed = span("m", "", 1, { ...CHAT, "error.type": "timeout" }, { status: { code: 2 } });
  assert.equal(readTranscript(trace(failed)).error, "the last model call failed (timeout)");
  assert.equal(readTranscript(trace(failed, modelSpan("n", "", 2, DONE))).error, undefined);
});

Deno.test("reads spans nested 20,000 deep", () => {
  const spans = Array.from({ length: 20_000 }, (_, depth) => [
    span(`s${depth}`, `s${depth - 1}`, depth, {}),
    { ...toolSpan(`t${depth}`, depth, "a"), parentSpanId: `s${depth}` },
  ]).flat();
  const { calls } = readTranscript({ batches: [{ instrumentationLibrarySpans: [{ spans }] }] });
  assert.equal(calls.length, 20_000);
});
