/** A scripted model behind each vendor's API, streamed or not, as a `respond` for the mock. */

const USAGE = { input: 100, output: 20 };

const halves = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export const serverSent = (events, named = false) => ({
  status: 200,
  headers: { "content-type": "text/event-stream" },
  body: events.map((event) =>
    `${named ? `event: ${event.type}\n` : ""}data: ${
      typeof event === "string" ? event : JSON.stringify(event)
    }\n\n`
  ).join(""),
});

function chat({ text, call }, { model, stream }) {
  const base = { id: `chatcmpl-${call?.id ?? 1}`, created: 1, model };
  const usage = { prompt_tokens: USAGE.input, completion_tokens: USAGE.output, total_tokens: 120 };
  const finish_reason = call ? "tool_calls" : "stop";
  const written = call && { name: call.name, arguments: JSON.stringify(call.args) };
  const tool_calls = call &&
    [{ index: 0, id: call.id ?? "call_1", type: "function", function: written }];
  const message = { role: "assistant", content: text ?? null, tool_calls };
  if (!stream) {
    const choices = [{ index: 0, message, finish_reason }];
    return { body: { ...base, object: "chat.completion", choices, usage } };
  }
  const chunk = (delta, finish_reason = null) => ({
    ...base,
    object: "chat.completion.chunk",
    choices: [{ index: 0, delta, finish_reason }],
  });
  const deltas = call ? [message] : halves(text).map((content) => ({ role: "assistant", content }));
  return serverSent([
    ...deltas.map((delta) => chunk(delta)),
    { ...chunk({}, finish_reason), usage },
    "[DONE]",
  ]);
}

function responses({ text, call }, { model, stream }) {
  const item = call
    ? {
      type: "function_call",
      id: `fc_${call.id ?? 1}`,
      call_id: call.id ?? "call_1",
      name: call.name,
      arguments: JSON.stringify(call.args),
      status: "completed",
    }
    : {
      type: "message",
      id: "msg_1",
      role: "assistant",
      status: "completed",
      content: [{ type: "output_text", text, annotations: [] }],
    };
  const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output, total_tokens: 120 };
  const base = { id: `resp_${item.id}`, object: "response", created_at: 1, model };
  const response = { ...base, status: "completed", output: [item], usage };
  if (!stream) return { body: response };
  const at = { output_index: 0, item_id: item.id, content_index: 0 };
  return serverSent([
    { type: "response.created", response: { ...base, status: "in_progress", output: [] } },
    { type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
    ...call
      ? []
      : halves(text).map((delta) => ({ type: "response.output_text.delta", ...at, delta })),
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response },
  ], true);
}

function messages({ text, call }, { model, stream }) {
  const block = call
    ? { type: "tool_use", id: call.id ?? "toolu_1", name: call.name, input: call.args }
    : { type: "text", text };
  const stop = { stop_reason: call ? "tool_use" : "end_turn", stop_sequence: null };
  const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output };
  const message = { id: `msg_${call?.id ?? 1}`, type: "message", role: "assistant", model, usage };
  if (!stream) return { body: { ...message, content: [block], ...stop } };
  const deltas = call
    ? halves(JSON.stringify(call.args)).map((partial_json) => ({
      type: "input_json_delta",
      partial_json,
    }))
    : halves(text).map((text) => ({ type: "text_delta", text }));
  const content_block = { ...block, ...call ? { input: {} } : { text: "" } };
  return serverSent([
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    { type: "content_block_start", index: 0, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index: 0, delta })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: stop, usage },
    { type: "message_stop" },
  ], true);
}

function gemini({ text, call }, _, path) {
  const usageMetadata = { promptTokenCount: USAGE.input, candidatesTokenCount: USAGE.output };
  const chunk = (part, isLast) => ({
    candidates: [{
      content: { role: "model", parts: [part] },
      ...isLast && { finishReason: "STOP" },
    }],
    modelVersion: /models\/([^:]+)/.exec(path)[1],
    ...isLast && { usageMetadata },
  });
  const whole = chunk(call ? { functionCall: call } : { text }, true);
  if (!path.includes(":stream")) return { body: whole };
  return serverSent(call ? [whole] : halves(text).map((text, at) => chunk({ text }, at === 1)));
}

const ROUTES = [
  [/\/chat\/completions/, chat],
  [/\/responses/, responses],
  [/\/messages/, messages],
  [/generateContent/i, gemini],
];

/** `script` is given each request, and returns `{text}` or `{call: {name, args, id}}`. */
export function inEveryApi(script) {
  return async (request) => {
    const [, write] = ROUTES.find(([route]) => route.test(request.path));
    return write(await script(request), request.body, request.path);
  };
}
