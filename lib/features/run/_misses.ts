/** What is said of a miss: how the traffic differs from the recording, and what may cure it. */

import { CALL } from "../../core/cassettes/cassette.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { laidOut, ours } from "../../core/secrets/masked.ts";
import { requestDiff } from "../replay/differences.ts";
import { patternsBetween } from "../replay/matching.ts";
import type { Miss } from "../replay/playlist.ts";
import type { NonAnswer } from "./_attempts.ts";

const MISSES: Record<Miss["kind"], string> = {
  unrecorded: "the agent made a request that is not in its cassette",
  other_id: "the agent made a request with another id than the one that it had been using",
  repeated: "the agent made a request more often than its cassette has it",
  not_made: "the agent did not make a request that is in its cassette",
};

/** It has a `help` only where recording again is not the cure. */
export function describeMiss(
  { kind, recorded, made }: Miss,
): Pick<NonAnswer, "message" | "evidence"> & { help?: string } {
  const patterns = recorded && made && kind !== "other_id" ? patternsBetween(recorded, made) : [];
  const isCall = (kind === "not_made" ? recorded : made)?.method === CALL;
  return {
    message: isCall ? MISSES[kind].replace("request", "tool call") : MISSES[kind],
    ...patterns.length > 0 && {
      help:
        `only an id or a time differs; if it changes on every run, add to "cassettes": ignore: [${
          patterns.map((each) => `'${each}'`).join(", ")
        }]`,
    },
    evidence(mask) {
      const [before, after] = [recorded, made].map((request) =>
        request && { ...maskCredentials(request), body: mask.value(request.body ?? null) }
      );
      const lines = laidOut(requestDiff, before, after);
      return lines.length === 0
        ? [{ label: ours`note`, text: ours`they differ only in masked text` }]
        : [
          { label: ours`diff`, lines },
          { label: ours`note`, text: ours`- is what was recorded, and + what was sent now` },
        ];
    },
  };
}
