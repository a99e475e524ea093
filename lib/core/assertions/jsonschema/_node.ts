/** The graph that a schema compiles to, and what can be learnt from it before any value is seen. */

import type { Json, Pointer } from "../../../base/json/value.ts";
import type { Pattern } from "../../../base/regex/pattern.ts";
import type { Draft } from "./_dialect.ts";
import type { Visit } from "./_visit.ts";

/** A keyword that judges a value without the help of a subschema. */
export interface Assertion {
  holds(value: Json): boolean;
  /** Tells the visit what is wrong with a value for which it does not hold. */
  explain(visit: Visit): void;
}

/**
 * A keyword that applies subschemas. It yields a visit for each and is sent the finished visit, so
 * that a deep value does not use up the call stack.
 */
export type Applicator = (visit: Visit) => Generator<Visit, void, Visit>;

/** A file, or an entry of `schemas`. */
export interface SchemaDocument {
  /** Absent for the root document. */
  readonly uri?: string;
  readonly content: Json;
  /** The subschemas by their pointers, written as JSON. */
  readonly nodes: Map<string, Node>;
}

/** A document or a subschema with an `$id`: what a URI names, and where anchors are unique. */
export interface Resource {
  readonly uri: string;
  readonly document: SchemaDocument;
  readonly at: Pointer;
  readonly anchors: Map<string, Node>;
  /** `$recursiveAnchor` is the dynamic anchor with an empty name. */
  readonly dynamicAnchors: Map<string, Node>;
}

/** One schema or subschema. */
export class Node {
  readonly assertions: Assertion[] = [];
  readonly applicators: Applicator[] = [];
  /** The subschemas that may be applied to the very same value, and the keyword that does it. */
  readonly inPlace: { readonly keyword: string; readonly node: Node }[] = [];
  /** What `const` or `enum` allows. */
  allowed?: readonly Json[] = undefined;
  /** How many keywords apply it. With more than one, it could meet one value many times. */
  uses = 0;
  /** An `unevaluated` keyword needs to know which members it evaluated. */
  tracks = false;

  /** An `$id` replaces `resource` while the schema is being read. */
  constructor(public resource: Resource, readonly at: Pointer) {}

  /** Whether the value is valid, if that is known without applying a subschema. */
  plainlyAccepts(value: Json): boolean {
    return this.applicators.length === 0 && this.holds(value);
  }

  /** Whether all of its assertions hold. */
  holds(value: Json): boolean {
    const { assertions } = this;
    for (let index = 0; index < assertions.length; index++) {
      if (!assertions[index].holds(value)) return false;
    }
    return true;
  }
}

/** Where a reference leads, once all the documents are read. */
export interface Link {
  target?: Node;
  /** The dynamic anchor that takes the target's place, if one is in scope. */
  anchor?: string;
}

/** What a keyword can know and ask for while it is being built. */
export interface Site {
  readonly node: Node;
  readonly draft: Draft;
  readonly assertsFormats: boolean;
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
