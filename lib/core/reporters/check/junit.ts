/** The report for CI test tabs. Cases, budgets and scores are tests, in the words of the terminal. */

import { printable } from "../../../base/text/printable.ts";
import type { CaseResult, Problem, Report, SuiteResult } from "../../results/report.ts";
import { drawDiagnostic, drawEvidence } from "../diagnostic.ts";
import { junitDocument, type TestCase, type TestSuite } from "../junit.ts";
import type { RenderOptions } from "../reporter.ts";
import { type Gate, gatesOf } from "./gates.ts";
import { casePhrases, diagnosticsOf } from "./phrases.ts";
import { scorePhrases } from "./scores.ts";

export function junitReport({ suites }: Report, options: RenderOptions): Iterable<string> {
  return junitDocument(suites.map(testSuite), options);
}

function testSuite(result: SuiteResult): TestSuite {
  const { suite, file, summary, warnings, cases } = result;
  const others = [...gateTests(result), ...warnings.map(warningTest)];
  let milliseconds = 0;
  for (const result of cases) milliseconds += duration(result);
  return {
    name: suite,
    tests: summary.cases + others.length,
    failures: summary.failed + others.filter(({ outcome }) => outcome).length,
    errors: summary.errored,
    skipped: summary.skipped,
    file,
    milliseconds,
    cases: (function* () {
      for (const result of cases) yield caseTest(result);
      yield* others;
    })(),
  };
}

function duration({ metrics, trials }: CaseResult): number {
  return (metrics.latency_ms ?? 0) * trials;
}

function caseTest(result: CaseResult): TestCase {
  const { id: name, status, skip, problems } = result;
  const milliseconds = duration(result);
  if (skip !== undefined) return { name, outcome: { element: "skipped", message: skip } };
  if (problems.length === 0 && !result.waived) return { name, milliseconds };
  const heading = casePhrases(result).join(" · ");
  const drawn = diagnosticsOf(result).map((problem) => drawDiagnostic(problem));
  const text = (heading && `${heading}\n\n`) + drawn.join("\n");
  if (status === "passed") return { name, milliseconds, output: text };
  const { message, rule } = problems.find(({ severity }) => severity === "error") ?? problems[0];
  const element = status === "errored" ? "error" : "failure";
  return { name, milliseconds, outcome: { element, message, type: rule, text } };
}

/** A test for each budget and minimum, and one that only tells of each score with no minimum. */
export function gateTests(suite: Pick<SuiteResult, "budgets" | "scores">): TestCase[] {
  return [
    ...gatesOf(suite).map(gateTest),
    ...suite.scores.filter(({ limits }) => limits.length === 0)
      .map((score) => ({ name: `score ${score.name}`, output: scorePhrases(score).join(" · ") })),
  ];
}

function gateTest({ title: name, status, message, diagnostic }: Gate): TestCase {
  const { rule: type, evidence = [] } = diagnostic;
  return status === "passed"
    ? { name, output: `${printable(message)}\n${drawEvidence(evidence)}` }
    : { name, outcome: { element: "failure", message, type, text: drawDiagnostic(diagnostic) } };
}

/** A probable slip in the suite, which fails only under `--strict`. */
export function warningTest(warning: Problem, index: number): TestCase {
  const { rule: type, severity, message } = warning;
  const [name, text] = [`suite warning ${index + 1}`, drawDiagnostic(warning)];
  return severity === "warning"
    ? { name, output: text }
    : { name, outcome: { element: "failure", message, type, text } };
}
