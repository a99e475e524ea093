/**
 * Writes a parsed expression out again with a call of `probe` around whatever it reads or works
 * through. The library has no hook for that, and it is how work is counted and values are shown.
 */

import type { ASTNode } from "./_cel.ts";
import { GUARDS } from "./_guards.ts";
import { namesIn, type Sieve, sievesOf } from "./_sieve.ts";

/** What to do with a value as the expression passes it on. */
export interface Probe {
  /** The part of the expression that has the value, if a failure should show it. */
  readonly shown?: string;
  /** The next operation may go through all of the value. */
  readonly weighed?: boolean;
  /** It is the result of arithmetic. */
  readonly computed?: boolean;
}

const LOOPS = ["all", "exists", "exists_one", "map", "filter"];
/** Functions of the library that ours replace, under the same name with `_` after it. */
const REPLACED = ["timestamp", "duration", "indexOf", "lastIndexOf", "substring"];
const ARITHMETIC = ["+", "-", "*", "/", "%"];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">=", "in"];

export class Rewriter {
  readonly probes: Probe[] = [];
  /** The variables that it reads. */
  readonly variables = new Set<string>();
  readonly functions = new Set<string>();
  /** The patterns that are written in it. */
  readonly patterns: string[] = [];
  /** The texts that are written in it. */
  readonly texts: string[] = [];
  /** Those of each loop. */
  readonly sieves: Sieve[][] = [];
  /** The parts that read only a loop's item, each as an expression of its own in which that is `it`. */
  readonly parts = new Map<ASTNode, string>();
  /** The loops whose whole body is such a part. */
  readonly simpleLoops: { readonly name: string; readonly body: ASTNode }[] = [];
  readonly #source: string;
  readonly #given: readonly string[];
  #isInPart = false;
  /** The variables of the loops that we are in, each with whether a failure shows its last value. */
  readonly #bound: { readonly name: string; readonly showsLast: boolean }[] = [];

  /** `given` are the variables that an expression may read. */
  constructor(source: string, given: readonly string[]) {
    [this.#source, this.#given] = [source, given];
  }

  /** `use` says what is about to be done with the node's value. */
  write(
    node: ASTNode,
    use: Probe & { readonly opened?: boolean; readonly compared?: boolean } = {},
  ): string {
    if (node.op === "value") {
      const literal = this.#source.slice(node.start, node.end);
      if (typeof node.args === "string") this.texts.push(node.args);
      // The library would refuse to compare a whole number with a fraction that it can see is one.
      return use.compared || use.weighed
        ? this.#probed(literal, { weighed: use.weighed })
        : literal;
    }
    const isRead = node.op === "id" || node.op === "." || node.op === "[]";
    const isShown = (isRead || use.compared) && this.#bound.every(({ showsLast }) => showsLast) &&
      node.op !== "list" && node.op !== "map";
    const probe = {
      shown: isShown ? this.#textOf(node) : undefined,
      weighed: use.weighed,
      computed: ARITHMETIC.includes(node.op) || (node.op === "rcall" && node.args[0] === "sum"),
    };
    const written = this.#bare(node, use.opened);
    return Object.values(probe).some(Boolean) ? this.#probed(written, probe) : written;
  }

  #probed(written: string, probe: Probe): string {
    return `probe(${this.probes.push(probe) - 1}, ${written})`;
  }

