// An agent on the Claude Agent SDK, with Claude Code's own prompt.

import { query } from "@anthropic-ai/claude-agent-sdk";

const options = { systemPrompt: { type: "preset", preset: "claude_code" }, allowedTools: ["Read"] };
for await (const { type, result } of query({ prompt: "What is in the ticket?", options })) {
  if (type === "result") console.log(result);
}
