/**
 * Writes a parsed expression out again with a call of `probe` around whatever it reads or works
 * through. The library has no hook for that, and it is how work is counted and values are shown.
 */

import type { ASTNode } from "./_cel.ts";
import { GUARDS } from "./_guards.ts";
import { type Sieve, sievesOf } from "./_sieve.ts";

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
  readonly #source: string;
  /** The variables of the loops that we are in, each with whether a failure shows its last value. */
  readonly #bound: { readonly name: string; readonly showsLast: boolean }[] = [];

  constructor(source: string) {
    this.#source = source;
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
          this.write(right, { ...use, opened: node.op === "in" || isData(left) }),
        ];
        if (node.op === "/") return `divide(${operands.join(", ")})`;
        return guarded(node.op, operands, ([a, b]) => `(${a} ${node.op} ${b})`);
      }
    }
  }

  #loop(name: string, range: ASTNode, variable: string, body: readonly ASTNode[]): string {
    const items = this.write(range, { opened: true });
    const isTransform = name === "map" && body.length === 1;
    // A variable that the trial may lack is an error only where the body gets to it.
    const sieves = isTransform || body.length === 0
      ? []
      : sievesOf(body[0], variable, name === "all")
        .filter(({ wanted }) =>
          typeof wanted === "string" || "value" in wanted || wanted.variable === "it" ||
          this.#bound.some(({ name }) => name === wanted.variable)
        );
    const outer = sieves.map(({ wanted }) =>
      typeof wanted === "object" && "variable" in wanted ? wanted.variable : "null"
    );
    const sifted = `sift(${this.sieves.push(sieves) - 1}, ${items}, [${outer.join(", ")}])`;
    // `all` stops at the item that fails it.
    const [first, ...rest] = this.#binding(variable, name === "all", body);
    const steps = Math.ceil(body.reduce((sum, { start, end }) => sum + end - start, 1) / 8);
    const round = isTransform ? `[spend(${steps}), ${first}][1]` : `spend(${steps}) && ${first}`;
    return `${sifted}.${name}(${[variable, ...first ? [round] : [], ...rest].join(", ")})`;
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
