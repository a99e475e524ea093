/** Uses the runtime's own `RegExp` where the tree proves that it will finish soon. */

import { children, type Node, readsGroups, someNode } from "./tree.ts";

/** A pattern for the runtime, and the longest text that it may be given. */
export interface NativePattern {
  readonly regexp: RegExp;
  readonly longestText: number;
}

// Worst-case steps allowed: so many for any text, and so many more for each of its characters.
const STEPS_PER_TEXT = 2_000_000;
const STEPS_PER_CHARACTER = 200;
// A long pattern, such as a list of words, is allowed more: our own matcher pays for its length too.
const STEPS_PER_NODE = 20;

/** The same pattern as a `RegExp`, unless it uses something whose meaning would change. */
export function toNative(tree: Node): NativePattern | undefined {
  if (readsGroups(tree) || someNode(tree, ({ type }) => type === "atomic")) return undefined;
  const perCharacter = Math.max(STEPS_PER_CHARACTER, STEPS_PER_NODE * sizeOf(tree));
  const isSafe = (length: number) =>
    (length + 1) * costOf(tree, length, true).steps <= STEPS_PER_TEXT + perCharacter * length;
  let longestText = 0;
  while (longestText < 2 ** 30 && isSafe(2 * longestText + 1)) longestText = 2 * longestText + 1;
  return longestText === 0 ? undefined : { regexp: new RegExp(emit(tree), "gu"), longestText };
}

function sizeOf(node: Node): number {
  return children(node).reduce((size, child) => size + sizeOf(child), 1);
}

function emit(node: Node): string {
  const parts = children(node).map(emit);
  switch (node.type) {
    case "character":
      return node.source;
    case "start":
      return "^";
    case "end":
      return "$";
    case "choice":
      return `(?:${parts.join("|")})`;
    case "look":
      return `(?${node.behind ? "<" : ""}${node.negated ? "!" : "="}${parts[0]})`;
    case "repeat": {
      const max = node.max === Infinity ? "" : node.max;
      return `(?:${parts[0]}){${node.min},${max}}${node.lazy ? "?" : ""}`;
    }
    default:
      return parts.join("");
  }
}

/** Upper bounds for one starting position: the ways a node can match, and the steps to try all. */
interface Cost {
  readonly ways: number;
  readonly steps: number;
}

/** `last` says that nothing follows the node, so that the first way it matches ends the search. */
function costOf(node: Node, length: number, last: boolean): Cost {
  if (node.type === "repeat") {
    const round = costOf(node.body, length, false);
    if (last && node.body.type === "character") return { ways: 1, steps: node.min + 1 };
    const rounds = Math.min(node.max, node.min + length);
    const paths = round.ways ** rounds;
    return { ways: (rounds - node.min + 1) * paths, steps: (rounds + 1) * paths * round.steps };
  }
  if (node.type === "look") {
    // A look-behind is matched from its end, where the order of factors is the reverse.
    const { ways, steps } = costOf(node.body, length, false);
    return { ways: 1, steps: node.behind ? ways * steps : steps };
  }
  const parts = children(node);
  let [ways, steps] = [node.type === "choice" ? 0 : 1, 1];
  parts.forEach((part, index) => {
    if (node.type === "choice") {
      const branch = costOf(part, length, last);
      [ways, steps] = [ways + branch.ways, steps + branch.steps];
    } else {
      const item = costOf(part, length, last && index === parts.length - 1);
      [ways, steps] = [ways * item.ways, steps + ways * item.steps];
    }
  });
  return { ways, steps };
}
