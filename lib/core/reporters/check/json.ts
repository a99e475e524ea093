/** The report for programs, with one case a line. Fields may be added, but never changed. */

import type { Writable } from "../../../base/json/stringify.ts";
import { isFlaky } from "../../results/report.ts";
import type { CaseResult, Problem, Reason, Report } from "../../results/report.ts";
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
    yield* list("reasons", reasons, reasonJson, "");
    yield* list("budgets", budgets, (budget) => budget);
    yield* list("warnings", warnings, problemJson);
    yield* list("cases", cases, caseJson);
    yield "\n    }";
  }
  yield "\n  ]\n}\n";
}

function* list<T>(
  key: string,
  items: Iterable<T>,
  json: (item: T) => object,
  before = ",\n",
): Generator<string> {
  yield `${before}      "${key}": `;
  yield* jsonList(items, "      ", (item) => jsonLine(json(item) as Writable));
}

export function reasonJson({ rule, code, path, cases, examples }: Reason): object {
  return { rule, code, path, cases, examples };
}

function caseJson(result: CaseResult): object {
  const { id, status, skip, waived, trials, trials_passed, trials_required, metrics, runs } =
    result;
  const counts = { trials, trials_passed, trials_required, flaky: isFlaky(result) };
  return {
    id,
    status,
    skip,
    waived,
    ...counts,
    metrics,
    problems: result.problems.map(problemJson),
    runs,
  };
}

export function problemJson(problem: Problem): object {
  const { rule, code, severity, message, path, trial, trials, place, evidence, help } = problem;
  return { rule, code, severity, message, path, trial, trials, place, evidence, help };
}
