/** The history for programs, with one row a line. Fields may be added, but never changed. */

import { jsonFields } from "../../../core/reporters/json.ts";
import type { History } from "../results.ts";

export function jsonHistory(history: History): Iterable<string> {
  return jsonFields({ version: 1, ...history });
}
