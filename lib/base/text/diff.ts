/** A short line-by-line diff of two texts. */

import { plural, truncate } from "./wording.ts";

const CONTEXT_LINES = 2;
const MOST_LINES = 24;
const MOST_ADDED = 8;
const LINE_WIDTH = 100;
/** Past this many pairs of lines, the changed middle is shown as removed and added whole. */
const MOST_PAIRS = 250_000;

/** A line that is on both sides, or only in the first, or only in the second. */
export interface Edit {
  readonly mark: " " | "-" | "+";
  readonly line: string;
}

/** How many items or code units two sequences share at their start. */
export function commonPrefix<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  let length = 0;
  while (length < a.length && length < b.length && a[length] === b[length]) length++;
  return length;
}

/** A line's worth of `text` in which `offset` can be seen. */
export function excerpt(text: string, offset: number): string {
  if (text.length <= LINE_WIDTH || offset < LINE_WIDTH / 2) return truncate(text, LINE_WIDTH);
  const rest = text.slice(offset - LINE_WIDTH / 4).replace(/^[\udc00-\udfff]/, "");
  return `…${truncate(rest, LINE_WIDTH - 1)}`;
}

/** Lines that open with `-` (only in `before`), `+` (only in `after`) or a space. */
export function diffLines(before: string, after: string): string[] {
  const edits = editsBetween(before.split("\n"), after.split("\n"));
  // A long line is cut where it parts from the line on the other side that it is most like.
  return nearChanges(edits, ({ mark, line }) => {
    const rivals = mark === " " ? [] : edits
      .filter((other) => other.mark !== " " && other.mark !== mark && other.line !== line);
    return excerpt(
      line,
      rivals.reduce((most, other) => Math.max(most, commonPrefix(line, other.line)), 0),
    );
  });
}

/** The first changes and the lines around them, each after its mark and as `cut` gives it. */
export function nearChanges(
  edits: readonly Edit[],
  cut: (edit: Edit) => string = ({ line }) => line,
): string[] {
  const isNearChange = (index: number) =>
    edits.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1)
      .some(({ mark }) => mark !== " ");
  const lines: string[] = [];
  for (const [index, edit] of edits.entries()) {
    if (!isNearChange(index)) {
      if (lines.at(-1) !== "  …") lines.push("  …");
    } else if (lines.length < MOST_LINES) {
      lines.push(`${edit.mark} ${cut(edit)}`);
    } else {
      const unseen = edits.slice(index).filter(({ mark }) => mark !== " ");
      // What was removed says little without what took its place.
      const added = lines.findLast((line) => /^[-+]/.test(line))?.[0] === "-"
        ? unseen.filter(({ mark }) => mark === "+").slice(0, MOST_ADDED)
        : [];
      if (added.length > 0 && added[0] !== edit) lines.push("  …");
      lines.push(...added.map((each) => `+ ${cut(each)}`));
      const left = unseen.length - added.length;
      if (left > 0) lines.push(`  … and ${plural(left, "more changed line")}`);
      break;
    }
  }
  return lines;
}

export function editsBetween(before: string[], after: string[]): Edit[] {
  const marked = (mark: Edit["mark"], lines: string[]) => lines.map((line) => ({ mark, line }));
  const head = commonPrefix(before, after);
  const tail = commonPrefix(before.slice(head).reverse(), after.slice(head).reverse());
  const [a, b] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  return [
    ...marked(" ", before.slice(0, head)),
    ...a.length * b.length > MOST_PAIRS
      ? [...marked("-", a), ...marked("+", b)]
      : fewestEdits(a, b),
    ...marked(" ", before.slice(before.length - tail)),
  ];
}

/** By the longest common subsequence. */
function fewestEdits(a: string[], b: string[]): Edit[] {
  const width = b.length + 1;
  const common = new Uint32Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      const at = i * width + j;
      common[at] = a[i] === b[j]
        ? common[at + width + 1] + 1
        : Math.max(common[at + width], common[at + 1]);
    }
  }
  const edits: Edit[] = [];
  for (let i = 0, j = 0; i < a.length || j < b.length;) {
    const at = i * width + j;
    if (a[i] === b[j]) {
      edits.push({ mark: " ", line: a[i++] });
      j++;
    } else if (j === b.length || (i < a.length && common[at + width] >= common[at + 1])) {
      edits.push({ mark: "-", line: a[i++] });
    } else edits.push({ mark: "+", line: b[j++] });
  }
  return edits;
}
