/** A scan for a pull request or a job summary. */

import type { ScanResult } from "../../results/scan.ts";
import { drawDiagnostic } from "../diagnostic.ts";
import { STATUS_WORDS } from "../phrases.ts";
import type { RenderOptions } from "../reporter.ts";
import { codeBlock, inlineText } from "../syntax/markdown.ts";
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
