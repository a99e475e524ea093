/** The tree that both dialects parse to and both matchers run. Flags are resolved while parsing. */

export type Node =
  /** One character. `source` is a JavaScript pattern, under the `u` flag, for just that. */
  | { readonly type: "character"; readonly source: string }
  | { readonly type: "start" | "end" }
  | { readonly type: "sequence" | "choice"; readonly items: readonly Node[] }
  | Repeat
  /** A look-behind with a `width` steps back by it; one without is matched backwards. */
  | {
    readonly type: "look";
    readonly body: Node;
    readonly behind: boolean;
    readonly negated: boolean;
    readonly width?: number;
  }
  | { readonly type: "atomic"; readonly body: Node }
  | { readonly type: "capture"; readonly group: number; readonly body: Node }
  | { readonly type: "forget"; readonly group: number }
  | { readonly type: "reference"; readonly group: number; readonly fold?: (code: number) => number }
  | { readonly type: "conditional"; readonly group: number; readonly yes: Node; readonly no: Node };

export interface Repeat {
  readonly type: "repeat";
  readonly body: Node;
  readonly min: number;
  readonly max: number;
  readonly lazy: boolean;
  /** An optional round that matches nothing fails, as in ECMA-262. In Python it ends the repeat. */
  readonly refusesEmpty?: boolean;
}

/** A pattern is not valid. The message never quotes more of it than an escape or a name. */
export class PatternError extends Error {
  override name = "PatternError";
}

/** Groups may nest this deep, which is about where CPython runs out of stack. */
export const MAX_NESTING = 200;

export const EMPTY: Node = { type: "sequence", items: [] };
export const ANY: Node = { type: "character", source: "[^]" };

export function sequence(...items: Node[]): Node {
  return oneOrMany("sequence", items);
}

export function choice(...items: Node[]): Node {
  return oneOrMany("choice", items);
}

export function oneOrMany(type: "sequence" | "choice", items: readonly Node[]): Node {
  return items.length === 1 ? items[0] : { type, items };
}

export function ahead(body: Node, negated = false): Node {
  return { type: "look", body, behind: false, negated };
}

/** A look at the one character before this position. */
export function behind(body: Node, negated = false): Node {
  return { type: "look", body, behind: true, negated, width: 1 };
}

/** `\b`, or `\B` if negated, for the given word characters. */
export function boundary(word: Node, negated: boolean): Node {
  return choice(
    sequence(behind(word), ahead(word, !negated)),
    sequence(behind(word, true), ahead(word, negated)),
  );
}

export function children(node: Node): readonly Node[] {
  if ("items" in node) return node.items;
  if ("body" in node) return [node.body];
  return node.type === "conditional" ? [node.yes, node.no] : [];
}

export function someNode(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || children(node).some((child) => someNode(child, test));
}

export function hasGroup(tree: Node): boolean {
  return someNode(tree, ({ type }) => type === "capture");
}

/** Whether matching depends on what groups captured. */
export function readsGroups(tree: Node): boolean {
  return someNode(tree, ({ type }) => type === "reference" || type === "conditional");
}

/** The fewest and the most characters that a node can match. */
export type Width = readonly [min: number, max: number];

export function widthOf(node: Node, groups: readonly (Width | undefined)[] = []): Width {
  if (node.type === "character") return [1, 1];
  if (node.type === "look") return [0, 0];
  if (node.type === "reference") return groups[node.group] ?? [0, Infinity];
  const widths = children(node).map((child) => widthOf(child, groups));
  if (node.type === "repeat") {
    const [[min, max]] = widths;
    return [min * node.min, max === 0 || node.max === 0 ? 0 : max * node.max];
  }
  if (node.type === "choice" || node.type === "conditional") {
    return widths.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])]);
  }
  return widths.reduce((a, b) => [a[0] + b[0], a[1] + b[1]], [0, 0]);
}
