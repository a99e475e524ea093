/**
 * Builds the standalone executable.
 *
 * usage: deno task compile [--offline] [--output FILE] [--target TRIPLE]
 */

import { join, resolve } from "node:path";
import { parseArgs } from "node:util";

/** The last Deno that can be its own base runtime, and so compiles without a download. */
const OLD_DENO = "1.41.0";
const OLD_DENO_FOLDER = join("dist", `deno-${OLD_DENO}`);

// One executable serves every command, so it starts with what `run` needs. The others give it up.
const PERMISSIONS = ["--allow-all", "--no-prompt"];

function fail(message: string): never {
  console.error(`error: ${message}`);
  Deno.exit(1);
}

/** Runs a program, and gives what it wrote to standard error if it failed. */
async function attempt(
  program: string,
  args: string[],
  env?: Record<string, string>,
): Promise<string | undefined> {
  try {
    const { success, stderr } = await new Deno.Command(program, { args, env }).output();
    return success ? undefined : new TextDecoder().decode(stderr);
  } catch (error) {
    return String(error);
  }
}

async function compileForRelease(output: string, target?: string): Promise<void> {
  const flags = [
    ...PERMISSIONS,
    "--exclude-unused-npm",
    "--output",
    output,
    ...target ? ["--target", target] : [],
  ];
  const failure = await attempt(Deno.execPath(), ["compile", ...flags, "cli.ts"]);
  if (failure === undefined) return;
  if (!/denort|base binary|download/i.test(failure)) fail(failure);
  fail(
    "Deno's base runtime could not be downloaded, and deno compile needs it.\n" +
      "To build an executable for testing without it, run: deno task compile --offline",
  );
}

async function oldDeno(): Promise<string> {
  const program = resolve(
    Deno.env.get("AGENTPROOF_OLD_DENO") ?? join(OLD_DENO_FOLDER, "bin", "deno"),
  );
  if (await attempt(program, ["--version"]) === undefined) return program;
  const install = [
    "create",
    "-y",
    "-q",
    "-p",
    resolve(OLD_DENO_FOLDER),
    "-c",
    "conda-forge",
    `deno=${OLD_DENO}`,
  ];
  const failure = await attempt("micromamba", install);
  if (failure === undefined) return resolve(OLD_DENO_FOLDER, "bin", "deno");
  fail(
    `--offline needs Deno ${OLD_DENO}. Install micromamba, which fetches it from conda-forge, or ` +
      `name your own copy in AGENTPROOF_OLD_DENO.\n${failure}`,
  );
}

async function compileOffline(output: string): Promise<void> {
  const deno = await oldDeno();
  const bundle = await Deno.makeTempDir({ prefix: "agentproof-bundle-" });
  const flags = ["--no-check", "--no-config", ...PERMISSIONS, "--output", output];
  const failure =
    await attempt(Deno.execPath(), ["bundle", "--code-splitting", "--outdir", bundle, "cli.ts"]) ??
      await attempt(deno, ["compile", ...flags, join(bundle, "cli.js")], { DENORT_BIN: deno });
  await Deno.remove(bundle, { recursive: true });
  if (failure !== undefined) fail(failure);
  console.log(`This executable runs on Deno ${OLD_DENO}: it is for testing, not for release.`);
}

const { values } = parseArgs({
  args: Deno.args,
  options: {
    offline: { type: "boolean" },
    output: { type: "string", default: join("dist", "agentproof") },
    target: { type: "string" },
  },
});
await Deno.mkdir(resolve(values.output, ".."), { recursive: true });
await (values.offline
  ? compileOffline(values.output)
  : compileForRelease(values.output, values.target));
console.log(`Built ${values.output}`);
