/**
 * Lays blocks out for a terminal:
 *
 * ```text
 * AgentProof support-triage-v1 · PASS · 1/1 cases passed
 * PASS  billing-refund
 * ```
 */

import { alignedRows, wrapLine } from "../../base/text/columns.ts";
import { printable } from "../../base/text/printable.ts";
import type { Badge, Block, Item, List, Snippet } from "./blocks.ts";
import { type Paint, painter } from "./color.ts";
import { drawDiagnostic, drawEvidence } from "./diagnostic.ts";

const WIDTH = 100;

/** A blank line, which is printed only between other lines, and never twice running. */
const GAP = "\n";

export function* asText(blocks: Iterable<Block>, color?: boolean): Generator<string> {
  const paint = painter(color);
  let [hasBegun, isGapDue] = [false, false];
  for (const block of blocks) {
    for (const piece of piecesOf(block, paint)) {
      if (piece !== GAP) yield isGapDue && hasBegun ? GAP + piece : piece;
      hasBegun ||= piece !== GAP;
      isGapDue = piece === GAP;
    }
  }
}

function* piecesOf(block: Block, paint: Paint): Generator<string> {
  const lines = block.kind === "list" ? [] : linesOf(block, paint);
  if (block.kind !== "list" && lines.length === 0) return;
  if (!block.isAttached) yield GAP;
  if (block.kind === "list") yield* listPieces(block, paint);
  else yield `${lines.join("\n")}\n`;
}

function linesOf(block: Exclude<Block, List>, paint: Paint): string[] {
  switch (block.kind) {
    case "heading": {
      const { title, verdict = [], phrases = [] } = block;
      const parts = [{ style: "bold", text: title } as const, verdict, phrases].flat();
      return [parts.map((part) => painted(part, paint)).join(" · ")];
    }
    case "paragraph":
      return block.sentences.map(printable)
        .flatMap((line) =>
          block.isWrapped ? wrapLine(line, WIDTH).map((each) => each.trimEnd()) : line
        );
    case "figures":
      return alignedRows(block.rows, "left");
    case "table": {
      const { columns, rows, omission = [], isProse } = block;
      if (rows.length === 0) return [];
      if (isProse) return alignedRows(rows, "left").concat(omission);
      const [heading, ...lines] = alignedRows([columns, ...rows], "right");
      return [paint("bold", heading), ...lines].concat(omission);
    }
    case "lines":
      return block.lines.map((line) => line.map((part) => painted(part, paint)).join("").trimEnd());
    case "snippet":
      return snippetLines(block, paint);
    case "diagnostic":
      return [drawDiagnostic(block.diagnostic, paint).trimEnd()];
  }
}

function painted(part: string | Badge, paint: Paint): string {
  return typeof part === "string" ? printable(part) : paint(part.style, printable(part.text));
}

/** Each on one line, however long, so that it can be copied. */
function snippetLines({ lead, lines }: Snippet, paint: Paint): string[] {
  return lines.map((line) => `${lead}: ${paint("bold", printable(line))}`);
}

function* listPieces({ items, indent = 6, omission }: List, paint: Paint): Generator<string> {
  const margin = " ".repeat(indent);
  let isFirst = true;
  for (const item of items) {
    const { badge, name, phrases = [], aside, isApart, snippet } = item;
    if (isApart && !isFirst) yield GAP;
    isFirst = false;
    const words = printable([name, ...phrases].join(" · "));
    const rest = aside === undefined ? "" : ` ${paint("dim", printable(`(${aside})`))}`;
    yield `${painted(badge, paint)}${margin.slice(badge.text.length)}${words}${rest}\n`;
    const details = drawDetails(item, paint, margin);
    if (details.head) yield details.head;
    for (const line of snippet ? snippetLines(snippet, paint) : []) yield `${margin}${line}\n`;
    for (const diagnostic of details.diagnostics) yield* [GAP, diagnostic, GAP];
    if (isApart) yield GAP;
  }
  if (omission) yield `${printable(omission)}\n`;
}

function drawDetails(
  { lines = [], evidence = [], diagnostics = [] }: Item,
  paint: Paint,
  margin = "",
) {
  const drawn = lines.map((line) =>
    `${margin}${line.map((part) => painted(part, paint)).join("")}\n`
  );
  return {
    head: drawn.join("") + drawEvidence(evidence, paint),
    diagnostics: diagnostics.map((diagnostic) => drawDiagnostic(diagnostic, paint)),
  };
}

/** What stands under an item, for the formats that quote the terminal; empty if nothing does. */
export function detailsOf(item: Item): string {
  const { head, diagnostics } = drawDetails(item, painter(false));
  return [head, ...diagnostics].filter(Boolean).join("\n");
}
