/** Runs suites against a live agent. */

import type { Report } from "../core/results/report.ts";
import type { RunOptions } from "../features/run/options.ts";
import { known, SELECTING } from "./_options.ts";
import { type Suite, unwrapSuite } from "./suites.ts";

/**
 * Sends each case's input to the suite's target, or to a function, as `agentproof run` does. Each
 * answer is judged and logged, and routed to a human if it fails or is doubtful. An `InputError` is
 * thrown only when the run cannot start or go on.
 *
 * @example
 * ```ts
 * import { loadSuite, run } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const suite = await loadSuite({ harness: true, cases: [{ id: "sum", input: "2 + 2" }] });
 * const logs = await Deno.makeTempDir();
 *
 * const report = await run(suite, { target: () => ({ result: 4, confidence: 0.5 }), logs });
 *
 * assert.equal(report.status, "passed");
 * for (const { runs } of report.suites[0].cases) assert.equal(runs?.[0].routed_to_human, true);
 * await Deno.remove(logs, { recursive: true });
 * ```
 */
export async function run(
  suites: string | Suite | readonly (string | Suite)[],
  options: RunOptions = {},
): Promise<Report> {
  return await (await import("../features/run/run.ts")).runSuites(
    [suites].flat().map(unwrapSuite),
    known(options, [
      ...SELECTING,
      "samples",
      "target",
      "returns",
      "model",
      "cassettes",
      "env",
      "concurrency",
      "repeat",
      "timeoutMs",
      "retries",
      "maxCost",
      "shard",
      "logs",
      "resume",
      "record",
      "webhook",
      "signal",
      "onProgress",
      "onWarning",
    ]),
  );
}
