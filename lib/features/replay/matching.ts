/** Tells whether two requests are the same, apart from the values that change on every run. */

import { jsonEquals } from "../../base/json/equals.ts";
import { canonical } from "../../base/json/stringify.ts";
import { mapStrings, mapTexts } from "../../base/json/texts.ts";
import { isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { type Pattern, pythonPattern, UndecidedPattern } from "../../base/regex/pattern.ts";
import { fingerprint } from "../../base/text/hash.ts";
import type { Span } from "../../base/text/span.ts";
import { kindOf, type TapedRequest, type TapedResponse } from "../../core/cassettes/cassette.ts";
import { byParts, withPartsHashed } from "../../core/cassettes/parts.ts";
import { Mask } from "../../core/secrets/mask.ts";
import {
  isFromCodingAgent,
  SURROUNDINGS,
  withoutSession,
} from "../../core/traffic/coding_agents.ts";
import { pathOf } from "../../core/traffic/models.ts";

/** A real key and the placeholder for it have different masks, and an agent may put one in a URL. */
const ANY_MASK = /(?:\[|%5B)masked(?::|%3A)[a-z\d-]+(?:\]|%5D)/gi;

/** Java prints this only on replay, when it is given options of ours. It may be within JSON. */
const JAVA_NOTICE = /Picked up JAVA_TOOL_OPTIONS: [^\n\\]*(?:\\r)?(?:\n|\\n)?/g;

/** A value without what does not count as a difference. */
export function comparable(value: Json, ignore: readonly Pattern[] = []): Json {
  return mapTexts(
    value,
    (text) =>
      ignore.reduce(withoutMatches, text).replace(ANY_MASK, "[masked]").replace(JAVA_NOTICE, ""),
  );
}

/** Puts the masked requests of one trial in the form in which they are compared. */
export class Comparer {
  readonly #ignore: readonly Pattern[];
  readonly #plain: (body: Json) => Json;
  readonly #ofModel: (body: Json) => Json;
  readonly #ofCodingAgent: (body: Json) => Json;

  /** An id that is in none of the `recorded` responses was invented by the agent. */
  constructor(ignore: readonly Pattern[], recorded: readonly TapedResponse[]) {
    const given = new Set(recorded.flatMap((response) => idsIn(response as Json)));
    this.#ignore = ignore;
    this.#plain = byParts((part) => comparable(part, ignore));
    const ofModel = (part: Json) =>
      comparable(withIds(part, (id) => given.has(id) ? id : "[invented]"), ignore);
    this.#ofModel = byParts(ofModel);
    this.#ofCodingAgent = byParts((part) =>
      ofModel(mapStrings(part, (text) => text.replace(SURROUNDINGS, "[ignored]")))
    );
  }

  compared(request: TapedRequest): TapedRequest {
    const [{ url, body }, kind] = [request, kindOf(request)];
    const [route, query = ""] = url.split(/\?(.*)/s);
    const kept = query.split("&").filter((pair) =>
      pair !== "" && !/=(\[|%5B)masked(:|%3A)/i.test(pair)
    );
    // A model is the same behind any gateway, so its address counts from the version on.
    const isModels = kind === "model" || kind === "service";
    const path = isModels ? pathOf(route).replace(/^.*\/v\d\w*(?=\/)/, "") : route;
    const address = [path, kept.sort(byName).join("&")].filter(Boolean).join("?");
    const ofModel = isFromCodingAgent(body) ? this.#ofCodingAgent : this.#ofModel;
    return {
      ...request,
      url: comparable(address, this.#ignore) as string,
      ...body !== undefined &&
        { body: kind === "model" ? ofModel(withoutSession(body)) : this.#plain(body) },
    };
  }
}

/** Several values of one name keep their order, which may matter. */
function byName(a: string, b: string): number {
  const [first, second] = [a, b].map((pair) => pair.split("=")[0]);
  return Number(first > second) - Number(first < second);
}

export function keyOf({ body, ...rest }: TapedRequest): string {
  const content = rest.hash === undefined ? body && withPartsHashed(body) : undefined;
  return fingerprint(canonical({ ...rest, body: content }));
}

const ID_KEY = /^(id|(call|tool_call|tool_use|item)_id|toolUseId|responseId)$/;
/** An `id` under these is a tool's business, and no part of the API. */
const DATA_KEY =
  /^(args|arguments|input|output|result|response|json|parameters|input_schema|prompt|conversation)$/;

/** A copy with the id of each message and call rewritten. A reference to a stored item stays. */
function withIds(value: Json, rewrite: (id: string) => string): Json {
  if (isList(value)) return value.map((item) => withIds(item, rewrite));
  if (!isObject(value) || value.type === "item_reference") return value;
  const isEnvelope = (key: string) =>
    key === "response" ? "type" in value : key === "output" && !("call_id" in value);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      typeof item === "string" && ID_KEY.test(key)
        ? rewrite(item)
        : DATA_KEY.test(key) && !isEnvelope(key)
        ? item
        : withIds(item, rewrite),
    ]),
  );
}

