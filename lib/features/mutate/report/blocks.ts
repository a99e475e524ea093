/**
 * The mutation report for people:
 *
 * ```text
 * AgentProof invoices · mutation score 62.5% · 250/400 mutants caught
 *
 * drop_field  nothing notices when `total` is missing, in 48 of 50 cases
 *             add to defaults.assert: "required": ["total"]
 * ```
 */

import { increment } from "../../../base/maps.ts";
import { formatCount, listed, plural } from "../../../base/text/wording.ts";
import {
  type Block,
  diagnosticBlocks,
  firstFew,
  headline,
  type Item,
  notListed,
  paragraph,
  proseTable,
  type Shortlist,
  subheading,
  type View,
} from "../../../core/reporters/blocks.ts";
import { badgeOf } from "../../../core/reporters/check/phrases.ts";
import { formatPlace } from "../../../core/results/diagnostic.ts";
import type { MutationKind } from "../../../core/suite/mutation.ts";
import type { MutationReport, Survivor } from "../results.ts";
import {
  casesPhrase,
  coverageNotes,
  damageOf,
  damagePhrase,
  HARMLESS,
  IDLE_NOTE,
  missPhrase,
  nameOf,
  remedyOf,
  scorePhrases,
} from "./phrases.ts";

/** With a suggestion under each, about a screenful. */
const MOST_SURVIVORS = 10;
const MOST_ROWS = { terminal: 5, page: 20 };

const quote = (text: string) => `\`${text}\``;
const wrapped = (...sentences: (string | false | undefined)[]) => ({
  ...paragraph(...sentences),
  isWrapped: true,
});

export function* mutationBlocks(report: MutationReport, view: View): Generator<Block> {
  const { status, summary, min_score, survivors, accepted, idle } = report;
  const verdict = min_score === undefined ? undefined : badgeOf(status);
  yield headline(nameOf(report), scorePhrases(summary, min_score), verdict);
  yield { ...wrapped(...coverageNotes(report, quote)), isAttached: true };

  const { shown, omission } = shortlistOf(survivors, view.verbose);
  const indent = shown.reduce((most, { kind }) => Math.max(most, kind.length), 0) + 2;
  yield { kind: "list", items: shown.map((each) => survivorItem(each, report, view)), indent };
  yield wrapped(omission);

  const reasons = accepted.map((each) => [damagePhrase(each, quote), each.reason!]);
  const places = idle.map(({ rule, place }) => [rule, place ? formatPlace(place) : ""]);
  const [are, checks] = [
    plural(accepted.length, "survivor is", "survivors are"),
    plural(idle.length, "check"),
  ];
  yield* captioned(`${are} accepted:`, ["When", "Reason"], reasons, view);
  yield* captioned(`${checks} caught nothing. ${IDLE_NOTE}`, ["Check", "Place"], places, view);
  yield* diagnosticBlocks(report.warnings);
  yield wrapped(survivors.length > 0 && HARMLESS);
}

function survivorItem(
  survivor: Survivor,
  report: MutationReport,
  { verbose, isTerminal }: View,
): Item {
  const suite = report.suites.length > 1 ? ` of ${quote(survivor.suite)}` : "";
  const details = [`such as ${survivor.examples.join(", ")}`, ...survivor.damage ?? []];
  return {
    badge: { text: survivor.kind, style: "yellow" },
    name: `${missPhrase(survivor, quote)}, in ${casesPhrase(survivor)}${suite}`,
    lines: verbose && isTerminal ? details.map((text) => [{ text, style: "dim" }]) : [],
    evidence: isTerminal ? [] : damageOf(survivor),
    snippet: remedyOf(survivor, report),
  };
}

function captioned(
  caption: string,
  columns: string[],
  all: readonly string[][],
  view: View,
): Block[] {
  if (all.length === 0) return [];
  const { shown, omission } = firstFew(all, MOST_ROWS[view.isTerminal ? "terminal" : "page"], [
    "more",
    "more",
  ], view.verbose);
  const rows = shown.map(([name, text]) => [view.isTerminal ? `  ${name}` : name, text]);
  return [view.isTerminal ? paragraph(caption) : subheading(caption), {
    ...proseTable(columns, rows, omission),
    isAttached: true,
  }];
}

/**
 * The survivors for one screen, and a sentence on the rest. Every kind has its turn before any has a
 * second, so that forty tools with the same gap do not hide the next gap.
 */
function shortlistOf(
  survivors: readonly Survivor[],
  verbose?: boolean,
): Shortlist<Survivor> {
  if (verbose || survivors.length <= MOST_SURVIVORS + 2) return { shown: survivors };
  const counts = new Map<MutationKind, number>();
  const chosen = new Set(
    survivors.map((survivor) => ({ survivor, turn: increment(counts, survivor.kind) }))
      .sort((a, b) => a.turn - b.turn).slice(0, MOST_SURVIVORS).map(({ survivor }) => survivor),
  );
  for (const { kind } of chosen) increment(counts, kind, -1);
  const kinds = [...counts].filter(([, left]) => left > 0)
    .map(([kind, left]) => `${kind} (${formatCount(left)})`);
  return {
    shown: survivors.filter((survivor) => chosen.has(survivor)),
    omission: notListed(survivors.length - chosen.size, ["more", "more"], `: ${listed(kinds)}`),
  };
}
