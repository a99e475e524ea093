/** The page for `report`: the trend over time, every case, the most troubled first, and tables. */

import { formatCount, formatPercent, plural, roundUsd } from "../../../base/text/wording.ts";
import { firstFew } from "../../../core/reporters/blocks.ts";
import { formatScore } from "../../../core/reporters/check/scores.ts";
import { legend, type Tone } from "../../../core/reporters/page/bars.ts";
import { diagnosticBlock } from "../../../core/reporters/page/evidence.ts";
import {
  type Entry,
  Facet,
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
import {
  badge,
  card,
  figureTable,
  roundMs,
  totalsCard,
} from "../../../core/reporters/page/parts.ts";
import { type Series, trend } from "../../../core/reporters/page/plots.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import type { Diagnostic } from "../../../core/results/diagnostic.ts";
import type { CaseTotals, History, PeriodTotals } from "../results.ts";
import { PERIOD_MS } from "../time.ts";
import {
  headlinePhrases,
  isOnlyScored,
  MOST_SCORES,
  overview,
  periodName,
  scoreFigures,
  scoreIn,
  tables,
} from "./phrases.ts";

const MOST_DAMAGED = 100;

const KINDS: Kinds<CaseTotals> = {
  Failed: ({ failed }) => failed > 0,
  Routed: ({ routed_to_human }) => routed_to_human > 0,
  Wrong: isWrong,
  Passed: (totals) => totals.failed === 0 && !isWrong(totals),
};

function isWrong({ scores = [] }: CaseTotals): boolean {
  return scores.some(({ measure, value }) => measure === "accuracy" && value < 1);
}

export function* htmlHistory(history: History, { verbose }: RenderOptions): Generator<string> {
  const { cases, damaged } = history;
  const [name, ...phrases] = headlinePhrases(history);
  const suites = new Facet("s");
  for (const { suite } of cases) suites.add(suite);
  const several = suites.filters.length > 1;
  const kinds = filtersOf(KINDS, cases);
  const listed = verbose ? cases : cases.slice(0, MOST_LISTED);
  const list = listPieces({
    title: "Cases",
    total: cases.length,
    kinds,
    menus: [{ name: "suite", all: "All suites", filters: suites.filters }],
    unsearched: unsearchedPhrase(cases.length - listed.length),
    notes: [omission(cases.length, kinds[0].count, listed.length)],
    entries: listed.map((one) => entryOf(one, suites, several)),
  });
  const top = [tag("div.cards", trendCards(history)), totalsCard(overview(history))];
  yield* page({ kind: "history", name, phrases }, top, list, [
    // The list stands in for the table of cases.
    tables(history, verbose).filter(({ columns }) => columns[0] !== "Case")
      .map(figureTable),
    damaged.length > 0 && damagedFiles(damaged, verbose),
  ]);
}

function damagedFiles(damaged: readonly Diagnostic[], verbose?: boolean): Markup {
  const { shown, omission } = firstFew(damaged, MOST_DAMAGED, "more file", verbose);
  return tag(
    "section",
    tag("h2", "Damaged files"),
    tag("div.card", shown.map(diagnosticBlock), omission && tag("p.note", omission)),
  );
}

function trendCards(history: History): Content {
  const { summary } = history;
  const { period, trend: periods } = history.short_trend ?? history;
  const origin = Date.parse(periods[0].start);
  const moments = periods.map(({ start }) => ({
    name: periodName(period, start),
    offset: Math.round((Date.parse(start) - origin) / PERIOD_MS[period]),
  }));
  const line = (
    name: string,
    tone: Tone,
    of: (totals: PeriodTotals) => number | null | undefined,
  ) => (
    { name, tone, values: periods.map((totals) => of(totals) ?? undefined) }
  );
  const key = (series: readonly Series[]) => legend(series.map(({ tone, name }) => [tone, name]));
  const rates = [
    line("passed", "passed", ({ pass_rate }) => pass_rate),
    line("routed to a human", "warned", ({ handoff_rate }) => handoff_rate),
  ];
  const latencies = [
    line("p50", "plain", ({ latency_ms }) => latency_ms?.p50),
    line("p95", "warned", ({ latency_ms }) => latency_ms?.p95),
  ];
  const costs = [line(`spent each ${period}`, "plain", ({ cost_usd }) => cost_usd)];
  const by = (what: string) => ({ label: `${what} by ${period}`, moments });
  const { runs, pass_rate, latency_ms, cost_usd, runs_with_cost } = summary;
  return [
    summary.scores?.slice(0, MOST_SCORES).map((score) => {
      const { name, measure, value, runs } = score;
      const format = (value: number) => formatScore(value, measure);
      const series = [line(measure, "plain", (totals) => scoreIn(totals, score))];
      const chart = trend({
        ...by(name),
        series,
        format,
        top: measure === "accuracy" ? 1 : undefined,
      });
      return card(`Score ${name}`, format(value), `${measure} of ${plural(runs, "run")}`, chart);
    }),
    !isOnlyScored(summary) && card(
      "Pass rate",
      formatPercent(pass_rate),
      `of ${plural(runs, "run")}`,
      trend({ ...by("Pass rate"), series: rates, format: formatPercent, top: 1 }),
      key(rates),
    ),
    latency_ms !== null && card(
      "Latency",
      roundMs(latency_ms.p50),
      "median",
      trend({ ...by("Latency"), series: latencies, format: roundMs }),
      key(latencies),
    ),
    cost_usd !== null && card(
      "Cost",
      roundUsd(cost_usd),
      `for ${plural(runs_with_cost, "run")}`,
      trend({ ...by("Cost"), series: costs, format: roundUsd, asColumns: true }),
      key(costs),
    ),
  ];
}

function entryOf(totals: CaseTotals, suites: Facet, several: boolean): Entry {
  const { suite, runs, passed, failed, routed_to_human, latency_ms, cost_usd } = totals;
  const score = totals.scores?.[0];
  return {
    tags: [...tagsOf(KINDS, totals), suites.tagOf(suite)],
    badge: score && failed === 0
      ? badge(
        isWrong(totals) ? "warned" : score.measure === "mean" ? "plain" : "passed",
        formatScore(score.value, score.measure),
      )
      : badge(failed > 0 ? "failed" : "passed", formatPercent(totals.pass_rate)),
    name: totals.case,
    address: several ? `${suite}/${totals.case}` : undefined,
    failing: failed > 0,
    note: [
      ...several ? [suite] : [],
      ...scoreFigures(totals),
      isOnlyScored(totals) ? plural(runs, "run") : `${passed}/${runs} runs passed`,
      ...routed_to_human > 0 ? [`${formatCount(routed_to_human)} routed to a human`] : [],
    ].join(" · "),
    figures: [
      latency_ms === null ? "" : `p50 ${roundMs(latency_ms.p50)}`,
      cost_usd === null ? "" : roundUsd(cost_usd),
    ],
  };
}
