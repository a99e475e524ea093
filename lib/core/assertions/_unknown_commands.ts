/** The faults of calls that do not show what they do. */

import type { Trial } from "../results/trial.ts";
import { callsInFocus } from "./_calls.ts";
import { ACTIONS } from "./acting.ts";
import type { Violation } from "./assertion.ts";
import { identity, named } from "./violation.ts";

export function unknownCommands(trial: Trial): Violation[] {
  return callsInFocus(trial).flatMap(([index, { commands }]) =>
    commands?.some(ACTIONS.code.isUnknownCommand) ? unknownIn(index, "what it runs") : []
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
