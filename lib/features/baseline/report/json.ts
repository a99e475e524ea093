/** A comparison for programs, with one change a line. Fields may be added, but never changed. */

import { problemJson, reasonJson } from "../../../core/reporters/check/json.ts";
import { jsonFields } from "../../../core/reporters/json.ts";
import type { CaseChange, Comparison } from "../results.ts";

export function jsonComparison({ rules: _, ...comparison }: Comparison): Iterable<string> {
  return jsonFields({
    version: 1,
    ...comparison,
    warnings: comparison.warnings.map(problemJson),
    reasons: comparison.reasons.map(reasonJson),
    changes: comparison.changes.map(changeJson),
  });
}

function changeJson(each: CaseChange): object {
  const { id, change, blocking, problems, whole_values: _, samples: __, ...rest } = each;
  return { id, change, blocking, ...rest, problems: problems.map(problemJson) };
}
