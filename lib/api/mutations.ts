/** Finds what a suite's contract would miss. */

import { renderIn, type RenderOptions } from "../core/reporters/reporter.ts";
import type { MutateOptions } from "../features/mutate/mutate.ts";
import type { MutationFormat } from "../features/mutate/report/formats.ts";
import type { MutationReport } from "../features/mutate/results.ts";
import { known, SELECTING } from "./_options.ts";
import { type Suite, unwrapSuite } from "./suites.ts";

/**
 * Damages the passing trials of loaded suites, or of files, folders and globs, and reports what
 * their contracts let through, as `agentproof mutate` does. Throws an `InputError` if a suite cannot
 * be checked, or has no passing trial.
 *
 * @example
 * ```ts
 * import { loadSuite, mutate } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const suite = await loadSuite({
 *   cases: [{ id: "a", actual: { total: 5, paid: true }, assert: { equals: { paid: true } } }],
 * });
 * const { survivors } = await mutate(suite);
 *
 * assert.deepEqual(survivors[0].suggestion, { required: ["total"] });
 * ```
 */
export async function mutate(
  suites: string | Suite | readonly (string | Suite)[],
  options: MutateOptions = {},
): Promise<MutationReport> {
  const { mutateSuites } = await import("../features/mutate/mutate.ts");
  return await mutateSuites(
    [suites].flat().map(unwrapSuite),
    known(options, [
      ...SELECTING,
      "recordings",
      "minScore",
      "sample",
      "samples",
      "suggest",
      "onProgress",
    ]),
  );
}

/**
 * A mutation report as text in any of the command line's formats.
 *
 * @example
 * ```ts
 * import { mutate, renderMutation } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const report = await mutate("examples/support-triage.suite.json");
 *
 * assert.match(await renderMutation(report, "markdown"), /mutation score \d+/);
 * ```
 */
export async function renderMutation(
  report: MutationReport,
  format: MutationFormat = "text",
  options: RenderOptions = {},
): Promise<string> {
  const { MUTATION_FORMATS } = await import("../features/mutate/report/formats.ts");
  return await renderIn(MUTATION_FORMATS, format, report, options);
}
