/**
 * An overview for people:
 *
 * ```text
 * AgentProof logs · 200 conversations · 1,164 calls, 73 failed · $4.10
 *
 * Tool          Calls     Failed  Conversations
 * lookup_order    377  12 (3.2%)            158
 * ```
 */

import { formatCount } from "../../../base/text/wording.ts";
import {
  type Block,
  countedList,
  diagnosticBlocks,
  firstFew,
  headline,
  paragraph,
  proseTable,
  subheading,
  tableBlock,
  type View,
} from "../../../core/reporters/blocks.ts";
import { formatPlace } from "../../../core/results/diagnostic.ts";
import type { Overview } from "../results.ts";
import {
  commonestErrors,
  conversationPhrases,
  errorLine,
  figures,
  groupExamples,
  headlinePhrases,
  initSnippet,
  leaderTables,
  modelTable,
  nameOf,
  spendingPhrases,
  toolTable,
} from "./phrases.ts";
import { timelineLines } from "./timeline.ts";

/** Together, about a screenful. */
const [MOST_TOOLS, MOST_ROWS] = [12, 5];

export function* overviewBlocks(overview: Overview, view: View): Generator<Block> {
  const most = (rows: number) => view.verbose ? Infinity : rows;
  const unread = firstFew(overview.unread, most(MOST_ROWS), "more file");
  const warnings = [...diagnosticBlocks(unread.shown), paragraph(unread.omission)];
  if (overview.cases) return yield* [...conversationBlocks(overview, view), ...warnings];
  yield* [
    headline(nameOf(overview), headlinePhrases(overview)),
    { kind: "figures", rows: figures(overview) },
    tableBlock(toolTable(overview, most(MOST_TOOLS))),
    ...errorBlocks(overview, most(MOST_ROWS), view),
    ...[modelTable(overview, most(MOST_ROWS)), ...leaderTables(overview)].map(tableBlock),
    ...warnings,
    { kind: "snippet", lead: "To read one", language: "sh", lines: [overview.read_command] },
    { kind: "snippet", ...initSnippet(overview), isAttached: true },
  ];
}

function errorBlocks(overview: Overview, most: number, { isTerminal }: View): Block[] {
  const { shown, omission } = commonestErrors(overview, most);
  if (shown.length === 0) return [];
  const heading = subheading("Commonest errors:");
  if (!isTerminal) {
    const rows = shown.map((
      each,
    ) => [formatCount(each.count), errorLine(each), groupExamples(each)]);
    return [heading, proseTable(["Times", "Error", "Conversations"], rows, omission)];
  }
  const rows = shown.map((each) => [each.count, errorLine(each), groupExamples(each)] as const);
  return [heading, countedList(rows, omission)];
}

function* conversationBlocks({ conversations }: Overview, { verbose }: View): Generator<Block> {
  for (const each of conversations) {
    yield headline(each.id, [...conversationPhrases(each), ...spendingPhrases(each)]);
    yield { ...paragraph(formatPlace(each.place)), isAttached: true };
    yield { kind: "lines", lines: timelineLines(each, verbose) };
  }
}
