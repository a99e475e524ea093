/** Approves a suite's results, and compares later ones with them. */

import { renderIn, type RenderOptions } from "../core/reporters/reporter.ts";
import type { ApproveOptions, CompareOptions } from "../features/baseline/options.ts";
import type { ComparisonFormat } from "../features/baseline/report/formats.ts";
import type { Approval, Comparison } from "../features/baseline/results.ts";
import { CHECKING, known } from "./_options.ts";
import { type Suite, unwrapSuite } from "./suites.ts";

/**
 * Saves a suite's results as its baseline, as `agentproof approve` does. Failing cases are recorded
 * as failing. Give `baseline` for a suite that was loaded from an object.
 *
 * @example
 * ```ts
 * import { approve } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const baseline = await Deno.makeTempFile();
 * const approval = await approve("examples/support-triage.suite.json", { baseline });
 *
 * assert.equal(approval.cases, 1);
 * await Deno.remove(baseline);
 * ```
 */
export async function approve(
  suite: string | Suite,
  options: ApproveOptions = {},
): Promise<Approval> {
  const { approveSuite } = await import("../features/baseline/approve.ts");
  return await approveSuite(
    unwrapSuite(suite),
    known(options, [...CHECKING, "baseline", "outputs"]),
  );
}

/**
 * Compares a suite's results with its baseline, as `agentproof compare` does. A regression is a
 * failed comparison; an `InputError` is thrown only when no verdict can be reached.
 *
 * @example
 * ```ts
 * import { approve, compare } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const suite = "examples/support-triage.suite.json";
 * const baseline = await Deno.makeTempFile();
 * await approve(suite, { baseline });
 *
 * const recordings = ["examples/regressions/support-triage.recordings.jsonl"];
 * const { changes } = await compare(suite, { baseline, recordings });
 *
 * assert.equal(changes[0].change, "regressed");
 * await Deno.remove(baseline);
 * ```
 */
export async function compare(
  suite: string | Suite,
  options: CompareOptions = {},
): Promise<Comparison> {
  const { compareSuite } = await import("../features/baseline/compare.ts");
  return await compareSuite(
    unwrapSuite(suite),
    known(options, [
      ...CHECKING,
      "baseline",
      "base",
      "baseRef",
      "failOnChange",
      "ignore",
      "maxCostIncrease",
      "maxLatencyIncrease",
      "significance",
    ]),
  );
}

/**
 * A comparison as text in any of the command line's formats.
 *
 * @example
 * ```ts
 * import { approve, compare, renderComparison } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const suite = "examples/support-triage.suite.json";
 * const baseline = await Deno.makeTempFile();
 * await approve(suite, { baseline });
 * const comment = await renderComparison(await compare(suite, { baseline }), "markdown");
 *
 * assert.match(comment, /PASS · 1 unchanged/);
 * await Deno.remove(baseline);
 * ```
 */
export async function renderComparison(
  comparison: Comparison,
  format: ComparisonFormat = "text",
  options: RenderOptions = {},
): Promise<string> {
  const { COMPARISON_FORMATS } = await import("../features/baseline/report/formats.ts");
  return await renderIn(COMPARISON_FORMATS, format, comparison, options);
}
