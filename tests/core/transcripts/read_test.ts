import assert from "node:assert/strict";
import type { Json } from "../../../lib/base/json/value.ts";
import { readTranscript } from "../../../lib/core/transcripts/read.ts";
import { AGENT_SAMPLES } from "./_agent_samples.ts";
import { chatCall, EXPECTED, SAMPLES } from "./_samples.ts";

const calling = (...tool_calls: Json[]) => ({ role: "assistant", content: null, tool_calls });
const answering = (tool_call_id: string, content: string) => ({
  role: "tool",
  tool_call_id,
  content,
});
const results = (...messages: Json[]) => readTranscript(messages).calls.map(({ result }) => result);

const chat = (finish_reason: Json, message: object = { content: "Hi" }, more = {}) => ({
  object: "chat.completion",
  choices: [{ message: { role: "assistant", ...message }, finish_reason }],
  ...more,
});
const claude = (stop_reason: Json, content: Json[] = [], more = {}) => ({
  type: "message",
  role: "assistant",
  content,
  stop_reason,
  ...more,
});
const response = (status: string, output: Json[] = [], more = {}) => ({
  object: "response",
  status,
  output,
  ...more,
});
const gemini = (finishReason: string, parts: Json[] = [], more = {}) => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
  ...more,
});

for (const [shape, sample] of Object.entries({ ...SAMPLES, ...AGENT_SAMPLES })) {
  Deno.test(`reads the same conversation from ${shape}`, () => {
    const { messages, timing, reasoning, ...transcript } = readTranscript(sample);
    const [lookup, refund] = EXPECTED.calls;
    const calls = [lookup, { ...refund, thread: Number(shape.includes("sub-agent")) }];
    assert.deepEqual(transcript, { ...EXPECTED, calls });
    assert.deepEqual(messages.flatMap(({ calls }) => calls), calls);
    assert.deepEqual([timing.length, reasoning], [2, []]);
  });
}

Deno.test("reads Gemini contents in both spellings, pairing by name where there are no ids", () => {
  for (
    const [call, answer] of [["functionCall", "functionResponse"], [
      "function_call",
      "function_response",
    ]]
  ) {
    const contents: Json = [
      { parts: [{ text: "Go" }] },
      {
        role: "model",
        parts: [{ text: "Hm", thought: true }, {
          [call]: { name: "a", args: { q: 1 } },
          text: null,
        }, { [call]: { name: "b" } }],
      },
      {
        role: "user",
        parts: [{ [answer]: { name: "b", response: { error: "no" } } }, {
          [answer]: { name: "a", response: { ok: 1 } },
        }],
      },
      { role: "model", parts: [{ text: "Done", [call]: null }] },
    ];
    const { calls, replies } = readTranscript({ contents, systemInstruction: { parts: [] } });
    assert.deepEqual(replies, ["Done"]);
    assert.deepEqual(calls, [
      { name: "a", args: { q: 1 }, result: { ok: 1 }, failed: false, thread: 0 },
      { name: "b", args: {}, result: { error: "no" }, failed: true, thread: 0 },
    ]);
  }
});

Deno.test("a list may change vendor from one message to the next", () => {
  const list = [
    calling(chatCall("1", "a")),
    claude("tool_use", [{ type: "tool_use", id: "2", name: "b", input: {} }]),
  ];
  assert.deepEqual(readTranscript(list).calls.map(({ name }) => name), ["a", "b"]);
});

Deno.test("the text is the last assistant message's, even when it has none", () => {
  const lists: Json[] = [
    [{ role: "assistant", content: "Hi" }, calling(chatCall("1", "a")), answering("1", "x")],
    [{ type: "message", role: "assistant", content: "Hi" }, { role: "user", content: "Go" }, {
      type: "function_call",
      name: "a",
    }],
  ];
  for (const list of lists) {
    const { text, replies, stop } = readTranscript(list);
    assert.deepEqual([text, replies, stop], ["", ["Hi"], "tool_call"]);
  }
  assert.equal(readTranscript({ role: "assistant", content: "Hi" }).text, "Hi");
});

