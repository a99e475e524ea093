/** Scores on a page: their limits, and for each one its classes and its confusion matrix. */

import { formatCount } from "../../../../base/text/wording.ts";
import type { ScoreResult } from "../../../results/scores.ts";
import { meter } from "../../page/bars.ts";
import { type Content, element, type Markup, tag } from "../../page/markup.ts";
import { card, figureTable, statusBadge, table } from "../../page/parts.ts";
import { failedFirst } from "../gates.ts";
import {
  classesToList,
  classTable,
  confusionPhrases,
  formatScore,
  headlineOf,
  limitFigures,
  measureName,
  scorePhrases,
} from "../scores.ts";
import { type Answers, columnName } from "./_answers.ts";

/** `suite` names a score's suite among several. */
type ShownScore = ScoreResult & { readonly suite?: string };

/** How many shades a cell of the matrix may have. */
const SHADES = 4;

/** Every minimum against what was measured, the broken ones first. */
export function scoreLimitTable(scores: readonly ShownScore[]): Markup | undefined {
  const limits = scores.flatMap((score) => score.limits.map((limit) => ({ ...limit, score })));
  const rows = failedFirst(limits).map((limit) => {
    const { score: { name, by, suite }, status, value, min, message } = limit;
    const most = by === "value" ? Math.max(value ?? 0, min) * 1.05 : 1;
    return [
      statusBadge(status),
      [`${name} `, suite !== undefined && tag("small", suite)],
      value === null ? message : measureName(limit),
      ...limitFigures(limit),
      min >= 0 && meter([{ tone: status, value: value ?? 0 }], most, min),
    ];
  });
  return table("Scores", [
    "Result:result",
    "Score:name",
    "Measure",
    "Measured:number",
    "Minimum:number",
    "Against the minimum:gauge",
  ], rows);
}

/** What a score came to, and where it went wrong. With `answers`, a cell leads to its cases. */
export function scoreSections(score: ShownScore, verbose?: boolean, answers?: Answers): Content {
  const name = score.suite === undefined ? score.name : `${score.name} in ${score.suite}`;
  const measure = headlineOf(score);
  const confusions = confusionPhrases(score.confusions, verbose);
  const summary = card(
    `Score ${name}`,
    formatScore(score.values[measure]!, measure),
    measure,
    tag("small", scorePhrases(score).slice(1).join(" · ")),
    confusions.length > 0 &&
      [
        tag("h3", "Commonest confusions"),
        tag("ul.confusions", confusions.map((each) => tag("li", each))),
      ],
  );
  return [
    tag("div.cards.score", summary, confusionMatrix(score, answers)),
    figureTable({ title: `Classes of ${name}`, ...classTable(score, verbose) }),
  ];
}

/** A row for each listed class. Even `--verbose` adds none, since the cells grow by the square. */
function confusionMatrix(score: ShownScore, answers?: Answers): Markup | undefined {
  const { confusion, classes = [], unanswered } = score;
  if (!confusion?.length) return undefined;
  const listed = new Set(classesToList(score).shown);
  const drawn = classes.flatMap((each, index) => listed.has(each) ? index : []);
  const isWhole = drawn.length === classes.length;
  const sum = (counts: readonly number[]) => counts.reduce((a, b) => a + b, 0);
  const heading = (scope: string, text: string) =>
    element("th", { scope, title: text }, tag("span", text));
  const given = [
    ...drawn.map((index) => classes[index].label),
    ...isWhole ? [] : [undefined],
    ...unanswered > 0 ? [null] : [],
  ];
  const rows = drawn.filter((row) => classes[row].expected > 0).map((row) => {
    const { label, expected } = classes[row];
    const [counts, answered] = [drawn.map((column) => confusion[row][column]), sum(confusion[row])];
    const cells = [
      ...counts,
      ...isWhole ? [] : [answered - sum(counts)],
      ...unanswered > 0 ? [expected - answered] : [],
    ].map((count, at) => {
      const tone = drawn[at] === row ? "passed" : "failed";
      const cell = answers?.button(score, label, given[at], count) ?? formatCount(count);
      return tag(`td.${tone}.shade${Math.ceil(SHADES * count / expected)}`, cell);
    });
    return tag("tr", heading("row", label), cells);
  });
  const columns = given.map(columnName);
  const grid = tag(
    columns.length > 5 ? "table.matrix.dense" : "table.matrix",
    tag("thead", tag("tr", tag("td"), columns.map((text) => heading("col", text)))),
    tag("tbody", rows),
  );
  const part = isWhole ? "" : ` It shows ${drawn.length} of ${formatCount(classes.length)} labels.`;
  return tag(
    "section.card",
    tag("h2", "Confusion matrix"),
    tag("small", `Rows are the expected labels, and columns the answers.${part}`),
    tag("div.scroll", grid),
  );
}
