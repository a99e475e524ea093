/** Text laid out in a terminal's columns, of which some characters take two and some none. */

import { printable } from "./printable.ts";

const WIDE =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/u;

/** One long name must not push every other row's figures off the screen. */
const WIDEST_COLUMN = 60;

export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const character of text) {
    width += /\p{Mn}/u.test(character) ? 0 : WIDE.test(character) ? 2 : 1;
  }
  return width;
}

/** A printable line for each row. The first column is set left, and the others as `rest` says. */
export function alignedRows(
  rows: readonly (readonly string[])[],
  rest: "left" | "right",
): string[] {
  const shown = rows.map((row) => row.map(printable));
  const widths = shown[0].map((_, column) =>
    Math.min(WIDEST_COLUMN, shown.reduce((most, row) => Math.max(most, widthOf(row[column])), 0))
  );
  return shown.map((row) =>
    row.map((cell, column) => {
      const padding = " ".repeat(Math.max(0, widths[column] - widthOf(cell)));
      return column > 0 && rest === "right" ? padding + cell : cell + padding;
    }).join("  ").trimEnd()
  );
}

/** Breaks a printable line, after a space where it can, and keeps its indentation. */
export function wrapLine(line: string, width: number): string[] {
  const indent = " ".repeat(Math.min(/^ */.exec(line)![0].length, width >> 1));
  const room = width - indent.length;
  const lines: string[] = [];
  let [current, used] = ["", 0];
  for (const word of line.slice(indent.length).match(/[^ ]+ ?| /g) ?? []) {
    for (const piece of widthOf(word) > room ? word : [word]) {
      if (used > 0 && used + widthOf(piece) > room) {
        lines.push(indent + current);
        [current, used] = ["", 0];
      }
      current += piece;
      used += widthOf(piece);
    }
  }
  return [...lines, indent + current];
}
