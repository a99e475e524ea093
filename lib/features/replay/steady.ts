/**
 * Gives a take that was recorded again the ids, times and latencies of the one that it replaces, so
 * that a pull request shows only what has changed. Tokens are today's, since budgets go by them.
 */

import { jsonEquals } from "../../base/json/equals.ts";
import { field, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { kindOf } from "../../core/cassettes/cassette.ts";
import type { Take, TapedExchange, TapedResponse } from "../../core/cassettes/cassette.ts";
import { Substitution } from "../../core/cassettes/substitution.ts";
import type { Metrics } from "../../core/results/trial.ts";
import { pathOf } from "../../core/traffic/models.ts";
import type { KeptEvent } from "../../core/traffic/runs.ts";
import { idsIn, ignoredPairs } from "./matching.ts";

/** When a model answered, and on which machine. */
const CIRCUMSTANCE =
  /^(created(_at)?|completed_at|updated|createTime|system_fingerprint|timings|\w+_(duration|time))$/;

export function likeBefore(take: Take, before: Take | undefined, ignore: readonly Pattern[]): Take {
  if (!before) return take;
  const olds = counterparts(take.exchanges, before.exchanges);
  const renaming = oldNames(take, olds, ignore);
  const renamed = take.exchanges.map((each) => renaming.exchange(each));
  // An agent may pass a stream on piece by piece, and then the pieces matter.
  const lastChanged = renamed.findLastIndex(({ request }, at) =>
    kindOf(request) !== "model" && !jsonEquals(request, olds[at]?.request ?? null)
  );
  const exchanges = renamed.map((exchange, at) => {
    const old = olds[at];
    if (!old) return exchange;
    const latency_ms = steadyLatency(exchange.latency_ms, old.latency_ms);
    if (kindOf(old.request) !== "model") return { ...exchange, latency_ms };
    const response = withCircumstances(exchange.response, circumstancesIn(old.response));
    const { events } = response;
    const earlier = at > lastChanged && events?.length === old.response.events?.length
      ? old.response.events
      : undefined;
    const kept = earlier &&
      {
        events: events!.map((event, index) =>
          isAlike(event, earlier[index]) ? earlier[index] : event
        ),
      };
    return { ...exchange, latency_ms, response: { ...response, ...kept } };
  });
  const { turns, record } = renaming.value(
    { turns: take.turns, record: take.record } as Json,
  ) as Take;
  const [metrics, old] = [record, before.record].map((each) => each?.metrics as Metrics);
  const latency_ms = steadyLatency(metrics?.latency_ms, old?.latency_ms);
  // A model's record repeats its responses.
  const transcript: JsonObject = isList(record?.transcript) || isObject(record?.transcript)
    ? { transcript: withResponses(record.transcript, renamed, exchanges) }
    : {};
  return {
    ...take,
    exchanges,
    turns,
    record: record && { ...record, ...transcript, metrics: { ...metrics, latency_ms } },
  };
}

/** The same request can take half as long again from one minute to the next. */
function steadyLatency(now: number, before = Infinity): number {
  return before < Infinity && Math.abs(now - before) <= Math.max(100, before / 2) ? before : now;
}

/** For each exchange, the old one that had its place among those to the same address. */
function counterparts(
  now: readonly TapedExchange[],
  before: readonly TapedExchange[],
): (TapedExchange | undefined)[] {
  const addressOf = ({ request: { method, url } }: TapedExchange) => `${method} ${pathOf(url)}`;
  const waiting = Map.groupBy(before, addressOf);
  return now.map((exchange) => waiting.get(addressOf(exchange))?.shift());
}

/** An id that the server is later asked about stays, for `update` may have to ask with it. */
function oldNames(
  take: Take,
  olds: readonly (TapedExchange | undefined)[],
  ignore: readonly Pattern[],
): Substitution {
  const ofModels = take.exchanges.filter(({ request }) => kindOf(request) === "model");
  const stored = new Set(ofModels.flatMap(({ request: { url, body } }) => [
    url.replace(/^.*\/|\?.*/g, ""),
    field(body, "previous_response_id"),
    field(body, "previous_interaction_id"),
    ...storedItemsIn(body),
  ]));
  const taken = new Set(ofModels.flatMap(({ response }) => idsIn(response)));
  const [renaming, renamed] = [new Substitution(), new Set<string>()];
  take.exchanges.forEach(({ request, response }, at) => {
    const old = olds[at];
    if (!old) return;
    const [now, before] = kindOf(request) === "model"
      ? [response, old.response].map(idsIn)
      : [[], []];
    const ids = now.length === before.length ? now.map((id, index) => [id, before[index]]) : [];
    for (const [id, name] of [...ids, ...ignoredPairs(request, old.request, ignore)]) {
      if (id.length < SHORTEST_ID || stored.has(id) || renamed.has(id) || taken.has(name)) continue;
      renamed.add(id);
      taken.add(name);
      renaming.add(id, name);
    }
  });
  return renaming;
}

/** The server looks up an item that is only referred to, and pairs each call with its reasoning. */
function storedItemsIn(body: Json | undefined): (Json | undefined)[] {
  const items = [field(body, "input")].flat();
  const has = (type: string) => items.some((item) => field(item, "type") === type);
  const isLookedUp = has("item_reference") || (has("reasoning") && field(body, "store") !== false);
  return isLookedUp ? items.map((item) => field(item, "id")) : [];
}

/** A shorter id could stand anywhere by chance. */
const SHORTEST_ID = 6;

/** They stand at the top of a body or an event, or of the response within an event. */
function holdersIn({ body, events = [] }: TapedResponse): Json[] {
  return [body ?? [], events.map(({ data }) => data)].flat()
    .flatMap((each) => [each, field(each, "response") ?? field(each, "interaction") ?? null]);
}

function circumstancesIn(response: TapedResponse): JsonObject {
  return Object.fromEntries(
    holdersIn(response).filter(isObject).flatMap(Object.entries)
      .filter(([key, value]) => CIRCUMSTANCE.test(key) && value !== null),
  );
}

function withCircumstances(response: TapedResponse, old: JsonObject): TapedResponse {
  const copy = structuredClone(response);
  for (const holder of holdersIn(copy).filter(isObject) as Record<string, Json>[]) {
    for (const key in old) if (holder[key] != null) holder[key] = old[key];
  }
  return copy;
}

/** Gemini's SDK keeps each piece as a message of its own, so there the cuts are content. */
function isAlike(now: KeptEvent, before: KeptEvent): boolean {
  const [a, b] = [now, before].map(({ data }) =>
    isObject(data) ? { ...data, sequence_number: 0 } : data
  );
  return now.event === before.event && !field(a, "candidates") && jsonEquals(a, b);
}

function withResponses(
  transcript: Json,
  now: readonly TapedExchange[],
  steady: readonly TapedExchange[],
): Json {
  const kept = (entry: Json) =>
    steady[now.findIndex(({ response }) => jsonEquals(response.body ?? null, entry))]?.response
      .body ??
      entry;
  return isList(transcript) ? transcript.map(kept) : kept(transcript);
}
