/**
 * Runs the tests. They start the command line over a thousand times, so it is first bundled, and
 * then started as the npm package starts it: in half the time that the source takes.
 *
 * usage: deno task test [FLAG...]
 */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { bundle, ROOT } from "./_bundle.ts";

const TESTS = ["--doc", "mod.ts", "lib", "docs/library.md", "tests"];

/** Outside `node_modules`, Deno would read every chunk before it ran the first. */
const BUNDLE = join(ROOT, "dist", "test", "node_modules", "agentproof");

/** Many tests wait for a browser or a server, which would leave a core idle. */
const JOBS = navigator.hardwareConcurrency + 1;

rmSync(BUNDLE, { recursive: true, force: true });
await bundle(ROOT, BUNDLE, "cli.ts");
await Deno.writeTextFile(join(BUNDLE, "package.json"), '{ "type": "module" }');
const { code } = await new Deno.Command(Deno.execPath(), {
  args: ["test", "--allow-all", "--no-check", "--parallel", ...TESTS, ...Deno.args],
  cwd: ROOT,
  env: {
    AGENTPROOF_BUNDLE: join(BUNDLE, "cli.js"),
    DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(JOBS),
  },
}).spawn().status;
Deno.exit(code);
