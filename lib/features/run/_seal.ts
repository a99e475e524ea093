/** Whether a replay from a masked cassette may be trusted. `passed_as` seals a trial that passed whole. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Json } from "../../base/json/value.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import { STALE } from "../../core/engine/preamble.ts";
import { makeTrial } from "../../core/engine/trial.ts";
import { recordedIn, whyNotKept } from "../../core/records/takes.ts";
import type { Trial } from "../../core/results/trial.ts";
import { restsOnMasks } from "../../core/suite/masked_trials.ts";
import { isPaid } from "../replay/attempt.ts";
import { comparable } from "../replay/matching.ts";
import type { NonAnswer } from "./_attempts.ts";
import { NOT_MASKABLE } from "./_judged.ts";
import { contractKey, digest } from "./_resume.ts";
import type { TapedTrial } from "./_taped_trial.ts";

/** The same for two trials that said and did the same under the same checks, if those are known. */
export function sealOf(trial: Trial, taped: TapedTrial): string | undefined {
  const { setting: { suite, strict }, job: { subject } } = taped;
  // Without our version, so that an upgrade does not void a seal.
  const contract = contractKey(suite, subject, strict, null);
  return contract && digest([contract, gistOf(trial, taped)]);
}

/** Why the verdict on a replay does not stand, if it does not. */
export function distrust(verdict: Verdict, taped: TapedTrial): NonAnswer | undefined {
  const { status, trial } = verdict;
  const { before, tape, setting: { suite }, job: { subject } } = taped;
  if (!before || !taped.isReplayed) return undefined;
  // The agent was not run, so all that the stored answer can show is that it leaked.
  if (!taped.canRun) {
    return verdict.unforgivable ? undefined : taped.nonAnswer("leaked", whyNotKept(before.leaked!));
  }
  const masked = tape.maskedReplays;
  if (masked.length === 0 && before.held === undefined) return undefined;
  if (before.passed_as && before.passed_as === sealOf(trial, taped)) {
    // It passed on the real text and could not be stored, so what fails now is the stand-in.
    const isUnfair = status === "failed" && !verdict.unforgivable && before.record?.error;
    return isUnfair ? { ...taped.nonAnswer("masked", NOT_MASKABLE), help: undefined } : undefined;
  }
  const recorded = makeTrial(subject, recordedIn(before, taped.places), { prices: suite.prices });
  const isAsRecorded = jsonEquals(gistOf(recorded, taped), gistOf(trial, taped));
  const refusal = (message: string) => taped.nonAnswer("masked", message, "record");
  if (restsOnMasks(trial, isAsRecorded && before.held || "", suite, subject)) {
    return refusal(STALE.masked.message);
  }
  // An agent may have made anything of a model's masked words, or have failed on the real token.
  const mayDiffer = masked.some(isPaid) || (masked.length > 0 && !before.passed_as);
  return status === "passed" && mayDiffer && !isAsRecorded
    ? refusal("a response was masked, and the trial is not as it was with the real one")
    : undefined;
}

function gistOf({ raw = null, replies = [], calls = [] }: Trial, taped: TapedTrial): Json {
  // Cassettes hold seals of this, so a call keeps the form that it had in the first of them.
  const made = calls.map(({ name, args, raw_args, result = null, failed }) => ({
    name,
    ...args !== undefined && { args },
    ...raw_args !== undefined && { raw_args },
    result,
    failed,
  }));
  const masked = taped.tape.mask.value([raw, replies, made]);
  return comparable(taped.withoutFolders.value(masked), taped.setting.ignore);
}
