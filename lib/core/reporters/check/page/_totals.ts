/** The totals at the top of a report: the pass rate, and each suite's. */

import { formatCount, formatPercent, plural } from "../../../../base/text/wording.ts";
import type { Report, SuiteResult, Summary } from "../../../results/report.ts";
import { bars, legend, meter } from "../../page/bars.ts";
import type { Filter } from "../../page/list.ts";
import { type Content, type Markup, tag } from "../../page/markup.ts";
import { card, narrow, statusBadge, table } from "../../page/parts.ts";
import { failedFirst } from "../gates.ts";
import { summaryPhrases, trialPhrases } from "../phrases.ts";
import { formatScore, headlineOf, isOnlyScored, passIntervalPhrase } from "../scores.ts";

const STATUSES = ["passed", "failed", "errored", "skipped"] as const;
const MOST_RULES_IN_VIEW = 4;
const NO_RATE = "–";

function passRate({ passed, cases, skipped }: Summary): string {
  return cases === skipped ? NO_RATE : formatPercent(passed / (cases - skipped));
}

function statusMeter(summary: Summary): Markup {
  return meter(STATUSES.map((tone) => ({ tone, value: summary[tone] })), summary.cases);
}

/** The pass rate or, where the scores say it all, those. `rules` are the checks that did not hold. */
export function firstCard(report: Report, rules: readonly Filter[]): Markup {
  const { summary, suites } = report;
  const judged = summary.cases - summary.skipped;
  if (isOnlyScored(report)) {
    const scores = suites.flatMap(({ scores }) => scores).map((score) => {
      const measure = headlineOf(score);
      const text = `${score.name}: ${measure} ${formatScore(score.values[measure]!, measure)}`;
      const note = score.status === "failed" ? ", a minimum is not met" : "";
      return [score.limits.length > 0 ? score.status : "plain", text + note] as const;
    });
    return card("Cases", formatCount(judged), "scored", legend(scores), ruleChart(rules));
  }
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
      hasRate ? passRate(summary) : NO_RATE,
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
