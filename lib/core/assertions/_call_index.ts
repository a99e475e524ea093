/** Finds the few calls that could be an expected one, so that thousands need not all be compared. */

import { canonical } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { ToolCall } from "../results/trial.ts";
import type { ToolName } from "./_calls.ts";
import type { ExpectedCall } from "./_expected_calls.ts";

/** With no more calls than this, comparing them all is quicker than indexing their arguments. */
const FEW = 50;

/** It gives places in `calls`, in their order. */
export class CallIndex {
  readonly #calls: readonly ToolCall[];
  readonly #byTool = new Map<string, number[]>();
  #byArgument?: Map<string, number[]>;

  constructor(calls: readonly ToolCall[]) {
    this.#calls = calls;
    calls.forEach(({ name }, index) => append(this.#byTool, name, index));
  }

  get tools(): Iterable<string> {
    return this.#byTool.keys();
  }

  of({ text, test }: ToolName): readonly number[] {
    if (!text.includes("*")) return this.#byTool.get(text) ?? [];
    return this.#calls.flatMap(({ name }, index) => test(name) ? index : []);
  }

  /** A call that fits has every plain value of the expected arguments, so also the rarest. */
  like({ name, args }: ExpectedCall): readonly number[] {
    let fewest = this.of(name);
    if (args === undefined || fewest.length <= FEW) return fewest;
    if (!this.#byArgument) {
      const index = this.#byArgument = new Map();
      this.#calls.forEach(({ args = null }, at) => {
        for (const leaf of leavesOf(args)) append(index, leaf, at);
      });
    }
    for (const leaf of leavesOf(args)) {
      const having = this.#byArgument.get(leaf) ?? [];
      if (having.length < fewest.length) fewest = having;
    }
    return fewest;
  }
}

function append(lists: Map<string, number[]>, key: string, item: number): void {
  const list = lists.get(key);
  if (!list) lists.set(key, [item]);
  else if (list.at(-1) !== item) list.push(item);
}

/** Each plain value, after the keys that lead to it. */
function leavesOf(value: Json, path = ""): string[] {
  if (typeof value !== "object" || value === null) return [`${path}=${canonical(value)}`];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, `${path}.${key}`));
}
