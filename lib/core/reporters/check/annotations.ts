/** A report as a list of marks on lines of files, for SARIF and GitHub's annotations. */

import type { Diagnostic, Severity } from "../../results/diagnostic.ts";
import type { CaseResult, Report, SuiteResult } from "../../results/report.ts";
import { githubLog } from "../github.ts";
import type { RenderOptions } from "../reporter.ts";
import type { SarifResult } from "../sarif.ts";
import { reportBlocks } from "./blocks.ts";
import { gatesOf } from "./gates.ts";
import { diagnosticsOf } from "./phrases.ts";

/** The marks that belong to no case: broken budgets and minimums, and the suite's own warnings. */
export function* suiteAnnotations(
  result: Pick<SuiteResult, "suite" | "file" | "budgets" | "scores" | "warnings">,
  severity: Severity,
): Generator<SarifResult> {
  const { suite, file, warnings } = result;
  for (const gate of severity === "error" ? gatesOf(result) : []) {
    if (gate.status === "passed") continue;
    yield { ...gate.diagnostic, identity: [suite, ...gate.identity].join(" ") };
  }
  for (const warning of warnings.filter((warning) => warning.severity === severity)) {
    yield { ...warning, place: warning.place ?? { file }, identity: `${suite} ${warning.message}` };
  }
}

/** The marks of one case. Each message opens with its `name`, since cases share lines. */
export function caseAnnotations(
  { suite, file }: Pick<SuiteResult, "suite" | "file">,
  { id, problems }: Pick<CaseResult, "id" | "problems">,
  diagnostics: readonly Diagnostic[],
  severity: Severity,
  name: string = id,
): SarifResult[] {
  return diagnostics.map((diagnostic, index) => ({
    ...diagnostic,
    message: `${name}: ${diagnostic.message}`,
    place: diagnostic.place ?? { file },
    identity: JSON.stringify([suite, id, problems[index]?.path]),
  })).filter((mark) => mark.severity === severity);
}

/** The marks of one severity. */
export function* annotations({ suites }: Report, severity: Severity): Generator<SarifResult> {
  for (const each of suites) {
    yield* suiteAnnotations(each, severity);
    const { model, cases, summary } = each;
    if (summary.trials_passed === summary.trials && summary.errored + summary.warnings === 0) {
      continue;
    }
    for (const result of cases) {
      const name = model === undefined ? result.id : `${result.id} on ${model}`;
      yield* caseAnnotations(each, result, diagnosticsOf(result), severity, name);
    }
  }
}

export function githubReport(report: Report, options: RenderOptions): Iterable<string> {
  const blocks = reportBlocks(report, { ...options, isTerminal: true });
  return githubLog(blocks, (severity) => annotations(report, severity), options);
}
