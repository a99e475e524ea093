/** Loads `--plugin` modules. Only the command line can name one; a suite never runs code. */

import { shapes } from "../base/shape/shapes.ts";
import { truncate } from "../base/text/wording.ts";
import { type Assertion, defineAssertion } from "../core/assertions/assertion.ts";
import { noteFile, statIfExists } from "../core/io/files.ts";
import { isNotingInputs } from "../core/io/inputs.ts";
import { fileUrl } from "../core/io/paths.ts";
import { readText } from "../core/io/text.ts";
import { inputError } from "../core/results/diagnostic.ts";
import { freshUrl, noteModulesIn } from "./_reload.ts";

/** A plugin exports a check, a list of them, or a function that is given the API and returns either. */
export async function loadPlugins(files: readonly string[]): Promise<Assertion[]> {
  const assertions: Assertion[] = [];
  for (const file of new Set(files)) {
    const refusal = (message: string, help: string) =>
      inputError("plugin", message, { place: { file }, help });
    noteFile(file);
    if (!statIfExists(file)?.isFile) throw refusal("there is no such file", "check the path");
    let exported: unknown;
    try {
      exported = (await importFile(file)).default;
      if (typeof exported === "function") exported = await exported({ defineAssertion, shapes });
    } catch (error) {
      const message = String((error as Error)?.message ?? error);
      noteModulesIn(message);
      const [reason] = message.split("\n");
      throw refusal(
        `the plugin could not be loaded: ${truncate(reason, 300)}`,
        "correct it; in the standalone executable, a plugin should be one JavaScript file with no imports",
      );
    }
    if (exported === undefined) {
      throw refusal("the plugin has no default export", "export default defineAssertion({ ... })");
    }
    assertions.push(...[exported as Assertion].flat());
  }
  return assertions;
}

async function importFile(file: string): Promise<{ default?: unknown }> {
  const { href } = fileUrl(file);
  const url = isNotingInputs() ? await freshUrl(href) : href;
  try {
    return await import(url);
  } catch (error) {
    // Some executables import nothing from the disk, but can still run a module given as text.
    if (!String(error).endsWith(`Module not found: ${url}`) || !/\.m?js$/.test(file)) throw error;
    const source = `${readText(file)}\n// ${url}`;
    return await import(`data:text/javascript,${encodeURIComponent(source)}`);
  }
}
