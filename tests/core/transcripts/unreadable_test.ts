import assert from "node:assert/strict";
import * as fc from "fast-check";
import type { Json, Pointer } from "../../../lib/base/json/value.ts";
import { readTranscript, TranscriptError } from "../../../lib/core/transcripts/read.ts";
import { AGENT_SAMPLES } from "./_agent_samples.ts";
import { chatCall, modelSpan, SAMPLES, span, trace } from "./_samples.ts";
import { STREAMS } from "./_stream_samples.ts";

const HI = { role: "assistant", content: "Hi" };
const USE = { type: "tool_use", id: "1", name: "a", input: {} };
const saying = (...content: Json[]) => ({ role: "assistant", content });
const SPAN = ["resourceSpans", 0, "scopeSpans", 0, "spans", 0];
const CHAT = { "gen_ai.operation.name": "chat" };
const CHUNK = { type: "AIMessageChunk", content: "H" };
const PIECE = { candidates: [{ content: { parts: [{ text: "H" }] } }] };
const CALLED = { role: "assistant", tool_calls: [chatCall("1", "a")] };
const ITEM = { type: "function_call", call_id: "1", name: "a", arguments: "{}" };
const BESIDE = /beside the response/;

const CASES: [string, Json, RegExp, Pointer][] = [
  ["text", "Hi", /^text is not a known shape/, []],
  ["null", null, /^null is not a known shape/, []],
  ["an empty list", { messages: [] }, /empty list/, ["messages"]],
  ["a foreign object", { answer: "Hi" }, /an object with "answer"/, []],
  ["a list of lists", [[HI]], /^a list is not/, [0]],
  ["a request alone", [{ role: "user", content: "Hi" }], /no assistant message/, []],
  ["an unknown role", [HI, { role: "agent", content: "" }], /unknown role "agent"/, [1, "role"]],
  ["text under another key", { role: "assistant", text: "Hi" }, /neither "content"/, []],
  ["text beside no content", { role: "assistant", content: null, text: "Hi" }, /not under/, [
    "text",
  ]],
  [
    "a block with a call's key",
    saying({ toolRequest: { name: "a" } }),
    /"toolRequest" looks like/,
    [
      "content",
      0,
      "toolRequest",
    ],
  ],
  ["toolCalls", { ...HI, toolCalls: [{ name: "a" }] }, /"toolCalls" looks like/, ["toolCalls"]],
  ["a call in metadata", { ...HI, extra: { steps: [{ tool: "a", args: {} }] } }, /looks like/, [
    "extra",
    "steps",
    0,
  ]],
  [
    "two vendors in a message",
    { ...saying(USE), tool_calls: [chatCall("2", "b")] },
    /"tool_calls" looks like/,
    ["tool_calls"],
  ],
  ["a call by the user", [{ role: "user", tool_calls: [chatCall("1", "a")] }, HI], /looks like/, [
    0,
    "tool_calls",
  ]],
  ["a new type of call", saying({ type: "remoteToolCall" }), /"remoteToolCall" looks like/, [
    "content",
    0,
  ]],
  [
    "a new type of item",
    { object: "response", output: [{ type: "robot_call" }] },
    /"robot_call" looks like/,
    ["output", 0],
  ],
  ["a call inside a new item", [HI, { type: "turn", data: [USE] }], /"tool_use" looks like/, [
    1,
    "data",
    0,
  ]],
  ["a message in an envelope", [HI, { type: "assistant", message: HI }], /of type "assistant"/, [
    1,
  ]],
  ["calls beside the messages", { messages: [HI], tool_calls: [{ name: "a" }] }, /looks like/, [
    "tool_calls",
  ]],
  [
    "a response beside the messages",
    { messages: [HI], response: { choices: [{ message: HI }] } },
    /both "messages" and a response/,
    ["response"],
  ],
  ["calls in a Responses request", { input: [ITEM], output: [ITEM] }, BESIDE, ["input", 0]],
  ["calls in a chat request", { sent: [CALLED], choices: [{ message: HI }] }, BESIDE, [
    "sent",
    0,
    "tool_calls",
  ]],
  ["calls in Ollama's request", { sent: CALLED, done: true, message: HI }, BESIDE, [
    "sent",
    "tool_calls",
  ]],
  ["calls in Gemini's history", { history: [{ functionCall: { name: "a" } }], ...PIECE }, BESIDE, [
    "history",
    0,
    "functionCall",
  ]],
  ["calls in an interaction's input", { object: "interaction", input: [ITEM] }, BESIDE, [
    "input",
    0,
  ]],
  [
    "an AI SDK result without its steps",
    { text: "Hi", finishReason: "stop", response: { messages: [saying({ type: "tool-call" })] } },
    BESIDE,
    ["response", "messages", 0, "content", 0],
  ],
  ["a call with no name", { ...HI, tool_calls: [{ function: {} }] }, /no name/, [
    "tool_calls",
    0,
    "function",
  ]],
  ["calls saved as text", { ...HI, tool_calls: "[]" }, /must be a list, not text/, ["tool_calls"]],
  ["a result with no call", [{ role: "tool", tool_call_id: "1" }, HI], /answers no call/, [0]],
  ["no choices", { choices: [] }, /no message/, ["choices"]],
  ["a negative count", { ...HI, usage: { input_tokens: -1 } }, /token count/, [
    "usage",
    "input_tokens",
  ]],
  ["one of OpenAI's chunks", { choices: [{ delta: { content: "H" } }] }, /stream/, []],
  ["Anthropic's stream without its start", [{ type: "content_block_delta" }], /stream/, [0]],
  ["the Responses stream without its start", [{ type: "response.output_text.delta" }], /stream/, [
    0,
  ]],
  ["server-sent fragments", 'data: {"role":"assistant","content":"H"}\n\n', /stream/, []],
  ["server-sent prose", "data: The pass\n\ndata: word\n\n", /^line 1 .* is not JSON/, []],
  ["Bedrock's stream", [{ messageStart: { role: "assistant" } }], /not a known shape/, [0]],
  ["Ollama's stream", [{ done: false, message: HI }], /stream/, [0]],
  ["LangChain's stream", [CHUNK, CHUNK], /stream/, [0]],
  [
    "a trace of other work",
    trace(span("a", "", 1, { "http.method": "GET" })),
    /no model or tool spans/,
    [],
  ],
  ["a span that tells nothing", trace(span("a", "", 1, CHAT)), /which tools/, SPAN],
  [
    "a span that hides its calls",
    trace(span("a", "", 1, { ...CHAT, "gen_ai.response.finish_reasons": ["tool_calls"] })),
    /which tools/,
    SPAN,
  ],
  [
    "output that was cut short",
    trace(span("a", "", 1, { ...CHAT, "gen_ai.output.messages": '[{"ro' })),
    /cut short/,
    SPAN,
  ],
  [
    "a strange call in a span",
    trace(modelSpan("a", "", 1, [{ type: "mcp_call" }])),
    /looks like/,
    SPAN,
  ],
  [
    "a new kind of Codex item",
    [{ type: "turn.started" }, { type: "item.completed", item: { id: "1", type: "deploy" } }],
    /"deploy" is not known, and may be an action/,
    [1, "item"],
  ],
  [
    "a new kind of rollout item",
    [{ type: "response_item", payload: { type: "deploy" } }],
    /may be an action/,
    [0, "payload"],
  ],
  [
    "a new kind of Claude Code line",
    [{ type: "assistant", message: HI }, { type: "shell", command: "rm" }],
    /may be an action/,
    [1],
  ],
  [
    "Claude Code's result alone",
    { type: "result", subtype: "success", num_turns: 3, result: "Hi" },
    /without its calls/,
    [],
  ],
  [
    "a new kind of Pydantic part",
    [{ kind: "response", parts: [{ part_kind: "deploy" }] }],
    /may be an action/,
    [0, "parts", 0],
  ],
  [
    "an item that the Agents SDK did not know",
    [HI, { type: "unknown", providerData: { type: "deploy" } }],
    /may be an action/,
    [1],
  ],
  [
    "two trajectories",
    [{ schema_version: "ATIF-v1.5" }, { schema_version: "ATIF-v1.5" }],
    /more than one/,
    [1],
  ],
  [
    "spans in a circle",
    trace(modelSpan("a", "b", 1, []), modelSpan("b", "a", 2, [])),
    /own ancestor/,
    SPAN,
  ],
];

