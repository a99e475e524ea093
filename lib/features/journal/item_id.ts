// Web Crypto's digest is asynchronous, and takes 7 s where this takes 0.2 s on 100,000 logs.
import { createHash } from "node:crypto";
import { canonical } from "../../base/json/stringify.ts";
import type { RunLog } from "./run_log.ts";

/**
 * Names what a reviewer judges: this output, for this input, in this case. The order of keys makes
 * no difference. Decisions are stored under this id, so the recipe can never change.
 */
export function itemId(log: RunLog): string {
  const identity = canonical([log.suite, log.case, log.input, log.actual]);
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}
