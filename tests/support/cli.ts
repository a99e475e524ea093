/** Runs the command line as a user would: on Deno, or as the executable that AGENTPROOF_EXECUTABLE names. */

import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { hostFor } from "./hosts.ts";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXECUTABLE = Deno.env.get("AGENTPROOF_EXECUTABLE");

/** The folder of outside test data. Tests that need it are ignored when it is not set. */
export const CORPUS = Deno.env.get("AGENTPROOF_CORPUS");

/** What `deno task test` has just made of the source. A plain `deno test` runs the source itself. */
const BUNDLE = Deno.env.get("AGENTPROOF_BUNDLE");

const ENTRY = BUNDLE
  ? ["--no-config", "--node-modules-dir=manual", BUNDLE]
  : ["--config", join(ROOT, "deno.json"), join(ROOT, "cli.ts")];

/** The program and arguments that start AgentProof. */
export const COMMAND = EXECUTABLE
  ? [EXECUTABLE]
  : [Deno.execPath(), "run", "--quiet", "--allow-all", "--no-prompt", ...ENTRY];

/** Variables of the person or job running the tests that would change what AgentProof does. */
const AMBIENT = /^(ANTHROPIC_|OPENAI_|AGENTPROOF_|GITHUB_|GITLAB_|GIT_|NO_COLOR$|FORCE_COLOR$)/;

export function environment(extra = {}) {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !AMBIENT.test(name));
  const path = EXECUTABLE
    ? { PATH: Deno.env.get("AGENTPROOF_EXECUTABLE_PATH") ?? "/usr/bin:/bin" }
    : {};
  return { ...Object.fromEntries(inherited), ...path, ...extra };
}

/** Starts AgentProof with all three streams piped. */
export function spawn(args, { cwd = ROOT, env = {} } = {}) {
  return new Deno.Command(COMMAND[0], {
    args: [...COMMAND.slice(1), ...args],
    cwd,
    clearEnv: true,
    env: environment(env),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

/** Runs AgentProof to its end: in a host if one will do, and otherwise in a process of its own. */
export async function agentproof(args, { stdin = "", cwd = ROOT, env = {} } = {}) {
  const mayShare = !EXECUTABLE && typeof stdin === "string";
  const host = mayShare && await hostFor(args, Object.keys(env), environment());
  if (host) return await host.run({ args, cwd, stdin, env: environment(env) });
  const child = spawn(args, { cwd, env });
  // A command that refuses its arguments exits without reading.
  const fed = new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const { code, stdout, stderr } = await child.output();
  await fed;
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** A scratch folder holding `files`, removed at the end of a `using` block. Objects are written as JSON. */
export function project(files = {}) {
  return scratchIn(Deno.realPathSync(Deno.makeTempDirSync({ prefix: "agentproof-" })), files);
}

/** An empty one in a given place. */
export function projectAt(root) {
  rmSync(root, { recursive: true, force: true });
  Deno.mkdirSync(root, { recursive: true });
  return scratchIn(root, {});
}

function scratchIn(root, files) {
  const scratch = {
    root,
    path: (name) => join(root, name),
    read: (name) => Deno.readTextFileSync(join(root, name)),
    write(name, content) {
      Deno.mkdirSync(dirname(join(root, name)), { recursive: true });
      if (content instanceof Uint8Array) return Deno.writeFileSync(join(root, name), content);
      const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
      Deno.writeTextFileSync(join(root, name), text);
    },
    run: (args, options = {}) => agentproof(args, { cwd: root, ...options }),
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
  for (const [name, content] of Object.entries(files)) scratch.write(name, content);
  return scratch;
}

export function jsonLines(values) {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}
