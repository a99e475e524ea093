/** The page for `mutate`: the score, each kind's share, every survivor, and the idle checks. */

import { capitalised, formatCount, formatPercent, plural } from "../../../base/text/wording.ts";
import { bars, legend, meter } from "../../../core/reporters/page/bars.ts";
import { diagnosticBlock, facts, snippetBlock } from "../../../core/reporters/page/evidence.ts";
import { Facet, filtersOf, listPieces, tagsOf } from "../../../core/reporters/page/list.ts";
import type { Entry, Kinds } from "../../../core/reporters/page/list.ts";
import { type Markup, tag } from "../../../core/reporters/page/markup.ts";
import { page } from "../../../core/reporters/page/page.ts";
import { badge, card, table } from "../../../core/reporters/page/parts.ts";
import { formatPlace } from "../../../core/results/diagnostic.ts";
import type { MutationReport, Survivor } from "../results.ts";
import {
  casesPhrase,
  coverageNotes,
  damageOf,
  HARMLESS,
  IDLE_NOTE,
  missPhrase,
  nameOf,
  remedyOf,
  scorePhrases,
} from "./phrases.ts";

/** Kinds are charted in columns of at most this many. */
const KINDS_IN_A_CARD = 18;
/** How many survivors begin unfolded. */
const MOST_OPEN = 3;

const quote = (text: string) => `“${text}”`;

const STANDINGS: Kinds<Survivor> = {
  Survived: ({ reason }) => reason === undefined,
  Suggested: ({ suggestion, suggested_budgets }) => Boolean(suggestion ?? suggested_budgets),
  Accepted: ({ reason }) => reason !== undefined,
};

export function* htmlMutation(report: MutationReport): Generator<string> {
  const { status, summary, min_score, idle, warnings } = report;
  const all = [...report.survivors, ...report.accepted];
  const [kinds, tools] = [new Facet("k"), new Facet("t")];
  for (const { kind, tool } of all) {
    kinds.add(kind);
    if (tool !== undefined) tools.add(tool);
  }
  const list = all.length === 0 ? [] : listPieces({
    title: "Survivors",
    total: all.length,
    kinds: filtersOf(STANDINGS, all),
    menus: [{ name: "damage", all: "All kinds", filters: kinds.filters }, {
      name: "tool",
      all: "All tools",
      filters: tools.filters,
    }],
    notes: [HARMLESS],
    entries: all.map((each, at) => {
      const facets = [
        kinds.tagOf(each.kind),
        ...each.tool === undefined ? [] : [tools.tagOf(each.tool)],
      ];
      return { ...entryOf(each, facets, report), pressing: at < MOST_OPEN };
    }),
  });

  const heading = {
    kind: "mutation report",
    name: nameOf(report),
    status: min_score === undefined ? undefined : status,
    phrases: scorePhrases(summary, min_score),
  };
  const rows = idle.map(({ rule, place }) => [rule, place && formatPlace(place)]);
  yield* page(heading, [
    tag("div.cards", scoreCard(report), kindCards(report)),
    warnings.length > 0 && tag("div.card", warnings.map(diagnosticBlock)),
    idle.length > 0 &&
    tag(
      "div",
      table("Checks that caught nothing", ["Check:name", "Place"], rows),
      tag("p.note", IDLE_NOTE),
    ),
  ], list);
}

function scoreCard(report: MutationReport): Markup {
  const { summary: { score, caught, mutants }, min_score } = report;
  const survived = mutants - caught;
  return card(
    "Mutation score",
    formatPercent(score),
    `of ${plural(mutants, "mutant")}`,
    meter(
      [{ tone: "passed", value: caught }, { tone: "failed", value: survived }],
      mutants,
      min_score && min_score * mutants,
    ),
    legend([
      ["passed", `${formatCount(caught)} caught`],
      ["failed", `${formatCount(survived)} survived`],
    ]),
    coverageNotes(report, quote).map((note) => tag("p.note", note)),
  );
}

function kindCards({ kinds }: MutationReport): Markup[] {
  const cards = Math.ceil(kinds.length / KINDS_IN_A_CARD);
  const size = Math.ceil(kinds.length / cards);
  return Array.from({ length: cards }, (_, at) => {
    const shares = kinds.slice(at * size, (at + 1) * size).map(({ kind, mutants, caught }) => ({
      label: kind,
      tone: "passed" as const,
      value: caught / mutants,
      text: `${formatCount(caught)}/${formatCount(mutants)}`,
    }));
    const title = at === 0 ? "Caught by kind, the most dangerous first" : "Less dangerous kinds";
    return tag("section.card", tag("h2", title), tag("div"), bars(shares, 1));
  });
}

function entryOf(survivor: Survivor, facets: readonly string[], report: MutationReport): Entry {
  const { kind, tool, path, before, suite, reason, examples, cases } = survivor;
  const [remedy, several] = [remedyOf(survivor, report), report.suites.length > 1];
  const fact = (label: string, text: string) => [tag("dt", label, " "), tag("dd", text, " ")];
  const more = cases > examples.length ? ` and ${formatCount(cases - examples.length)} more` : "";
  return {
    tags: [...tagsOf(STANDINGS, survivor), ...facets],
    badge: reason === undefined ? badge("failed", "MISS") : badge("skipped", "OK"),
    name: capitalised(missPhrase(survivor, quote)),
    address: [several && suite, kind, tool, path, before].filter(Boolean).join("/"),
    failing: reason === undefined,
    note: several ? `${kind} · ${suite}` : kind,
    figures: [casesPhrase(survivor)],
    body: [
      tag(
        "dl.facts",
        fact("cases", examples.join(", ") + more),
        reason !== undefined && fact("accepted", reason),
      ),
      facts(damageOf(survivor)),
      remedy && snippetBlock(remedy),
    ].filter((part) => part !== undefined),
  };
}
