/**
 * Builds dist/npm, the code of the npm package. npm runs this as the `prepare` script.
 *
 * Deno strips no types under node_modules, so the package holds a bundle. The command and the Node
 * entry share its chunks, so a plugin that imports the package gets the command's own modules.
 */

import { readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const OUTPUT = join("dist", "npm");
const TYPES = join(OUTPUT, "types");

/** Lets a plugin import the package even when it was installed globally. */
const IMPORT_MAP = { imports: { "@agentproof/cli": "./index.js" } };

interface Dependency {
  readonly name: string;
  readonly version: string;
  readonly localPath: string;
}

async function deno(...args: string[]): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  if (success) return new TextDecoder().decode(stdout);
  console.error(new TextDecoder().decode(stderr));
  Deno.exit(1);
}

/** Removes the bundler's comments that name files in this machine's cache, and gives them. */
function stripOrigins(): string {
  let origins = "";
  for (const name of readdirSync(OUTPUT)) {
    const code = Deno.readTextFileSync(join(OUTPUT, name));
    const stripped = code.replace(/(?<=^\s*(?:\/\/ |"))\S*\/npm\/[^/\s]+\/(?=\S+\/\d)/gm, "");
    origins += stripped.match(/^\/\/ .*\n/gm)?.join("") ?? "";
    Deno.writeTextFileSync(join(OUTPUT, name), stripped);
  }
  return origins;
}

/** The licences of the packages in the bundle, which ask to travel with their code. */
async function notices(origins: string): Promise<string> {
  const { npmPackages } = JSON.parse(await deno("info", "--json", "npm/command.ts"));
  return Object.values<Dependency>(npmPackages)
    .filter(({ name, version }) => origins.includes(`// ${name}/${version}/`))
    .map(({ name, version, localPath }) => {
      const read = (file: string) => Deno.readTextFileSync(join(localPath, file));
      const file = readdirSync(localPath).find((file) => /^licen[cs]e/i.test(file));
      return `${name} ${version}\n\n${
        file ? read(file) : JSON.parse(read("package.json")).license
      }\n`;
    }).join("\n");
}

async function buildTypes(): Promise<void> {
  const scratch = await Deno.makeTempDir({ prefix: "agentproof-types-" });
  await deno("transpile", "--declaration", "--outdir", scratch, "npm/index.ts");
  for (const name of readdirSync(scratch, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".d.ts")) continue;
    // Deno heads each file with the absolute path of its source.
    const types = Deno.readTextFileSync(join(scratch, name)).replace(/^\/{3} <amd-.*\n/m, "");
    Deno.mkdirSync(dirname(join(TYPES, name)), { recursive: true });
    Deno.writeTextFileSync(join(TYPES, name), types);
  }
  rmSync(scratch, { recursive: true });
}

rmSync(OUTPUT, { recursive: true, force: true });
await deno("bundle", "--code-splitting", "--outdir", OUTPUT, "npm/command.ts", "npm/index.ts");
await Deno.writeTextFile(join(OUTPUT, "NOTICES.txt"), await notices(stripOrigins()));
await Deno.writeTextFile(join(OUTPUT, "imports.json"), JSON.stringify(IMPORT_MAP));
await buildTypes();
