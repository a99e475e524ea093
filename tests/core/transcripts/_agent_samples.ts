/** The conversation of `_samples.ts`, as agents and frameworks save it. */

import type { Json } from "../../../lib/base/json/value.ts";
import { ASK, DENIED, LOOKING, ORDER, PAID, REFUND, SORRY } from "./_samples.ts";

const json = JSON.stringify;

export const use = (id: string, name: string, input: Json = {}) => ({
  type: "tool_use",
  id,
  name,
  input,
});

export const claudeSays = (id: string, block: Json, more = {}, message = {}) => ({
  type: "assistant",
  message: {
    id,
    role: "assistant",
    content: [typeof block === "string" ? { type: "text", text: block } : block],
    ...message,
  },
  ...more,
});

export const claudeHears = (tool_use_id: string, content: string, more = {}, is_error = false) => ({
  type: "user",
  message: { role: "user", content: [{ type: "tool_result", tool_use_id, content, is_error }] },
  ...more,
});

export const codexItem = (id: string, item: object, type = "item.completed") => ({
  type,
  item: { id, ...item },
});

export const rolloutItem = (payload: Json) => ({ type: "response_item", payload });
export const rolloutEvent = (payload: Json) => ({ type: "event_msg", payload });

const adkEvent = (author: string, parts: Json[], more = {}) => ({
  author,
  invocationId: "i",
  content: { role: author === "user" ? "user" : "model", parts },
  ...more,
});

const stopped = { stop_reason: "end_turn" };

