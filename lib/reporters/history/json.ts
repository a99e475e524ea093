/** The history for programs, with one row a line. Fields may be added, but never changed. */

import type { History } from "../../results/history.ts";
import { jsonFields } from "../syntax/json.ts";

export function jsonHistory(history: History): Iterable<string> {
  return jsonFields({ version: 1, ...history });
}