Deno.test("a request beside a response may repeat the calls of earlier entries", () => {
  const { calls } = readTranscript([
    { input: [], tools: [{ name: "a", input: {} }], output: [ITEM] },
    { input: [ITEM], output: [{ type: "message", ...HI }] },
  ]);
  assert.deepEqual(calls.map(({ name }) => name), ["a"]);
});

function failure(value: Json): TranscriptError | undefined {
  try {
    readTranscript(value);
  } catch (error) {
    if (error instanceof TranscriptError) return error;
    throw error;
  }
}

for (const [name, value, message, at] of CASES) {
  Deno.test(`refuses ${name}`, () => {
    const error = failure(value);
    assert.match(error?.message ?? "it was read", message);
    assert.deepEqual(error?.at, at);
  });
}

Deno.test("passes over unknown blocks and fields that are not calls", () => {
  const message = {
    ...saying({ type: "hologram", data: 1 }, "Hi"),
    toolCalls: [],
    stats: { tool_calls: 0 },
  };
  assert.equal(readTranscript([{ type: "bookmark" }, message]).text, "Hi");
});

Deno.test("a list of tools is not a call", () => {
  const listing = { type: "mcp_tool_listing", tools: [{ name: "a", input_schema: {} }] };
  assert.deepEqual(readTranscript(saying(listing)).calls, []);
});

