/** The totals at the top of a report: the scores, the pass rate, and each suite's. */

import { formatCount, formatPercent, plural } from "../../../../base/text/wording.ts";
import type { Report, SuiteResult, Summary } from "../../../results/report.ts";
import { bars, legend, meter } from "../../page/bars.ts";
import type { Filter } from "../../page/list.ts";
import { type Content, type Markup, tag } from "../../page/markup.ts";
import { card, narrow, statusBadge, table } from "../../page/parts.ts";
import { failedFirst } from "../gates.ts";
import { summaryPhrases, trialPhrases } from "../phrases.ts";
import { formatScore, headlineOf, isOnlyScored, NO_FIGURE, passIntervalPhrase } from "../scores.ts";

const STATUSES = ["passed", "failed", "errored", "skipped"] as const;
const MOST_RULES_IN_VIEW = 4;

function passRate({ passed, cases, skipped }: Summary): string {
  return cases === skipped ? NO_FIGURE : formatPercent(passed / (cases - skipped));
}

function statusMeter(summary: Summary): Markup {
  return meter(STATUSES.map((tone) => ({ tone, value: summary[tone] })), summary.cases);
}

/** The scores, and the pass rate unless they say it all. `rules` are the checks that did not hold. */
export function firstCards(report: Report, rules: readonly Filter[]): Content {
  if (isOnlyScored(report)) return scoreCard(report, ruleChart(rules));
  return [scoreCard(report), passRateCard(report.summary, rules)];
}

/** A bar for each score of each suite or model; nothing if there is none. */
function scoreCard({ suites }: Report, more?: Content): Markup | undefined {
  const all = suites.flatMap(({ suite, model, scores }) =>
    scores.map((score) => {
      const [measure, owner] = [headlineOf(score), suites.length > 1 ? model ?? suite : undefined];
      const value = score.values[measure]!;
      const label = [owner, (!owner || scores.length > 1) && score.name].filter(Boolean).join(
        " · ",
      );
      const tone = score.limits.length > 0 ? score.status : "plain" as const;
      return { label, tone, value, text: formatScore(value, measure), measure, name: score.name };
    })
  );
  if (all.length === 0) return undefined;
  // Models have the same scores, and the best of them leads.
  const rivals = suites[0].model === undefined
    ? []
    : all.filter(({ name }) => name === all[0].name);
  const first = rivals.reduce((best, each) => each.value > best.value ? each : best, all[0]);
  const whole = Math.max(1, ...all.map(({ value }) => value));
  return card(
    "Score",
    first.text,
    `${first.measure} · ${first.label}`,
    all.length > 1 ? bars(all, whole) : meter(all, whole),
    all.some(({ tone }) => tone === "failed") && legend([["failed", "a minimum is not met"]]),
    more,
  );
}

function passRateCard(summary: Summary, rules: readonly Filter[]): Markup {
  const judged = summary.cases - summary.skipped;
  const present = STATUSES.filter((status) => summary[status] > 0);
  return card(
    "Pass rate",
    passRate(summary),
    `of ${plural(judged, "case")}`,
    judged > 0 && tag("small", passIntervalPhrase(summary)),
    statusMeter(summary),
    legend(present.map((status) => [status, `${formatCount(summary[status])} ${status}`])),
    ruleChart(rules),
  );
}

function ruleChart(rules: readonly Filter[]): Content {
  if (rules.length === 0) return undefined;
  const all = rules.map(({ label, count }) => (
    { label, tone: "plain" as const, value: count, text: plural(count, "case") }
  ));
  const rest = all.slice(MOST_RULES_IN_VIEW);
  return [
    tag("h3", "Checks that did not hold"),
    bars(all.slice(0, MOST_RULES_IN_VIEW)),
    rest.length > 0 &&
    tag("details", tag("summary", plural(rest.length, "more check")), bars(rest, all[0].value)),
  ];
}

export function suiteTable(suites: readonly SuiteResult[]): Markup | undefined {
  const rows = failedFirst(suites).map((result) => {
    const { status, suite, file, summary, skip } = result;
    const totals = skip ?? [...summaryPhrases(result), ...trialPhrases(result)].join(" · ");
    const hasRate = !isOnlyScored(result);
    return [
      statusBadge(status),
      [`${suite} `, tag("small", file), narrow(totals)],
      hasRate ? passRate(summary) : NO_FIGURE,
      hasRate && statusMeter(summary),
      totals,
    ];
  });
  return table(
    "Suites",
    ["Result:result", "Suite:name", "Pass rate:number", "Cases:gauge", "Totals:minor:remark"],
    rows,
  );
}
