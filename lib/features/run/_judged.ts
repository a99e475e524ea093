/** A trial with its verdict, and whether a masked copy of it may be stored. */

import { jsonEquals } from "../../base/json/equals.ts";
import { stringify } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import type { Explained } from "../../core/engine/explain.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import { readRecord } from "../../core/records/answer.ts";
import type { Hidden } from "../../core/results/trial.ts";
import { findCredentials } from "../../core/secrets/credentials.ts";
import { hasLogprobs } from "../../core/secrets/logprobs.ts";
import type { Mask } from "../../core/secrets/mask.ts";
import { type Masked, ours } from "../../core/secrets/masked.ts";
import { findInValue } from "../../core/secrets/places.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { Answer } from "./_answer.ts";

export interface Judged {
  readonly answer: Answer;
  readonly result: Explained;
  /** It also hides what the checks have found. */
  readonly mask: Mask;
  readonly redactor: Redactor;
  /** Gives the checks that held, for a masked copy to keep. */
  held(): string;
  /** Gives the verdict that another answer would get. */
  judge(answer: Answer): Verdict;
}

export const NOT_MASKABLE: Masked =
  ours`the answer held a secret or a session's id, and cannot be judged without it; keep it out of the answer, or check less of it`;

/** Whether a record in which something is `hidden` shows no secret, and gets the trial's verdict. */
export function isFaithful(judged: Judged, record: () => JsonObject, hidden?: Hidden): boolean {
  const { result: live, redactor, mask, judge } = judged;
  // A secret that is escaped, or split between two blocks, shows only once the record is read.
  const showsSecret = ({ trial }: Verdict) => {
    const { actual = null, replies = [], reasoning = [], calls = [] } = trial;
    const said = [actual, replies, reasoning, calls] as Json;
    return !jsonEquals(hidden === "found" ? mask.value(said) : redactor.withoutKeys(said), said) ||
      findInValue(said, findCredentials).length > 0;
  };
  if (!hidden && !showsSecret(live)) return true;
  const read = readRecord(record());
  if (typeof read === "string") return false;
  const isSpelt = hidden === "found" && hasLogprobs(stringify(read.record));
  const replayed = judge({ ...read, recorded: { ...read.recorded, agentproof: { hidden } } });
  return !isSpelt && !showsSecret(replayed) && replayed.status === live.status &&
    replayed.unforgivable === live.unforgivable;
}
