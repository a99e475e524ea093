/** A command is declared once. Parsing, `--help`, completions and spelling help all read that. */

import type { Power } from "../core/io/permissions.ts";
import type { Arguments, Flags } from "./arguments.ts";

/** 0: all passed. 1: something was checked and failed. Exit 2 comes of throwing an `InputError`. */
export type ExitCode = 0 | 1;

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
  run(args: Arguments): Promise<ExitCode>;
}
