/** Drafts suites from recordings. */

import type { Draft, DraftOptions } from "../features/draft/draft.ts";
import { known } from "./_options.ts";

/**
 * Drafts a contract from files, folders or globs of recordings, as `agentproof init` does, and
 * tries it on them. It writes nothing.
 *
 * @example
 * ```ts
 * import { draftSuite } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const draft = await draftSuite("examples/support-agent.recordings.json");
 *
 * assert.equal(draft.report.status, "passed");
 * assert.match(draft.text, /"allowed_tools": \["cancel_order", "issue_refund", "lookup_order"\]/);
 * ```
 */
export async function draftSuite(
  recordings: string | readonly string[],
  options: DraftOptions = {},
): Promise<Draft> {
  return await (await import("../features/draft/draft.ts")).draftFrom(
    [recordings].flat(),
    known(options, ["file", "map", "onProgress"]),
  );
}
