/**
 * Publishes to JSR. It takes the flags of `deno publish`.
 *
 * usage: deno task publish [--dry-run]
 *
 * In a folder that has a package.json, Deno looks for a JSR package's `npm:` imports only in that
 * project's node_modules. So what is published is a copy of the source whose import map leads to
 * bundles of those packages. deno.json forbids a plain `deno publish`, which would leave them out.
 */

import { cpSync } from "node:fs";
import { join } from "node:path";
import { bundle, inScratch, rewrite, ROOT } from "./_bundle.ts";

const PUBLISHED = ["mod.ts", "lib", "suite.schema.json", "README.md", "CHANGELOG.md", "LICENSE"];

/** What `lib/` takes from each package. The rest of it is left out of the bundle. */
const PACKAGES: Readonly<Record<string, string>> = {
  "@anthropic-ai/sdk": "{ Anthropic, APIError }",
  "@marcbachmann/cel-js": "*",
  "@peculiar/x509": "*",
  "@pydantic/genai-prices": "{ calcPrice }",
  "fflate": "{ Unzip }",
  "js-yaml": "*",
  "papaparse": "{ default }",
  "reflect-metadata": "{}",
  "unbash": "{ parse }",
};

/** They hide imports from Deno, so that a clone neither opens nor downloads what it will not use. */
const HIDING_IMPORTS = [
  "cli/commands.ts",
  "features/run/_anthropic_sdk.ts",
  "features/proxy/_x509.ts",
];

const fileOf = (name: string) => `${name.replace("@", "").replace("/", "-")}.js`;

async function bundlePackages(output: string, scratch: string): Promise<void> {
  for (const [name, exports] of Object.entries(PACKAGES)) {
    await Deno.writeTextFile(join(scratch, fileOf(name)), `export ${exports} from "${name}";\n`);
  }
  const config = `--config=${join(ROOT, "deno.json")}`;
  await bundle(scratch, output, config, ...Object.keys(PACKAGES).map(fileOf));
}

async function publishFrom(folder: string): Promise<number> {
  for (const name of PUBLISHED) cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  // Only an import of one plain string is taken through the import map on upload.
  for (const file of HIDING_IMPORTS) {
    rewrite(join(folder, "lib", file), (source) => source.replaceAll('" as string)', '")'));
  }
  // Checking a value is synchronous, and a module that came over HTTP cannot require a package.
  rewrite(
    join(folder, "mod.ts"),
    (source) =>
      `${source}if (!import.meta.main) for (const part of PACKAGES.keys()) await part.load();\n` +
      'import { PACKAGES } from "./lib/core/assertions/packages.ts";\n',
  );
  await inScratch((scratch) => bundlePackages(join(folder, "packages"), scratch));
  const { name, version, license, exports } = JSON.parse(
    await Deno.readTextFile(join(ROOT, "deno.json")),
  );
  const imports = Object.fromEntries(
    Object.keys(PACKAGES).map((name) => [name, `./packages/${fileOf(name)}`]),
  );
  const manifest = JSON.stringify({ name, version, license, exports, imports }, null, 2);
  await Deno.writeTextFile(join(folder, "deno.json"), `${manifest}\n`);
  // The bundles have no types. The source is checked against the packages' own in CI.
  const args = ["publish", "--no-check", ...Deno.args];
  return (await new Deno.Command(Deno.execPath(), { args, cwd: folder }).spawn().status).code;
}

Deno.exit(await inScratch(publishFrom));
