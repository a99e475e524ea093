/**
 * A comparison for people:
 *
 * ```text
 * AgentProof support-triage-v1 · FAIL · 1 regressed · 11 unchanged
 *
 * REGRESSED  billing-refund · was PASS, now FAIL
 *    = newly fails: equals category
 * ```
 */

import { increment } from "../../../base/maps.ts";
import { formatCount } from "../../../base/text/wording.ts";
import {
  type Block,
  diagnosticBlocks,
  headline,
  type Item,
  notListed,
  paragraph,
  proseTable,
  tableBlock,
  type View,
} from "../../../core/reporters/blocks.ts";
import { failedFirst, gateBlocks } from "../../../core/reporters/check/gates.ts";
import { badgeOf, waivedPhrase } from "../../../core/reporters/check/phrases.ts";
import {
  examplesToList,
  FEW_FAILURES,
  reasonList,
  SCREENFUL,
} from "../../../core/reporters/check/reasons.ts";
import { scoreLine } from "../../../core/reporters/check/scores.ts";
import { MOST_EXAMPLES } from "../../../core/results/reasons.ts";
import type { CaseChange, Change, Comparison } from "../results.ts";
import {
  changeDiagnostics,
  changeEvidence,
  changePhrases,
  closingPhrases,
  countPhrases,
  examplesFirst,
  isWorthApproving,
  limitName,
  movementCells,
  promptEvidence,
  REASONS_TITLE,
  shownMovements,
  sidePhrases,
  sideTitles,
} from "./phrases.ts";
import { chancePhrases, movementTables } from "./scores.ts";

const MOST_LISTED = 100;

export function* comparisonBlocks(comparison: Comparison, view: View): Generator<Block> {
  const { suite, status, changes, reasons, approve_command } = comparison;
  const verdict = headline(suite, countPhrases(comparison), badgeOf(status));
  const isLong = changes.length > SCREENFUL;
  const why = isLong ? reasonList(REASONS_TITLE, reasons, view) : [];
  const remarks = paragraph(
    waivedPhrase(comparison.waived),
    ...chancePhrases(comparison),
    ...closingPhrases(comparison),
  );
  const [measures, list] = [measureBlocks(comparison, view), changeList(comparison, view)];
  const lines = isWorthApproving(comparison) ? [approve_command] : [];
  const approval: Block = {
    kind: "snippet",
    lead: "To accept these results",
    language: "sh",
    lines,
  };
  yield* [verdict, { ...paragraph(...sidePhrases(comparison)), isAttached: true }];
  const items = promptEvidence(comparison).map((evidence): Item => (
    {
      badge: { text: "PROMPT", style: "yellow" },
      name: "changed",
      isApart: true,
      evidence: [evidence],
    }
  ));
  yield { kind: "list", items, indent: "REGRESSED  ".length };
  if (view.isTerminal) {
    yield* [...list, ...measures, remarks, approval, ...why, ...isLong ? [verdict] : []];
  } else yield* [remarks, ...why, ...measures, ...list, approval];
}

function measureBlocks(comparison: Comparison, view: View): Block[] {
  const rows = shownMovements(comparison).map(movementCells)
    .map((
      [name, before, after, step, cases],
    ) => [name, `${before} → ${after}`, step, `over ${cases}`]);
  const columns = ["Measure", sideTitles(comparison).join(" → "), "Change", "Cases"];
  const limits = failedFirst(comparison.limits).map((limit): Item => (
    { badge: badgeOf(limit.status), name: `limit ${limitName(limit)}`, phrases: [limit.message] }
  ));
  return [
    proseTable(columns, rows),
    paragraph(...comparison.scores.map(scoreLine)),
    ...movementTables(comparison, view.verbose).map(tableBlock),
    { kind: "list", columns: ["Result", "Limit", "Measured"], items: limits },
    ...gateBlocks(comparison, view).map((block) => ({ ...block, isAttached: limits.length > 0 })),
    ...diagnosticBlocks(comparison.warnings),
  ];
}

/** A terminal shows a screenful, and a comment as many as it has room for. */
function changeList(comparison: Comparison, { verbose, isTerminal }: View): Block[] {
  const { changes } = comparison;
  const shown = !isTerminal
    ? examplesFirst(comparison)
    : verbose
    ? changes
    : changesToList(comparison);
  const items = shown.map((change): Item => {
    const item = changeItem(change);
    // Regressions that chance explains are expected, and would drown those that it does not.
    const isNoise = change.change === "regressed" && !change.blocking && isTerminal && !verbose;
    return isNoise ? { ...item, isApart: false, evidence: [], diagnostics: [] } : item;
  });
  const listed = new Set(shown);
  const omitted = changes.filter((each) => !listed.has(each));
  return [
    {
      kind: "list",
      items,
      indent: "REGRESSED  ".length,
      overflow: (first) => omissionPhrase(shown.slice(first)),
    },
    paragraph(omitted.length > 0 && omissionPhrase(omitted)),
  ];
}

export function changeItem(change: CaseChange): Item {
  const [evidence, diagnostics] = [changeEvidence(change), changeDiagnostics(change)];
  const style = change.blocking ? "red" : change.change === "fixed" ? "green" : "yellow";
  return {
    badge: { text: change.change.toUpperCase(), style },
    name: change.id,
    phrases: changePhrases(change),
    isCalm: !change.blocking,
    isApart: evidence.length + diagnostics.length > 0,
    evidence,
    diagnostics,
  };
}

/** Many failures are told by examples of each reason. Of other changes, the first few will do. */
function changesToList({ changes, reasons }: Comparison): readonly CaseChange[] {
  const hasReason = ({ blocking, problems }: CaseChange) => blocking && problems.length > 0;
  if (changes.length <= SCREENFUL || changes.filter(hasReason).length <= FEW_FAILURES) {
    return changes.slice(0, MOST_LISTED);
  }
  const examples = new Set([...examplesToList(reasons).values()].flat());
  const counts = new Map<Change, number>();
  return changes.filter((each) =>
    hasReason(each) ? examples.has(each.id) : increment(counts, each.change) <= MOST_EXAMPLES
  );
}

function omissionPhrase(omitted: readonly CaseChange[]): string {
  const blocking = omitted.filter(({ blocking }) => blocking).length;
  const unseen = blocking > 0 ? `, ${formatCount(blocking)} of them failing the comparison` : "";
  return notListed(omitted.length, "more change", unseen);
}
