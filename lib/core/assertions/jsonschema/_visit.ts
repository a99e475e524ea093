/** A compiled schema, and its visit to a value: on a stack of its own, and each pair at most once. */

import type { Json, Pointer } from "../../../base/json/value.ts";

/** A keyword that judges a value without the help of a subschema. */
export interface Constraint {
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
  readonly assertions: Constraint[] = [];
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

/** A key or an index. */
export type Member = string | number;

/** A keyword that the visited value, or its member at `step`, does not satisfy. */
export interface Breach {
  readonly keyword: string;
  readonly message: string;
  readonly step?: Member;
  readonly note?: string;
  /** The schema is `false`, so the fault lies with all of it and not with a keyword inside. */
  readonly ofSchema?: boolean;
}

/** A subschema that the visited value, or its member at `step`, does not satisfy. */
export interface Cause {
  readonly visit: Visit;
  readonly step?: Member;
  readonly note?: string;
  /** It was the member's name that was judged. */
  readonly ofName?: boolean;
}

/** Why a visit failed, with what is needed to say how near it came. */
export class Account {
  readonly reasons: (Breach | Cause)[] = [];
  /** The faults in the value itself, missing and unwanted keys among them. */
  ownFaults = 0;
  /** The faults at any depth. */
  faults = 0;
  /** The types that were wanted, if the value is of another. */
  wantedTypes?: readonly string[];
  /** The values that were wanted, if the value is none of them. */
  wantedValues?: readonly Json[];
  /** What `const` or `enum` allows, whether or not the value is among them. */
  allowed?: readonly Json[];
  /** The members under a `const` or `enum`, which may tell the branches of a union apart. */
  tags?: Map<Member, Account>;
}

/** The dynamic anchors in force during one evaluation, and the verdicts reached under them. */
class Scope {
  #inner?: Map<Resource, Scope>;
  #finished?: Map<Node, Map<Json, Visit>>;

  constructor(readonly anchors?: ReadonlyMap<string, Node>) {}