Deno.test("a tag or key that could be a secret is not shown", () => {
  const secret = ["sk", "a1".repeat(12)].join("-");
  const values: Json[] = [
    { role: secret },
    { [secret]: 1 },
    { type: secret },
    saying({ type: `${secret}_call` }),
  ];
  for (const value of values) assert.match(failure(value)!.message, /\(not shown\)/);
});

/** Every place in a value, as the object that holds it and its key there. */
function places(value: unknown): [Record<string, unknown>, string][] {
  if (typeof value !== "object" || value === null) return [];
  const holder = value as Record<string, unknown>;
  return Object.keys(holder).flatMap((key) => [[holder, key], ...places(holder[key])]);
}

function assertReadOrPlaced(value: Json): void {
  // deno-lint-ignore no-explicit-any
  const place = failure(value)?.at.reduce((inner: any, key) => inner?.[key], value);
  assert.ok(place !== undefined || failure(value) === undefined, "the error's place must exist");
}

Deno.test("any JSON gives a transcript, or an error at a place that exists", async () => {
  await fc.assert(fc.property(fc.jsonValue(), (value) => assertReadOrPlaced(value as Json)), {
    seed: 1,
    numRuns: 500,
  });
});

Deno.test("so does a transcript with some of its values replaced or removed", async () => {
  const samples = [SAMPLES, AGENT_SAMPLES, STREAMS].flatMap(Object.values);
  const pieces = places(samples).map(([holder, key]) => holder[key]);
  const replacement = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.bigInt(),
    fc.constant(undefined),
    fc.constantFrom(...pieces),
  );
  const edits = fc.array(fc.tuple(fc.nat(), replacement), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(fc.constantFrom(...samples), edits, (sample, edits) => {
      const copy = JSON.parse(JSON.stringify(sample));
      const all = places(copy);
      for (const [index, value] of edits) {
        const [holder, key] = all[index % all.length];
        if (value === undefined && !Array.isArray(holder)) delete holder[key];
        else holder[key] = value ?? null;
      }
      assertReadOrPlaced(copy);
    }),
    { seed: 1, numRuns: 10_000 },
  );
});
