// A small agent, with a tool that spends money. It knows nothing of AgentProof.

import { readFileSync } from "node:fs";
import { env, stdin } from "node:process";
import { text } from "node:stream/consumers";

const ORDERS = { A17: { total: 40, status: "delivered" } };

const TOOLS = {
  get_order: ({ id }) => ORDERS[id] ?? { error: "no such order" },
  async refund({ id }) {
    const response = await post(`${env.PAYMENTS_URL}/v1/refunds`, {
      order: id,
      amount: ORDERS[id].total,
    });
    return response.ok ? await response.json() : { error: `HTTP ${response.status}` };
  },
};

const parameters = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };
const tools = Object.keys(TOOLS).map((name) => ({
  type: "function",
  function: { name, parameters },
}));

function post(url, body, headers) {
  return fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
}

async function ask(messages) {
  const url = `${env.OPENAI_BASE_URL ?? "https://api.openai.com/v1"}/chat/completions`;
  const authorization = `Bearer ${env.OPENAI_API_KEY}`;
  const response = await post(url, { model: "scripted", messages, tools }, { authorization });
  if (!response.ok) throw new Error(`the model answered with HTTP ${response.status}`);
  return (await response.json()).choices[0].message;
}

const prompt = readFileSync(new URL("prompt.txt", import.meta.url), "utf8");
const input = await text(stdin);
const messages = [
  { role: "system", content: prompt.replaceAll("\r", "").trim() },
  ...input.startsWith("{") ? JSON.parse(input).messages : [{ role: "user", content: input }],
];

let reply = await ask(messages);
while (reply.tool_calls) {
  messages.push(reply);
  for (const { id, function: call } of reply.tool_calls) {
    const result = await TOOLS[call.name](JSON.parse(call.arguments));
    messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
  }
  reply = await ask(messages);
}
console.log(reply.content);
