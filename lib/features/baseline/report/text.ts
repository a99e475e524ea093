/**
 * A comparison for a terminal:
 *
 * ```text
 * AgentProof support-triage-v1 · FAIL · 1 regressed · 11 unchanged
 *
 * REGRESSED  billing-refund · was PASS, now FAIL
 *    = newly fails: equals category
 * ```
 */

import { alignedRows } from "../../../base/text/columns.ts";
import { printable } from "../../../base/text/printable.ts";
import { gatesOf } from "../../../core/reporters/check/gates.ts";
import { STATUS_WORDS, waivedPhrase } from "../../../core/reporters/check/phrases.ts";
import {
  drawReasons,
  examplesToList,
  FEW_FAILURES,
  SCREENFUL,
} from "../../../core/reporters/check/reasons.ts";
import { scoreLine } from "../../../core/reporters/check/scores.ts";
import { type Paint, painter, type Style } from "../../../core/reporters/color.ts";
import { drawDiagnostic } from "../../../core/reporters/diagnostic.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import { tableLines } from "../../../core/reporters/table.ts";
import { MOST_EXAMPLES } from "../../../core/results/reasons.ts";
import type { CaseChange, Change, Comparison } from "../results.ts";
import {
  changePhrases,
  closingPhrases,
  countPhrases,
  drawChange,
  isWorthApproving,
  limitName,
  movementCells,
  omissionPhrase,
  REASONS_TITLE,
  shownMovements,
  sidePhrases,
} from "./phrases.ts";
import { chancePhrases, movementTables } from "./scores.ts";

const MOST_LISTED = 100;
const WORD_WIDTH = "REGRESSED".length;

export function* textComparison(comparison: Comparison, options: RenderOptions): Generator<string> {
  const paint = painter(options.color);
  const { suite, status, changes, reasons } = comparison;
  const title = paint("bold", `AgentProof ${printable(suite)}`);
  const headline = [title, verdict(status, paint), ...countPhrases(comparison)].join(" · ");
  yield `${headline}\n`;
  for (const sides of sidePhrases(comparison)) yield `${printable(sides)}\n`;

  const shown = options.verbose ? changes : changesToList(comparison);
  const listed = new Set(shown);
  const isLong = changes.length > SCREENFUL;
  let gap = "\n";
  for (const change of shown) {
    // Regressions that chance explains are expected, and would drown those that it does not.
    const isNoise = change.change === "regressed" && !change.blocking;
    const details = isNoise && !options.verbose ? "" : drawChange(change, paint);
    yield (details === "" ? gap : "\n") + changeLine(change, paint) + details;
    gap = details === "" ? "" : "\n";
  }
  const paragraphs = [
    shown.length < changes.length
      ? [omissionPhrase(changes.filter((each) => !listed.has(each)))]
      : [],
    movementLines(comparison),
    comparison.scores.map((score) => printable(scoreLine(score))),
    ...movementTables(comparison, options.verbose).map(tableLines),
    gateLines(comparison, paint),
    ...comparison.warnings.map((warning) => [drawDiagnostic(warning, paint).trimEnd()]),
    [waivedPhrase(comparison.waived) ?? [], chancePhrases(comparison), closingPhrases(comparison)]
      .flat().map(printable),
    isWorthApproving(comparison)
      ? [`To accept these results: ${paint("bold", printable(comparison.approve_command))}`]
      : [],
    isLong && reasons.length > 0
      ? [drawReasons(`${REASONS_TITLE}:`, reasons, paint, options.verbose).trimEnd()]
      : [],
    isLong ? [headline] : [],
  ];
  for (const lines of paragraphs) if (lines.length > 0) yield `\n${lines.join("\n")}\n`;
}

/** Many failures are told by examples of each reason. Of other changes, the first few will do. */
function changesToList({ changes, reasons }: Comparison): readonly CaseChange[] {
  const hasReason = ({ blocking, problems }: CaseChange) => blocking && problems.length > 0;
  if (changes.length <= SCREENFUL || changes.filter(hasReason).length <= FEW_FAILURES) {
    return changes.slice(0, MOST_LISTED);
  }
  const examples = new Set([...examplesToList(reasons).values()].flat());
  const counts = new Map<Change, number>();
  return changes.filter((each) => {
    if (hasReason(each)) return examples.has(each.id);
    counts.set(each.change, (counts.get(each.change) ?? 0) + 1);
    return counts.get(each.change)! <= MOST_EXAMPLES;
  });
}

function verdict(status: "passed" | "failed", paint: Paint): string {
  return paint(status === "passed" ? "green" : "red", STATUS_WORDS[status]);
}

function changeLine(change: CaseChange, paint: Paint): string {
  const style: Style = change.blocking ? "red" : change.change === "fixed" ? "green" : "yellow";
  const word = change.change.toUpperCase();
  const words = printable([change.id, ...changePhrases(change)].join(" · "));
  return `${paint(style, word)}${" ".repeat(WORD_WIDTH - word.length)}  ${words}\n`;
}

function movementLines(comparison: Comparison): string[] {
  const rows = shownMovements(comparison).map(movementCells)
    .map((
      [name, before, after, step, cases],
    ) => [name, `${before} → ${after}`, step, `over ${cases}`]);
  return rows.length === 0 ? [] : alignedRows(rows, "left");
}

function gateLines(comparison: Comparison, paint: Paint): string[] {
  return [
    ...comparison.limits.map((limit) =>
      `${verdict(limit.status, paint)}  limit ${
        printable(`${limitName(limit)} · ${limit.message}`)
      }`
    ),
    ...gatesOf(comparison).map(({ title, status, message, diagnostic }) => {
      const line = `${verdict(status, paint)}  ${printable(title)}`;
      return status === "passed"
        ? `${line} · ${printable(message)}`
        : `${line}\n${drawDiagnostic(diagnostic, paint).trimEnd()}`;
    }),
  ];
}
