/** A cassette as it is committed: the traffic of one case, for each model and trial. */

import { inline, stringify } from "../../base/json/stringify.ts";
import { field, isList, isObject, type Json } from "../../base/json/value.ts";
import { listOf, object, refine } from "../../base/shape/combinators.ts";
import { amount, anything, boolean, numberFrom, text, word } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { fingerprint } from "../../base/text/hash.ts";
import { statIfExists } from "../../core/io/files.ts";
import { readText } from "../../core/io/text.ts";
import { writeAtomically } from "../../core/io/write.ts";
import { parseStored } from "../../core/records/stored.ts";
import { inputError, type Place } from "../../core/results/diagnostic.ts";
import { laidOut, type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import { pack, PackingError, unpack } from "./_packing.ts";
import { API_NAMES } from "./apis.ts";
import type { ModelRequest, TapedExchange } from "./http.ts";

const VERSION = 1;

/** The traffic of one trial. */
export interface Take {
  readonly model?: string;
  readonly trial: number;
  /** If a response is masked: a hash of the trial that passed and its checks, for a replay to match. */
  readonly passed_as?: string;
  /** The variables whose values are masked in the requests. A replay needs some value for each. */
  readonly variables?: readonly string[];
  /** The checks that found a leak in the trial. Its traffic may hold that, and so is not kept. */
  readonly leaked?: readonly string[];
  readonly exchanges: readonly TapedExchange[];
}

export interface Cassette {
  readonly suite: string;
  readonly case: string;
  readonly takes: readonly Take[];
}

/** An id that is `shown` masked, or that a file system could refuse or take for another, gets a hash. */
export function cassetteName(id: string, shown: string): string {
  const isPortable = id === shown && /^[a-z\d][a-z\d._-]{0,79}$/.test(id) &&
    !/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/.test(id);
  if (isPortable) return `${id}.json`;
  const readable = shown.match(/[a-z\d]+/gi)?.join("-").slice(0, 60) ?? "case";
  return `${readable}~${fingerprint(id)}.json`;
}

const fromOne = numberFrom(1, Infinity, true);

const exchanges: Shape<TapedExchange[]> = refine(
  listOf(object({
    request: object({
      api: word(...API_NAMES),
      method: text,
      path: text,
      after: fromOne,
      body: anything,
      hash: text,
    }, ["api", "method", "path"]),
    response: object({
      status: numberFrom(200, 599, true),
      type: text,
      body: anything,
      events: listOf(object({ event: text, data: anything }, ["data"])),
      text,
      base64: text,
    }, ["status", "type"]),
    latency_ms: amount,
    masked: boolean,
    optional: boolean,
  }, ["request", "response", "latency_ms"])),
  (written, reading) => {
    const read: TapedExchange[] = [];
    for (const { request: { after = 0, ...request }, ...rest } of written) {
      try {
        if (request.body !== undefined) {
          request.body = unpack(request.body, read[after - 1]?.request.body);
        }
        read.push({ ...rest, request });
      } catch (error) {
        if (!(error instanceof PackingError)) throw error;
        const at = [read.length, "request"];
        return reading.reject('"$same" refers to nothing in an earlier request', undefined, at);
      }
    }
    return read;
  },
);

const cassette: Shape<Cassette> = object({
  version: anything,
  suite: text,
  case: text,
  takes: listOf(
    object({
      model: text,
      trial: fromOne,
      passed_as: text,
      variables: listOf(text),
      leaked: listOf(text),
      exchanges,
    }, ["trial", "exchanges"]),
  ),
}, ["suite", "case", "takes"]);

/**
 * Gives nothing if there is no such file, and throws an `InputError` if it cannot be read. A
 * cassette that is only damaged may be treated as missing, by one who is `replacing` it.
 */
export function readCassette(
  file: string,
  { replacing = false } = {},
): Masked<Cassette> | undefined {
  if (!statIfExists(file)) return undefined;
  const { value, newer, read, mistakes: [mistake] } = parseStored(
    file,
    readText(file),
    cassette,
    VERSION,
  );
  const refusal = (message: string, help: string, place: Place = { file }) =>
    inputError("cassette", message, { place, help });
  if (newer) throw refusal(`the cassette is in format version ${newer}`, "upgrade AgentProof");
  if (value !== undefined && field(value, "takes") === undefined) {
    const help = 'move it, or give "cassettes" a folder of their own';
    throw refusal("this file is where a cassette belongs, but is not one", help);
  }
  if (read || replacing) return vouchedFor(read);
  const help = "restore it from git, or record it again with --cassettes record";
  throw refusal(`the cassette is damaged: ${mistake.message}`, help, mistake.place);
}

/** Writes the file whole, unless it holds just this already. */
export function writeCassette(file: string, cassette: Masked<Cassette>): void {
  const content = laidOut(textOf, cassette);
  if (!statIfExists(file) || readText(file).replaceAll("\r\n", "\n") !== content) {
    writeAtomically(file, content);
  }
}

function textOf({ takes, ...names }: Cassette): string {
  return `${indented({ version: VERSION, ...names, takes: takes.map(takeJson) }, "")}\n`;
}

/** Requests that were made side by side are told apart among so many before them. */
const LOOK_BACK = 8;

function takeJson({ model, trial, passed_as, variables, leaked, exchanges }: Take): Json {
  const written = exchanges.map(({ request, response, latency_ms, masked, optional }, index) => ({
    request: requestJson(request, exchanges, index),
    response,
    latency_ms,
    masked,
    optional,
  }));
  return { model, trial, passed_as, variables, leaked, exchanges: written } as unknown as Json;
}

function requestJson(
  { api, method, path, body, hash }: ModelRequest,
  all: readonly TapedExchange[],
  index: number,
): object {
  if (body === undefined) return { api, method, path, hash };
  let best: { after?: number; body: Json } = { body: pack(body) };
  for (let after = index; after > Math.max(0, index - LOOK_BACK); after--) {
    const packed = pack(body, all[after - 1].request.body);
    if (stringify(packed).length < stringify(best.body).length) best = { after, body: packed };
  }
  return { api, method, path, ...best };
}

const LINE_WIDTH = 100;

/** Indented JSON, in which a short value, an event and a list of numbers each take one line. */
function indented(value: Json, indent: string, key?: string): string {
  if (!isList(value) && !isObject(value)) return stringify(value);
  const line = inline(value);
  const isNumbers = isList(value) && value.every((item) => typeof item === "number");
  if (key === "event" || isNumbers || line.length + indent.length <= LINE_WIDTH) return line;
  const inner = `${indent}  `;
  const members = isList(value)
    ? value.map((item) => indented(item, inner, key === "events" ? "event" : undefined))
    : Object.entries(value).filter(([, item]) => item !== undefined)
      .map(([name, item]) => `${stringify(name)}: ${indented(item, inner, name)}`);
  const [open, close] = isList(value) ? "[]" : "{}";
  return `${open}\n${inner}${members.join(`,\n${inner}`)}\n${indent}${close}`;
}
