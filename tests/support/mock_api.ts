/**
 * A loopback stand-in for Anthropic's API, OpenAI's and an agent's own, with their ways of failing.
 *
 * A benchmark gives it a process of its own. It prints one line, the variables that point AgentProof
 * at it as JSON, and serves until its standard input closes:
 *
 *     deno run --allow-net=127.0.0.1 tests/support/mock_api.ts [DELAY_MS]
 */

import { createServer } from "node:http";

/** A key in no vendor's format, so that only knowing its value can hide it. */
export const MOCK_KEY = ["orange", "canoe/7", "lantern"].join("~");

export const CONFIDENT = '{"result": "Paris", "confidence": 0.9}';

function anthropicBody({ text = CONFIDENT, stop = "end_turn", calls = [], usage }, model) {
  return {
    id: "msg_mock",
    type: "message",
    role: "assistant",
    model,
    content: [
      { type: "thinking", thinking: "", signature: "mock" },
      ...[text].flat().map((text) => ({ type: "text", text })),
      ...calls.map(({ name, args }, at) => ({ type: "tool_use", id: `t${at}`, name, input: args })),
    ],
    stop_reason: stop,
    usage: usage ?? { input_tokens: 100, output_tokens: 20 },
  };
}

function openaiBody({ text = CONFIDENT, stop = "end_turn", calls = [], usage }, model) {
  const said = [text].flat().join("");
  const tool_calls = calls.map(({ name, args }, at) => ({
    id: `t${at}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const message = stop === "refusal" ? { content: null, refusal: said } : { content: said };
  return {
    id: "chatcmpl-mock",
    object: "chat.completion",
    model,
    choices: [{
      index: 0,
      message: { role: "assistant", ...message, ...calls.length > 0 && { tool_calls } },
      finish_reason: { max_tokens: "length", tool_use: "tool_calls" }[stop] ?? "stop",
    }],
    usage: usage ?? { prompt_tokens: 100, completion_tokens: 20 },
  };
}

function bodyFor({ path, body }, reply) {
  if (path === "/v1/messages") return anthropicBody(reply, body.model);
  if (path === "/v1/chat/completions") return openaiBody(reply, body.model);
  return reply.text ?? CONFIDENT;
}

/**
 * Starts the mock. `respond` is given each request, `{path, headers, body, input, attempt}`, and
 * may return, or promise:
 *
 * - `{text, stop, calls, usage}`: an answer in the form of the path, with Anthropic's stop reasons
 * - `{status, headers, body}`: exactly that
 * - `"stall"`, `"stall in the body"` or `"drop"`
 */
export async function startMock(respond = (_request) => ({}), { delayMs = 0 } = {}) {
  const requests = [];
  const attempts = new Map();
  let open = 0;
  const server = createServer(async (incoming, response) => {
    let text = "";
    for await (const chunk of incoming.setEncoding("utf8")) text += chunk;
    const body = JSON.parse(text || "{}");
    const input = body.messages?.at(-1).content ?? body.input;
    const attempt = attempts.set(input, (attempts.get(input) ?? 0) + 1).get(input);
    const request = { path: incoming.url, headers: incoming.headers, text, body, input, attempt };
    requests.push(request);
    mock.mostAtOnce = Math.max(mock.mostAtOnce, ++open);
    if (delayMs > 0) await new Promise((resolve) => setTimeout(resolve, delayMs));
    const reply = await respond(request) ?? {};
    open--;
    if (reply === "stall") return;
    if (reply === "drop") return incoming.socket.destroy();
    response.statusCode = reply.status ?? 200;
    const headers = { "content-type": "application/json", ...reply.headers };
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (reply === "stall in the body") return response.write("{");
    const content = reply.body ?? (reply.status ? {} : bodyFor(request, reply));
    response.end(typeof content === "string" ? content : JSON.stringify(content));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const url = `http://127.0.0.1:${server.address().port}`;
  const mock = {
    url,
    requests,
    mostAtOnce: 0,
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: MOCK_KEY,
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: MOCK_KEY,
    },
    [Symbol.asyncDispose]: () =>
      new Promise((resolve) => {
        server.close(resolve);
        server.closeAllConnections();
      }),
  };
  return mock;
}

if (import.meta.main) {
  await using mock = await startMock(undefined, { delayMs: Number(Deno.args[0] ?? 0) });
  console.log(JSON.stringify(mock.env));
  await Deno.stdin.readable.pipeTo(new WritableStream());
}
