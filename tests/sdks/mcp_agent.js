// Lets a model use the tools of the MCP server whose command follows. usage: mcp_agent.js COMMAND...

import { argv } from "node:process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import OpenAI from "openai";

const server = new Client({ name: "agent", version: "1" });
await server.connect(new StdioClientTransport({ command: argv[2], args: argv.slice(3) }));
const tools = (await server.listTools()).tools.map(({ name, inputSchema }) => (
  { type: "function", function: { name, parameters: inputSchema } }
));
const messages = [{ role: "user", content: "Copy the ticket." }];
for (;;) {
  const [{ message }] =
    (await new OpenAI().chat.completions.create({ model: "m", messages, tools })).choices;
  messages.push(message);
  if (!message.tool_calls) break;
  const [{ id, function: call }] = message.tool_calls;
  const { content } = await server.callTool({
    name: call.name,
    arguments: JSON.parse(call.arguments),
  });
  messages.push({ role: "tool", tool_call_id: id, content: content[0].text });
}
console.log(messages.at(-1).content);
await server.close();
