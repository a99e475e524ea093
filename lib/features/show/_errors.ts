/** Groups the failures that read alike. */

import { inline } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { truncate } from "../../base/text/wording.ts";
import { MOST_EXAMPLES } from "../../core/results/reasons.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, ours } from "../../core/secrets/masked.ts";
import type { CommonError } from "./results.ts";

/** Past this many kinds, a failure of a new kind counts only under its tool. */
const MOST_KINDS = 10_000;
const MESSAGE_WIDTH = 120;
/** What differs between two failures of one kind: a quoted name, a number, an id or a path. */
const PARTICULAR = /(?<![\w\\])'[^']*'|`[^`]*`|[^\s"]*[\d/][^\s"]*/g;
/** What an agent may put after a program's output: a blank line, or a closing tag. */
const WRAPPING = /^\s*(?:<\/\w+>\s*)?$/;

interface Kind extends Masked<CommonError> {
  readonly index: number;
  count: number;
  conversations: number;
  examples: Masked[];
  /** The id of the conversation that it was last met in. */
  latest?: string;
}

/** A failed call or, without a tool, a failed conversation. */
interface Failure {
  readonly tool?: Masked;
  readonly result?: Json;
}

export class Errors {
  readonly #kinds = new Map<string, Kind>();

  /** Counts a failure in the conversation `id`, and gives the index of its kind. */
  add({ tool, result }: Failure, id: Masked, mask: () => Mask): number | undefined {
    const key = `${tool}\n${gistOf(result ?? "").replace(PARTICULAR, "#")}`;
    let kind = this.#kinds.get(key);
    if (!kind) {
      const index = this.#kinds.size;
      if (index === MOST_KINDS) return undefined;
      const message = laidOut(gistOf, mask().value(result ?? "")) || ours`(no message)`;
      kind = { index, tool, message, count: 0, conversations: 0, examples: [] };
      this.#kinds.set(key, kind);
    }
    kind.count++;
    if (kind.latest !== id && kind.conversations++ < MOST_EXAMPLES) kind.examples.push(id);
    kind.latest = id;
    return kind.index;
  }

  get all(): Masked<CommonError>[] {
    return Array.from(this.#kinds.values(), ({ index: _index, latest: _latest, ...kind }) => kind);
  }
}

/** The opening of an error on one line. Python puts what went wrong last. */
export function gistOf(result: Json): string {
  const text = (typeof result === "string" ? result : inline(result)).trim();
  const isTrace = text.slice(0, MESSAGE_WIDTH).includes("Traceback (most recent call last)");
  const told = isTrace ? text.split("\n").findLast((line) => !WRAPPING.test(line))! : text;
  const line = told.slice(0, 10 * MESSAGE_WIDTH).replace(/\s+/g, " ");
  // A slice would keep the whole result alive.
  return structuredClone(truncate(line, MESSAGE_WIDTH));
}
