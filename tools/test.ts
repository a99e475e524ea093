/**
 * Runs the tests. They start the command line over a thousand times, so it is first bundled, and
 * then started as the npm package starts it: in half the time that the source takes.
 *
 * usage: deno task test [FLAG...]
 */

import { join } from "node:path";
import { bundle, inScratch, ROOT } from "./_bundle.ts";

const TESTS = ["--doc", "mod.ts", "lib", "docs/library.md", "tests"];

/** Many tests wait for a browser or a server, which would leave a core idle. */
const JOBS = navigator.hardwareConcurrency + 1;

const { code } = await inScratch(async (folder) => {
  // Anywhere else, Deno would read every chunk before it ran the first.
  const installed = join(folder, "node_modules", "agentproof");
  await bundle(ROOT, installed, "cli.ts");
  await Deno.writeTextFile(join(installed, "package.json"), '{ "type": "module" }');
  // The tests get Ctrl-C too. This process outlasts them, to remove the folder.
  Deno.addSignalListener("SIGINT", () => {});
  return await new Deno.Command(Deno.execPath(), {
    args: ["test", "--allow-all", "--no-check", "--parallel", ...TESTS, ...Deno.args],
    cwd: ROOT,
    env: {
      AGENTPROOF_BUNDLE: join(installed, "cli.js"),
      DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(JOBS),
    },
  }).spawn().status;
});
Deno.exit(code);
