/** One run as Jaeger, Langfuse, Strands and the SDKs' own exporters save it. */

import assert from "node:assert/strict";
import { readTranscript, tasksIn } from "../../../lib/core/transcripts/read.ts";
import { checkValue } from "../../../mod.ts";
import { chatCall } from "./_samples.ts";

const json = JSON.stringify;
const CITY = { city: "Oslo" };
const USER = { role: "user", content: "Weather?" };
const CALLING = { role: "assistant", tool_calls: [chatCall("c", "weather", json(CITY))] };
const RESULT = { role: "tool", tool_call_id: "c", content: "offline" };
const SORRY = { role: "assistant", content: "Sorry." };

function assertRun(saved, failed = true) {
  const { messages, calls, usage, stop, gaps } = readTranscript(saved);
  assert.deepEqual(messages.map(({ role, text }) => [role, text]), [
    ["user", "Weather?"],
    ["assistant", ""],
    ["assistant", "Sorry."],
  ]);
  assert.deepEqual(calls, [{ name: "weather", args: CITY, result: "offline", failed, thread: 0 }]);
  assert.deepEqual(usage.map(({ input, output }) => [input, output]), [[10, 2], [10, 2]]);
  assert.deepEqual([stop, gaps], ["finished", undefined]);
}

const CHAT = {
  "gen_ai.operation.name": "chat",
  "gen_ai.usage.input_tokens": 10,
  "gen_ai.usage.output_tokens": 2,
};
const TOOL = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "weather" };
const messages = (input, output) => ({
  "gen_ai.input.messages": json(input),
  "gen_ai.output.messages": json([output]),
});
const ATTRIBUTES = [
  { ...CHAT, ...messages([USER], CALLING), "gen_ai.tool.definitions": '[{"name": "weather"}]' },
  { ...TOOL, "gen_ai.tool.call.result": "offline" },
  { ...CHAT, ...messages([USER, CALLING, RESULT], SORRY) },
];

const timeAt = (step) => `2026-01-01T00:00:00.00000${step}Z`;
const plain = (attributes, at, events = []) => ({
  trace_id: "t",
  span_id: `s${at}`,
  start_time: at * 10,
  end_time: at * 10 + 5,
  attributes,
  status: { code: at === 1 ? "ERROR" : "OK" },
  span_events: events.map(([event_name, attributes]) => ({ event_name, attributes })),
});

const SPANS = {
  "plain spans": (attributes, at) => plain(attributes, at),
  "Python's spans": (attributes, at) => ({
    context: { trace_id: "0xa", span_id: `0x${at}` },
    start_time: timeAt(at * 2),
    end_time: timeAt(at * 2 + 1),
    attributes,
    status: { status_code: at === 1 ? "ERROR" : "UNSET" },
  }),
  "JavaScript's spans": (attributes, at) => ({
    traceId: "t",
    id: `s${at}`,
    timestamp: at * 10,
    duration: 4.5,
    attributes,
    status: { code: at === 1 ? 2 : 0 },
  }),
  "Jaeger's spans": (attributes, at) => ({
    traceID: "t",
    spanID: `s${at}`,
    operationName: "step",
    startTime: at * 10,
    duration: 5,
    tags: Object.entries({ ...attributes, error: at === 1 }).map(([key, value]) => ({
      key,
      value,
    })),
  }),
};

for (const [name, spanOf] of Object.entries(SPANS)) {
  Deno.test(`${name} are read in order of time, in a list or under a key`, () => {
    const spans = ATTRIBUTES.map(spanOf).reverse();
    for (const saved of [spans, { spans }, { data: [{ spans }] }]) assertRun(saved);
    assert.deepEqual(readTranscript(spans).offered, ["weather"]);
  });
}

Deno.test("a model's span without its tokens is a gap", () => {
  const spans = ATTRIBUTES.with(2, { ...ATTRIBUTES[2], "gen_ai.usage.input_tokens": null });
  assert.deepEqual(Object.keys(readTranscript(spans.map(SPANS["plain spans"])).gaps), ["usage"]);
});

Deno.test("cached tokens that outnumber the input were counted apart from it", () => {
  const span = plain({ ...ATTRIBUTES[2], "gen_ai.usage.cache_read.input_tokens": 900 }, 0);
  assert.deepEqual(readTranscript([span]).usage, [{ input: 910, output: 2, cacheRead: 900 }]);
});

Deno.test("a call that a tracer printed as Python does is not taken for no call", () => {
  const printed = {
    role: "assistant",
    content: "ResponseFunctionToolCall(arguments='{}', name='a')",
  };
  const transcript = [plain({ ...CHAT, ...messages([USER], printed) }, 0)];
  const { problems } = checkValue(undefined, { max_tool_calls: 0 }, { transcript });
  assert.deepEqual(problems.map(({ code }) => code), ["call_in_text"]);
});

