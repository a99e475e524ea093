/** The page for `compare`: each measure before and after, then the cases, blocking changes first. */

import { capitalised, plural } from "../../../base/text/wording.ts";
import { caseBody } from "../../../core/reporters/check/page/case.ts";
import { ReasonFilters } from "../../../core/reporters/check/page/reasons.ts";
import { scoreLimitTable, scoreSections } from "../../../core/reporters/check/page/scores.ts";
import { formatScore, headlineOf } from "../../../core/reporters/check/scores.ts";
import { bars, type Tone } from "../../../core/reporters/page/bars.ts";
import { facts, suiteNotes, wholeValues } from "../../../core/reporters/page/evidence.ts";
import { Facet, listPieces, MOST_LISTED, omission } from "../../../core/reporters/page/list.ts";
import type { Entry } from "../../../core/reporters/page/list.ts";
import { type Markup, tag } from "../../../core/reporters/page/markup.ts";
import { page } from "../../../core/reporters/page/page.ts";
import {
  budgetTable,
  card,
  figureTable,
  statusBadge,
  table,
} from "../../../core/reporters/page/parts.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import type { CaseChange, Change, Comparison, Movement, ScoreMovement } from "../results.ts";
import {
  changeEvidence,
  changePhrases,
  closingPhrases,
  countPhrases,
  countsOf,
  examplesFirst,
  isWorthApproving,
  knownPhrase,
  limitName,
  movementCells,
  promptEvidence,
  REASONS_TITLE,
  shownMovements,
  sidePhrases,
  sideTitles,
} from "./phrases.ts";
import { chancePhrases, movementTables, stepPhrase } from "./scores.ts";

/** For a change that does not block. */
const TONES: Record<Change, Tone> = {
  regressed: "warned",
  fixed: "passed",
  missing: "warned",
  new: "plain",
  changed: "plain",
};

/** In characters, for the diffs of one page. */
const ROOM_FOR_VALUES = 2_000_000;

const rulesOf = ({ newly_failing, no_longer_failing }: CaseChange) => [
  ...new Set([...newly_failing, ...no_longer_failing].map(({ rule }) => rule)),
];

export function* htmlComparison(comparison: Comparison, options: RenderOptions): Generator<string> {
  const { suite, status, baseline, changes, unchanged, limits } = comparison;
  const heading = {
    kind: "comparison",
    name: suite,
    status,
    phrases: [...countPhrases(comparison), sidePhrases(comparison)[0] ?? `against ${baseline}`],
  };
  const closing = [...chancePhrases(comparison), ...closingPhrases(comparison)].map((phrase) =>
    tag("p", phrase)
  );
  const reasons = new ReasonFilters([{ reasons: comparison.reasons }]);
  const prompts = promptEvidence(comparison);
  const titles = sideTitles(comparison);
  const cards = [
    ...comparison.score_movements.flatMap((each) => scoreCard(each, titles) ?? []),
    ...shownMovements(comparison).map((each) => movementCard(each, titles)),
  ];
  const overview = [
    cards.length > 0 && tag("div.cards", cards),
    prompts.length > 0 && tag("div.card", tag("p", "The prompt changed"), facts(prompts)),
    reasons.table(REASONS_TITLE, options.verbose),
    table(
      "Limits",
      ["Result:result", "Limit:name", "Measured"],
      limits.map((limit) => [statusBadge(limit.status), limitName(limit), limit.message]),
    ),
    budgetTable(comparison.budgets),
    scoreLimitTable(comparison.scores),
    suiteNotes(comparison),
    closing.length > 0 && tag("div.card", closing),
    ...movementTables(comparison, options.verbose).map(figureTable),
    ...comparison.scores.map((score) => scoreSections(score, options.verbose)),
  ];

  const rules = new Facet("r");
  for (const change of changes) for (const rule of rulesOf(change)) rules.add(rule);
  const total = changes.length + unchanged.length;
  const listed = options.verbose ? total : Math.min(total, MOST_LISTED);
  const list = listPieces({
    title: "Cases",
    total,
    kinds: countsOf(comparison).map(([tag, count]) => ({ tag, label: capitalised(tag), count })),
    menus: [{ name: "check", all: "All checks", filters: rules.filters }, reasons.menu],
    unsearched: "Only changes, and the trials of the cases that newly fail, are searched.",
    notes: [omission(total, changes.filter(({ blocking }) => blocking).length, listed)],
    entries: entries(comparison, rules, reasons, listed),
  });
  const approval = isWorthApproving(comparison) &&
    tag("p", "To accept these results: ", tag("code.command", comparison.approve_command));
  yield* page(heading, overview, list, [approval]);
}