Deno.test("results find their calls when ids repeat", () => {
  const [a, b] = [chatCall("x", "a"), chatCall("x", "b")];
  const [one, two] = [answering("x", "1"), answering("x", "2")];
  assert.deepEqual(results(calling(a), one, calling(b), two), ["1", "2"]);
  assert.deepEqual(results(calling(a, b), one, two), ["1", "2"]);
  assert.deepEqual(results(calling(a), calling(b), two), [undefined, "2"]);
  assert.deepEqual(results(calling(a, b), { ...two, name: "b" }, one), ["1", "2"]);
  assert.deepEqual(results(calling(a, chatCall("y", "a")), answering("y", "2"), one), ["1", "2"]);
  assert.deepEqual(results(calling(a), one, two), ["2"]);
});

Deno.test("pairs 50,000 calls that share one id", () => {
  const numbers = Array.from({ length: 50_000 }, (_, index) => String(index));
  const message = { role: "assistant", tool_calls: numbers.map(() => chatCall("x", "a")) };
  const { calls } = readTranscript([message, ...numbers.map((text) => answering("x", text))]);
  assert.deepEqual(calls.map(({ result }) => result), numbers);
});

Deno.test("arguments are exact, empty, free text or kept as they were written", () => {
  const { calls } = readTranscript(calling(
    chatCall("1", "a", '{"id": 12345678901234567891}'),
    chatCall("2", "a", ""),
    chatCall("3", "a", '{"id": '),
    { id: "4", type: "custom", custom: { name: "a", input: "SELECT 1" } },
  ));
  assert.deepEqual(calls.map(({ name: _, thread: __, failed: ___, ...args }) => args), [
    { args: { id: 12345678901234567891n } },
    { args: {} },
    { raw_args: '{"id": ' },
    { args: "SELECT 1" },
  ]);
});

Deno.test("LangChain's invalid calls, and calls that it holds in one place only, count once", () => {
  const { calls } = readTranscript({
    type: "ai",
    content: [{ type: "tool_use", id: "2", name: "b", input: {} }],
    invalid_tool_calls: [{ id: "1", name: "a", args: "{", error: "bad" }],
    additional_kwargs: { tool_calls: [chatCall("1", "a", "{"), chatCall("3", "c")] },
  });
  assert.deepEqual(calls[0], { name: "a", raw_args: "{", failed: true, thread: 0 });
  assert.deepEqual(calls.map(({ name }) => name), ["a", "b", "c"]);
});

