/**
 * The mutation report for a terminal:
 *
 * ```text
 * AgentProof invoices · mutation score 62.5% · 250/400 mutants caught
 *
 * drop_field  nothing notices when `total` is missing, in 48 of 50 cases
 *             add to defaults.assert: "required": ["total"]
 * ```
 */

import { alignedRows, wrapLine } from "../../../base/text/columns.ts";
import { printable } from "../../../base/text/printable.ts";
import { formatCount, plural } from "../../../base/text/wording.ts";
import { type Paint, painter } from "../../../core/reporters/color.ts";
import { drawDiagnostic } from "../../../core/reporters/diagnostic.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import { formatPlace } from "../../../core/results/diagnostic.ts";
import type { MutationReport } from "../results.ts";
import {
  coverageNotes,
  damagePhrase,
  HARMLESS,
  IDLE_NOTE,
  MOST_IDLE,
  nameOf,
  scorePhrases,
  shortlistOf,
  suggestionOf,
  survivorSentence,
  verdictOf,
} from "./phrases.ts";

const WIDTH = 100;

const quote = (text: string) => `\`${text}\``;
const paragraph = (text: string) => wrapLine(printable(text), WIDTH).map((line) => line.trimEnd());

export function* textMutation(report: MutationReport, options: RenderOptions): Generator<string> {
  const paint = painter(options.color);
  const verdict = verdictOf(report);
  const headline = [
    paint("bold", printable(`AgentProof ${nameOf(report)}`)),
    ...verdict ? [paint(verdict === "PASS" ? "green" : "red", verdict)] : [],
    ...scorePhrases(report.summary, report.min_score),
  ];
  const blocks = [
    [headline.join(" · "), ...coverageNotes(report, quote).flatMap(paragraph)],
    ...survivorBlocks(report, paint, options.verbose),
    acceptedLines(report, options.verbose),
    idleLines(report, options.verbose),
    ...report.warnings.map((warning) => [drawDiagnostic(warning, paint).trimEnd()]),
    report.survivors.length > 0 ? paragraph(HARMLESS) : [],
  ];
  yield blocks.filter(({ length }) => length > 0).map((lines) => `${lines.join("\n")}\n`).join(
    "\n",
  );
}

function survivorBlocks(report: MutationReport, paint: Paint, verbose?: boolean): string[][] {
  const { shown, omission } = shortlistOf(report.survivors, verbose);
  const width = shown.reduce((most, { kind }) => Math.max(most, kind.length), 0) + 2;
  const under = (line: string) => " ".repeat(width) + line;
  const lines = shown.flatMap((survivor) => {
    // On one line, however long, so that it can be copied.
    const suggestion = suggestionOf(survivor, Infinity);
    return [
      paint("yellow", survivor.kind.padEnd(width)) +
      printable(survivorSentence(survivor, report, quote)),
      ...verbose ? [under(paint("dim", printable(`such as ${survivor.examples.join(", ")}`)))] : [],
      ...suggestion?.lines.map((line) =>
        under(
          `${paint("dim", `${suggestion.verb} ${suggestion.under}:`)} ${
            paint("cyan", printable(line))
          }`,
        )
      ) ?? [],
    ];
  });
  return [lines, omission ? paragraph(omission) : []];
}

function acceptedLines({ accepted }: MutationReport, verbose?: boolean): string[] {
  if (accepted.length === 0) return [];
  const title = `${plural(accepted.length, "survivor is", "survivors are")} accepted`;
  if (!verbose && accepted.length > MOST_IDLE) return [`${title}; --verbose lists them.`];
  return [
    `${title}:`,
    ...accepted.map((each) => printable(`  ${damagePhrase(each, quote)}: ${each.reason}`)),
  ];
}

function idleLines({ idle }: MutationReport, verbose?: boolean): string[] {
  if (idle.length === 0) return [];
  const shown = verbose ? idle : idle.slice(0, MOST_IDLE);
  const rows = shown.map(({ rule, place }) => [rule, place ? formatPlace(place) : ""]);
  const more = idle.length - shown.length;
  return [
    `${plural(idle.length, "check")} caught nothing. ${IDLE_NOTE}`,
    ...alignedRows(rows, "left").map((line) => `  ${line}`),
    ...more > 0 ? [`  and ${formatCount(more)} more; --verbose lists them all.`] : [],
  ];
}
