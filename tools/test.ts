/**
 * Runs the tests. Loading code costs more than most of them do, so they are run from a few modules
 * that each import many test files, and the command line that they start is first bundled.
 *
 * usage: deno task test [FLAG...]
 */

import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundle, deno, inScratch, rewrite, ROOT } from "./_bundle.ts";

const OUTPUT = join(ROOT, "dist", "test");

/** Outside `node_modules`, Deno would read every chunk before it ran the first. */
const BUNDLE = join(OUTPUT, "node_modules", "agentproof");
const HOSTED = join(OUTPUT, "node_modules", "hosted.mjs");

/** A test file is in the first group that matches it. They start in this order, so the last are short. */
const GROUPS = Object.entries({
  deciding: /^cli\/review_deciding/,
  typing: /^cli\/review_(typing|reading)/,
  agents: /^cli\/(sealed|team|run|released|docs)_/,
  pages: /^cli\/(html|review|show)|pasting/,
  core: /^core\/(?!secrets)/,
  features: /^features\/(?!scan)/,
  shipping: /^(shipping|sdks)\//,
  cli: /^cli\//,
  secrets: /^core\/secrets|^features\/scan/,
  others: /./,
});

/** Many tests wait for a browser or a server, which would leave a core idle. */
const JOBS = navigator.hardwareConcurrency + 2;

/** With every core busy, collecting garbage seldom and on one thread is a tenth less work. */
const V8_FLAGS =
  "--v8-flags=--single-threaded-gc,--min-semi-space-size=32,--initial-old-space-size=256";

/** The command line as the npm package starts it. */
async function bundleCommand(): Promise<void> {
  await bundle(ROOT, BUNDLE, "cli.ts");
  await Deno.writeTextFile(join(BUNDLE, "package.json"), '{ "type": "module" }');
}

/** The command line as a function, for tests/support/_host.ts. */
async function bundleHosted(): Promise<void> {
  await deno(ROOT, "bundle", "--platform=browser", "--external=node:*", "-o", HOSTED, "cli.ts");
  const imports = /^import .* from "node:.*\n/gm;
  rewrite(HOSTED, (code) =>
    `${code.match(imports)?.join("") ?? ""}
    export default async function ({ Deno, addEventListener, removeEventListener }) {
      ${code.replace(imports, "")}
    }`);
}

function writeGroups(folder: string): string[] {
  const files = readdirSync(join(ROOT, "tests"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith("_test.ts")).map((file) => file.replaceAll("\\", "/")).sort();
  const grouped = Map.groupBy(files, (file) => GROUPS.findIndex(([, shape]) => shape.test(file)));
  return GROUPS.map(([name], at) => {
    const module = join(folder, `${at + 1}-${name}.js`);
    const urls = (grouped.get(at) ?? []).map((file) => pathToFileURL(join(ROOT, "tests", file)));
    Deno.writeTextFileSync(module, urls.map((url) => `import "${url}";\n`).join(""));
    return module;
  });
}

async function test(groups: readonly string[]): Promise<number> {
  const { code } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "--allow-all", "--no-check", "--parallel", V8_FLAGS, ...groups, ...Deno.args],
    cwd: ROOT,
    env: {
      AGENTPROOF_BUNDLE: join(BUNDLE, "cli.js"),
      AGENTPROOF_HOSTED: pathToFileURL(HOSTED).href,
      DENO_JOBS: Deno.env.get("DENO_JOBS") ?? String(JOBS),
    },
  }).spawn().status;
  return code;
}

rmSync(OUTPUT, { recursive: true, force: true });
// One after the other: on a fresh machine each would download the bundler, and spoil the other's copy.
await bundleCommand();
await bundleHosted();
Deno.exit(await inScratch((folder) => test(writeGroups(folder))));