function movementCard(movement: Movement, titles: readonly string[]): Markup {
  const [name, was, now, step, cases] = movementCells(movement);
  const { before, after, unit } = movement;
  const chart = sideBars(titles, [before, after], [was, now], unit === "share" ? 1 : undefined);
  return card(capitalised(name), capitalised(step), `over ${cases}`, chart);
}

/** Nothing if no case has the score on both sides. */
function scoreCard(movement: ScoreMovement, titles: readonly string[]): Markup | undefined {
  const { name, by, cases } = movement;
  const measure = headlineOf(movement);
  const [before, after] = [movement.before[measure], movement.after[measure]];
  if (before === undefined || after === undefined) return undefined;
  const texts = [before, after].map((value) => formatScore(value, measure));
  return card(
    `${capitalised(measure)} of ${name}`,
    capitalised(stepPhrase(before, after, measure)),
    `over ${plural(cases, "case")}`,
    sideBars(titles, [before, after], texts, by === "value" ? undefined : 1),
  );
}

function sideBars(
  titles: readonly string[],
  values: readonly number[],
  texts: readonly string[],
  whole?: number,
): Markup {
  const sides = (["skipped", "plain"] as const).map((tone, at) => (
    { label: titles[at], tone, value: values[at], text: texts[at] }
  ));
  return bars(sides, whole);
}

function* entries(
  comparison: Comparison,
  rules: Facet,
  reasons: ReasonFilters,
  room: number,
): Generator<Entry> {
  let valueRoom = ROOM_FOR_VALUES;
  for (const change of examplesFirst(comparison).slice(0, room)) {
    const { blocking, after, whole_values = [] } = change;
    const values = valueRoom > 0 || whole_values.length === 0
      ? wholeValues(whole_values)
      : tag("p.note", "Whole values not kept; --case ID makes room for them.");
    valueRoom -= whole_values.reduce((sum, { text }) => sum + text!.length, 0);
    const today = { ...change, status: blocking ? "failed" : "passed" } as const;
    yield {
      tags: [
        change.change,
        ...rulesOf(change).map((rule) => rules.tagOf(rule)),
        ...blocking ? reasons.tagsOf(change.problems) : [],
      ],
      badge: changeBadge(blocking ? "failed" : TONES[change.change], change.change),
      name: change.id,
      note: changePhrases(change).join(" · "),
      body: [
        ...[facts(changeEvidence(change)), values].filter((part) => part !== undefined),
        ...caseBody({ ...today, trials: after?.trials ?? 0 }),
      ],
      pressing: blocking,
      failing: blocking,
    };
  }
  let left = room - comparison.changes.length;
  const known = new Set(comparison.known_failures.map(({ id }) => id));
  for (const failing of [true, false]) {
    for (const id of comparison.unchanged) {
      if (known.has(id) !== failing) continue;
      if (left-- <= 0) return;
      yield {
        tags: ["unchanged"],
        badge: changeBadge("skipped", "unchanged"),
        name: id,
        note: failing ? `fails ${knownPhrase(comparison)}` : "",
      };
    }
  }
}

function changeBadge(tone: Tone, word: string): Markup {
  return tag(`span.badge.long.${tone}`, word.toUpperCase());
}
