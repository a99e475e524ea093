/** The report for programs, with one case a line. Fields may be added, but never changed. */

import type { Writable } from "../../../base/json/stringify.ts";
import {
  type BudgetResult,
  type CaseResult,
  isFlaky,
  type Problem,
  type Reason,
  type Report,
} from "../../results/report.ts";
import { jsonLine, jsonList } from "../json.ts";

export function* jsonReport({ status, summary, suites }: Report): Generator<string> {
  yield `{\n  "version": 1,\n  "status": "${status}",\n  "summary": ${
    jsonLine(summary)
  },\n  "suites": [`;
  for (const [index, { reasons, budgets, warnings, cases, ...fields }] of suites.entries()) {
    yield `${index > 0 ? "," : ""}\n    {\n`;
    for (const [key, value] of Object.entries(fields)) {
      yield `      "${key}": ${jsonLine(value as Writable)},\n`;
    }
    yield '      "reasons": ';
    yield* jsonList(reasons, "      ", (reason) => jsonLine(reasonJson(reason)));
    yield ',\n      "budgets": ';
    yield* jsonList(budgets, "      ", (budget) => jsonLine(budgetJson(budget)));
    yield ',\n      "warnings": ';
    yield* jsonList(warnings, "      ", (warning) => jsonLine(problemJson(warning)));
    yield ',\n      "cases": ';
    yield* jsonList(cases, "      ", (result) => jsonLine(caseJson(result)));
    yield "\n    }";
  }
  yield "\n  ]\n}\n";
}

export function reasonJson({ rule, code, path, cases, examples }: Reason): Writable {
  return { rule, code, path, cases, examples };
}

export function budgetJson(budget: BudgetResult): Writable {
  const { name, tag, status, value, limit, unit, message, contributors, place } = budget;
  return {
    name,
    tag,
    status,
    value,
    limit,
    unit,
    message,
    contributors,
    place: place && { ...place },
  };
}

function caseJson(result: CaseResult): Writable {
  const { id, status, skip, trials, trials_passed, trials_required, metrics } = result;
  const problems = result.problems.map(problemJson);
  return {
    id,
    status,
    skip,
    waived: result.waived,
    trials,
    trials_passed,
    trials_required,
    flaky: isFlaky(result),
    metrics,
    problems,
    runs: result.runs as unknown as Writable,
  };
}

export function problemJson(problem: Problem): Writable {
  const { rule, code, severity, message, path, trial, trials, place, evidence, help } = problem;
  return { rule, code, severity, message, path, trial, trials, place, evidence, help } as Writable;
}
