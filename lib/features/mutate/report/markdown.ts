/** The mutation report for a pull request or a job summary. */

import { printable } from "../../../base/text/printable.ts";
import { capitalised, formatCount } from "../../../base/text/wording.ts";
import { painter } from "../../../core/reporters/color.ts";
import { drawDiagnostic } from "../../../core/reporters/diagnostic.ts";
import { codeBlock, inlineText, tableHead, tableRow } from "../../../core/reporters/markdown.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import { formatPlace } from "../../../core/results/diagnostic.ts";
import type { MutationReport } from "../results.ts";
import {
  coverageNotes,
  damagePhrase,
  HARMLESS,
  IDLE_NOTE,
  nameOf,
  scorePhrases,
  shortlistOf,
  suggestionOf,
  survivorSentence,
  verdictOf,
} from "./phrases.ts";

const WIDTH = 90;
const MOST_ROWS = 20;

/** Always a code span, so that a field named `is` does not read as part of the sentence. */
function quote(text: string): string {
  const shown = inlineText(text);
  return shown === text ? `\`${text}\`` : shown;
}

export function* markdownMutation(
  report: MutationReport,
  { verbose }: RenderOptions,
): Generator<string> {
  const { summary, min_score, survivors, accepted, idle, warnings } = report;
  const title = `AgentProof ${inlineText(nameOf(report))}`;
  const headline = [title, verdictOf(report), ...scorePhrases(summary, min_score)];
  yield `## ${headline.filter(Boolean).join(" · ")}\n`;
  for (const note of coverageNotes(report, quote)) yield `\n${note}\n`;

  const { shown, omission } = shortlistOf(survivors, verbose);
  if (shown.length > 0) yield `\n### Survivors\n\n${HARMLESS}\n`;
  for (const survivor of shown) {
    const suggestion = suggestionOf(survivor, WIDTH);
    const sentence = capitalised(survivorSentence(survivor, report, quote));
    yield `\n**${survivor.kind}** · ${sentence}.`;
    yield suggestion ? ` ${capitalised(suggestion.verb)} \`${suggestion.under}\`:\n\n` : "\n";
    if (suggestion) {
      yield codeBlock(suggestion.lines.map((line) => `${printable(line)}\n`).join(""), "yaml");
    }
  }
  if (omission) yield `\n${omission}\n`;

  if (accepted.length > 0) yield "\n### Accepted\n\n";
  const reasons = accepted.map((each) => [damagePhrase(each, quote), inlineText(each.reason!)]);
  yield* table(["When", "Reason"], reasons, verbose);
  if (idle.length > 0) yield `\n### Checks that caught nothing\n\n${IDLE_NOTE}\n\n`;
  const places = idle.map(({ rule, place }) => [rule, place ? formatPlace(place) : ""]);
  yield* table(["Check", "Place"], places.map((row) => row.map(inlineText)), verbose);
  for (const warning of warnings) yield `\n${codeBlock(drawDiagnostic(warning, painter(false)))}`;
}

function* table(head: string[], rows: readonly string[][], verbose?: boolean): Generator<string> {
  if (rows.length === 0) return;
  const shown = verbose ? rows : rows.slice(0, MOST_ROWS);
  yield tableHead(head) + shown.map(tableRow).join("");
  const more = rows.length - shown.length;
  if (more > 0) yield `\n${formatCount(more)} more not listed; --verbose lists them all.\n`;
}
