/** A report as a list of marks on lines of files, for SARIF and GitHub's annotations. */

import type { Severity } from "../../results/diagnostic.ts";
import type { Report, SuiteResult } from "../../results/report.ts";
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

/** The marks of one severity. Each message opens with its case's id, since cases share lines. */
export function* annotations({ suites }: Report, severity: Severity): Generator<SarifResult> {
  for (const each of suites) {
    yield* suiteAnnotations(each, severity);
    const { suite, model, file, cases, summary } = each;
    if (summary.trials_passed === summary.trials && summary.errored + summary.warnings === 0) {
      continue;
    }
    for (const result of cases) {
      for (const [index, diagnostic] of diagnosticsOf(result).entries()) {
        if (diagnostic.severity !== severity) continue;
        yield {
          ...diagnostic,
          message: `${result.id}${
            model === undefined ? "" : ` on ${model}`
          }: ${diagnostic.message}`,
          place: diagnostic.place ?? { file },
          identity: JSON.stringify([suite, result.id, result.problems[index].path]),
        };
      }
    }
  }
}

export function githubReport(report: Report, options: RenderOptions): Iterable<string> {
  const blocks = reportBlocks(report, { ...options, isTerminal: true });
  return githubLog(blocks, (severity) => annotations(report, severity), options);
}
