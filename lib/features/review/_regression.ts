/** Turns the decisions on one task into a case that accepted runs pass and the others fail. */

import { parseEmbeddedJson } from "../../base/json/embedded.ts";
import { jsonEquals } from "../../base/json/equals.ts";
import { numberOf } from "../../base/json/numbers.ts";
import { formatPointer } from "../../base/json/path.ts";
import { canonical } from "../../base/json/stringify.ts";
import {
  field,
  isEmpty,
  isNumber,
  isObject,
  type Json,
  type JsonObject,
} from "../../base/json/value.ts";
import { hasMask } from "../../core/secrets/masked.ts";
import { REQUESTS } from "../../core/transcripts/transcript.ts";
import type { Fault } from "../journal/decision.ts";
import { checksForConduct, type Conduct, literal, together } from "./_call_checks.ts";
import { countCalls, faultOf } from "./fault.ts";
import type { ReviewItem } from "./results.ts";

/** An output that a reviewer has called right or wrong. */
interface Example {
  readonly item: ReviewItem;
  readonly output: Json;
  readonly good: boolean;
  /** The calls and requests that went with it. A correction of a rejected run goes with any. */
  readonly calls?: Conduct;
  /** What is wrong with it, if it is not good. */
  readonly fault?: Fault;
}

/** The keys of a case that come of its decisions, and the items that they come of. */
export interface Regression {
  readonly items: readonly ReviewItem[];
  readonly recorded: JsonObject;
  readonly terms: JsonObject;
  /** The run that is recorded in the case fails it, since none has been accepted. */
  readonly open: boolean;
}

export type LeaveOut = (item: ReviewItem, reason: string) => void;

/** `items` have one input, and are in the order in which they were decided. */
export function regressionOf(
  items: readonly ReviewItem[],
  { harness, isNumeric }: { readonly harness: boolean; readonly isNumeric: boolean },
  leaveOut: LeaveOut,
): Regression | undefined {
  const written = items.flatMap((item) => {
    const obstacle = obstacleIn(item, harness);
    if (obstacle) leaveOut(item, obstacle);
    return obstacle ? [] : examplesOf(item);
  }).map((example) => {
    // A correction of prose that had no number in it was taken as text.
    const number = isNumeric && typeof example.output === "string" && numberOf(example.output);
    return isNumber(number) ? { ...example, output: number } : example;
  });
  const parsed = written.map((example) => ({ ...example, output: decoded(example.output) }));
  const parse = harness || leading(parsed).every(({ output }) => typeof output !== "string");
  const candidates = parse ? parsed : written;
  const scope: Scope = harness
    ? "result"
    : candidates.some(({ output }) => field(output, "confidence") !== undefined)
    ? "fields"
    : "whole";
  const examples = withoutContradictions(candidates, scope, leaveOut);
  if (examples.length === 0) return undefined;

  const { item, output, good, calls } = leading(examples).at(-1)!;
  const { metrics: { latency_ms }, tool_calls, requests } = item;
  const hasWrongCalls = !calls && wrongCalls(examples).has(callsKey(item));
  return {
    items: [...new Set(examples.map(({ item }) => item))],
    open: !good || hasWrongCalls,
    recorded: {
      // The harness would otherwise warn that a reviewer's own answer has no confidence.
      actual: harness && good && field(output, "confidence") === undefined
        ? { ...output as JsonObject, confidence: 1 }
        : output,
      ...tool_calls && { tool_calls: tool_calls.map(({ result: _, ...call }) => call as Json) },
      ...requests &&
        { transcript: { [REQUESTS]: requests, transcript: [{ role: "assistant", content: "" }] } },
      ...harness && latency_ms !== undefined && { metrics: { latency_ms } },
    },
    terms: { ...parse && { parse: "json" }, assert: contractFor(examples, scope) },
  };
}

/** The output that the standing decision is chiefly about. */
function judged({ actual, decisions }: ReviewItem): Json {
  const { corrected } = decisions.at(-1)!;
  return corrected === undefined ? actual : corrected;
}

function obstacleIn(item: ReviewItem, harness: boolean): string | undefined {
  const corrected = item.decisions.at(-1)!.corrected !== undefined;
  const output = decoded(judged(item));
  if (hasMask(item.input)) return "part of its input is masked, so the task cannot be sent again";
  if (!corrected && item.state === "rejected" && faultOf(item) === "calls") return undefined;
  if (!corrected && item.status === "errored") {
    return "the call gave no answer, and the decision gives no corrected output";
  }
  if (answerOf(output, harness ? "result" : "whole").some(hasMask)) {
    return "part of its output is masked, so no real output can be compared with it";
  }
  const accepted = corrected || item.state === "approved";
  return harness && accepted && isEmpty(field(output, "result") ?? null)
    ? "the accepted output has no result, so the harness would fail it"
    : undefined;
}

function examplesOf(item: ReviewItem): Example[] {
  const { actual, state, decisions } = item;
  const calls = countCalls(item) === undefined ? undefined : item;
  // An approval with a correction accepts the correction, and condemns nothing.
  if (state === "approved") return [{ item, output: judged(item), good: true, calls }];
  const mistake = { item, output: actual, good: false, calls, fault: faultOf(item) };
  const { corrected } = decisions.at(-1)!;
  return corrected === undefined ? [mistake] : [mistake, { item, output: corrected, good: true }];
}

/** The accepted examples, or the rejected ones if there are no others. */
function leading(examples: readonly Example[]): readonly Example[] {
  return examples.some(({ good }) => good) ? examples.filter(({ good }) => good) : examples;
}

