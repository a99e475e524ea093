/** The report for code scanning: each problem on the line of the check that it breaks. */

import type { Writable } from "../../../base/json/stringify.ts";
import type { Report, RuleInfo, SuiteResult } from "../../results/report.ts";
import type { Annotate } from "../github.ts";
import type { RenderOptions } from "../reporter.ts";
import { sarifDocument, type SarifResult, type SarifRule } from "../sarif.ts";
import { annotations } from "./annotations.ts";
import { SCORE_RULE } from "./gates.ts";
import { OVERALL_MEASURES } from "./scores.ts";

/** In the middle of GitHub's band for "high". */
const SECURITY_SEVERITY = 8;
const ADVICE = "Correct the workflow and record it again, or change the contract.";

/** The rules that are not checks, nor named in a suite. */
const DESCRIPTIONS: readonly (readonly [string, string])[] = [
  [SCORE_RULE, "Each of the suite's scores meets its minimums."],
  ["significance", "No score falls by more than chance explains."],
  ["regressed", "No case does worse than it did."],
  ["missing", "No case is lost."],
  ...["new", "fixed", "changed"].map((rule) => [rule, "Every case is as it was."] as const),
];

/** What a report and a comparison both know. */
interface Checked {
  readonly suites: readonly Pick<SuiteResult, "suite" | "budgets" | "scores" | "waived">[];
  readonly rules: ReadonlyMap<string, RuleInfo>;
}

export function* sarifReport(report: Report, options: RenderOptions): Generator<string> {
  yield sarifOf("agentproof/check", report, (severity) => annotations(report, severity), options);
}

export function sarifOf(
  category: string,
  { suites, rules }: Checked,
  annotate: Annotate,
  options: RenderOptions,
): string {
  // A named rule's description comes with its failures, which are read before the rules are.
  const descriptions = new Map(DESCRIPTIONS);
  function* results(): Generator<SarifResult> {
    for (const severity of ["error", "warning"] as const) {
      for (const result of annotate(severity)) {
        const own = result.evidence?.find(({ label }) => label === "rule")?.text;
        if (own) descriptions.set(result.rule, own);
        yield result;
      }
    }
  }
  const rule = (id: string): SarifRule => {
    const { description = descriptions.get(id) ?? `The suite's ${id} rule holds.`, security } =
      rules.get(id) ?? {};
    return {
      description,
      help: `${description.replace(/[^.!?]$/, "$&.")} ${ADVICE}`,
      securitySeverity: security ? SECURITY_SEVERITY : undefined,
    };
  };
  return sarifDocument(
    { category, results: results(), rule, properties: measures(suites) },
    options,
  );
}

/** A budget or score that holds is no alert, but its measure belongs in the record. */
function measures(suites: Checked["suites"]): Record<string, Writable> {
  return {
    budgets: suites.flatMap(({ suite, budgets }) =>
      budgets.map(({ name, tag, status, value, limit, contributors }) => (
        { suite, name, tag, status, value, limit, contributors }
      ))
    ),
    scores: suites.flatMap(({ suite, scores }) =>
      scores.map(({ name, by, status, values, limits }) => ({
        suite,
        name,
        by,
        status,
        values: Object.fromEntries(OVERALL_MEASURES.map((measure) => [measure, values[measure]])),
        limits: limits.map(({ measure, label, status, value, min }) => (
          { measure, label, status, value, min }
        )),
      }))
    ),
    waived: suites.flatMap(({ suite, waived }) => waived.map((each) => ({ suite, ...each }))),
  };
}