  /** The outermost anchor of a name wins, so entering a resource again changes nothing. */
  enter(resource: Resource): Scope {
    if (resource.dynamicAnchors.size === 0) return this;
    let scope = this.#inner?.get(resource);
    if (!scope) {
      const anchors = new Map([...resource.dynamicAnchors, ...this.anchors ?? []]);
      scope = anchors.size === this.anchors?.size ? this : new Scope(anchors);
      (this.#inner ??= new Map()).set(resource, scope);
    }
    return scope;
  }

  /** The earlier visit of the same node to the same value. Without one, this becomes it. */
  recall(visit: Visit): Visit | undefined {
    let visits = (this.#finished ??= new Map()).get(visit.node);
    if (!visits) this.#finished.set(visit.node, visits = new Map());
    const earlier = visits.get(visit.value);
    if (!earlier) visits.set(visit.value, visit);
    return earlier;
  }
}

/** One node applied to one value. */
export class Visit {
  failed = false;
  /** The members that were evaluated, if the node tracks them. */
  readonly evaluated: Set<Member> | undefined;
  /** Kept only in a thorough evaluation. Any other stops at the first fault. */
  readonly account: Account | undefined;
  readonly scope: Scope;
  #applied = 0;
  #running: Generator<Visit, void, Visit> | undefined;
  #awaited: Visit | undefined;

  constructor(
    readonly node: Node,
    readonly value: Json,
    scope: Scope,
    thorough: boolean,
    /** Whether its failure is also the failure of the visit that asked for it. */
    readonly binding = false,
    readonly step?: Member,
  ) {
    this.scope = scope.enter(node.resource);
    this.evaluated = node.tracks ? new Set() : undefined;
    this.account = thorough ? new Account() : undefined;
  }

  /** Marks a member as evaluated, and tells whether it takes a visit to judge it. */
  reaches(node: Node, member: Json, step: Member): boolean {
    this.evaluated?.add(step);
    return this.account !== undefined || !node.plainlyAccepts(member);
  }

  /** A visit that must pass, to the member at `step`. */
  member(node: Node, member: Json, step: Member): Visit {
    return new Visit(node, member, this.scope, this.account !== undefined, true, step);
  }

  /** A visit that must pass, to the same value. */
  also(node: Node): Visit {
    return new Visit(node, this.value, this.scope, this.account !== undefined, true);
  }

  /** A visit whose verdict is for the caller to weigh. */
  attempt(node: Node, value: Json = this.value): Visit {
    return new Visit(node, value, this.scope, this.account !== undefined);
  }

  /** Fails for a reason of its own. */
  reject(breach: Breach): void {
    this.failed = true;
    if (!this.account) return;
    this.account.reasons.push(breach);
    this.account.ownFaults++;
    this.account.faults++;
  }

  /**
   * Takes on the verdict of a finished visit. What a failed one evaluated counts too: this visit
   * fails either way, and its members should not be called unevaluated as well.
   */
  adopt(visit: Visit, step?: Member, remarks?: Pick<Cause, "note" | "ofName">): void {
    this.failed ||= visit.failed;
    if (step === undefined) this.shareEvaluated(visit);
    const ours = this.account;
    const theirs = visit.account;
    if (!ours || !theirs) return;
    if (visit.failed) ours.reasons.push({ visit, step, ...remarks });
    ours.faults += theirs.faults;
    if (step === undefined) {
      ours.ownFaults += theirs.ownFaults;
      ours.wantedTypes ??= theirs.wantedTypes;
      ours.wantedValues ??= theirs.wantedValues;
      ours.allowed ??= theirs.allowed;
      for (const [key, tag] of theirs.tags ?? []) (ours.tags ??= new Map()).set(key, tag);
    } else if (theirs.allowed && !remarks?.ofName) (ours.tags ??= new Map()).set(step, theirs);
  }

  /** Counts what another visit to the same value evaluated. */
  shareEvaluated({ evaluated }: Visit): void {
    if (!this.evaluated || !evaluated) return;
    for (const step of evaluated) this.evaluated.add(step);
  }

  /** Judges the node's assertions, and gives the first visit that its applicators need. */
  begin(): Visit | undefined {
    const { node, value, account } = this;
    if (!account) this.failed = !node.holds(value);
    else {
      account.allowed = node.allowed;
      for (const assertion of node.assertions) if (!assertion.holds(value)) assertion.explain(this);
    }
    return this.#advance(this);
  }

  /** Takes the verdict on the visit that it last gave, and gives the next. */
  resume(finished: Visit): Visit | undefined {
    const { binding, step } = this.#awaited!;
    if (binding) this.adopt(finished, step);
    return this.#advance(finished);
  }

  #advance(finished: Visit): Visit | undefined {
    const { applicators } = this.node;
    while (this.account || !this.failed) {
      if (!this.#running && this.#applied === applicators.length) break;
      const next = (this.#running ??= applicators[this.#applied++](this)).next(finished);
      if (!next.done) return this.#awaited = next.value;
      this.#running = undefined;
    }
    return this.#running = this.#awaited = undefined;
  }
}

/** Applies `root` to a value. Only a `thorough` evaluation finds every fault and keeps accounts. */
export function evaluate(root: Node, value: Json, thorough: boolean): Visit {
  const waiting: Visit[] = [];
  let visit = new Visit(root, value, new Scope(), thorough);
  let next = visit.begin();
  while (true) {
    if (next) {
      // Without recall, a union of recursive branches would double its work at each level.
      const earlier = next.node.uses > 1 ? next.scope.recall(next) : undefined;
      if (earlier) next = visit.resume(earlier);
      else {
        waiting.push(visit);
        visit = next;
        next = visit.begin();
      }
    } else {
      const parent = waiting.pop();
      if (!parent) return visit;
      next = parent.resume(visit);
      visit = parent;
    }
  }
}