  /** `opened` says that the value is looked into, so that a tool's result is taken for its JSON. */
  #bare(node: ASTNode, opened = false): string {
    switch (node.op) {
      case "value":
        return `(${this.write(node)})`;
      case "id":
        if (!this.#bound.some(({ name }) => name === node.args)) this.variables.add(node.args);
        return node.args;
      case ".": {
        const holder = this.#bare(node.args[0], true);
        return opened && node.args[1] === "result" ? resultOf(holder) : `${holder}.${node.args[1]}`;
      }
      case "[]": {
        const [holder, key] = [this.#bare(node.args[0], true), node.args[1]];
        return opened && key.op === "value" && key.args === "result"
          ? resultOf(holder)
          : `${holder}[keyOf(${this.write(key)})]`;
      }
      case "list":
        return `[${node.args.map((item) => this.write(item)).join(", ")}]`;
      case "map":
        // The library's own literal drops keys such as "constructor".
        return `objectOf([${
          node.args.map(([key, item]) => `[${this.write(key)}, ${this.write(item)}]`).join(", ")
        }])`;
      case "call": {
        const [name, args] = node.args;
        this.functions.add(name);
        if (name === "has" && args.length === 1 && args[0].op === ".") {
          return `hasKey(${this.write(args[0].args[0], { opened: true })}, "${args[0].args[1]}")`;
        }
        if (name === "has" && args.length === 1 && args[0].op === "[]") {
          const [holder, key] = args[0].args;
          return `hasKey(${this.write(holder, { opened: true })}, ${this.write(key)})`;
        }
        if (name === "size" && args.length === 1) return this.#size(args[0]);
        if (name === "matches" && args.length === 2) {
          return this.#search("search", args[0], args[1]);
        }
        if (name === "findAll" && args.length === 2) return this.#search(name, args[0], args[1]);
        const written = args.map((one) =>
          this.write(one, { weighed: true, opened: name === "zip" })
        );
        return guarded(name, written, (args) => `${ownName(name)}(${args.join(", ")})`);
      }
      case "rcall": {
        const [name, receiver, args] = node.args;
        this.functions.add(name);
        if (LOOPS.includes(name) && args[0]?.op === "id") {
          return this.#loop(name, receiver, args[0].args, args.slice(1));
        }
        if (name === "bind" && args[0]?.op === "id" && args.length === 3) {
          const value = this.write(args[1], { opened: true });
          return `cel.bind(${args[0].args}, ${value}, ${
            this.#binding(args[0].args, true, args.slice(2))[0]
          })`;
        }
        if (name === "size" && args.length === 0) return this.#size(receiver);
        if (name === "matches" && args.length === 1) {
          return this.#search("search", receiver, args[0]);
        }
        if (name === "results" && args.length === 1) {
          return `${this.write(receiver)}.results(${this.write(args[0])})`;
        }
        const opened = name === "sum" || name === "join";
        return guarded(
          name,
          [
            this.write(receiver, { weighed: true, opened }),
            ...args.map((one) => this.write(one, { weighed: true })),
          ],
          ([first, ...rest]) => `${first}.${ownName(name)}(${rest.join(", ")})`,
        );
      }
      case "!_":
      case "-_":
        return `(${node.op[0]}${this.write(node.args)})`;
      case "?:": {
        const [condition, yes, no] = node.args.map((part) => this.write(part));
        return `(${condition} ? dyn(${yes}) : dyn(${no}))`;
      }
      case "&&":
      case "||":
        return `(${this.write(node.args[0])} ${node.op} ${this.write(node.args[1])})`;
      default: {
        const [left, right] = node.args as [ASTNode, ASTNode];
        const use = { weighed: true, compared: COMPARISONS.includes(node.op) };
        const isData = ({ op }: ASTNode) => node.op !== "in" && (op === "list" || op === "map");
        const operands = [
          this.write(left, { ...use, opened: isData(right) }),
          node.op === "in"
            ? this.write(right, { compared: true, opened: true })
            : this.write(right, { ...use, opened: isData(left) }),
        ];
        if (node.op === "in") {
          const sieve = { steps: [], wanted: { variable: "", steps: [] } };
          const sifted = `sift(${this.sieves.push([sieve]) - 1}, pair[1], [pair[0]])`;
          const among = ["pair[0]", this.#probed(sifted, { weighed: true })];
          return `cel.bind(pair, [${operands.join(", ")}], ${
            guarded("in", among, ([a, b]) => `(${a} in ${b})`)
          })`;
        }
        if (node.op === "/") return `divide(${operands.join(", ")})`;
        return guarded(node.op, operands, ([a, b]) => `(${a} ${node.op} ${b})`);
      }
    }
  }

  #loop(name: string, range: ASTNode, variable: string, body: readonly ASTNode[]): string {
    const items = this.write(range, { opened: true });
    const isTransform = name === "map" && body.length === 1;
    const isBound = (each: string) => this.#bound.some(({ name }) => name === each);
    const isOwn = (node: ASTNode) =>
      !this.#isInPart &&
      !namesIn(node).some((each) =>
        each !== variable && (this.#given.includes(each) || isBound(each))
      );
    // A variable that the trial may lack is an error only where the body gets to it.
    const sieves = isTransform || body.length === 0
      ? []
      : sievesOf(body[0], variable, name === "all", isOwn).filter((sieve) =>
        "own" in sieve || sieve.wanted.variable === "it" || isBound(sieve.wanted.variable)
      );
    for (const sieve of sieves) if ("own" in sieve) this.#setApart(variable, sieve.own);
    const outer = sieves.map((sieve) => "own" in sieve ? "null" : sieve.wanted.variable);
    const loop = this.sieves.push(sieves) - 1;
    // `all` stops at the item that fails it.
    const [first, ...rest] = this.#binding(variable, name === "all", body);
    const round = isTransform
      ? `[spend(${stepsOf(body)}), ${first}][1]`
      : `spend(${stepsOf(body)}) && ${first}`;
    const over = (items: string) =>
      `sift(${loop}, ${items}, [${outer.join(", ")}]).${name}(${
        [variable, ...first ? [round] : [], ...rest].join(", ")
      })`;
    const isSimple = (name === "map" || name === "filter") && body.length === 1 && isOwn(body[0]);
    if (!isSimple) return over(items);
    this.#setApart(variable, body[0]);
    const quick = `quickly(${this.simpleLoops.push({ name, body: body[0] }) - 1}, ${items})`;
    return `cel.bind(loop_, ${quick}, loop_[0] ? dyn(loop_[1]) : dyn(${over("loop_[1]")}))`;
  }

  #setApart(variable: string, part: ASTNode): void {
    this.#isInPart = true;
    const [written] = this.#binding(variable, false, [part]);
    this.#isInPart = false;
    this.parts.set(part, `cel.bind(${variable}, it, [spend(${stepsOf([part])}), ${written}][1])`);
  }

  #binding(name: string, showsLast: boolean, body: readonly ASTNode[]): string[] {
    this.#bound.push({ name, showsLast });
    const written = body.map((part) => this.write(part, { opened: true }));
    this.#bound.pop();
    return written;
  }

