/** The history for a pull request or a job summary. */

import { codeBlock, inlineText, tableRow } from "../../../core/reporters/markdown.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import type { History } from "../results.ts";
import { drawDamaged } from "./damaged.ts";
import { headlinePhrases, overview, tables } from "./phrases.ts";

export function* markdownHistory(history: History, { verbose }: RenderOptions): Generator<string> {
  yield `## ${headlinePhrases(history).join(" · ")}\n\n`;
  for (const [label, text] of overview(history)) yield `- **${label}:** ${text}\n`;
  for (const { title, columns, rows, omission } of tables(history, verbose)) {
    const alignment = columns.map((_, column) => column === 0 ? "---" : "--:");
    yield `\n### ${title}\n\n${tableRow(columns)}${tableRow(alignment)}`;
    for (const [name, ...figures] of rows) yield tableRow([inlineText(name), ...figures]);
    if (omission) yield `\n${omission}\n`;
  }
  if (history.damaged.length > 0) {
    yield `\n### Damaged files\n\n${codeBlock(drawDamaged(history.damaged, { verbose }))}`;
  }
}
