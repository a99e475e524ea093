/** Makes what a cassette keeps of a trial that was answered. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import type { Take } from "../../core/cassettes/cassette.ts";
import { isFinding } from "../../core/engine/judge.ts";
import { inputHash, scriptHash } from "../../core/engine/staleness.ts";
import { recordOfTake } from "../../core/records/takes.ts";
import type { Metrics } from "../../core/results/trial.ts";
import { type Mask, maskCredentials } from "../../core/secrets/mask.ts";
import { type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import { withTextsJoined } from "../../core/traffic/joining.ts";
import { keptExchanges, roundedLatency } from "../replay/keeping.ts";
import { likeBefore } from "../replay/steady.ts";
import { isFaithful, type Judged, NOT_MASKABLE } from "./_judged.ts";
import { sealOf } from "./_seal.ts";
import type { TapedTrial } from "./_taped_trial.ts";

export function takeOf(judged: Judged, taped: TapedTrial): Masked<Take> {
  const [{ status, trial }, { before, setting }] = [judged.result, taped];
  const take = maskedTake(judged, taped);
  const needsSeal = status === "passed" && take.held !== undefined;
  const passed_as = needsSeal ? sealOf(trial, taped) ?? "unsealed" : undefined;
  // A replay says nothing new of how long the agent takes.
  const metrics = (taped.isWhollyReplayed && before?.record?.metrics) || take.record!.metrics;
  const record = { ...take.record, metrics };
  return vouchedFor(likeBefore({ ...take, record, passed_as }, before, setting.ignore));
}

function maskedTake(judged: Judged, taped: TapedTrial): Masked<Take> {
  const { answer, result, redactor, mask } = judged;
  const { job: { model, trial, input, script }, tape, said, setting, noted } = taped;
  const { withoutFolders } = taped;
  const hashes = { input_hash: inputHash(input), script_hash: scriptHash(script) };
  const names = { model, trial, ...hashes, target_hash: setting.targetHash };
  const { error, metrics } = answer.record as { error?: string; metrics: Metrics };
  const latency = { latency_ms: roundedLatency(metrics.latency_ms) };
  const rest = said.length > 0 ? error !== undefined && { error } : answer.record;
  const turns = said.map(({ told, answer }) => ({ ...told && { told }, answer }));
  const own = { input, ...turns.length > 0 && { turns }, record: { ...rest, metrics: latency } };
  const masked = redactor.withoutKeys<Json>(tape.mask.json(own));
  const findings = result.violations.filter(isFinding).map(({ check }) => check.name);
  // What was only replayed is in the file already, and a mistyped pattern is not to wipe it.
  const hasLeaked = findings.length > 0 && !tape.heard.every(({ replayed }) => replayed);
  const shared = hasLeaked ? undefined : setting.shared;
  // An embedding is kept as soon as it comes, before the checks have found anything.
  for (const { key, isShared } of hasLeaked ? tape.heard : []) {
    const kept = isShared && setting.shared!.embedding(key);
    if (!kept) continue;
    const request = { ...kept.request, body: mask.value(kept.request.body) };
    setting.shared!.keepEmbedding(key, vouchedFor({ ...kept, request }));
  }
  const exchanges = keptExchanges(tape, { shared, withoutFolders, said: own });
  const maskedRequests = tape.heard.filter(({ request }) =>
    !jsonEquals(tape.mask.request(request), request)
  );
  const isMasked = !jsonEquals(masked, own) || exchanges.some(({ masked }) => masked) ||
    maskedRequests.some(({ kind }) => kind !== "model");
  const whole = vouchedFor<Take>({
    ...maskCredentials(names),
    ...noted,
    ...withoutFolders.value(masked) as JsonObject,
    held: isMasked || hasLeaked || maskedRequests.length > 0 ? judged.held() : undefined,
    hidden: isMasked ? "credentials" : undefined,
    exchanges,
  });
  const leaked = hasLeaked ? maskCredentials([...new Set(findings)]) : undefined;
  const take = leaked ? { ...withoutFindings(whole, mask), leaked } : whole;
  const record = () => recordOfTake(take, taped.places);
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
        // A stream's text may have a finding in pieces, and no check reads it.
        text: /event-stream/i.test(type) ? undefined : hide(text),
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
