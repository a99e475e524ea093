/** A scan for a pull request or a job summary. */

import { STATUS_WORDS } from "../../../core/reporters/check/phrases.ts";
import { drawDiagnostic } from "../../../core/reporters/diagnostic.ts";
import { codeBlock, inlineText } from "../../../core/reporters/markdown.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import type { ScanResult } from "../results.ts";
import { capped, countsPhrase, CURE, diagnosticOf, skipPhrase, summaryPhrases } from "./phrases.ts";

export function* markdownScan(result: ScanResult, { verbose }: RenderOptions): Generator<string> {
  const headline = ["AgentProof scan", STATUS_WORDS[result.status], ...summaryPhrases(result)];
  yield `## ${headline.join(" · ")}\n\nScanned ${countsPhrase(result.scanned)}.\n`;
  if (result.status === "failed") yield `\n${CURE}\n`;

  const findings = capped(result.findings, verbose);
  for (const finding of findings.listed) {
    yield `\n${codeBlock(drawDiagnostic(diagnosticOf(finding, verbose)))}`;
  }
  if (findings.omission) yield `\n${findings.omission}.\n`;

  const skipped = capped(result.not_scanned, verbose);
  if (skipped.listed.length > 0) yield "\n### Not scanned\n\n";
  for (const entry of skipped.listed) yield `- ${inlineText(skipPhrase(entry))}\n`;
  if (skipped.omission) yield `- ${skipped.omission}\n`;
}
