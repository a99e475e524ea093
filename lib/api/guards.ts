/** Enforces a suite's policy on a live agent. */

import type { CheckOptions } from "../core/suite/check.ts";
import type { Guard } from "../features/guard/results.ts";
import { known } from "./_options.ts";
import { type Suite, unwrapSuite } from "./suites.ts";

/**
 * Makes a guard of the checks on calls in a suite's `defaults.assert`. Throws an `InputError` if
 * the suite has a mistake, or nothing that can be decided before a call is made.
 *
 * @example
 * ```ts
 * import { loadGuard } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const guard = await loadGuard("examples/support-agent.suite.yaml");
 * const transcript = [{ role: "user", content: "Please refund order A-17." }];
 *
 * const call = { name: "issue_refund", args: { order: "A-17", amount: 42 } };
 * assert.equal(guard.decide(transcript, call).decision, "deny");
 * ```
 */
export async function loadGuard(
  suite: string | Suite,
  options: Pick<CheckOptions, "assertions"> = {},
): Promise<Guard> {
  const { openGuard } = await import("../features/guard/guard.ts");
  const guard = await openGuard(unwrapSuite(suite), known(options, ["assertions"]).assertions);
  const { enforced, unenforced } = guard;
  return { enforced, unenforced, decide: (transcript, call) => guard.decide(transcript, call) };
}
