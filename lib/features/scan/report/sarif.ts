/** A scan for code scanning: one alert for each finding, where its secret is today. */

import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import { sarifDocument, type SarifResult } from "../../../core/reporters/sarif.ts";
import type { Finding, ScanResult } from "../results.ts";
import { CURE, diagnosticOf } from "./blocks.ts";

/** In GitHub's band for "critical". */
const SECURITY_SEVERITY = 9.5;

export function* sarifScan(
  { findings, not_scanned }: ScanResult,
  options: RenderOptions,
): Generator<string> {
  const titles = new Map(findings.map(({ rule, title }) => [rule, title]));
  yield sarifDocument({
    category: "agentproof/scan",
    results: findings.map(resultOf),
    rule: (id) => ({
      description: `Exposed ${titles.get(id)}`,
      help: CURE,
      securitySeverity: SECURITY_SEVERITY,
    }),
    properties: {
      not_scanned: not_scanned.map(({ reason, path, object }) => ({ reason, path, object })),
    },
  }, options);
}

function resultOf(finding: Finding): SarifResult {
  const diagnostic = diagnosticOf(finding);
  // GitHub shows no alert without a file, and a message or a note has none.
  const place = diagnostic.place ?? { file: ".git" };
  return { ...diagnostic, place, identity: finding.fingerprint };
}
