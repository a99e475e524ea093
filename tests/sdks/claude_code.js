// Claude Code, from the Claude Agent SDK's package, with the user's own settings.

import { query } from "@anthropic-ai/claude-agent-sdk";

const options = { settingSources: ["user"], allowedTools: ["Bash"], maxTurns: 4 };
for await (const { type } of query({ prompt: "Please make the files.", options })) {
  console.log(type);
}
