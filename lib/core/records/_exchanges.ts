/** Reads the exchanges that VCR, its ports and HAR recorders keep, as one conversation. */

import { Buffer } from "node:buffer";
import { tryParseJson } from "../../base/json/parse.ts";
import { valueAt } from "../../base/json/path.ts";
import { field, isList, isObject, type Json, type Pointer } from "../../base/json/value.ts";
import { unpackedText } from "../io/unpack.ts";
import { inputError } from "../results/diagnostic.ts";
import type { Envelope } from "../results/trial.ts";
import type { Exchange } from "../traffic/exchange.ts";
import { mayAskModel } from "../traffic/models.ts";
import { entriesOfExchanges } from "../transcripts/exchanges.ts";
import { TranscriptError } from "../transcripts/transcript.ts";
import { listOfSources, partOf, type Source } from "./source.ts";

/** Where the recorders keep each thing, within a request or a response. */
const URLS = ["uri", "url"];
const STATUSES = ["status.code", "status_code", "code", "status"];
const PARSED = ["parsed_body"];
const TEXTS = ["body.string", "postData.text", "content.text", "body", "content"];
const BYTES = ["body.string.base64", "body.base64_string", "body.base64", "content.base64"];
const ENVELOPE = [...URLS, "headers", "cookies"];

function first(holder: Json | undefined, paths: readonly string[]): Json | undefined {
  return paths.map((path) => valueAt(holder, path.split("."))).find((value) => value != null);
}

/** The transcript of the exchanges that are listed at `pointer` in a cassette. */
export function transcriptOfCassette(cassette: Source, pointer: Pointer): Source {
  const listed = valueAt(cassette.value, pointer.map(String)) as readonly Json[];
  const refuse = (message: string, at: Pointer, help?: string) =>
    inputError("recordings", message, { place: cassette.place([...pointer, ...at]), help });
  const found = listed.flatMap((entry, index): (Exchange & { index: number })[] => {
    const bodyOf = (key: string) => {
      try {
        return decodedBody(field(entry, key));
      } catch (error) {
        const help = "record it again without compression";
        throw refuse(`the ${key}'s body ${(error as Error).message}`, [index, key], help);
      }
    };
    if (field(entry, "response") === undefined) {
      throw refuse(
        "a request has no response, so the file may be cut off",
        [index],
        "record it again",
      );
    }
    const asked = field(entry, "request");
    const url = String(first(asked, URLS));
    const request = requestOf(asked);
    const method = String(field(asked, "method"));
    if (!mayAskModel(method, url, request)) return [];
    if (/\/(converse-stream|invoke-with-response-stream)$/.test(url)) {
      throw refuse("Bedrock's streams are not read", [index], "record the request unstreamed");
    }
    // A browser writes 0 for a request that got no answer.
    const status = Number(first(field(entry, "response"), STATUSES) ?? 200) || 599;
    const body = status < 300 ? bodyOf("response") : undefined;
    const response = typeof body === "string" ? { status, text: body } : { status, body };
    return [{ index, request: { method, url, body: request }, response }];
  });
  if (found.length === 0) {
    throw refuse("no request in it asks a model", [], "leave the file out of the recordings");
  }
  try {
    // YAML that is cut between two exchanges still parses. A HAR file of one is just a response.
    const hasEnded = pointer[0] === "log" && found.length === 1;
    const entries = entriesOfExchanges(found, { hasEnded }).flatMap((added, at) =>
      added.map((value) => {
        const exchange = partOf(cassette, [...pointer, found[at].index], value);
        return { value, place: () => exchange.place([]) };
      })
    );
    return listOfSources(entries, cassette);
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    throw refuse(error.message, [found[Number(error.at[0])].index, "response"], error.help);
  }
}

/** The envelopes of all the exchanges at `pointer`, since a login to any service is a leak. */
export function envelopesOf(cassette: Source, pointer: Pointer): Envelope[] {
  const listed = valueAt(cassette.value, pointer.map(String)) as readonly Json[];
  return listed.flatMap((entry, index) =>
    (["request", "response"] as const).map((of) => ({
      of,
      value: Object.fromEntries(ENVELOPE.map((key) => [key, valueAt(entry, [of, key]) ?? null])),
      place: (within: Pointer) => cassette.place([...pointer, index, of, ...within]),
    }))
  );
}

/** An upload is not text, and is no request to a model. */
function requestOf(asked: Json | undefined): Json | undefined {
  try {
    const body = decodedBody(asked);
    return typeof body === "string" ? tryParseJson(body) : body;
  } catch {
    return undefined;
  }
}

/** Whether a request or a response keeps its body as bytes. */
export function hasEncodedBody(exchange: Json): boolean {
  return ["request", "response"].some((key) => encodedBody(field(exchange, key)));
}

function encodedBody(message: Json | undefined): Json | undefined {
  const content = field(message, "content");
  const isEncoded = field(content, "encoding") === "base64" || field(content, "_isBinary") === true;
  return first(message, BYTES) ?? (isEncoded ? first(message, TEXTS) : undefined);
}

function decodedBody(message: Json | undefined): Json | undefined {
  const parsed = first(message, PARSED);
  if (parsed !== undefined) return parsed;
  const content = field(message, "content");
  const [text, encoded] = [first(message, TEXTS), encodedBody(message)];
  if (typeof encoded !== "string") return typeof text === "string" ? text : undefined;
  // Polly.JS keeps a list of the chunks that it received, which older versions wrote in hex.
  const chunks = encoded[0] === "[" ? tryParseJson(encoded) : encoded;
  const alphabet = field(content, "_isBinary") ? "hex" : "base64";
  const bytes = Buffer.concat([chunks].flat().map((each) => Buffer.from(String(each), alphabet)));
  return unpackedText(bytes, headerOf(message, "content-encoding"));
}

function headerOf(message: Json | undefined, name: string): string {
  const headers = field(message, "headers");
  const pairs = isList(headers)
    ? headers.map((each) => [field(each, "name"), field(each, "value")])
    : Object.entries(isObject(headers) ? headers : {});
  return String(pairs.find(([key]) => String(key).toLowerCase() === name)?.[1] ?? "");
}
