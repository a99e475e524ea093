/** Makes what a cassette keeps of a trial that was answered. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { isSecurity } from "../../core/assertions/check.ts";
import type { Said, Take } from "../../core/cassettes/cassette.ts";
import { Substitution } from "../../core/cassettes/substitution.ts";
import { concealments } from "../../core/engine/contract.ts";
import type { Explained } from "../../core/engine/explain.ts";
import type { Verdict } from "../../core/engine/judge.ts";
import { inputHash, scriptHash } from "../../core/engine/trial.ts";
import { recordOfTake } from "../../core/records/takes.ts";
import type { Metrics } from "../../core/results/trial.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { Pair } from "../../core/suite/places.ts";
import { keptExchanges, roundedLatency } from "../replay/keeping.ts";
import type { Shared } from "../replay/shared.ts";
import type { Tape } from "../replay/tape.ts";
import type { Answer } from "./_answer.ts";
import type { Job } from "./_job.ts";
import { isFaithful, NOT_MASKABLE } from "./_recording.ts";
import type { Noted } from "./_surroundings.ts";

/** A trial with its verdict. */
export interface Judged {
  readonly answer: Answer;
  readonly result: Explained;
  /** The key of its checks, if that can be known. */
  readonly contract?: string;
  /** Gives the verdict that another answer would get. */
  judge(answer: Answer): Verdict;
}

export interface Keeping {
  readonly job: Job;
  readonly tape: Tape;
  /** An agent's answers. A model has none beside its record. */
  readonly said: readonly Said[];
  readonly shared: Shared;
  readonly folders: readonly Pair[];
  readonly redactor: Redactor;
  readonly noted: Masked<Noted>;
}

export function takeOf({ answer, result, judge }: Judged, keeping: Keeping): Masked<Take> {
  const { job: { model, trial, input, script }, tape, said, shared, folders, redactor, noted } =
    keeping;
  const names = { model, trial, input_hash: inputHash(input), script_hash: scriptHash(script) };
  const leaked = checksThatFoundLeaks(result);
  // What was only replayed is in the file already, and a mistyped pattern is not to wipe it.
  if (leaked.length > 0 && tape.heard.some(({ replayed }) => !replayed)) {
    return maskCredentials({ ...names, leaked, exchanges: [] });
  }
  const abstract = new Substitution(folders.map(([placeholder, path]) => [path, placeholder]));
  const { error, metrics } = answer.record as { error?: string; metrics: Metrics };
  const latency = { latency_ms: roundedLatency(metrics.latency_ms) };
  const own = {
    input,
    ...said.length > 0 &&
      { turns: said.map(({ told, answer }) => ({ ...told && { told }, answer })) },
    record: {
      ...said.length > 0 ? error !== undefined && { error } : answer.record,
      metrics: latency,
    },
  };
  const exchanges = keptExchanges(tape, shared, abstract, own);
  const masked = redactor.withoutKeys<Json>(tape.mask.json(own));
  const isMasked = !jsonEquals(masked, own) || exchanges.some(({ masked }) => masked) ||
    tape.heard.some(({ kind, request }) =>
      kind !== "model" && !jsonEquals(tape.mask.request(request), request)
    );
  const take = vouchedFor<Take>({
    ...maskCredentials(names),
    ...noted,
    ...abstract.value(masked) as JsonObject,
    hidden: isMasked ? "credentials" : undefined,
    exchanges,
  });
  if (
    isFaithful(
      () => recordOfTake(take, new Substitution(folders)),
      take.hidden,
      result,
      judge,
      redactor,
    )
  ) return take;
  const record = { error: NOT_MASKABLE, metrics: latency };
  return { ...take, turns: undefined, record, hidden: result.unforgivable ? "leak" : undefined };
}

/** Not `no_secrets`: a cassette masks credentials whatever the contract. */
function checksThatFoundLeaks({ unforgivable, violations }: Explained): string[] {
  const leaks = violations.filter(({ check, violation }) =>
    unforgivable && isSecurity(check, violation) && !violation.undecidable &&
    concealments([check]).some(({ patterns, personal }) => patterns || personal)
  );
  return [...new Set(leaks.map(({ check }) => check.name))];
}