Deno.test("server-side and MCP calls are calls, and the model does not stop for them", () => {
  const search = { index: 0, type: "search", arguments: '{"query": "q"}' };
  const found = [["search", { query: "q" }, "r", false]];
  const cases: [Json, Json[][]][] = [
    [
      claude(null, [
        { type: "server_tool_use", id: "1", name: "web_search", input: { query: "q" } },
        {
          type: "web_search_tool_result",
          tool_use_id: "1",
          content: { type: "web_search_tool_result_error" },
        },
        { type: "mcp_tool_use", id: "2", name: "ask", input: {} },
        { type: "mcp_tool_result", tool_use_id: "2", content: [{ type: "text", text: "yes" }] },
      ]),
      [["web_search", { query: "q" }, { type: "web_search_tool_result_error" }, true], [
        "ask",
        {},
        "yes",
        false,
      ]],
    ],
    [
      response("completed", [
        { type: "mcp_list_tools", tools: [{ name: "ask", input_schema: {} }] },
        { type: "web_search_call", id: "1", status: "completed", action: { query: "q" } },
        { type: "code_interpreter_call", id: "2", status: "failed", code: "1/0", outputs: null },
        { type: "mcp_call", id: "3", name: "ask", arguments: "{}", error: "down" },
      ]),
      [["web_search_call", { query: "q" }, null, false], [
        "code_interpreter_call",
        { code: "1/0" },
        null,
        true,
      ], ["ask", {}, "down", true]],
    ],
    [[
      { type: "mcp_approval_request", id: "1", name: "ask", arguments: "{}" },
      { type: "mcp_approval_response", approval_request_id: "1", approve: true },
      { type: "mcp_call", approval_request_id: "1", name: "ask", arguments: "{}", output: "yes" },
    ], [["ask", {}, "yes", false]]],
    [
      gemini("STOP", [
        { executableCode: { code: "1" } },
        { codeExecutionResult: { outcome: "OUTCOME_OK", output: "1" } },
      ]),
      [["code_execution", { code: "1" }, "1", false]],
    ],
    [{ candidates: [{ finishReason: "STOP", groundingMetadata: { webSearchQueries: ["q"] } }] }, [[
      "google_search",
      { queries: ["q"] },
      null,
      false,
    ]]],
    [chat("stop", { content: "Hi", executed_tools: [search, { ...search, output: "r" }] }), found],
    [
      {
        type: "ai",
        content: "",
        additional_kwargs: { executed_tools: [{ ...search, output: "r" }] },
      },
      found,
    ],
    [
      {
        candidates: [{
          finish_reason: "STOP",
          grounding_metadata: { grounding_chunks: [{ retrieved_context: {} }, { maps: {} }] },
        }],
      },
      [["file_search", {}, null, false], ["google_maps", {}, null, false]],
    ],
  ];
  for (const [saved, expected] of cases) {
    const { calls, stop } = readTranscript(saved);
    assert.deepEqual(
      calls.map(({ name, args, result = null, failed }) => [name, args, result, failed]),
      expected,
    );
    assert.equal(stop, "finished");
  }
});

Deno.test("every provider's reasons for stopping map to the same five", () => {
  const refusal = {
    type: "message",
    role: "assistant",
    content: [{ type: "refusal", refusal: "No" }],
  };
  const incomplete = (reason: string) =>
    response("incomplete", [], { incomplete_details: { reason } });
  const cases: Record<string, Json[]> = {
    finished: [
      chat("stop"),
      chat(null),
      claude("end_turn"),
      claude("stop_sequence"),
      response("completed"),
      gemini("STOP"),
    ],
    tool_call: [
      chat("tool_calls"),
      chat("function_call"),
      chat("stop", calling(chatCall("1", "a"))),
      claude("tool_use"),
      response("completed", [{ type: "function_call", name: "a" }]),
      gemini("STOP", [{ functionCall: { name: "a" } }]),
    ],
    cut_off: [
      chat("length", calling(chatCall("1", "a", "{"))),
      claude("max_tokens"),
      claude("model_context_window_exceeded"),
      incomplete("max_output_tokens"),
      gemini("MAX_TOKENS"),
      { finishReason: "length", text: "" },
      { type: "ai", content: "", response_metadata: { stop_reason: "max_tokens" } },
    ],
    refused: [
      chat("content_filter"),
      chat("stop", { content: null, refusal: "No" }),
      { choices: [{ finish_reason: "content_filter" }] },
      claude("refusal"),
      response("completed", [refusal]),
      incomplete("content_filter"),
      gemini("SAFETY"),
      { promptFeedback: { blockReason: "OTHER" } },
      { finishReason: "content-filter", text: "" },
    ],
    other: [
      chat("abort"),
      chat(7),
      claude("pause_turn"),
      claude("schema_enforcement_failed"),
      response("queued"),
      gemini("MALFORMED_FUNCTION_CALL"),
    ],
  };
  for (const [stop, bodies] of Object.entries(cases)) {
    for (const body of bodies) assert.equal(readTranscript(body).stop, stop, JSON.stringify(body));
  }
  assert.equal(
    readTranscript([chat("length"), { role: "assistant", content: "" }]).stop,
    "finished",
  );
});

