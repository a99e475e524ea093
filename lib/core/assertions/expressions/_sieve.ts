/**
 * Finds the tests that rule an item out of a loop without evaluating its body. In a rule for each of
 * 10,000 calls, `before.calls.exists(c, c.args.id == it.args.id)` has 50 million rounds, and all but
 * a few are settled by one comparison.
 */

import type { ASTNode } from "./_cel.ts";

export type Sieve = Comparison | OwnTest;

/** A part of the body that reads only the item, and so is worked out once for each. */
interface OwnTest {
  readonly own: ASTNode;
  /** It rules out the items for which it has this value. */
  readonly settles: boolean;
}

/** An item is ruled out if what it has at `steps` is plainly not what is `wanted`. */
export interface Comparison {
  readonly steps: readonly string[];
  /** A path from a variable outside the loop. */
  readonly wanted: Chain;
  /** For `<` and the like, it is ruled out instead if the two are numbers of which this is false. */
  readonly keeps?: (own: number, wanted: number) => boolean;
}

const ORDERS: Readonly<Record<string, Comparison["keeps"]>> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

interface Chain {
  readonly variable: string;
  readonly steps: readonly string[];
}

/** The tests of `item` that each settle `node` as `outcome`, whatever errors its other parts have. */
export function sievesOf(
  node: ASTNode,
  item: string,
  outcome: boolean,
  isOwn: (node: ASTNode) => boolean,
): Sieve[] {
  if (isOwn(node)) return [{ own: node, settles: outcome }];
  if (node.op === "!_") return sievesOf(node.args, item, !outcome, isOwn);
  if (node.op === (outcome ? "||" : "&&")) {
    return (node.args as ASTNode[]).flatMap((part) => sievesOf(part, item, outcome, isOwn));
  }
  const order = ORDERS[node.op];
  if (!order && node.op !== (outcome ? "!=" : "==")) return [];
  const [left, right] = node.args as ASTNode[];
  return [[left, right], [right, left]].flatMap(([one, other]): Sieve[] => {
    const [own, outer] = [chainOf(one), chainOf(other)];
    const keeps = order &&
      ((a: number, b: number) => (one === left ? order(a, b) : order(b, a)) !== outcome);
    return own?.variable === item && outer && outer.variable !== item
      ? [{ steps: own.steps, wanted: outer, keeps }]
      : [];
  });
}

/** The names of the variables and types that a node reads. */
export function namesIn(node: unknown): string[] {
  if (Array.isArray(node)) return node.flatMap(namesIn);
  const { op, args } = Object(node) as Partial<ASTNode>;
  return op === "id" ? [args as string] : op === undefined || op === "value" ? [] : namesIn(args);
}

function chainOf(node: ASTNode): Chain | undefined {
  if (node.op === "id") return { variable: node.args, steps: [] };
  if (node.op !== ".") return undefined;
  const holder = chainOf(node.args[0]);
  return holder && { ...holder, steps: [...holder.steps, node.args[1]] };
}