Deno.test("Strands keeps blocks in an event for each message, or all in one event", () => {
  const asked = ["gen_ai.user.message", { content: '[{"text":"Weather?"}]' }];
  const use = { name: "weather", toolUseId: "c", input: CITY };
  for (const block of [{ type: "toolUse", ...use }, { toolUse: use }]) {
    assertRun([
      plain(CHAT, 0, [asked, ["gen_ai.choice", {
        message: json([block]),
        finish_reason: "toolUse",
      }]]),
      plain(TOOL, 1, [
        ["gen_ai.tool.message", { content: json(CITY) }],
        ["gen_ai.choice", { message: '[{"text":"offline"}]' }],
      ]),
      plain(CHAT, 2, [
        asked,
        ["gen_ai.assistant.message", { content: json([{ toolUse: use }]) }],
        ["gen_ai.choice", { message: '[{"text":"Sorry."}]', finish_reason: "endTurn" }],
      ]),
    ]);
  }
  const inEvent = (attributes, at) =>
    plain(at === 1 ? TOOL : CHAT, at, [["gen_ai.client.inference.operation.details", attributes]]);
  assertRun(ATTRIBUTES.map(inEvent));
});

const observation = (at, type, input, output, more = {}) => ({
  id: `o${at}`,
  traceId: "t",
  type,
  name: "weather",
  startTime: timeAt(at * 2),
  endTime: timeAt(at * 2 + 1),
  input,
  output,
  usageDetails: { input: 6, input_cached_tokens: 4, output: 2, total: 12 },
  ...more,
});

const ITEM = { type: "function_call", call_id: "c", name: "weather", arguments: json(CITY) };
const USE = { type: "tool_use", id: "c", name: "weather", input: CITY };

for (
  const [name, calling] of Object.entries({
    "a message": CALLING,
    "a Chat Completions body": { choices: [{ message: CALLING, finish_reason: "tool_calls" }] },
    "a response": { object: "response", output: [{ type: "reasoning" }, ITEM] },
    "Anthropic's blocks": { role: "assistant", content: [USE] },
    "Gemini's parts": {
      content: { role: "model", parts: [{ function_call: { name: "weather", args: CITY } }] },
    },
    "LangChain's message": { role: "assistant", additional_kwargs: CALLING },
    "the AI SDK's calls": [{ toolCallId: "c", toolName: "weather", input: json(CITY) }],
  })
) {
  Deno.test(`Langfuse: a generation's call is read from ${name}`, () => {
    const observations = [
      observation(0, "GENERATION", json({ messages: [USER] }), json(calling)),
      observation(1, "TOOL", CITY, '"offline"', { level: "ERROR" }),
      observation(2, "GENERATION", [USER, CALLING, RESULT], "Sorry."),
    ];
    for (const saved of [{ trace: {}, observations }, { data: observations }, observations]) {
      assertRun(saved);
    }
    assert.deepEqual(readTranscript([observations[0]]).calls.map(({ args }) => args), [CITY]);
  });
}

Deno.test("Langfuse: LangChain's tools are told from its results", () => {
  const offer = { role: "tool", content: { type: "function", function: { name: "weather" } } };
  const result = { role: "weather", content: "offline" };
  assertRun([
    observation(0, "GENERATION", [USER, offer], CALLING),
    observation(1, "GENERATION", [USER, CALLING, offer, result], SORRY),
  ], false);
});

Deno.test("Langfuse: what cannot be read is refused, and each trace is a task", () => {
  const odd = observation(0, "GENERATION", "Go", { plan: [{ tool: "rm", args: {} }] });
  assert.throws(() => readTranscript([odd]), /looks like a tool call/);
  assert.throws(() => readTranscript({ htmlPath: "/t", observations: ["o1"] }), /only the ids/);
  const traces = ["a", "b"].map((traceId) => ({
    observations: [observation(0, "GENERATION", "Go", traceId, { traceId })],
  }));
  const texts = Array.from(tasksIn(traces), ([id, task]) => [id, readTranscript(task).text]);
  assert.deepEqual(texts, [["a", "a"], ["b", "b"]]);
});

Deno.test("Langfuse: an input is the user's word only where it shows as that", () => {
  const heard = (input) => {
    const { messages, gaps = {} } = readTranscript([observation(0, "GENERATION", input, "Hi")]);
    return [
      ...messages.slice(0, -1).map(({ role, text }) => `${role}: ${text}`),
      ...Object.keys(gaps),
    ];
  };
  for (const input of ["Weather?", USER, { args: [[USER]] }, { kwargs: { prompt: "Weather?" } }]) {
    assert.deepEqual(heard(input), ["user: Weather?"]);
  }
  assert.deepEqual(heard("system: Hush\nuser: Go\ntool: a\nuser: Yes"), [
    "system: Hush",
    "user: Go",
  ]);
  assert.deepEqual(heard({ question: "Weather?", found: "Rain" }), ["user"]);
});

Deno.test("Gemini's reason for stopping is read from its number, in a trace too", () => {
  for (
    const [finish_reason, stop] of [[1, "finished"], [2, "cut_off"], [3, "refused"], [5, "other"]]
  ) {
    const content = { role: "model", parts: [{ text: "Hi" }] };
    const body = { candidates: [{ content, finish_reason }] };
    for (const saved of [body, [observation(0, "GENERATION", "Go", body)]]) {
      assert.equal(readTranscript(saved).stop, stop);
    }
  }
});