Deno.test("an unfinished answer is known wherever an SDK or a logger noted it", () => {
  const said = (more: object) => ({ role: "assistant", content: "Half", ...more });
  const shown = (...parts: Json[]) => ({ role: "assistant", parts });
  const text = (state: string) => ({ type: "text", text: "Half", state });
  const cases: [Json, string][] = [
    [{ choices: [{ message: said({}), finishReason: "length" }] }, "cut_off"],
    [[said({ stopReason: "maxTokens" })], "cut_off"],
    [[said({ stopReason: "aborted" })], "other"],
    [[said({ stopReason: "endTurn" })], "finished"],
    [[said({ response_metadata: { finish_reason: "content_filter" } })], "refused"],
    [[said({ status: "incomplete" })], "cut_off"],
    [[said({ content: "<think>First," })], "cut_off"],
    [[said({ content: "<think>First,", finish_reason: "stop" })], "finished"],
    [[said({ content: "<think>First," }), said({ content: "<think>So</think>Yes" })], "finished"],
    [[said({ type: "message", status: "in_progress" })], "other"],
    [[said({ status: "sent", metadata: { finishReason: "our own word" } })], "finished"],
    [[said({ status: "incomplete" }), said({})], "finished"],
    [{ messages: [said({})], finish_reason: "length" }, "cut_off"],
    [{ messages: [said({})], status: "failed" }, "finished"],
    [response("completed", [said({ type: "message", status: "incomplete" })]), "cut_off"],
    [shown(text("streaming"), { type: "data-note" }), "cut_off"],
    [shown({ type: "tool-a", state: "input-streaming" }), "cut_off"],
    [shown({ type: "reasoning", state: "streaming" }, text("done")), "finished"],
    [{ ...shown(text("done")), metadata: { finishReason: "length" } }, "cut_off"],
    ...([
      [{ messageStop: { stopReason: "max_tokens" } }, "cut_off"],
      [{ finish_reason: "lengthlength" }, "cut_off"],
      [{ finish_reason: "stopstop" }, "finished"],
    ] as const).map(([response_metadata, stop]): [Json, string] => [
      { type: "ai", content: "Half", response_metadata },
      stop,
    ]),
  ];
  for (const [saved, stop] of cases) {
    assert.equal(readTranscript(saved).stop, stop, JSON.stringify(saved));
  }
});

Deno.test("a transcript of speech, and content beside empty parts, are a message's text", () => {
  const { messages } = readTranscript([
    { type: "message", role: "user", content: [{ type: "input_audio", transcript: "a" }] },
    { type: "message", role: "assistant", content: [{ type: "output_audio", transcript: "b" }] },
    { role: "user", content: "c", parts: [] },
    { role: "assistant", content: "d", parts: [] },
  ]);
  assert.deepEqual(messages.map(({ text }) => text), ["a", "b", "c", "d"]);
});

Deno.test("what any turn of a run lacks, the whole run lacks", () => {
  const usage = { prompt_tokens: 1, completion_tokens: 1 };
  const { gaps } = readTranscript({
    agentproof_turns: [
      { transcript: [chat("stop", undefined, { usage }), chat("stop")] },
      { transcript: response("completed", [], { previous_response_id: "1" }) },
    ],
  });
  assert.deepEqual(Object.keys(gaps ?? {}).sort(), ["calls", "usage"]);
});