  #size(node: ASTNode): string {
    return `sizeOf(${this.write(node, { opened: true })})`;
  }

  /** The library's own `matches` could run for ever. */
  #search(name: string, text: ASTNode, pattern: ASTNode): string {
    if (pattern.op === "value" && typeof pattern.args === "string") {
      this.patterns.push(pattern.args);
    }
    return `${name}(${this.write(text, { weighed: true })}, ${
      this.write(pattern, { weighed: true })
    })`;
  }

  /** A node's range leaves out a parenthesis at either of its ends. */
  #textOf({ start, end }: ASTNode): string {
    const text = this.#source.slice(start, end).replace(/\s+/g, " ");
    let [depth, lowest] = [0, 0];
    for (
      const [sign] of text.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, "").matchAll(/[()]/g)
    ) {
      lowest = Math.min(lowest, depth += sign === "(" ? 1 : -1);
    }
    return "(".repeat(-lowest) + text + ")".repeat(depth - lowest);
  }
}

/** What one round of a loop costs. */
function stepsOf(body: readonly ASTNode[]): number {
  return Math.ceil(body.reduce((sum, { start, end }) => sum + end - start, 1) / 8);
}

/** `dyn` has the library look at the value's type, where it would else trip over `constructor`. */
function resultOf(holder: string): string {
  return `dyn(resultOf(${holder}))`;
}

function ownName(name: string): string {
  return REPLACED.includes(name) ? `${name}_` : name;
}

/** A call whose receiver and arguments go through the function's guard first, if it has one. */
function guarded(name: string, args: string[], call: (args: string[]) => string): string {
  if (!GUARDS.has(name)) return call(args);
  const passed = call(args.map((_, index) => `guarded[${index}]`));
  return `cel.bind(guarded, guard("${name}", [${args.join(", ")}]), ${passed})`;
}
