/**
 * Reads a command line against a command's flags. `parseArgs` from `node:util` takes `-output` for
 * `-o utput`, and on Deno 1.41 it gives no tokens by which to tell what was written.
 */

import { Reading, type Shape } from "../base/shape/shape.ts";
import { nearest, suggest } from "../base/text/spelling.ts";
import { type InputError, inputError } from "../core/results/diagnostic.ts";

export interface Flag {
  /** What it does, in a line. */
  readonly help: string;
  /** The placeholder of its value, such as `FILE`. A flag without one is a switch. */
  readonly value?: string;
  readonly short?: string;
  readonly repeatable?: boolean;
  /** The only values that it takes. */
  readonly choices?: readonly string[];
}

/** Flags by their long names, without the dashes. */
export type Flags = Readonly<Record<string, Flag>>;

/** The command line is wrong. */
export function usageError(message: string, help?: string): InputError {
  return inputError("usage", message, { help });
}

export class Arguments {
  readonly operands: string[] = [];
  readonly #values = new Map<string, string[]>();

  /** `command` is the command's name, for pointing to its help. */
  constructor(readonly command: string, readonly flags: Flags, words: readonly string[]) {
    const rest = [...words];
    for (let word; (word = rest.shift()) !== undefined;) {
      if (word === "--") this.operands.push(...rest.splice(0));
      else if (/^-./.test(word)) this.#readFlag(word, rest);
      else this.operands.push(word);
    }
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  text(name: string): string | undefined {
    return this.#values.get(name)?.[0];
  }

  /** Every value of a repeatable flag. */
  list(name: string): readonly string[] {
    return this.#values.get(name) ?? [];
  }

  /** A flag's value as a number of the given shape, such as `share` or `numberFrom(1)`. */
  number(name: string, shape: Shape<number>): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = /^-?[\d.]+(e-?\d+)?$/i.test(text)
      ? new Reading().read(shape, Number(text))
      : undefined;
    if (value === undefined) throw usageError(`--${name} must be ${shape.expects}, not "${text}"`);
    return value;
  }

  #readFlag(word: string, rest: string[]): void {
    const [, written, attached] = /^([^=]*)(?:=(.*))?$/s.exec(word)!;
    const [name, flag] = this.#find(written);
    if (this.has(name) && flag.value && !flag.repeatable) {
      throw usageError(`--${name} is given twice`, "give it once");
    }
    if (!flag.value && attached !== undefined) throw usageError(`--${name} takes no value`);
    const value = !flag.value ? "" : attached ?? (rest[0]?.startsWith("--") ? "" : rest.shift());
    if (flag.value && !value) {
      throw usageError(`--${name} needs a value`, `write --${name} ${flag.value}`);
    }
    if (flag.choices && !flag.choices.includes(value!)) {
      throw usageError(`--${name} cannot be "${value}"`, suggest(value!, flag.choices));
    }
    this.#values.set(name, [...this.list(name), value!]);
  }

  #find(written: string): [string, Flag] {
    const found = Object.entries(this.flags).find(([name, { short }]) =>
      written === `--${name}` || (short !== undefined && written === `-${short}`)
    );
    if (found) return found;
    const similar = nearest(written, Object.keys(this.flags));
    throw usageError(
      `unknown flag ${written}`,
      similar ? `did you mean --${similar}?` : `see agentproof ${this.command} --help`,
    );
  }
}
