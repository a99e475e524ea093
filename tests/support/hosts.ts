/**
 * Processes that each run many command lines, at a tenth of the cost of a process for each. A command
 * still has its working folder, real pipes, and only the permissions that it keeps. See _host.ts.
 */

/** What `deno task test` has just made for them to run. Without it there are no hosts. */
const PROGRAM = Deno.env.get("AGENTPROOF_HOSTED");

const FLAGS = ["--quiet", "--allow-all", "--no-prompt", "--no-config", "--node-modules-dir=manual"];

/** These load modules that could not be unloaded, or need a process's own input or signals. */
const OWN_PROCESS = /^(--plugin|--watch|--web|mcp)\b/;

/** Variables that the runtime has no use for. It reads others, such as a proxy's, only once. */
const OUR_VARIABLE = /^(AGENTPROOF|ANTHROPIC|OPENAI|GITHUB|GITLAB|GIT)_/;

/** A permission cannot be had back, so hosts wait here under the names of those that they have kept. */
const idle = new Map();

Deno.test.afterAll(() => Promise.all([...idle.values()].flat().map((host) => host.close())));

/** A host that can run this command line as its own process would, if there can be one. */
export async function hostFor(args, variables, startingEnv) {
  if (!PROGRAM || args.some((word) => OWN_PROCESS.test(word))) return undefined;
  if (!variables.every((name) => OUR_VARIABLE.test(name))) return undefined;
  const hosts = idle.getOrInsert((await powersOf(args)).toSorted().join(), []);
  return hosts.pop() ?? startHost(startingEnv, (host) => hosts.push(host));
}

async function powersOf([name, ...words]) {
  const { Arguments } = await import("../../lib/cli/arguments.ts");
  const { COMMANDS } = await import("../../lib/cli/commands.ts");
  try {
    const { needs, flags } = await COMMANDS[name]();
    return needs(new Arguments(name, flags, words));
  } catch {
    // It will only print its help or a refusal.
    return [];
  }
}

function startHost(env, onIdle) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", ...FLAGS, import.meta.resolve("./_host.ts"), PROGRAM],
    clearEnv: true,
    env,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const requests = child.stdin.getWriter();
  const streams = [child.stdout, child.stderr].map((stream) =>
    stream.pipeThrough(new TextDecoderStream()).getReader()
  );
  const host = {
    async run(request) {
      const end = `${crypto.randomUUID()}:`;
      await requests.write(new TextEncoder().encode(`${JSON.stringify({ ...request, end })}\n`));
      const [[stdout, code], [stderr]] = await Promise.all(streams.map((one) => readTo(one, end)));
      if (code === undefined) {
        throw new Error(`${request.args.join(" ")} ended its host:\n${stderr}`);
      }
      onIdle(host);
      return { code: Number(code), stdout, stderr };
    },
    close: () => Promise.all([requests.close(), child.status]),
  };
  return host;
}

/** What comes before `end`, and the rest of its line. That is absent if the stream ends first. */
async function readTo(reader, end) {
  let text = "";
  for (let tail = ""; !(tail.includes(end) && tail.endsWith("\n"));) {
    const { value, done } = await reader.read();
    if (done) break;
    text += value;
    tail = (tail + value).slice(-2 * end.length);
  }
  return text.split(end);
}
