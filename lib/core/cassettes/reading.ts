/** The shape of a cassette, in each version that has been released. */

import { isObject, type JsonObject } from "../../base/json/value.ts";
import { entriesOf, listOf, object, refine } from "../../base/shape/combinators.ts";
import {
  amount,
  anything,
  boolean,
  count,
  numberFrom,
  text,
  word,
} from "../../base/shape/scalars.ts";
import type { Reading, Shape } from "../../base/shape/shape.ts";
import { PackingError, repeatedInAnswers, unpack } from "./_packing.ts";
import { type Api, APIS, type Cassette, type Take, type TapedExchange } from "./cassette.ts";

const fromOne = numberFrom(1, Infinity, true);
const texts = refine(entriesOf(text, text), Object.fromEntries);
const anyObject = refine(
  anything,
  (value, reading) => isObject(value) ? value : reading.reject("this must be an object"),
);

const fileName = refine(
  text,
  (name, reading) => /^[\da-f]+\.bin$/.test(name) ? name : reading.reject("this is no shared file"),
);

const exchange = object({
  turn: count,
  request: object({
    method: text,
    url: text,
    // Version 1 has these two in place of an address.
    api: word(...Object.keys(APIS) as Api[]),
    path: text,
    headers: texts,
    digest: count,
    after: fromOne,
    body: anything,
    hash: text,
  }, ["method"]),
  response: object({
    status: numberFrom(200, 599, true),
    type: text,
    headers: texts,
    body: anything,
    events: listOf(object({ event: text, data: anything, cuts: listOf(fromOne) }, ["data"])),
    text,
    base64: text,
    file: fileName,
  }, ["status", "type"]),
  latency_ms: amount,
  masked: boolean,
  optional: boolean,
  given: boolean,
  within: boolean,
  overlapped: boolean,
}, ["request", "response", "latency_ms"]);

const take: Shape<Take> = refine(
  object({
    model: text,
    trial: fromOne,
    input: anything,
    input_hash: text,
    script_hash: text,
    target_hash: text,
    held: text,
    variables: listOf(text),
    addresses: texts,
    passed_as: text,
    leaked: listOf(text),
    hidden: word("credentials", "found", "leak"),
    exchanges: listOf(exchange),
    turns: listOf(object({ told: listOf(anyObject), answer: anything }, ["answer"])),
    record: anyObject,
  }, ["trial", "exchanges"]),
  ({ exchanges: written, turns, record, ...rest }, reading) =>
    unpacking(reading, () => {
      const [exchanges, addresses] = [[] as TapedExchange[], { ...rest.addresses }];
      for (const { request: { after = 0, api, path, url = "", ...own }, ...others } of written) {
        if (api) addresses[APIS[api].variable] = APIS[api].hosted;
        const request = { ...own, url: api ? APIS[api].hosted + path : url };
        if (own.body !== undefined) {
          request.body = unpack(own.body, exchanges[after - 1]?.request.body);
        }
        exchanges.push({ ...others, request });
      }
      const base = repeatedInAnswers(exchanges);
      return {
        ...rest,
        ...Object.keys(addresses).length > 0 && { addresses },
        exchanges,
        ...turns &&
          { turns: turns.map((each) => ({ ...each, answer: unpack(each.answer, base) })) },
        ...record && { record: unpack(record, base) as JsonObject },
      };
    }),
);

function unpacking<T>(reading: Reading, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof PackingError)) throw error;
    return reading.reject('"$same" refers to nothing in an earlier request');
  }
}

export const cassetteShape: Shape<Cassette> = refine(
  object({ version: anything, suite: text, from: text, case: text, takes: listOf(take) }, [
    "suite",
    "case",
    "takes",
  ]),
  ({ version: _version, ...cassette }) => cassette,
);
