/**
 * Builds the standalone executable.
 *
 * usage: deno task compile [--offline] [--output FILE] [--target TRIPLE]
 */

import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { bundle, rewrite, ROOT } from "./_bundle.ts";

const BUNDLE = join(ROOT, "dist", "bundle");

/** The last Deno that can be its own base runtime, and so compiles without a download. */
const OLD_DENO = "1.41.0";
const OLD_DENO_FOLDER = join("dist", `deno-${OLD_DENO}`);

// One executable serves every command, so it starts with what `run` needs. The others give it up.
const FLAGS = ["--allow-all", "--no-prompt", "--no-check", "--no-config"];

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

async function compileForRelease(entry: string, output: string, target?: string): Promise<void> {
  const flags = [...FLAGS, "--output", output, ...target ? ["--target", target] : []];
  const failure = await attempt(Deno.execPath(), ["compile", ...flags, entry]);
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

async function compileOffline(entry: string, output: string): Promise<void> {
  const deno = await oldDeno();
  // That version has no global `process`, from which the source takes zlib.
  const standIn = join(BUNDLE, "process.js");
  await Deno.writeTextFile(
    standIn,
    'import zlib from "node:zlib";\nglobalThis.process = { getBuiltinModule: () => zlib };\n',
  );
  rewrite(entry, (source) => `import "./process.js";\n${source}`);
  const args = ["compile", ...FLAGS, "--unstable-http", "--output", output, entry];
  const failure = await attempt(deno, args, { DENORT_BIN: deno });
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
// A bundle starts sooner than the source, and holds only what we use of each package.
await Deno.remove(BUNDLE, { recursive: true }).catch(() => {});
await bundle(ROOT, BUNDLE, "cli.ts");
await (values.offline
  ? compileOffline(join(BUNDLE, "cli.js"), values.output)
  : compileForRelease(join(BUNDLE, "cli.js"), values.output, values.target));
console.log(`Built ${values.output}`);
