/**
 * The history for a terminal:
 *
 * ```text
 * AgentProof report · 40 runs · 90% passed · 15% routed to a human
 *
 * Passed   36 (90%)
 * ```
 */

import { painter } from "../../../core/reporters/color.ts";
import type { RenderOptions } from "../../../core/reporters/reporter.ts";
import { tableLines } from "../../../core/reporters/table.ts";
import type { History } from "../results.ts";
import { drawDamaged } from "./damaged.ts";
import { headlinePhrases, overview, tables } from "./phrases.ts";

export function* textHistory(history: History, options: RenderOptions): Generator<string> {
  const paint = painter(options.color);
  const [title, ...phrases] = headlinePhrases(history);
  yield `${[paint("bold", title), ...phrases].join(" · ")}\n\n`;
  for (const [label, text] of overview(history)) yield `${label.padEnd(9)}${text}\n`;
  for (const table of tables(history, options.verbose)) {
    const [heading, ...lines] = tableLines(table);
    yield `\n${paint("bold", heading)}\n`;
    for (const line of lines) yield `${line}\n`;
  }
  if (history.damaged.length > 0) yield `\n${drawDamaged(history.damaged, options)}`;
}
