/**
 * The review queue for a terminal:
 *
 * ```text
 * AgentProof review · 1 pending · 0 approved · 0 rejected
 * 5f1c0e7a93bd4c21  pending  forecast  confidence 0.3 is below 0.7
 * ```
 */

import { alignedRows } from "../../../base/text/columns.ts";
import { printable } from "../../../base/text/printable.ts";
import { plural, truncate } from "../../../base/text/wording.ts";
import { painter, type Style } from "../../../core/reporters/color.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import { reviewPhrase } from "../../journal/report/phrases.ts";
import type { Overruling, ReviewEntry, ReviewItem, ReviewList, ReviewState } from "../results.ts";
import { linesOf } from "./passages.ts";
import { decisionPhrase, itemPhrases, outputPhrase, overruledPhrase } from "./phrases.ts";
import { decisionBlocks, itemSections } from "./sections.ts";

export const STATE_STYLES: Readonly<Record<ReviewState, Style>> = {
  pending: "yellow",
  approved: "green",
  rejected: "red",
};

const MOST_LISTED = 200;
const MOST_OVERRULED = 5;

export function* textList(list: ReviewList, { color, verbose }: RenderOptions): Generator<string> {
  const { summary, items } = list;
  yield `${painter(color)("bold", "AgentProof review")} · ${reviewPhrase(summary)}\n`;
  yield* overruledLines(list.overruled, verbose);
  if (items.length === 0) {
    return yield summary.pending > 0 ? "No item matches.\n" : "Nothing awaits review.\n";
  }
  const listed = verbose ? items : items.slice(0, MOST_LISTED);
  const oneSuite = items.every(({ suite }) => suite === items[0].suite);
  const rows = listed.map(({ id, state, suite, case: name, reasons: [reason = "", ...others] }) => [
    id,
    state,
    oneSuite ? name : `${suite} / ${name}`,
    truncate(reason, 100) + (others.length > 0 ? ` (and ${others.length} more)` : ""),
  ]);
  for (const [index, line] of alignedRows(rows, "left").entries()) {
    yield `${line}\n${previewLine(listed[index])}`;
  }
  if (listed.length < items.length) {
    const omitted = plural(items.length - listed.length, "more item");
    yield `${omitted} not listed; --verbose lists them all.\n`;
  }
  if (summary.pending > 0) yield "\nSee one with: agentproof review show ID\n";
}

/** A second line for a row whose case has several outputs. */
function previewLine(entry: ReviewEntry): string {
  const which = outputPhrase(entry);
  const indent = " ".repeat(entry.id.length + 2);
  return which ? `${indent}${which}: ${printable(entry.output.preview)}\n` : "";
}

export function* overruledLines(all: readonly Overruling[], verbose = false): Generator<string> {
  const listed = verbose ? all : all.slice(0, MOST_OVERRULED);
  for (const one of listed) yield `${overruledPhrase(one)} (${one.id})\n`;
  if (listed.length < all.length) {
    yield `${
      plural(all.length - listed.length, "more decision")
    } of yours overruled; --verbose lists them all.\n`;
  }
}

export function* textItem(item: ReviewItem, { color }: RenderOptions): Generator<string> {
  const paint = painter(color);
  const state = paint(STATE_STYLES[item.state], item.state);
  yield `${paint("bold", printable(item.case))} · ${state} · ${item.id}\n`;
  yield `${itemPhrases(item).join(" · ")}\n`;
  for (const { title, blocks } of itemSections(item)) {
    yield `\n${paint("cyan", title)}\n`;
    for (const line of blocks.flatMap(linesOf)) yield line === "" ? "\n" : `  ${line}\n`;
  }
  if (item.state === "pending") {
    yield `\nDecide with: agentproof review approve|reject ${item.id}\n`;
  }
}

export function* textDecided(item: ReviewItem, { color }: RenderOptions): Generator<string> {
  const [standing, overruled] = item.decisions.toReversed();
  const verb = item.state === "approved" ? "Approved" : "Rejected";
  const how = standing.corrected === undefined ? "" : " with a corrected output";
  const what = printable(`${item.case} (${item.id}) as ${standing.reviewer}`);
  yield `${painter(color)(STATE_STYLES[item.state], verb)} ${what}${how}.\n`;
  if (!overruled) return;
  yield `It was ${decisionPhrase(overruled)}; that stays on record.\n`;
  for (const line of decisionBlocks(overruled).flatMap(linesOf)) yield `  ${line}\n`;
  if (overruled.corrected !== undefined && standing.corrected === undefined) {
    yield "That correction is no longer exported.\n";
  }
}
