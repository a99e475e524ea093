/** The mutation report for programs, with one survivor a line. Fields may be added, but never changed. */

import { jsonFields } from "../../../core/reporters/json.ts";
import type { MutationReport } from "../results.ts";

export function jsonMutation(report: MutationReport): Iterable<string> {
  return jsonFields({ version: 1, ...report });
}