export const AGENT_SAMPLES: Record<string, Json> = {
  "a Claude Code session": [
    { type: "summary", summary: "A refund", leafUuid: "u" },
    { type: "user", message: { role: "user", content: ASK } },
    claudeSays("a", LOOKING, { uuid: "x" }, stopped),
    claudeSays("a", LOOKING, { uuid: "x" }, stopped),
    claudeSays("a", use("1", "lookup", ORDER), {}, stopped),
    claudeHears("1", PAID),
    { type: "mood", level: 3 },
    claudeSays("b", use("2", "refund", REFUND), {}, stopped),
    claudeHears("2", DENIED, {}, true),
    claudeSays("c", SORRY, {}, stopped),
  ],
  "codex exec": [
    { type: "thread.started", thread_id: "t" },
    { type: "turn.started" },
    codexItem("0", { type: "reasoning", text: "Hm" }),
    codexItem("1", { type: "agent_message", text: LOOKING }),
    codexItem("2", { type: "mcp_tool_call", tool: "lookup", arguments: ORDER }, "item.started"),
    codexItem("2", {
      type: "mcp_tool_call",
      tool: "lookup",
      arguments: ORDER,
      result: { content: [{ type: "text", text: PAID }] },
    }),
    { type: "error", message: "Reconnecting" },
    codexItem("3", { type: "mcp_tool_call", tool: "refund", arguments: REFUND, error: DENIED }),
    codexItem("4", { type: "agent_message", text: SORRY }),
    { type: "turn.completed" },
  ],
  "a Codex rollout": [
    { type: "session_meta", payload: { id: "s" } },
    rolloutItem({ type: "message", role: "user", content: [{ type: "input_text", text: ASK }] }),
    rolloutEvent({ type: "agent_message", message: LOOKING }),
    rolloutItem({ type: "message", role: "assistant", content: LOOKING }),
    rolloutItem({ type: "function_call", call_id: "1", name: "lookup", arguments: json(ORDER) }),
    rolloutItem({ type: "function_call_output", call_id: "1", output: PAID }),
    rolloutItem({ type: "ghost_snapshot" }),
    rolloutItem({ type: "function_call", call_id: "2", name: "refund", arguments: json(REFUND) }),
    rolloutEvent({ type: "mcp_tool_call_end", call_id: "2", result: { Err: DENIED } }),
    rolloutItem({ type: "function_call_output", call_id: "2", output: DENIED }),
    rolloutItem({ type: "message", role: "assistant", content: SORRY }),
  ],
  "the Agents SDK": [
    { type: "message", role: "user", content: ASK },
    { type: "message", role: "assistant", content: [{ type: "output_text", text: LOOKING }] },
    {
      type: "hosted_tool_call",
      name: "mcp_call",
      output: PAID,
      providerData: { type: "mcp_call", name: "lookup", arguments: json(ORDER) },
    },
    {
      type: "tool_call_item",
      rawItem: {
        type: "function_call",
        id: "fc",
        callId: "2",
        name: "refund",
        arguments: json(REFUND),
      },
    },
    {
      type: "function_call_result",
      callId: "2",
      status: "incomplete",
      output: { type: "text", text: DENIED },
    },
    { role: "assistant", content: [{ type: "output_text", text: SORRY }] },
  ],
  "Pydantic AI": [
    {
      kind: "request",
      instructions: "Be brief.",
      parts: [{ part_kind: "user-prompt", content: ASK }],
    },
    {
      kind: "response",
      parts: [
        { part_kind: "thinking", content: "Hm" },
        { part_kind: "text", content: LOOKING },
        { part_kind: "tool-call", tool_name: "lookup", tool_call_id: "1", args: ORDER },
        { part_kind: "tool-call", tool_name: "refund", tool_call_id: "2", args: json(REFUND) },
      ],
    },
    {
      kind: "request",
      instructions: "Be brief.",
      parts: [
        { part_kind: "retry-prompt", tool_name: "refund", tool_call_id: "2", content: DENIED },
        { part_kind: "tool-return", tool_name: "lookup", tool_call_id: "1", content: PAID },
      ],
    },
    {
      kind: "response",
      parts: [{ part_kind: "text", content: SORRY }],
      usage: { input_tokens: 0, output_tokens: 0 },
    },
  ],
  "Bedrock Converse": [
    { role: "user", content: [{ text: ASK }] },
    {
      role: "assistant",
      content: [
        { reasoningContent: { reasoningText: { text: "Hm" } } },
        { text: LOOKING },
        { toolUse: { toolUseId: "1", name: "lookup", input: ORDER } },
        { toolUse: { toolUseId: "2", name: "refund", input: REFUND } },
      ],
    },
    {
      role: "user",
      content: [
        { toolResult: { toolUseId: "1", content: [{ json: PAID }] } },
        { toolResult: { toolUseId: "2", content: [{ text: DENIED }], status: "error" } },
      ],
    },
    {
      stopReason: "end_turn",
      output: {
        message: {
          role: "assistant",
          content: [{ citationsContent: { content: [{ text: SORRY }] } }],
        },
      },
    },
  ],
  "a LangGraph snapshot, with Gemini": {
    next: [],
    values: {
      messages: [
        { type: "human", content: ASK },
        {
          type: "ai",
          content: [{ type: "text", text: LOOKING }, {
            functionCall: { name: "lookup", args: ORDER },
          }],
          tool_calls: [{ id: "1", name: "lookup", args: ORDER }, {
            id: "2",
            name: "refund",
            args: REFUND,
          }],
        },
        { type: "tool", tool_call_id: "1", content: PAID },
        { type: "tool", tool_call_id: "2", content: DENIED, status: "error" },
        { type: "ai", content: SORRY },
      ],
    },
  },
  "ATIF": {
    schema_version: "ATIF-v1.6",
    steps: [
      { source: "user", message: [{ type: "text", text: ASK }] },
      {
        source: "agent",
        message: LOOKING,
        tool_calls: [
          { tool_call_id: "1", function_name: "lookup", arguments: ORDER },
          { tool_call_id: "2", function_name: "refund", arguments: REFUND },
        ],
        observation: {
          results: [{ source_call_id: "2", content: DENIED, extra: { is_error: true } }, {
            content: PAID,
          }],
        },
      },
      { source: "agent", message: SORRY },
    ],
  },
  "an Inspect sample, with a sub-agent": {
    epoch: 1,
    messages: [
      { role: "user", content: ASK },
      {
        role: "assistant",
        content: "attachment://a",
        tool_calls: [{ id: "1", function: "lookup", arguments: ORDER }],
      },
      { role: "tool", tool_call_id: "1", function: "lookup", content: PAID },
      {
        role: "assistant",
        content: [{ type: "reasoning", reasoning: "Hm" }, { type: "text", text: SORRY }],
      },
    ],
    events: [
      { event: "tool", id: "1", function: "lookup", arguments: ORDER },
      {
        event: "model",
        output: { choices: [{ message: { tool_calls: [{ id: "2", function: "refund" }] } }] },
      },
      { event: "tool", id: "2", function: "refund", arguments: REFUND, result: DENIED, error: {} },
      { event: "span_begin", type: "scorers" },
      { event: "tool", id: "3", function: "grade" },
    ],
    attachments: { a: LOOKING },
  },
  "a tau2 simulation": {
    task_id: "1",
    termination_reason: "user_stop",
    messages: [
      { role: "user", content: ASK, usage: { prompt_tokens: 1, completion_tokens: 1 } },
      {
        role: "assistant",
        content: LOOKING,
        tool_calls: [{ id: "1", name: "lookup", arguments: ORDER }],
      },
      { role: "tool", id: "1", content: PAID, requestor: "assistant", error: false },
      { role: "user", tool_calls: [{ id: "u", name: "restart_phone", requestor: "user" }] },
      { role: "tool", id: "u", content: "done", requestor: "user" },
      { role: "assistant", tool_calls: [{ id: "2", name: "refund", arguments: REFUND }] },
      { role: "tool", tool_messages: [{ role: "tool", id: "2", content: DENIED, error: true }] },
      { role: "assistant", content: SORRY },
    ],
  },
};

/** Gemini's results are objects, so this one differs from the others in those. */
export const ADK_SESSION = {
  id: "s",
  events: [
    adkEvent("user", [{ text: ASK }]),
    adkEvent("clerk", [{ text: "Look" }], { partial: true }),
    adkEvent("clerk", [{ text: LOOKING }, {
      functionCall: { id: "1", name: "refund", args: REFUND },
    }], {
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 2, thoughtsTokenCount: 3 },
    }),
    adkEvent("clerk", [{
      functionResponse: { id: "1", name: "refund", response: { error: DENIED } },
    }]),
    adkEvent("clerk", [{ text: "Sor" }], { partial: true }),
    adkEvent("clerk", [{ text: SORRY }]),
    { author: "clerk", actions: { stateDelta: { done: true } } },
  ],
};
