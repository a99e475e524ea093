/**
 * The history for people:
 *
 * ```text
 * AgentProof report · 40 runs · 90% passed · 15% routed to a human
 *
 * Passed   36 (90%)
 * ```
 */

import { plural } from "../../../base/text/wording.ts";
import {
  diagnosticBlocks,
  firstFew,
  headline,
  paragraph,
  tableBlock,
} from "../../../core/reporters/blocks.ts";
import type { Block, View } from "../../../core/reporters/blocks.ts";
import type { Diagnostic } from "../../../core/results/diagnostic.ts";
import type { History } from "../results.ts";
import { headlinePhrases, overview, tables } from "./phrases.ts";

export function historyBlocks(history: History, { verbose }: View): Block[] {
  return [
    headline("report", headlinePhrases(history)),
    { kind: "figures", rows: overview(history) },
    ...tables(history, verbose).map(tableBlock),
    ...damagedBlocks(history.damaged, verbose),
  ];
}

const MOST_DAMAGED = 10;

/** Names the files of a logs folder that were passed over, and counts them. */
export function damagedBlocks(damaged: readonly Diagnostic[], verbose?: boolean): Block[] {
  const { shown, omission } = firstFew(damaged, MOST_DAMAGED, "more file", verbose);
  const count = plural(damaged.length, "damaged file is", "damaged files are");
  return [
    ...diagnosticBlocks(shown),
    paragraph(damaged.length > 0 && `${count} left out.`, omission),
  ];
}
