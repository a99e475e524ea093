/**
 * Builds dist/npm, the code of the npm package. npm runs this as the `prepare` script.
 *
 * Neither runtime strips types under node_modules, so the package holds two bundles. In `deno/`, the
 * command and the library share their chunks, so a plugin that imports the package gets the
 * command's own modules. In `node/`, the library runs on the stand-in for Deno's API.
 */

import { cpSync, readdirSync, rmSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { bundle, deno, inScratch, rewrite, ROOT } from "./_bundle.ts";

const OUTPUT = join(ROOT, "dist", "npm");

/** Lets a plugin import the package even when it was installed globally. */
const IMPORT_MAP = { imports: { "@agentproof/cli": "./index.js" } };

const BUILTIN = 'globalThis.process.getBuiltinModule("node:';

function filesIn(folder: string, ending: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(ending));
}

/** How an import in `file` reaches the folder that the file's name is relative to. */
function rootFrom(file: string): string {
  return "../".repeat(file.split(sep).length - 1) || "./";
}

/** Copies the source to `folder`, less the end of `mod.ts`, which starts the command line. */
function copyLibrary(folder: string): void {
  for (const name of ["mod.ts", "lib", "npm", "deno.json", "deno.lock"]) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  rewrite(join(folder, "mod.ts"), (source) => source.match(/^export [^;]*;\n/gm)!.join(""));
}

/** A module with imports of what Node lacks. They go last, so that no line changes its number. */
function forNode(file: string, source: string): string {
  const npm = `${rootFrom(file)}npm`;
  if (file.startsWith(join("lib", "core", "io", sep))) {
    source += `import * as Deno from "${npm}/deno/mod.ts";\n` +
      `import { addEventListener, removeEventListener } from "${npm}/deno/mod.ts";\n`;
  }
  // Node has that function only from 20.16.
  if (source.includes(BUILTIN)) {
    source = source.replaceAll(BUILTIN, 'builtin("') +
      `import { builtin } from "${npm}/deno/_builtin.ts";\n`;
  }
  if (!source.includes("Map.groupBy(")) return source;
  return source.replaceAll("Map.groupBy(", "mapGroupBy(") +
    `import { mapGroupBy } from "${npm}/group_by.ts";\n`;
}

/** Copies the source to `folder`, as it is built for Node. */
export function copyForNode(folder: string): void {
  copyLibrary(folder);
  for (const name of filesIn(join(folder, "lib"), ".ts")) {
    rewrite(join(folder, "lib", name), (source) => forNode(join("lib", name), source));
  }
}

async function buildForDeno(folder: string): Promise<void> {
  copyLibrary(folder);
  await bundle(folder, join(OUTPUT, "deno"), "npm/command.ts", "npm/index.ts");
  await Deno.writeTextFile(join(OUTPUT, "deno", "imports.json"), JSON.stringify(IMPORT_MAP));
}

async function buildForNode(folder: string): Promise<void> {
  copyForNode(folder);
  await bundle(folder, join(OUTPUT, "node"), "npm/index.ts");
  await buildTypes(folder);
}

async function buildTypes(folder: string): Promise<void> {
  await deno(folder, "transpile", "--declaration", "--outdir", "types", "npm/index.ts");
  for (const name of filesIn(join(folder, "types"), ".d.ts")) {
    // Deno heads each file with the absolute path of its source, and so names inferred imports.
    const types = Deno.readTextFileSync(join(folder, "types", name))
      .replace(/^\/{3} <amd-.*\n/m, "")
      .replaceAll(`${pathToFileURL(folder).href}/`, rootFrom(name));
    Deno.mkdirSync(dirname(join(OUTPUT, "types", name)), { recursive: true });
    Deno.writeTextFileSync(join(OUTPUT, "types", name), types);
  }
}

if (import.meta.main) {
  rmSync(OUTPUT, { recursive: true, force: true });
  await inScratch(buildForDeno);
  await inScratch(buildForNode);
}
