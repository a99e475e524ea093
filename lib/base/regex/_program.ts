/** Compiles a tree to a graph of states. Counted repeats unroll only as far as a text leads. */

import { getOrInsert } from "../maps.ts";
import { hasGroup, type Node, readsGroups, type Repeat, someNode, widthOf } from "./tree.ts";

const NOTHING: Node = { type: "character", source: "[]" };

export enum Op {
  /** Consume one character of `set`. */
  Character,
  /** Consume from `min` to `max` characters of `set`. */
  Run,
  Start,
  End,
  /** Try `next`, and then `other`. */
  Fork,
  /** Begin and finish a round of a repeat that may match nothing. An empty one leaves by `other`. */
  EnterRound,
  LeaveRound,
  /** Match the graph at `other` on its own. */
  Look,
  Atomic,
  Save,
  Forget,
  Reference,
  /** Go to `next` if the group is set, and to `other` if not. */
  IfSet,
  /** Not compiled yet; `unroll` gives `next`. */
  Pending,
  Accept,
}

/** Tests single characters with the runtime's own classes, and remembers the answers. */
class CharacterSet {
  readonly #regexp: RegExp;
  readonly #common = new Int8Array(0x250);
  readonly #rare = new Map<number, boolean>();

  constructor(source: string) {
    this.#regexp = new RegExp(source, "u");
  }

  has(code: number): boolean {
    if (code < this.#common.length) return (this.#common[code] ||= this.#test(code) ? 1 : -1) > 0;
    let found = this.#rare.get(code);
    if (found === undefined) this.#rare.set(code, found = this.#test(code));
    return found;
  }

  #test(code: number): boolean {
    return this.#regexp.test(String.fromCodePoint(code));
  }
}

/** Every state has every field, which keeps the matcher's loop fast. */
export class State {
  next: State = this;
  other: State = this;
  set?: CharacterSet = undefined;
  /** 1 forwards, -1 backwards. */
  direction = 1;
  min = 0;
  max = 0;
  lazy = false;
  negated = false;
  /** How far a look-behind steps back. */
  back = 0;
  /** Where in the captures a group starts; it ends in the next slot. */
  slot = 0;
  fold?: (code: number) => number = undefined;
  unroll?: () => State = undefined;

  constructor(readonly id: number, readonly op: Op) {}
}

export class Program {
  readonly states: State[] = [];
  readonly readsGroups: boolean;
  readonly start: State;
  readonly #sets = new Map<string, CharacterSet>();
  readonly #keepsGroups: boolean;

  /** `capturing` keeps the groups though nothing in the pattern reads them. */
  constructor(tree: Node, capturing = false) {
    // A remembered success of a look or an atomic group would skip what it captures.
    const hidesGroup = (node: Node) =>
      (node.type === "look" || node.type === "atomic") && hasGroup(node);
    this.readsGroups = readsGroups(tree) || (capturing && someNode(tree, hidesGroup));
    this.#keepsGroups = capturing || this.readsGroups;
    this.start = this.#graph(tree, 1);
  }

  #add(op: Op, fields: Partial<State>): State {
    const state = Object.assign(new State(this.states.length, op), fields);
    this.states.push(state);
    return state;
  }

  #set(source: string): CharacterSet {
    return getOrInsert(this.#sets, source, () => new CharacterSet(source));
  }

  #graph(node: Node, direction: number): State {
    return this.#compile(node, this.#add(Op.Accept, {}), direction);
  }

  /** The state that matches `node` and goes on to `next`. */
  #compile(node: Node, next: State, direction: number): State {
    const before = (after: State, part: Node) => this.#compile(part, after, direction);
    switch (node.type) {
      case "character":
        return this.#add(Op.Character, { next, direction, set: this.#set(node.source) });
      case "start":
        return this.#add(Op.Start, { next });
      case "end":
        return this.#add(Op.End, { next });
      case "sequence":
        return (direction > 0 ? node.items.toReversed() : node.items).reduce(before, next);
      case "choice":
        return node.items.map((branch) => before(next, branch))
          .reduceRight((other, first) => this.#add(Op.Fork, { next: first, other }));
      case "repeat":
        return this.#repeat(node, next, direction);
      case "look": {
        const other = this.#graph(node.body, node.behind && node.width === undefined ? -1 : 1);
        return this.#add(Op.Look, { next, other, negated: node.negated, back: node.width ?? 0 });
      }
      case "atomic":
        return this.#add(Op.Atomic, { next, other: this.#graph(node.body, direction) });
      case "capture": {
        if (!this.#keepsGroups) return before(next, node.body);
        const [first, second] = direction > 0 ? [0, 1] : [1, 0];
        const close = this.#add(Op.Save, { next, slot: 2 * node.group + second });
        return this.#add(Op.Save, { next: before(close, node.body), slot: 2 * node.group + first });
      }
      case "forget":
        return this.readsGroups ? this.#add(Op.Forget, { next, slot: 2 * node.group + 1 }) : next;
      case "reference":
        return this.#add(Op.Reference, { next, direction, slot: 2 * node.group, fold: node.fold });
      case "conditional": {
        const [yes, other] = [before(next, node.yes), before(next, node.no)];
        return this.#add(Op.IfSet, { next: yes, other, slot: 2 * node.group });
      }
    }
  }

  #repeat(node: Repeat, next: State, direction: number): State {
    const { body, min, max, lazy } = node;
    if (max === 0) return next;
    if (body.type === "character" && direction > 0 && (max < Infinity || min > 1)) {
      const endless = max === Infinity;
      return this.#add(Op.Run, {
        next: endless ? this.#repeat({ ...node, min: 0 }, next, direction) : next,
        set: this.#set(body.source),
        min,
        max: endless ? min : max,
        lazy,
      });
    }
    const fewer = { ...node, min: Math.max(0, min - 1), max: max - 1 };
    const rest = () =>
      this.#add(Op.Pending, { unroll: () => this.#repeat(fewer, next, direction) });
    if (min > 0) return this.#compile(body, rest(), direction);

    const fork = this.#add(Op.Fork, {});
    const after = max === Infinity ? fork : rest();
    const afterEmpty = node.refusesEmpty ? this.#compile(NOTHING, next, direction) : next;
    const round = widthOf(body)[0] > 0 ? this.#compile(body, after, direction) : this.#add(
      Op.EnterRound,
      {
        next: this.#compile(
          body,
          this.#add(Op.LeaveRound, { next: after, other: afterEmpty }),
          direction,
        ),
      },
    );
    [fork.next, fork.other] = lazy ? [next, round] : [round, next];
    return fork;
  }
}
