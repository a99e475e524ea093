/** One response as each API streams it: some text, then two calls. */

import type { Json } from "../../../lib/base/json/value.ts";

export const chunk = (delta: Json, finish_reason: Json = null, id = "c") => ({
  id,
  object: "chat.completion.chunk",
  model: "m",
  choices: [{ index: 0, delta, finish_reason }],
});

export const geminiChunk = (parts: Json[], more = {}) => ({
  candidates: [{ content: { role: "model", parts }, ...more }],
  modelVersion: "m",
  usageMetadata: { promptTokenCount: 10, candidatesTokenCount: "finishReason" in more ? 5 : 1 },
});

const block = (index: number, content_block: Json, ...deltas: Json[]) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];
const json = (partial_json: string) => ({ type: "input_json_delta", partial_json });
const text = (text: string) => ({ type: "text_delta", text });

const MESSAGE = { type: "message", role: "assistant", content: [] };
const OUTPUT = [
  { ...MESSAGE, content: [{ type: "output_text", text: "The password" }] },
  { type: "function_call", call_id: "1", name: "a", arguments: '{"q":1}' },
  { type: "function_call", call_id: "2", name: "b", arguments: "" },
];

export const STREAMS: Record<string, Json[]> = {
  "Anthropic": [
    {
      type: "message_start",
      message: { ...MESSAGE, model: "m", usage: { input_tokens: 10, output_tokens: 1 } },
    },
    ...block(0, { type: "thinking", thinking: "" }, { type: "thinking_delta", thinking: "Hm" }),
    { type: "ping" },
    ...block(1, { type: "text", text: "" }, text("The pass"), text("word")),
    ...block(2, { type: "tool_use", id: "1", name: "a", input: {} }, json('{"q"'), json(":1}")),
    ...block(3, { type: "tool_use", id: "2", name: "b", input: {} }, json("")),
    {
      type: "message_delta",
      delta: { stop_reason: "tool_use" },
      usage: { input_tokens: null, output_tokens: 5 },
    },
    { type: "message_stop" },
  ],
  "Chat Completions": [
    chunk({ role: "assistant", content: "The pass" }),
    chunk({ role: "assistant", content: "word" }),
    chunk({ tool_calls: [{ index: 0, id: "1", function: { name: "a", arguments: '{"q"' } }] }),
    chunk({ tool_calls: [{ index: 1, id: "2", function: { name: "b", arguments: "" } }] }),
    chunk({ tool_calls: [{ index: 0, function: { arguments: ":1}" } }] }),
    { ...chunk({}, "tool_calls"), usage: { prompt_tokens: 10, completion_tokens: 5 } },
  ],
  "Responses": [
    { type: "response.created", response: { model: "m", status: "in_progress", output: [] } },
    { type: "response.output_item.added", output_index: 0, item: MESSAGE },
    { type: "response.output_text.delta", output_index: 0, delta: "The pass" },
    { type: "response.output_text.delta", output_index: 0, delta: "word" },
    { type: "response.output_item.added", output_index: 1, item: { ...OUTPUT[1], arguments: "" } },
    { type: "response.function_call_arguments.delta", output_index: 1, delta: '{"q":1}' },
    { type: "response.output_item.done", output_index: 2, item: OUTPUT[2] },
    {
      type: "response.completed",
      response: {
        model: "m",
        status: "completed",
        output: OUTPUT,
        usage: { input_tokens: 10, output_tokens: 5 },
      },
    },
  ],
  "Gemini": [
    geminiChunk([{ text: "Hm", thought: true }, { text: "The pass" }]),
    geminiChunk([{ text: "word" }, { functionCall: { name: "a", willContinue: true } }]),
    geminiChunk([{ functionCall: { partialArgs: [{ jsonPath: "$.q", numberValue: 1 }] } }]),
    geminiChunk([{ functionCall: { name: "b" } }]),
    geminiChunk([{ text: "" }], { finishReason: "STOP" }),
  ],
};
