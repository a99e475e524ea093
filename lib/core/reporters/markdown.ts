/** Markdown in which users' text stays text: no links, mentions, HTML or broken tables. */

import { printable } from "../../base/text/printable.ts";

/** Words, with underscores only inside them, and punctuation that means nothing to Markdown. */
const INERT =
  /^(?!.*www\.)[\p{L}\p{N}](?:[\p{L}\p{N} ,.%/'-]|(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}]))*$/iu;

function longerFence(text: string, shortest: number): string {
  let length = shortest;
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}

/** Text for a heading, a sentence or a table cell: as it is if that is safe, else in a code span. */
export function inlineText(text: string): string {
  if (text === "" || (text.length < 500 && INERT.test(text))) return text;
  // A table splits at a bar even within a code span, and renderers disagree on `\\|`.
  const shown = printable(text).replaceAll("|", "\\u007c");
  const fence = longerFence(shown, 1);
  const padding = fence.length > 1 ? " " : "";
  return fence + padding + shown + padding + fence;
}

/** A fenced block that its contents, which are printable lines, cannot close. */
export function codeBlock(lines: string, language = "text"): string {
  const fence = longerFence(lines, 3);
  return `${fence}${language}\n${lines}${fence}\n`;
}

/** A table row of cells that are already Markdown. */
export function tableRow(cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |\n`;
}

export function tableHead(titles: readonly string[]): string {
  return tableRow(titles) + tableRow(titles.map(() => "---"));
}
