/** Loads `--plugin` modules. Only the command line can name one; a suite never runs code. */

import { type Assertion, defineAssertion } from "../assertions/assertion.ts";
import { statIfExists } from "../io/files.ts";
import { fileUrl } from "../io/paths.ts";
import { inputError } from "../results/diagnostic.ts";
import { shapes } from "../shape/shapes.ts";
import { truncate } from "../text/wording.ts";

/** A plugin exports a check, a list of them, or a function that is given the API and returns either. */
export async function loadPlugins(files: readonly string[]): Promise<Assertion[]> {
  const assertions: Assertion[] = [];
  for (const file of new Set(files)) {
    const refusal = (message: string, help: string) =>
      inputError("plugin", message, { place: { file }, help });
    if (!statIfExists(file)?.isFile) throw refusal("there is no such file", "check the path");
    let exported: unknown;
    try {
      exported = (await import(fileUrl(file).href)).default;
      if (typeof exported === "function") exported = await exported({ defineAssertion, shapes });
    } catch (error) {
      const [reason] = String((error as Error)?.message ?? error).split("\n");
      throw refusal(
        `the plugin could not be loaded: ${truncate(reason, 300)}`,
        "correct it; if the standalone executable cannot import it, run AgentProof with deno run",
      );
    }
    if (exported === undefined) {
      throw refusal("the plugin has no default export", "export default defineAssertion({ ... })");
    }
    assertions.push(...[exported as Assertion].flat());
  }
  return assertions;
}
