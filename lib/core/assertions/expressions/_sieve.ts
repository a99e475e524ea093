/**
 * Finds the tests that rule an item out of a loop without evaluating its body. In a rule for each of
 * 10,000 calls, `before.calls.exists(c, c.args.id == it.args.id)` has 50 million rounds, and all but
 * a few are settled by one comparison.
 */

import type { Json } from "../../../base/json/value.ts";
import type { ASTNode } from "./_cel.ts";

/** An item is ruled out if what it has at `steps` is plainly not what is `wanted`. */
export interface Sieve {
  readonly steps: readonly string[];
  /** A literal, a path from a variable outside the loop, or just that the key is there. */
  readonly wanted: { readonly value: Json } | Chain | "present";
}

interface Chain {
  readonly variable: string;
  readonly steps: readonly string[];
}

/** The tests of `item` that each settle `node` as `outcome`, whatever errors its other parts have. */
export function sievesOf(node: ASTNode, item: string, outcome: boolean): Sieve[] {
  if (node.op === "!_") return sievesOf(node.args, item, !outcome);
  if (node.op === (outcome ? "||" : "&&")) {
    return (node.args as ASTNode[]).flatMap((part) => sievesOf(part, item, outcome));
  }
  if (node.op === "call" && node.args[0] === "has" && node.args[1].length === 1 && !outcome) {
    const own = chainOf(node.args[1][0]);
    return own?.variable === item ? [{ steps: own.steps, wanted: "present" }] : [];
  }
  if (node.op !== (outcome ? "!=" : "==")) return [];
  const [left, right] = node.args as ASTNode[];
  return [[left, right], [right, left]].flatMap(([one, other]): Sieve[] => {
    const [own, outer] = [chainOf(one), chainOf(other)];
    if (own?.variable !== item || outer?.variable === item) return [];
    const wanted = other.op === "value" ? { value: other.args as Json } : outer;
    return wanted ? [{ steps: own.steps, wanted }] : [];
  });
}

function chainOf(node: ASTNode): Chain | undefined {
  if (node.op === "id") return { variable: node.args, steps: [] };
  if (node.op !== ".") return undefined;
  const holder = chainOf(node.args[0]);
  return holder && { ...holder, steps: [...holder.steps, node.args[1]] };
}
