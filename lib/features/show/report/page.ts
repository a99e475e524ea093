/** The page for `show`: the totals, tables whose rows narrow the list, and every conversation. */

import { formatCount, plural, roundUsd } from "../../../base/text/wording.ts";
import { firstFew, type Table } from "../../../core/reporters/blocks.ts";
import { caseBody } from "../../../core/reporters/check/page/case.ts";
import { diagnosticBlock, facts, snippetBlock } from "../../../core/reporters/page/evidence.ts";
import {
  type Entry,
  Facet,
  filterButton,
  filtersOf,
  type Kinds,
  listPieces,
  MOST_LISTED,
  omission,
  tagsOf,
  unsearchedPhrase,
} from "../../../core/reporters/page/list.ts";
import { type Content, type Markup, tag } from "../../../core/reporters/page/markup.ts";
import { page } from "../../../core/reporters/page/page.ts";
import { badge, figureTable, table, totalsCard } from "../../../core/reporters/page/parts.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import { formatPlace } from "../../../core/results/diagnostic.ts";
import {
  type Conversation,
  isTroubled,
  type Overview,
  type Trouble,
  TROUBLES,
} from "../results.ts";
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
  toolTable,
  TROUBLE_LABELS,
} from "./phrases.ts";
import { timelineOf } from "./timeline.ts";

const [MOST_ROWS, MOST_ERRORS] = [15, 10];

const KINDS: Kinds<Conversation> = {
  "Failed calls": ({ failed_calls }) => failed_calls > 0,
  ...Object.fromEntries(
    Object.entries(TROUBLES).map(([name, holds]) => [TROUBLE_LABELS[name as Trouble], holds]),
  ),
};

/** The menus of the list. */
type Facets = Readonly<Record<"tools" | "errors" | "leaders", Facet>>;

export function* htmlOverview(overview: Overview, { verbose }: RenderOptions): Generator<string> {
  const most = (rows: number) => verbose ? Infinity : rows;
  const { conversations, tools, errors, dearest, longest, unread } = overview;
  const common = commonestErrors(overview, most(MOST_ERRORS));
  const facets = { tools: new Facet("t"), errors: new Facet("e"), leaders: new Facet("l") };
  for (const { name, conversations } of tools) facets.tools.add(name, conversations);
  for (const error of common.shown) facets.errors.add(errorLine(error), error.conversations);
  for (const id of new Set([...dearest, ...longest].map(({ id }) => id))) facets.leaders.add(id);

  const listed = conversations.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(
    0,
    most(MOST_LISTED),
  );
  const bare = listed.filter(({ timeline }) => !timeline).length;
  const list = listPieces({
    title: "Conversations",
    total: conversations.length,
    kinds: filtersOf(KINDS, conversations),
    menus: [
      { name: "tool", all: "All tools", filters: facets.tools.filters, fewest: 1 },
      { name: "error", all: "All errors", filters: facets.errors.filters, fewest: 1 },
      { name: "top", all: "Any length", filters: facets.leaders.filters, fewest: 1 },
    ],
    notes: [
      omission(conversations.length, 0, listed.length),
      bare > 0
        ? `${plural(bare, "conversation")} did not fit on the page; --case ID shows one.`
        : undefined,
    ],
    unsearched: unsearchedPhrase(conversations.length - listed.length, bare),
    entries: listed.map((each) => entryOf(each, facets, overview)),
  });

  const errorRows = common.shown.map((error) => [
    formatCount(error.count),
    filterButton(
      facets.errors.tagOf(errorLine(error)),
      error.tool && [tag("code", error.tool), " "],
      error.message,
    ),
    groupExamples(error),
  ]);
  const files = firstFew(unread, most(MOST_ROWS), "more file");
  yield* page(
    { kind: "logs", name: nameOf(overview), phrases: headlinePhrases(overview) },
    [
      totalsCard(figures(overview)),
      tag("div", leadingTable(toolTable(overview, most(MOST_ROWS)), facets.tools)),
      errors.length > 0 && tag(
        "div",
        table(
          "Commonest errors",
          ["Times:number:result", "Error", "Conversations:minor:examples"],
          errorRows,
        ),
        common.omission && tag("p.note", common.omission),
      ),
      figureTable(modelTable(overview, most(MOST_ROWS))),
      tag("div.pair", leaderTables(overview).map((each) => leadingTable(each, facets.leaders))),
      unread.length > 0 && tag("div.card", files.shown.map(diagnosticBlock), files.omission),
    ],
    list,
    [overview.init && tag("div.card", snippetBlock(initSnippet(overview)))],
  );
}

/** A table in which each name narrows the list. */
function leadingTable({ rows, ...rest }: Table, facet: Facet): Content {
  const leading = rows.map(([name, ...cells]) => [filterButton(facet.tagOf(name), name), ...cells]);
  return figureTable({ ...rest, rows: leading });
}

function rankOf(conversation: Conversation): number {
  return isTroubled(conversation) ? 0 : conversation.failed_calls > 0 ? 1 : 2;
}

function badgeOf({ error, loops, stop, failed_calls }: Conversation): Markup {
  if (error !== undefined) return badge("errored", "ERROR");
  if (loops.length > 0) return badge("failed", "LOOP");
  if (stop === "cut_off") return badge("failed", "CUT");
  return failed_calls > 0 || stop === "refused" ? badge("warned", "WARN") : badge("plain", "LOG");
}

function entryOf(conversation: Conversation, facets: Facets, overview: Overview): Entry {
  const { id, place, tools, errors, error, gaps, cost_usd, input_tokens, output_tokens = 0 } =
    conversation;
  const tagsIn = (facet: Facet, names: readonly string[]) =>
    names.filter((name) => facet.has(name)).map((name) => facet.tagOf(name));
  const timeline = timelineOf(conversation);
  const about = facts([
    { label: "record", text: formatPlace(place) },
    ...error === undefined ? [] : [{ label: "error", text: error }],
    ...gaps.map((text) => ({ label: "note", text })),
  ])!;
  const { summary } = overview;
  return {
    tags: [
      ...tagsOf(KINDS, conversation),
      ...tagsIn(facets.tools, tools),
      ...tagsIn(facets.errors, errors.map((index) => errorLine(overview.errors[index]))),
      ...tagsIn(facets.leaders, [id]),
    ],
    badge: badgeOf(conversation),
    name: id,
    note: conversationPhrases(conversation).join(" · "),
    figures: [
      ...summary.input_tokens > 0
        ? [input_tokens === undefined ? "" : plural(input_tokens + output_tokens, "token")]
        : [],
      ...summary.conversations_with_cost > 0
        ? [cost_usd === undefined ? "" : roundUsd(cost_usd)]
        : [],
    ],
    body: [
      about,
      ...timeline
        ? caseBody({ status: "passed", problems: [], trials: 1, samples: [timeline] })
        : [],
    ],
    pressing: overview.conversations.length === 1,
  };
}
