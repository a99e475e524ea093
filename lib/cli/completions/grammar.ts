/** What may be typed where, read from the commands' declarations for every shell to write out. */

import type { Flag } from "../arguments.ts";
import type { Command } from "../command.ts";

/** What a value completes to: names on disk, some words, or nothing that can be known. */
export type Values = "files" | "folders" | readonly string[];

export interface FlagGrammar {
  readonly long: string;
  readonly short?: string;
  readonly help: string;
  readonly repeatable: boolean;
  /** Absent for a switch. */
  readonly values?: Values;
}

export interface CommandGrammar {
  readonly name: string;
  readonly summary: string;
  readonly flags: readonly FlagGrammar[];
  /** The words that may come first, each with its help. */
  readonly actions: readonly (readonly [word: string, help: string])[];
  readonly operands: Values;
}

const HELP: Flag = { short: "h", help: "Show the help" };

/** The flags that stand in place of a command. */
export const PROGRAM_FLAGS: readonly FlagGrammar[] = [
  flagGrammar(["help", HELP]),
  flagGrammar(["version", { short: "V", help: "Show the version" }]),
];

export function grammarOf(commands: readonly (readonly [string, Command])[]): CommandGrammar[] {
  return commands.map(([name, { summary, flags, actions = {}, operands }]) => ({
    name,
    summary,
    flags: Object.entries({ ...flags, help: HELP }).map(flagGrammar),
    actions: Object.entries(actions),
    operands: valuesOf(operands.replace(/[[\].]/g, "")),
  }));
}

/** A flag as it may be typed: `--output` and `-o`. */
export function spellings({ long, short }: FlagGrammar): string[] {
  return [`--${long}`, ...short ? [`-${short}`] : []];
}

function flagGrammar([long, flag]: [string, Flag]): FlagGrammar {
  const { short, help, value, choices, repeatable = false } = flag;
  return { long, short, help, repeatable, values: value ? choices ?? valuesOf(value) : undefined };
}

function valuesOf(placeholder: string): Values {
  if (placeholder === "DIR") return "folders";
  return /^(FILE|SUITE|RECORDINGS|LOG)/.test(placeholder) ? "files" : [];
}
