/** One small conversation, saved in every shape: look up an order, fail to refund it, and say so. */

import type { Json } from "../../../lib/base/json/value.ts";

export const ORDER = { order: "A-17" };
export const REFUND = { order: "A-17", amount: 42 };
export const [ASK, LOOKING, PAID, DENIED, SORRY] = [
  "Refund A-17",
  "Looking.",
  "paid",
  "denied",
  "Sorry.",
];
const json = JSON.stringify;

export const chatCall = (id: string, name: string, args: Json = "{}") => ({
  id,
  type: "function",
  function: { name, arguments: args },
});

export function span(id: string, parent: string, time: number, attributes: object, more = {}) {
  const encode = (value: unknown): Json =>
    typeof value === "string"
      ? { stringValue: value }
      : typeof value === "number"
      ? { intValue: String(value) }
      : Array.isArray(value)
      ? { arrayValue: { values: value.map(encode) } }
      : { kvlistValue: { values: pairs(value as object) } };
  const pairs = (object: object) =>
    Object.entries(object).map(([key, value]) => ({ key, value: encode(value) }));
  // A double cannot tell these times apart.
  const startTimeUnixNano = String(1790000000000000000n + BigInt(time));
  return {
    traceId: "ab",
    spanId: id,
    parentSpanId: parent,
    startTimeUnixNano,
    attributes: pairs(attributes),
    ...more,
  };
}

