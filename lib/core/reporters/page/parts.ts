/** The small parts that the pages share: badges, cards, tables and budgets. */

import { formatCount } from "../../../base/text/wording.ts";
import type { BudgetResult } from "../../results/report.ts";
import { formatMeasure } from "../../results/units.ts";
import type { Table } from "../blocks.ts";
import { budgetName, failedFirst } from "../check/gates.ts";
import type { Grade } from "../check/marks.ts";
import { contributorsPhrase, STATUS_WORDS } from "../check/phrases.ts";
import { meter, type Tone } from "./bars.ts";
import { type Content, type Markup, tag } from "./markup.ts";

/** Whole milliseconds, which are all that a chart or a row has room for. */
export function roundMs(milliseconds: number): string {
  const rounded = milliseconds < 10
    ? Number(milliseconds.toPrecision(2))
    : Math.round(milliseconds);
  return `${formatCount(rounded)} ms`;
}

export function badge(tone: Tone, word: string): Markup {
  return tag(`span.badge.${tone}`, word);
}

export function statusBadge(grade: Grade): Markup {
  const tone = grade === "right" ? "passed" : grade === "wrong" ? "warned" : grade;
  return badge(tone === "scored" ? "plain" : tone, STATUS_WORDS[grade]);
}

export function totalsCard(rows: readonly (readonly [label: string, text: string])[]): Markup {
  const pairs = rows.map(([label, text]) => tag("div", tag("dt", label), tag("dd", text)));
  return tag("dl.card.totals", pairs);
}

/** A headline figure over its chart. */
export function card(title: string, figure: string, caption: string, ...chart: Content[]): Markup {
  const headline = tag("p.headline", tag("strong", figure), " ", tag("span", caption));
  return tag("section.card", tag("h2", title), headline, chart);
}

/** A heading, and after each `:` a class for its cells, such as `Limit:number`; or those as a list. */
type Column = string | readonly string[];

/** A titled table; nothing if it has no rows. A phone leaves out `gauge` and `minor` columns. */
export function table(
  title: string,
  columns: readonly Column[],
  rows: readonly (readonly Content[])[],
): Markup | undefined {
  if (rows.length === 0) return undefined;
  const heads = columns.map((column) => typeof column === "string" ? column.split(":") : column);
  const cell = (name: string, at: number, content: Content) =>
    tag([name, ...heads[at].slice(1)].join("."), content);
  const grid = tag(
    "table",
    tag("thead", tag("tr", heads.map(([heading], at) => cell("th", at, heading)))),
    tag("tbody", rows.map((row) => tag("tr", row.map((content, at) => cell("td", at, content))))),
  );
  return tag("section", tag("h2", title), tag("div.table", grid));
}

/** What a narrow window shows in place of a `minor` column that the reader cannot do without. */
export function narrow(text: string): Markup {
  return tag("small.narrow", " ", text);
}

/** A table that all the formats share, under a title. */
export function figureTable(
  { title = "", columns, rows, omission }: Omit<Table, "rows"> & {
    readonly rows: readonly (readonly Content[])[];
  },
): Content {
  const kinds = columns.map((heading, at) => [heading, at === 0 ? "name" : "number"]);
  return [table(title, kinds, rows), omission && tag("p.note", omission)];
}

/** Budgets against their limits, the broken ones first. `suite` names one's suite among several. */
export function budgetTable(
  budgets: readonly (BudgetResult & { readonly suite?: string })[],
): Markup | undefined {
  const rows = failedFirst(budgets).map((budget) => {
    const { suite, status, value, limit, unit, message } = budget;
    const most = unit === "share" ? 1 : Math.max(value ?? 0, limit) * 1.05;
    const reason = value === null ? message : contributorsPhrase(budget);
    return [
      statusBadge(status),
      [`${budgetName(budget)} `, suite !== undefined && tag("small", suite), narrow(reason)],
      value === null ? "unknown" : formatMeasure(value, unit),
      formatMeasure(limit, unit),
      meter([{ tone: status, value: value ?? 0 }], most, limit),
      reason,
    ];
  });
  return table("Budgets", [
    "Result:result",
    "Budget:name",
    "Measured:number",
    "Limit:number",
    "Against the limit:gauge",
    "Cases that weigh most:minor:remark",
  ], rows);
}