/** The ids of the messages and calls in a response, each once and in order. */
export function idsIn(value: Json): string[] {
  const ids = new Set<string>();
  withIds(value, (id) => (ids.add(id), id));
  return [...ids];
}

/** A shorter value could stand anywhere by chance. */
const SHORTEST_PAIRED = 5;
const WORD = /[\p{L}\p{N}](?:[\p{L}\p{N}_:.+-]*[\p{L}\p{N}])?/gu;

/** Each ignored value in `before`, with the one that `after` has in its place. */
export function* ignoredPairs(
  before: Json | undefined,
  after: Json | undefined,
  ignore: readonly Pattern[],
): Generator<[string, string]> {
  if (ignore.length === 0 || before == null || after == null || jsonEquals(before, after)) return;
  if (typeof before === "object") {
    for (const [key, item] of Object.entries(before)) {
      yield* ignoredPairs(item, (after as JsonObject)[key], ignore);
    }
    return;
  }
  for (const pattern of ignore) {
    const [old, now] = [`${before}`, `${after}`].map((text) =>
      spansOf(pattern, text).map(({ start, end }) => text.slice(start, end))
    );
    // A pattern may take in the words around a value, which a response need not repeat.
    const pairs = zipped(old, now).flatMap(([a, b]) => [
      [a, b] as [string, string],
      ...zipped(a.match(WORD) ?? [], b.match(WORD) ?? []),
    ]);
    yield* pairs.filter(([a, b]) => a !== b && a.length >= SHORTEST_PAIRED);
  }
}

function zipped(a: readonly string[], b: readonly string[]): [string, string][] {
  return a.length === b.length ? a.map((each, at) => [each, b[at]]) : [];
}

/** If the pattern cannot be decided, nothing is ignored, which can only make a miss. */
function spansOf(pattern: Pattern, text: string): Span[] {
  try {
    return pattern.spans(text).filter(({ start, end }) => start < end);
  } catch (error) {
    if (error instanceof UndecidedPattern) return [];
    throw error;
  }
}

/** The usual forms of ids and times. The first that fits a value is offered. */
const CHANGING = [
  String.raw`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`,
  String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?`,
  String.raw`\d{4}-\d\d-\d\d`,
  String.raw`\d\d?:\d\d:\d\d`,
  String.raw`\b1\d{9}(?:\d{3}|\.\d+)?\b`,
  String.raw`\b[0-9a-f]{16,64}\b`,
];

/** The patterns to ignore, if two requests differ only in ids and times. */
export function patternsBetween(recorded: TapedRequest, made: TapedRequest): string[] {
  const agreeWithout = (sources: readonly string[]) => {
    const [a, b] = [recorded, made].map((each) => comparable(each, sources.map(pythonPattern)));
    return jsonEquals(a, b);
  };
  const isAlike = recorded.hash === made.hash && recorded.digest === made.digest;
  if (!isAlike || !agreeWithout(CHANGING)) return [];
  return CHANGING.reduceRight((needed, source) => {
    const others = needed.filter((each) => each !== source);
    return agreeWithout(others) ? others : needed;
  }, CHANGING);
}

/** What `sanitize` puts in a cassette, whose credentials are masked already. */
const SANITIZED = /\[(?:email|phone|card|iban|ssn|pattern)-(?:\d{1,9}|[\da-f]{12})\]/g;
const SANITIZED_NUMBER = /"?\[(?:phone|card|ssn)-(?:\d{1,9}|[\da-f]{12})\]"?/;
const NUMBER = /"?(?:\[masked\]|[+(]?\d[\d() .-]{4,20}\d)"?/y;

/** Whether a `recorded` request is the one that was `made`, but sanitized. Both are comparable. */
export function isSanitizedFrom(recorded: TapedRequest, made: TapedRequest): boolean {
  const written = canonical(recorded);
  if (written.search(SANITIZED) === -1) return false;
  const masked = canonical(new Mask({ personal: true }).value(made));
  const blanked = (text: string) =>
    text.replace(SANITIZED, "[masked]").replace(
      /\[(?:masked(?::[a-z\d-]+)?|ignored)\]/g,
      "[masked]",
    );
  // A number may stand bare here, and have been known by its label in another request.
  const [first, ...pieces] = written.split(SANITIZED_NUMBER).map(blanked);
  const text = blanked(masked);
  let done = first.length;
  for (const piece of pieces) {
    NUMBER.lastIndex = done;
    if (!NUMBER.test(text) || !text.startsWith(piece, NUMBER.lastIndex)) return false;
    done = NUMBER.lastIndex + piece.length;
  }
  return text.startsWith(first) && done === text.length;
}

/** A mark stays in the place of a match, so that a line which is deleted still counts. */
function withoutMatches(text: string, pattern: Pattern): string {
  let [rest, done] = ["", 0];
  for (const { start, end } of spansOf(pattern, text)) {
    rest += `${text.slice(done, start)}[ignored]`;
    done = end;
  }
  return rest + text.slice(done);
}
