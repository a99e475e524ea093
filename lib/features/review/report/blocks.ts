/**
 * The review queue for a terminal:
 *
 * ```text
 * AgentProof review · 1 pending · 0 approved · 0 rejected
 * 5f1c0e7a93bd4c21  pending  forecast  confidence 0.3 is below 0.7
 * ```
 */

import { alignedRows } from "../../../base/text/columns.ts";
import { capitalised, truncate } from "../../../base/text/wording.ts";
import { firstFew, headline, paragraph, subheading } from "../../../core/reporters/blocks.ts";
import type { Block, View } from "../../../core/reporters/blocks.ts";
import type { Style } from "../../../core/reporters/color.ts";
import { reviewPhrase } from "../../journal/report/phrases.ts";
import { countCalls, faultOf } from "../fault.ts";
import type { ReviewEntry, ReviewItem, ReviewList, ReviewState } from "../results.ts";
import { linesOf, type Passage } from "./passages.ts";
import {
  decisionPhrase,
  FAULT_PHRASES,
  itemPhrases,
  outputPhrase,
  overruledPhrase,
} from "./phrases.ts";
import { decisionPassages, itemSections } from "./sections.ts";

export const STATE_STYLES: Readonly<Record<ReviewState, Style>> = {
  pending: "yellow",
  approved: "green",
  rejected: "red",
};

const MOST_LISTED = 200;
const MOST_OVERRULED = 5;

export function listBlocks({ summary, items, overruled }: ReviewList, { verbose }: View): Block[] {
  const { shown, omission } = firstFew(items, MOST_LISTED, "more item", verbose);
  const oneSuite = items.every(({ suite }) => suite === items[0].suite);
  const rows = shown.map(({ id, state, suite, case: name, reasons: [reason = "", ...others] }) => [
    id,
    state,
    oneSuite ? name : `${suite} / ${name}`,
    truncate(reason, 100) + (others.length > 0 ? ` (and ${others.length} more)` : ""),
  ]);
  const lines = items.length === 0
    ? [summary.pending > 0 ? "No item matches." : "Nothing awaits review."]
    : alignedRows(rows, "left").flatMap((line, index) => [line, previewLine(shown[index])]);
  return [
    ...standingBlocks({ summary, overruled }, verbose),
    { ...paragraph(...lines, omission), isAttached: true },
    paragraph(items.length > 0 && summary.pending > 0 && "See one with: agentproof review show ID"),
  ];
}

/** A second line for a row whose case has several outputs. */
function previewLine(entry: ReviewEntry): string | undefined {
  const which = outputPhrase(entry);
  return which && `${" ".repeat(entry.id.length + 2)}${which}: ${entry.output.preview}`;
}

/** The counts, and the reviewer's decisions that others have overruled. */
export function standingBlocks(
  { summary, overruled }: Pick<ReviewList, "summary" | "overruled">,
  verbose?: boolean,
): Block[] {
  const { shown, omission } = firstFew(
    overruled,
    MOST_OVERRULED,
    "more overruled decision",
    verbose,
  );
  return [
    headline("review", [reviewPhrase(summary)]),
    {
      ...paragraph(...shown.map((one) => `${overruledPhrase(one)} (${one.id})`), omission),
      isAttached: true,
    },
  ];
}

export function* itemBlocks(item: ReviewItem): Generator<Block> {
  const verdict = { text: item.state, style: STATE_STYLES[item.state] };
  yield { kind: "heading", level: 2, title: item.case, verdict, phrases: [item.id] };
  yield attached([itemPhrases(item).join(" · ")]);
  for (const { title, blocks } of itemSections(item)) {
    yield* [subheading(title), attached(indented(blocks))];
  }
  yield paragraph(
    item.state === "pending" && `Decide with: agentproof review approve|reject ${item.id}`,
  );
}

export function decidedBlocks(item: ReviewItem): Block[] {
  const [standing, overruled] = item.decisions.toReversed();
  const how = standing.corrected === undefined ? "" : " with a corrected output";
  const isDropped = overruled?.corrected !== undefined && standing.corrected === undefined;
  return [attached([
    `${capitalised(item.state)} ${item.case} (${item.id}) as ${standing.reviewer}${how}.`,
    ...item.state === "rejected" && countCalls(item) && !standing.wrong
      ? [`That is taken to be for ${FAULT_PHRASES[faultOf(item)]}; --wrong says otherwise.`]
      : [],
    ...overruled
      ? [
        `It was ${decisionPhrase(overruled)}; that stays on record.`,
        ...indented(decisionPassages(overruled)),
      ]
      : [],
    ...isDropped ? ["That correction is no longer exported."] : [],
  ])];
}

export function undoneBlocks({ id, case: name, decisions }: ReviewItem): Block[] {
  const standing = decisions.at(-1);
  const how = standing ? decisionPhrase(standing) : "pending";
  return [attached([`Undid your decision on ${name} (${id}). It is ${how}.`])];
}

function attached(sentences: readonly string[]): Block {
  return { kind: "paragraph", sentences, isAttached: true };
}

function indented(passages: readonly Passage[]): string[] {
  return passages.flatMap(linesOf).map((line) => line && `  ${line}`);
}
