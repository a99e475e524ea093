/** `/admin/` may be a path, or a pattern as JavaScript writes it. Which it is seldom matters. */

import { mapStrings } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import { type Note, Reading, type Shape } from "../../base/shape/shape.ts";
import type { Judge, TellingJudge } from "./assertion.ts";
import type { Compiled } from "./check.ts";
import { outcomeOf, slipAt } from "./violation.ts";

const SLIP = slipAt([], {
  code: "doubtful_pattern",
  message: "the text between two slashes was found, but the slashes are looked for too",
  help: "leave them out",
});

/** Adds a slip where a check would come to another verdict without the slashes in its `notes`. */
export function doubtingSlashes(
  judge: TellingJudge,
  notes: readonly Note[],
  shape: Shape<Compiled>,
  written: Json,
): TellingJudge {
  const slashed = notes.flatMap((note) => note.kind === "slashed" ? note.text : []);
  if (slashed.length === 0) return judge;
  const bare = mapStrings(written, (text) => slashed.includes(text) ? text.slice(1, -1) : text);
  const rival = new Reading().read(shape, bare)?.judge ?? judge;
  const doubting: Judge = (trial) => {
    const found = judge(trial);
    return outcomeOf(found) === outcomeOf(rival(trial)) ? found : [...found, SLIP];
  };
  return Object.assign(doubting, judge);
}
