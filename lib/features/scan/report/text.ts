/**
 * A scan for a terminal:
 *
 * ```text
 * AgentProof scan · FAIL · 1 finding · scanned 12 commits, 340 files, 1.2 MB
 *
 * error[anthropic-api-key]: Anthropic API key in git history
 *   --> recordings/run.jsonl:3
 *    = found: recordings/run.jsonl:3, added in commit 4f1c9a07b2de
 *    = fingerprint: 9b1f0c6e5a7d4e38a2c41f7b60d9e853
 * ```
 */

import { printable } from "../../../base/text/printable.ts";
import { STATUS_WORDS } from "../../../core/reporters/check/phrases.ts";
import { painter } from "../../../core/reporters/color.ts";
import { drawDiagnostic } from "../../../core/reporters/diagnostic.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import type { ScanResult } from "../results.ts";
import { capped, countsPhrase, CURE, diagnosticOf, skipPhrase, summaryPhrases } from "./phrases.ts";

export function* textScan(
  result: ScanResult,
  { color, verbose }: RenderOptions,
): Generator<string> {
  const paint = painter(color);
  const status = paint(result.status === "passed" ? "green" : "red", STATUS_WORDS[result.status]);
  const scanned = `scanned ${countsPhrase(result.scanned)}`;
  yield `${["AgentProof scan", status, ...summaryPhrases(result), scanned].join(" · ")}\n`;

  const findings = capped(result.findings, verbose);
  for (const finding of findings.listed) {
    yield `\n${drawDiagnostic(diagnosticOf(finding, verbose), paint)}`;
  }
  if (findings.omission) yield `\n${findings.omission}.\n`;

  const skipped = capped(result.not_scanned, verbose);
  if (skipped.listed.length > 0) yield `\n${paint("yellow", "Not scanned:")}\n`;
  for (const entry of skipped.listed) yield `  ${printable(skipPhrase(entry))}\n`;
  if (skipped.omission) yield `  ${skipped.omission}\n`;
  if (result.status === "failed") yield `\n${CURE.replace(". ", ".\n")}\n`;
}