export const trace = (...spans: Json[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

export const modelSpan = (id: string, parent: string, time: number, parts: Json[], more = {}) =>
  span(id, parent, time, {
    "gen_ai.operation.name": "chat",
    "gen_ai.output.messages": json([{ role: "assistant", parts }]),
    ...more,
  });

export const toolSpan = (id: string, time: number, name: string, more = {}, status = 0) =>
  span(id, "", time, {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": name,
    ...more,
  }, { status: { code: status } });

const LANGCHAIN: [string, string, Record<string, Json>][] = [
  ["human", "HumanMessage", { content: ASK }],
  ["ai", "AIMessage", {
    content: [{ type: "text", text: LOOKING }, {
      type: "tool_use",
      id: "1",
      name: "lookup",
      input: ORDER,
    }],
    tool_calls: [{ id: "1", name: "lookup", args: ORDER, type: "tool_call" }],
    invalid_tool_calls: [],
  }],
  ["tool", "ToolMessage", { content: PAID, tool_call_id: "1", status: "success" }],
  ["ai", "AIMessage", {
    content: "",
    tool_calls: [{ id: "2", name: "refund", args: REFUND }],
    additional_kwargs: { tool_calls: [chatCall("2", "refund", json(REFUND))] },
  }],
  ["tool", "ToolMessage", { content: DENIED, tool_call_id: "2", status: "error" }],
  ["ai", "AIMessage", { content: SORRY, tool_calls: [], additional_kwargs: { refusal: null } }],
];

const OUT = "llm.output_messages.0.message";

export const SAMPLES: Record<string, Json> = {
  "Chat Completions": [
    { role: "developer", content: "Be brief." },
    { role: "user", content: [{ type: "text", text: ASK }, { type: "image_url", image_url: {} }] },
    { role: "assistant", content: LOOKING, tool_calls: [chatCall("1", "lookup", json(ORDER))] },
    { role: "tool", tool_call_id: "1", content: [{ type: "text", text: PAID }] },
    { role: "assistant", content: null, tool_calls: [chatCall("1", "refund", json(REFUND))] },
    { role: "tool", tool_call_id: "1", content: DENIED, is_error: true },
    { role: "assistant", content: SORRY, tool_calls: null, function_call: null, refusal: null },
  ],
  "legacy function calls in a request": {
    model: "m",
    function_call: { name: "lookup" },
    functions: [{ name: "lookup", parameters: {} }],
    messages: [
      {
        role: "assistant",
        content: LOOKING,
        function_call: { name: "lookup", arguments: json(ORDER) },
      },
      { role: "function", name: "lookup", content: PAID },
      { role: "assistant", function_call: { name: "refund", arguments: json(REFUND) } },
      { role: "function", name: "refund", content: DENIED, status: "error" },
      { role: "assistant", content: SORRY },
    ],
  },
  "Ollama": [
    {
      role: "assistant",
      content: LOOKING,
      tool_calls: [{ function: { name: "lookup", arguments: ORDER } }, {
        function: { name: "refund", arguments: REFUND },
      }],
    },
    { role: "tool", tool_name: "refund", content: DENIED, is_error: true },
    { role: "tool", content: PAID },
    {
      done: true,
      done_reason: "stop",
      message: { role: "assistant", content: SORRY, thinking: "Hm" },
    },
  ],
  "Responses": [
    { role: "user", content: ASK },
    { type: "reasoning", summary: [{ type: "summary_text", text: "Hm" }] },
    { type: "message", role: "assistant", content: [{ type: "output_text", text: LOOKING }] },
    { type: "function_call", id: "fc", call_id: "1", name: "lookup", arguments: json(ORDER) },
    { type: "function_call_output", call_id: "1", output: PAID },
    { type: "compaction", encrypted_content: "x" },
    {
      object: "response",
      status: "completed",
      output: [{ type: "function_call", call_id: "2", name: "refund", arguments: json(REFUND) }],
    },
    { type: "function_call_output", call_id: "2", output: DENIED, status: "failed" },
    { role: "assistant", content: [{ type: "output_text", text: SORRY }] },
  ],
  "Anthropic": [
    { role: "user", content: ASK },
    {
      role: "assistant",
      content: [{ type: "thinking", thinking: "Hm" }, { type: "text", text: LOOKING }, {
        type: "tool_use",
        id: "1",
        name: "lookup",
        input: ORDER,
      }],
    },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: "1", content: [{ type: "text", text: PAID }] }],
    },
    {
      type: "message",
      role: "assistant",
      stop_reason: "tool_use",
      content: [{ type: "tool_use", id: "2", name: "refund", input: REFUND }],
    },
    {
      role: "user",
      content: [{ type: "tool_result", tool_use_id: "2", content: DENIED, is_error: true }],
    },
    { role: "assistant", content: [{ type: "text", text: "Sor" }, { type: "text", text: "ry." }] },
  ],
  "Gemini Interactions": {
    status: "completed",
    steps: [
      { type: "user_input", content: [{ type: "text", text: ASK }] },
      { type: "thought", summary: [{ type: "text", text: "Hm" }] },
      { type: "model_output", content: [{ type: "text", text: LOOKING }] },
      { type: "mcp_server_tool_call", id: "1", name: "lookup", arguments: ORDER },
      { type: "mcp_server_tool_result", call_id: "1", result: PAID },
      { type: "function_call", id: "2", name: "refund", arguments: REFUND },
      { type: "function_result", call_id: "2", result: DENIED, is_error: true },
      { type: "model_output", content: [{ type: "text", text: SORRY }] },
    ],
  },
  "AI SDK model messages": [
    {
      role: "assistant",
      content: [{ type: "reasoning", text: "Hm" }, { type: "text", text: LOOKING }, {
        type: "tool-call",
        toolCallId: "1",
        toolName: "lookup",
        input: ORDER,
      }],
    },
    {
      role: "tool",
      content: [{
        type: "tool-result",
        toolCallId: "1",
        toolName: "lookup",
        output: { type: "text", value: PAID },
      }],
    },
    {
      role: "assistant",
      content: [{ type: "tool-call", toolCallId: "2", toolName: "refund", args: REFUND }],
    },
    {
      role: "tool",
      content: [{
        type: "tool-result",
        toolCallId: "2",
        toolName: "refund",
        output: { type: "error-text", value: DENIED },
      }],
    },
    { role: "assistant", content: SORRY },
  ],
  "AI SDK UI messages": [
    { role: "user", parts: [{ type: "text", text: ASK }] },
    {
      role: "assistant",
      parts: [
        { type: "step-start" },
        { type: "text", text: LOOKING },
        {
          type: "tool-lookup",
          toolCallId: "1",
          state: "output-available",
          input: ORDER,
          output: PAID,
        },
        { type: "step-start" },
        {
          type: "dynamic-tool",
          toolName: "refund",
          toolCallId: "2",
          state: "output-error",
          input: REFUND,
          errorText: DENIED,
        },
        { type: "step-start" },
        { type: "text", text: SORRY },
      ],
    },
  ],
  "AI SDK result": {
    text: SORRY,
    finishReason: "stop",
    steps: [
      {
        finishReason: "tool-calls",
        text: LOOKING,
        toolCalls: [{ toolCallId: "1", toolName: "lookup", args: ORDER }],
        toolResults: [{ toolCallId: "1", toolName: "lookup", result: PAID }],
      },
      {
        finishReason: "tool-calls",
        content: [
          { type: "tool-call", toolCallId: "2", toolName: "refund", input: REFUND },
          { type: "tool-error", toolCallId: "2", toolName: "refund", input: REFUND, error: DENIED },
        ],
        toolCalls: [{ toolCallId: "2", toolName: "refund", input: REFUND }],
      },
      {
        finishReason: "stop",
        content: [{ type: "text", text: SORRY }],
        response: {
          messages: [{
            role: "assistant",
            content: [{ type: "tool-call", toolName: "refund", input: REFUND }],
          }],
        },
      },
    ],
  },
  "LangChain, serialised": LANGCHAIN.map(([, name, kwargs]) => ({
    lc: 1,
    type: "constructor",
    id: ["langchain_core", "messages", name],
    kwargs,
  })),
  "LangChain, stored": LANGCHAIN.map(([type, , data]) => ({ type, data })),
  "LangChain, flat": { messages: LANGCHAIN.map(([type, , fields]) => ({ type, ...fields })) },
  "gen_ai spans, out of order and in two exports": [
    trace(
      modelSpan("e", "", 5, [{ type: "text", content: SORRY }]),
      toolSpan("d", 4, "refund", { "gen_ai.tool.call.result": DENIED }, 2),
    ),
    trace(
      modelSpan("c", "", 3, [{ type: "tool_call", id: "2", name: "refund", arguments: REFUND }]),
      toolSpan("b", 2, "lookup", { "gen_ai.tool.call.id": "1", "gen_ai.tool.call.result": PAID }),
      modelSpan("a", "", 1, [{ type: "text", content: LOOKING }, {
        type: "tool_call",
        id: "1",
        name: "lookup",
        arguments: json(ORDER),
      }]),
    ),
  ],
  "OpenInference spans": trace(
    span("a", "", 1, {
      "openinference.span.kind": "LLM",
      [`${OUT}.role`]: "assistant",
      [`${OUT}.contents.0.message_content.type`]: "text",
      [`${OUT}.contents.0.message_content.text`]: LOOKING,
      [`${OUT}.tool_calls.0.tool_call.id`]: "1",
      [`${OUT}.tool_calls.0.tool_call.function.name`]: "lookup",
      [`${OUT}.tool_calls.0.tool_call.function.arguments`]: json(ORDER),
    }),
    span("b", "", 2, {
      "openinference.span.kind": "TOOL",
      "tool.name": "refund",
      "input.value": json(REFUND),
      "output.value": DENIED,
    }, { status: { code: "STATUS_CODE_ERROR" } }),
    span("c", "", 3, {
      "openinference.span.kind": "LLM",
      "llm.input_messages.0.message.role": "tool",
      "llm.input_messages.0.message.tool_call_id": "1",
      "llm.input_messages.0.message.content": PAID,
      [`${OUT}.content`]: SORRY,
    }),
  ),
};

export const EXPECTED = {
  text: SORRY,
  replies: [LOOKING, SORRY],
  calls: [
    { name: "lookup", args: ORDER, result: PAID, failed: false, thread: 0 },
    { name: "refund", args: REFUND, result: DENIED, failed: true, thread: 0 },
  ],
  stop: "finished",
  usage: [],
};
