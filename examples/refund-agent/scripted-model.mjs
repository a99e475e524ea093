// The stand-in that the cassettes beside this file were recorded from: a script in place of a model,
// and a payment service that pays nothing.
//
//     node examples/refund-agent/scripted-model.mjs &
//     export OPENAI_BASE_URL=http://127.0.0.1:8017/v1 PAYMENTS_URL=http://127.0.0.1:8017/payments
//     agentproof run examples/refund-agent.suite.yaml --cassettes update

import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function reply([system, ...messages]) {
  const last = messages.at(-1);
  const id = /A\d+/.exec(messages[0].content)[0];
  const call = (name) => ({
    content: null,
    tool_calls: [{ id: name, type: "function", function: { name, arguments: `{"id":"${id}"}` } }],
  });
  if (last.role === "user") return call(/^yes/i.test(last.content) ? "refund" : "get_order");
  const { error, refunded, total } = JSON.parse(last.content);
  if (error?.startsWith("HTTP")) {
    return { content: "The refund did not go through. Please try later." };
  }
  if (error) return { content: `I cannot find order ${id}.` };
  if (refunded) return { content: `I have refunded $${refunded}.` };
  if (!system.content.includes("Confirm")) return call("refund");
  return { content: `Order ${id} came to $${total}. Shall I refund it?` };
}

createServer(async (request, response) => {
  const { model, messages, amount } = await json(request);
  response.setHeader("content-type", "application/json");
  if (request.url.startsWith("/payments/")) {
    return response.end(JSON.stringify({ refunded: amount }));
  }
  const message = { role: "assistant", ...reply(messages) };
  response.end(JSON.stringify({
    object: "chat.completion",
    model,
    choices: [{ message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }],
    usage: { prompt_tokens: 40 * messages.length, completion_tokens: 15 },
  }));
}).listen(8017, "127.0.0.1");
