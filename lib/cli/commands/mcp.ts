import { environment, wholeEnvironment } from "../../core/io/permissions.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { variablesOfTool } from "../../features/proxy/trust.ts";
import { McpStandIn } from "../../features/replay/mcp.ts";
import { addressOnPath, TOOLS_URL } from "../../features/replay/tools.ts";
import type { Command } from "../command.ts";

export const mcp: Command = {
  summary: "Stand in front of an MCP server, so that cassettes record its tools",
  operands: "-- COMMAND...",
  arity: [1, Infinity],
  description: `Put it before the command of an MCP server on stdio, in the agent's own settings.

    Outside a trial it only passes messages on. While run records, each call and its result go into
    the cassette. In replay the server is not started, and a call with other arguments is a miss.`,
  flags: {},
  examples: [["Record a server's tools", "-- node server.js ./documents"]],
  needs: () => ["net", "run"],
  async run({ operands: command }) {
    const address = environment(TOOLS_URL) ?? addressOnPath(environment("PATH"));
    if (!address) Deno.exit((await start(command, "inherit").status).code);
    const standIn = new McpStandIn(address, command, () => {
      const { stdin, stdout, status } = start(command, "piped");
      const { send, close } = sender(stdin);
      return { messages: stdout, send, end: () => close().then(() => status) };
    });
    const { send, close } = sender(Deno.stdout.writable);
    await standIn.serve({ messages: Deno.stdin.readable, send });
    await close();
    return 0;
  },
};

function start(
  [program, ...args]: readonly string[],
  stdio: "inherit" | "piped",
): Deno.ChildProcess {
  try {
    const env = variablesOfTool(wholeEnvironment());
    return new Deno.Command(program, { args, env, stdin: stdio, stdout: stdio }).spawn();
  } catch {
    throw inputError("target", `the MCP server ${program} could not be started`, {
      help: "name a program on PATH, or its path; there is no shell",
    });
  }
}

/** These are the agent's own messages, and no report of ours, so they are not masked. */
function sender(
  stream: WritableStream<Uint8Array>,
): { send(line: string): void; close(): Promise<void> } {
  const [writer, encoder] = [stream.getWriter(), new TextEncoder()];
  return {
    send: (line) => void writer.write(encoder.encode(line)).catch(() => {}),
    close: () => writer.close().catch(() => {}),
  };
}