/** An object that was logged as text, as an object. */
function decoded(output: Json): Json {
  try {
    const value = typeof output === "string" ? parseEmbeddedJson(output) : output;
    return isObject(value) ? value : output;
  } catch {
    return output;
  }
}

/** What is compared. `confidence` never is: it differs from one call to the next. */
type Scope = "result" | "fields" | "whole";

/** The part of an output that is compared, in a list that is empty if the output lacks it. */
function answerOf(output: Json, scope: Scope): Json[] {
  if (scope === "result") {
    const result = field(output, "result");
    return result === undefined ? [] : [result];
  }
  if (scope === "whole" || !isObject(output)) return [output];
  return [Object.fromEntries(Object.entries(output).filter(([key]) => key !== "confidence"))];
}

function distinct(answers: readonly Json[]): Json[] {
  return [...new Map(answers.map((answer) => [canonical(answer), answer])).values()];
}

const callsKey = (calls: Conduct = {}) => canonical(checksForConduct(calls));

/** One run cannot both pass and fail, so the later decision on it wins. */
function withoutContradictions(
  examples: readonly Example[],
  scope: Scope,
  leaveOut: LeaveOut,
): Example[] {
  const keyed = examples.map((example) => (
    { ...example, answer: canonical(answerOf(example.output, scope)), did: callsKey(example.calls) }
  ));
  type Keyed = typeof keyed[number];
  const admits = (good: Keyed, bad: Keyed) =>
    good.answer === bad.answer &&
    (good.calls && bad.calls ? good.did === bad.did : bad.fault !== "calls");
  const dropped = new Set<ReviewItem>();
  for (const [at, example] of keyed.entries()) {
    const { item } = keyed.findLast((later, index) =>
      index > at && later.good !== example.good &&
      (later.good ? admits(later, example) : admits(example, later))
    ) ?? {};
    if (!item || dropped.has(example.item)) continue;
    dropped.add(example.item);
    leaveOut(
      example.item,
      item === example.item
        ? `its correction changes ${scope === "result" ? "nothing in result" : "only confidence"}`
        : `the later decision on ${item.id} says the opposite of the same answer`,
    );
  }
  return examples.filter(({ item }) => !dropped.has(item));
}

/** The checks that each sequence of rejected calls would pass. */
function wrongCalls(examples: readonly Example[]): Map<string, JsonObject> {
  return new Map(
    examples.flatMap(({ good, fault, calls }) =>
      !good && calls && fault !== "output" ? [[callsKey(calls), checksForConduct(calls)]] : []
    ),
  );
}

/** An answer is accepted only together with the calls that it was accepted with. */
function contractFor(examples: readonly Example[], scope: Scope): JsonObject {
  const answers = (some: readonly Example[]) =>
    distinct(some.flatMap(({ output }) => answerOf(output, scope)));
  const either = (contracts: JsonObject[]) =>
    contracts.length === 1 ? contracts[0] : { any_of: contracts };
  const [good, bad] = [true, false].map((good) => examples.filter((one) => one.good === good));
  const banned = [...wrongCalls(examples).values()];
  const otherCalls: JsonObject = banned.length > 0 ? { not: either(banned) } : {};
  if (good.length === 0) {
    const wrong = bad.filter(({ fault }) => fault !== "calls");
    return { ...wrong.length > 0 && checksFor([], answers(wrong), scope), ...otherCalls };
  }
  return either([...new Set(good.map(({ calls }) => callsKey(calls)))].map((key) => {
    const alike = good.filter(({ calls }) => callsKey(calls) === key);
    const right = answers(alike);
    const wrong = answers(bad).filter((one) => !right.some((other) => jsonEquals(one, other)));
    const { calls } = alike[0];
    return together(checksFor(right, wrong, scope), calls ? checksForConduct(calls) : otherCalls);
  }));
}

/** The plainest checks that tell the `good` answers from the `bad`. */
function checksFor(good: readonly Json[], bad: readonly Json[], scope: Scope): JsonObject {
  if (scope !== "fields") {
    const path = scope === "result" ? "result" : "$";
    if (good.length === 1) return { equals: { [path]: literal(good[0]) } };
    if (good.length > 1) return { one_of: { [path]: good.map(literal) } };
    if (bad.length === 0) return { required: [path] };
    if (bad.length === 1) return { not_equals: { [path]: literal(bad[0]) } };
    const other = { not: { enum: bad } };
    return {
      schema: scope === "whole"
        ? other
        : { type: "object", required: [path], properties: { [path]: other } },
    };
  }
  const fields = good.length === 1 && isObject(good[0]) ? Object.entries(good[0]) : [];
  const hasFields = (answer: Json) =>
    fields.every(([key, value]) => {
      const found = field(answer, key);
      return found !== undefined && jsonEquals(found, value);
    });
  const plain = fields.every(([key]) => /^[^*@]/.test(key));
  if (fields.length > 0 && plain && !bad.some(hasFields)) {
    return {
      equals: Object.fromEntries(fields.map(([key, one]) => [formatPointer([key]), literal(one)])),
    };
  }
  const anyOf = (answers: readonly Json[]) => ({ anyOf: answers.map(exactlyButForConfidence) });
  return { schema: good.length > 0 ? anyOf(good) : { not: anyOf(bad) } };
}

function exactlyButForConfidence(answer: Json): JsonObject {
  if (!isObject(answer)) return { const: answer };
  const fields = Object.entries(answer).map(([key, value]) => [key, { const: value }]);
  return {
    type: "object",
    required: Object.keys(answer),
    properties: { ...Object.fromEntries(fields), confidence: true },
    additionalProperties: false,
  };
}
