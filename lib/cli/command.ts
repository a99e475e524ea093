/** A command is declared once. Parsing, `--help`, completions and spelling help all read that. */

import type { Power } from "../core/io/permissions.ts";
import type { Arguments } from "./arguments.ts";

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

/** 0: all passed. 1: something was checked and failed. Exit 2 comes of throwing an `InputError`. */
export type Verdict = 0 | 1;

export interface Command {
  /** What it does, in a line. */
  readonly summary: string;
  /** Its operands, as the usage line shows them: `SUITE...`. */
  readonly operands: string;
  /** The fewest and the most operands that it takes. */
  readonly arity: readonly [min: number, max: number];
  /** Words that its first operand may be, each with a line of help. */
  readonly actions?: Readonly<Record<string, string>>;
  /** What `--help` says under the usage line. */
  readonly description: string;
  readonly flags: Flags;
  /** Pairs of a purpose and the arguments for it. */
  readonly examples: readonly (readonly [purpose: string, args: string])[];
  /** What it needs beyond reading. Every other permission is given up before it runs. */
  needs(args: Arguments): readonly Power[];
  run(args: Arguments): Promise<Verdict>;
}
