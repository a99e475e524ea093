/** A comparison for programs, with one change a line. Fields may be added, but never changed. */

import { budgetJson, problemJson, reasonJson } from "../../../core/reporters/check/json.ts";
import { jsonFields } from "../../../core/reporters/json.ts";
import type { CaseChange, Comparison } from "../results.ts";

export function jsonComparison(comparison: Comparison): Iterable<string> {
  const { status, suite, file, baseline, sides, summary, significance, chance } = comparison;
  return jsonFields({
    version: 1,
    status,
    suite,
    file,
    baseline,
    sides,
    summary,
    significance,
    chance,
    approve_command: comparison.approve_command,
    movements: comparison.movements,
    score_movements: comparison.score_movements,
    tag_movements: comparison.tag_movements,
    limits: comparison.limits,
    budgets: comparison.budgets.map(budgetJson),
    scores: comparison.scores,
    warnings: comparison.warnings.map(problemJson),
    waived: comparison.waived,
    reasons: comparison.reasons.map(reasonJson),
    changes: comparison.changes.map(changeJson),
    known_failures: comparison.known_failures,
    unchanged: comparison.unchanged,
  });
}

function changeJson(each: CaseChange): object {
  const { id, change, blocking, problems, whole_values: _, samples: __, ...rest } = each;
  return { id, change, blocking, ...rest, problems: problems.map(problemJson) };
}
