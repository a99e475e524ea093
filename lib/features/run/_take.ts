/** Makes what a cassette keeps of a trial that was answered. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import type { Said, Take } from "../../core/cassettes/cassette.ts";
import { Substitution } from "../../core/cassettes/substitution.ts";
import { isFinding } from "../../core/engine/judge.ts";
import { inputHash, scriptHash } from "../../core/engine/trial.ts";
import type { Pair } from "../../core/io/places.ts";
import { recordOfTake } from "../../core/records/takes.ts";
import type { Metrics } from "../../core/results/trial.ts";
import { type Mask, maskCredentials } from "../../core/secrets/mask.ts";
import { type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import { withTextsJoined } from "../../core/traffic/joining.ts";
import { keptExchanges, roundedLatency } from "../replay/keeping.ts";
import type { Shared } from "../replay/shared.ts";
import type { Tape } from "../replay/tape.ts";
import type { Job } from "./_job.ts";
import { isFaithful, type Judged, NOT_MASKABLE } from "./_judged.ts";
import type { Noted } from "./_surroundings.ts";

export interface Keeping {
  readonly job: Job;
  readonly tape: Tape;
  /** An agent's answers. A model has none beside its record. */
  readonly said: readonly Said[];
  readonly shared: Shared;
  readonly folders: readonly Pair[];
  readonly noted: Masked<Noted>;
}

export function takeOf(judged: Judged, keeping: Keeping): Masked<Take> {
  const { answer, result, redactor, mask } = judged;
  const { job: { model, trial, input, script }, tape, said, shared, folders, noted } = keeping;
  const names = { model, trial, input_hash: inputHash(input), script_hash: scriptHash(script) };
  const abstract = new Substitution(folders.map(([placeholder, path]) => [path, placeholder]));
  const { error, metrics } = answer.record as { error?: string; metrics: Metrics };
  const latency = { latency_ms: roundedLatency(metrics.latency_ms) };
  const rest = said.length > 0 ? error !== undefined && { error } : answer.record;
  const turns = said.map(({ told, answer }) => ({ ...told && { told }, answer }));
  const own = { input, ...turns.length > 0 && { turns }, record: { ...rest, metrics: latency } };
  const masked = redactor.withoutKeys<Json>(tape.mask.json(own));
  const findings = result.violations.filter(isFinding).map(({ check }) => check.name);
  // What was only replayed is in the file already, and a mistyped pattern is not to wipe it.
  const hasLeaked = findings.length > 0 && !tape.heard.every(({ replayed }) => replayed);
  const exchanges = keptExchanges(
    tape.heard,
    tape.mask,
    hasLeaked ? undefined : shared,
    abstract,
    own,
  );
  const isMasked = !jsonEquals(masked, own) || exchanges.some(({ masked }) => masked) ||
    tape.heard.some(({ kind, request }) =>
      kind !== "model" && !jsonEquals(tape.mask.request(request), request)
    );
  const whole = vouchedFor<Take>({
    ...maskCredentials(names),
    ...noted,
    ...abstract.value(masked) as JsonObject,
    hidden: isMasked ? "credentials" : undefined,
    exchanges,
  });
  const leaked = hasLeaked ? maskCredentials([...new Set(findings)]) : undefined;
  const take = leaked ? { ...withoutFindings(whole, mask), leaked } : whole;
  const record = () => recordOfTake(take, new Substitution(folders));
  if (isFaithful(judged, record, take.hidden)) return take;
  const hidden = result.unforgivable ? "leak" : undefined;
  const unread = { record: { error: NOT_MASKABLE, metrics: latency }, hidden } as const;
  return leaked
    ? { ...maskCredentials(names), ...unread, leaked, exchanges: [] }
    : { ...take, ...unread, turns: undefined };
}

/** The take still fails when it is checked, but the agent cannot be run on it. */
function withoutFindings(take: Masked<Take>, mask: Mask): Masked<Take> {
  const hide = <T extends Json | undefined>(value: T) =>
    mask.value(value && withTextsJoined(value, (whole) => mask.value(whole) !== whole));
  const exchanges = take.exchanges.map(({ request, response, ...rest }) => {
    const { status, type, body, events, text } = response;
    return {
      ...rest,
      request: { ...request, url: mask.value(request.url), body: hide(request.body) },
      response: {
        status,
        type,
        body: hide(body),
        events: hide(events),
        text: hide(text),
      },
    };
  });
  return vouchedFor<Take>({
    ...take,
    input: hide(take.input),
    turns: take.turns?.map(({ told, answer }) => ({ told: hide(told), answer: hide(answer) })),
    record: { ...hide(take.record), metrics: take.record!.metrics },
    hidden: "found",
    exchanges,
  } as Take);
}