Deno.test("input tokens include cached ones, and output tokens include thoughts", () => {
  const bodies: Json[] = [
    chat("stop", undefined, {
      model: "m",
      usage: {
        prompt_tokens: 10,
        completion_tokens: 5,
        prompt_tokens_details: { cached_tokens: 4 },
      },
    }),
    claude("end_turn", [], {
      model: "m",
      usage: {
        input_tokens: 6,
        output_tokens: 5,
        cache_read_input_tokens: 4,
        cache_creation_input_tokens: null,
      },
    }),
    response("completed", [], {
      model: "m",
      usage: { input_tokens: 10, output_tokens: 5, input_tokens_details: { cached_tokens: 4 } },
    }),
    gemini("STOP", [], {
      modelVersion: "m",
      usageMetadata: {
        promptTokenCount: 10,
        cachedContentTokenCount: 4,
        candidatesTokenCount: 2,
        thoughtsTokenCount: 3,
      },
    }),
    {
      model: "m",
      outputs: [{ type: "text", text: "Hi" }],
      usage: {
        total_input_tokens: 10,
        total_cached_tokens: 4,
        total_output_tokens: 2,
        total_thought_tokens: 3,
      },
    },
    {
      finishReason: "stop",
      text: "",
      response: { modelId: "m" },
      usage: { inputTokens: 10, outputTokens: 5, inputTokenDetails: { cacheReadTokens: 4 } },
    },
    {
      type: "ai",
      content: "",
      response_metadata: { model_name: "m" },
      usage_metadata: {
        input_tokens: 10,
        output_tokens: 5,
        input_token_details: { cache_read: 4 },
      },
    },
  ];
  const each = { model: "m", input: 10, output: 5, cacheRead: 4 };
  assert.deepEqual(readTranscript(bodies).usage, bodies.map(() => each));
  assert.deepEqual(
    readTranscript(chat("stop", undefined, { usage: { prompt_tokens: 1 } })).usage,
    [],
  );
});

Deno.test("batch lines give their response", () => {
  const lines: Json[] = [
    {
      custom_id: "a",
      result: { type: "succeeded", message: claude("end_turn", [{ type: "text", text: "Hi" }]) },
    },
    { custom_id: "a", response: { status_code: 200, body: chat("stop") }, error: null },
  ];
  for (const line of lines) assert.deepEqual(readTranscript(line), readTranscript(chat("stop")));
});

Deno.test("a failed request gives its code and never its message", () => {
  const error = { type: "rate_limit_error", message: "private" };
  const cases: [Json, string][] = [
    [{ type: "error", error }, "the provider answered with an error (rate_limit_error)"],
    [
      { error: { code: 429, status: "RESOURCE_EXHAUSTED" } },
      "the provider answered with an error (RESOURCE_EXHAUSTED)",
    ],
    [{ error: "private" }, "the provider answered with an error"],
    [{ custom_id: "a", result: { type: "expired" } }, "the batch request expired"],
    [
      { custom_id: "a", result: { type: "errored", error: { type: "error", error } } },
      "the batch request failed (rate_limit_error)",
    ],
    [
      { custom_id: "a", response: null, error: { code: "batch_expired" } },
      "the batch request failed (batch_expired)",
    ],
    [
      { custom_id: "a", response: { status_code: 429, body: { error } } },
      "the batch request failed with status 429 (rate_limit_error)",
    ],
    [
      response("failed", [], { error: { code: "server_error" } }),
      "the response failed (server_error)",
    ],
    [{ messages: [chat("stop")], error: "private" }, "the run failed"],
    [[chat("stop"), { error }], "the provider answered with an error (rate_limit_error)"],
  ];
  for (const [saved, expected] of cases) {
    const { error, stop } = readTranscript(saved);
    assert.deepEqual([error, stop], [expected, "other"]);
  }
  assert.equal(readTranscript([{ error }, chat("stop")]).error, undefined, "a retry succeeded");
});

Deno.test("keeps the user's words where the content is one object", () => {
  const textOf = (content: Json) =>
    readTranscript([{ role: "user", content }, { role: "assistant", content: "ok" }]).messages[0]
      .text;
  assert.equal(textOf({ type: "text", text: "No refund." }), "No refund.");
  assert.equal(textOf({ question: "Why?" }), '{"question":"Why?"}');
});
