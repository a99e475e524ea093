/** How the nodes of a schema are linked, and what can be learnt of them before any value is seen. */

import type { Json, Pointer } from "../../../base/json/value.ts";
import type { Pattern } from "../../../base/regex/pattern.ts";
import type { Draft } from "./_dialect.ts";
import type { Node } from "./_visit.ts";

/** Where a reference leads, once all the documents are read. */
export interface Link {
  target?: Node;
  /** The dynamic anchor that takes the target's place, if one is in scope. */
  anchor?: string;
}

/** How an evaluation takes a number or a boolean against its own text, such as 500 against "500". */
export interface OwnText {
  /** As the same value, which the standard does not. */
  isSame: boolean;
  /** Some keyword has met such a pair, and would have come out the other way. */
  mattered: boolean;
}

/** What a keyword can know and ask for while it is being built. */
export interface Site {
  readonly node: Node;
  readonly draft: Draft;
  readonly assertsFormats: boolean;
  readonly ownText: OwnText;
  /** The known keywords of the schema whose values have the right form. */
  readonly settings: Readonly<Record<string, Json | undefined>>;
  /** The subschema at `steps`, to be applied to members of the value. */
  below(...steps: Pointer): Node;
  /** The subschema at `steps`, to be applied to the value itself. */
  inPlace(...steps: Pointer): Node;
  link(keyword: string, reference: string): Link;
  /** Compiles the pattern at `steps`, or notes why it cannot. */
  pattern(source: string, steps: Pointer): Pattern | undefined;
}

/** Makes whatever a tracking node applies in place track too. */
export function spreadTracking(nodes: readonly Node[]): void {
  const tracking = new Set(nodes.filter((node) => node.tracks));
  for (const node of tracking) {
    node.tracks = true;
    for (const edge of node.inPlace) tracking.add(edge.node);
  }
}

/** The references that lead back to themselves without going deeper into the value. */
export function endlessReferences(nodes: readonly Node[]): { node: Node; keyword: string }[] {
  const endless = new Map<Node, string>();
  const states = new Map<Node, "open" | "done">();
  for (const start of nodes) {
    const trail = states.has(start) ? [] : [{ node: start, taken: 0, keyword: "" }];
    while (trail.length > 0) {
      const last = trail.at(-1)!;
      const edge = last.node.inPlace[last.taken++];
      states.set(last.node, edge ? "open" : "done");
      if (!edge) {
        trail.pop();
        continue;
      }
      last.keyword = edge.keyword;
      if (!states.has(edge.node)) trail.push({ node: edge.node, taken: 0, keyword: "" });
      else if (states.get(edge.node) === "open") {
        // Nesting alone cannot loop, so every loop holds a reference.
        const reference = trail.findLast(({ keyword }) => keyword.startsWith("$"))!;
        endless.set(reference.node, reference.keyword);
      }
    }
  }
  return [...endless].map(([node, keyword]) => ({ node, keyword }));
}
