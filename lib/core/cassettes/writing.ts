/** Lays a cassette out so that a pull request shows a line for each thing that changed. */

import { inline, stringify } from "../../base/json/stringify.ts";
import { isList, isObject, type Json } from "../../base/json/value.ts";
import { overlap, pack, repeatedInAnswers } from "./_packing.ts";
import { type Cassette, CASSETTE_VERSION, type Take, type TapedExchange } from "./cassette.ts";

export function cassetteText({ suite, from, case: id, takes }: Cassette): string {
  const whole = { version: CASSETTE_VERSION, suite, from, case: id, takes: takes.map(takeJson) };
  return `${indented(whole as Json, "")}\n`;
}

/** The order of the keys, whichever way a take came about. */
const TAKE_KEYS = `model trial input input_hash script_hash target_hash variables addresses
  held passed_as leaked hidden exchanges turns record`.split(/\s+/);
const EXCHANGE_KEYS = "turn request response latency_ms masked optional given within overlapped"
  .split(" ");
const RESPONSE_KEYS = "status type headers body events text base64 file".split(" ");

function ordered(keys: readonly string[], value: Record<string, unknown>): Json {
  return Object.fromEntries(keys.map((key) => [key, value[key] as Json]));
}

function takeJson(take: Take): Json {
  const { exchanges, turns, record } = take;
  const base = repeatedInAnswers(exchanges);
  return ordered(TAKE_KEYS, {
    ...take,
    exchanges: exchanges.map((each, index) =>
      ordered(EXCHANGE_KEYS, {
        ...each,
        request: requestJson(exchanges, index),
        response: ordered(RESPONSE_KEYS, each.response),
      })
    ),
    turns: turns?.map(({ told, answer }) => ({ told, answer: pack(answer, base) })),
    record: record && pack(record, base),
  });
}

/** Requests that were made side by side are told apart among so many to the same address. */
const LOOK_BACK = 8;

function requestJson(all: readonly TapedExchange[], index: number): object {
  const { method, url, headers, body, hash, digest } = all[index].request;
  if (body === undefined) return { method, url, headers, hash, digest };
  const earlier = all.slice(0, index).flatMap(({ request }, at) => request.url === url ? at : []);
  const [best] = earlier.slice(-LOOK_BACK).reverse()
    .map((at) => ({ at, shared: overlap(body, all[at].request.body) }))
    .sort((a, b) => b.shared - a.shared);
  const packed = pack(body, best && all[best.at].request.body);
  const after = best && stringify(packed).includes('"$same"') ? best.at + 1 : undefined;
  return { method, url, headers, after, body: packed, hash, digest };
}

const LINE_WIDTH = 100;
const ON_ONE_LINE = /^(event|usage|usageMetadata|timings)$/;

/** Indented JSON, in which a short value, an event, a count of tokens and a list of numbers take one line. */
function indented(value: Json, indent: string, key = ""): string {
  if (!isList(value) && !isObject(value)) return stringify(value);
  const isNumbers = isList(value) && value.every((item) => typeof item === "number");
  if (ON_ONE_LINE.test(key) || isNumbers) return inline(value);
  const inner = `${indent}  `;
  const members = isList(value)
    ? value.map((item) => indented(item, inner, key === "events" ? "event" : undefined))
    : Object.entries(value).filter(([, item]) => item !== undefined)
      .map(([name, item]) => `${stringify(name)}: ${indented(item, inner, name)}`);
  const [open, close] = isList(value) ? "[]" : "{}";
  const width = members.reduce((sum, member) => sum + member.length + 2, indent.length);
  return width <= LINE_WIDTH && !members.some((member) => member.includes("\n"))
    ? `${open}${members.join(", ")}${close}`
    : `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
}
