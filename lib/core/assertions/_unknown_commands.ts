/** The faults of calls that do not show what they do. */

import type { Trial } from "../results/trial.ts";
import { callsInFocus } from "./_calls.ts";
import { ACTIONS } from "./acting.ts";
import type { Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

/** `mayBeForbidden` tells of a command whose program is known. */
export function unknownCommands(
  trial: Trial,
  mayBeForbidden?: (words: readonly string[]) => boolean,
): Violation[] {
  return callsInFocus(trial).flatMap(([index, { commands }]) =>
    commands?.some((words) => ACTIONS.code.isUnknownCommand(words) || mayBeForbidden?.(words))
      ? unknownIn(index, "what it runs")
      : []
  );
}

export function unknownIn(index: number, what: string): Violation {
  return {
    code: "unknown_command",
    message: `a call does not show ${what}`,
    calls: { index, remark: "not known without running it" },
    identities: identity(named(what)),
    undecidable: true,
  };
}
