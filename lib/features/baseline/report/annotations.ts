/** A comparison as marks on lines of files, and the two formats that are made of them. */

import { caseAnnotations, suiteAnnotations } from "../../../core/reporters/check/annotations.ts";
import { sarifOf } from "../../../core/reporters/check/sarif.ts";
import { type Annotate, githubLog } from "../../../core/reporters/github.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import type { SarifResult } from "../../../core/reporters/sarif.ts";
import type { Diagnostic, Severity } from "../../../core/results/diagnostic.ts";
import type { CaseChange, Comparison } from "../results.ts";
import { comparisonBlocks } from "./blocks.ts";
import { changeDiagnostics, changeEvidence, changePhrases, limitName } from "./phrases.ts";

export function githubComparison(comparison: Comparison, options: RenderOptions): Iterable<string> {
  const blocks = comparisonBlocks(comparison, { ...options, isTerminal: true });
  return githubLog(blocks, annotationsOf(comparison), options);
}

export function* sarifComparison(
  comparison: Comparison,
  options: RenderOptions,
): Generator<string> {
  const checked = { suites: [comparison], rules: comparison.rules };
  yield sarifOf("agentproof/compare", checked, annotationsOf(comparison), options);
}

/** What fails the comparison is an error, and a regression that chance explains a warning. */
function annotationsOf(comparison: Comparison): Annotate {
  const { suite, file, limits, changes } = comparison;
  return function* (severity: Severity): Generator<SarifResult> {
    yield* suiteAnnotations(comparison, severity);
    for (const limit of severity === "error" ? limits : []) {
      if (limit.status === "passed") continue;
      const message = `${limitName(limit)}: ${limit.message}`;
      const identity = `${suite} ${limitName(limit)}`;
      yield { rule: limit.name, severity, message, place: { file }, identity };
    }
    for (const change of changes) {
      yield* caseAnnotations(comparison, change, diagnosticsOf(change), severity);
    }
  };
}

/** A change may block with no error of its own to show, as a missing case does. */
function diagnosticsOf(change: CaseChange): Diagnostic[] {
  const own = changeDiagnostics(change);
  if (!change.blocking || own.some(({ severity }) => severity === "error")) return own;
  const message = [change.change, ...changePhrases(change)].join(" · ");
  return [...own, {
    rule: change.change,
    severity: "error",
    message,
    evidence: changeEvidence(change),
  }];
}
