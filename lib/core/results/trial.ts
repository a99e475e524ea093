/** One attempt at a task, recorded or live. */

import type { Json, JsonObject, Pointer } from "../../base/json/value.ts";
import type { Masked } from "../secrets/masked.ts";
import type { Place } from "./diagnostic.ts";
import type { Charge, CostSource } from "./usage.ts";

/** Numbers from 0 up: `latency_ms`, `cost_usd`, `input_tokens`, `output_tokens`, or a team's own. */
export type Metrics = Readonly<Record<string, number>>;

/** Why a model stopped, in the same words for every provider. */
export type Stop = "finished" | "tool_call" | "cut_off" | "refused" | "other";

/** Why a model that stopped like this gave no whole answer, if it gave none. */
export function whyUnfinished(stop: Stop | undefined): string | undefined {
  if (stop === "refused") return "the model refused";
  if (stop === "cut_off") return "the answer was cut off";
  return stop === "other" ? "the model stopped before it had finished" : undefined;
}

/** A tool call, as `@calls` shows it. */
export type ToolCall = {
  readonly name: string;
  /** Absent when the arguments were not valid JSON, or were not recorded. */
  readonly args?: Json;
  /** The arguments as they were written, present only when they were not valid JSON. */
  readonly raw_args?: string;
  /** Absent when no result was recorded. */
  readonly result?: Json;
  /** The recording marks the call as failed, or its result reads as an error. */
  readonly failed: boolean;
  /** 0 is the conversation with the user. Each sub-agent or other side call has a number of its own. */
  readonly thread: number;
  /** Each simple command that a shell tool would run. It is there only if the contract reads it. */
  readonly commands?: readonly (readonly string[])[];
  /** The files that it writes, moves or deletes. The same holds for it. */
  readonly writes?: readonly string[];
};

/** An HTTP request that did not go to a model, as `@requests` shows it. */
export type HttpRequest = {
  readonly method: string;
  readonly url: string;
  /** JSON and forms are parsed. It is `null` if there was none, and absent if it was not text. */
  readonly body?: Json;
  readonly status: number;
};

/** What the user really said, for each message in the user's role that a program wrote. */
export const USERS_WORDS: WeakMap<Message, readonly string[]> = new WeakMap();

/** One message of a conversation, as `@messages` shows it. Tool results are on the calls. */
export type Message = {
  readonly role: "system" | "user" | "assistant";
  readonly text: string;
  readonly calls: readonly ToolCall[];
};

/** When a call was made, and when the model saw its result. */
export interface CallTiming {
  /** How many messages came before the one that made it. */
  readonly message: number;
  /** The index of the first call that was made with its result in view. */
  readonly seenFrom: number;
}

/** What a recording is known to leave out or leave open, and why. */
export interface Gaps {
  /** Calls are missing. */
  readonly calls?: string;
  /** A call was written as text, which was not read as one. */
  readonly written?: string;
  /** Tokens are missing. */
  readonly usage?: string;
  /** The replies may not be all that was said. */
  readonly replies?: string;
  /** Nor may the last of them be the output. */
  readonly output?: string;
  /** It ends within a turn, so the output is not the last that was said. */
  readonly ending?: string;
  /** Thread 0 is a guess. */
  readonly thread?: string;
  /** So are the user's words. */
  readonly user?: string;
}

/**
 * The URL, headers and cookies of one request or response in a cassette.
 * @internal
 */
export interface Envelope {
  readonly of: "request" | "response";
  readonly value: JsonObject;
  /** Where a part of the value is in the cassette. */
  place(pointer: Pointer): Place;
}

/** What checks judge. A field is absent when it was not recorded, which differs from empty. */
export interface Trial {
  /** The task. */
  readonly input?: Json;
  /** The output. */
  readonly actual?: Json;
  /** The output before `extract` and `parse`. */
  readonly raw?: Json;
  /** The right answer, from the case or its record. */
  readonly expected?: Json;
  /** Free data, from the case or its record. */
  readonly meta?: Json;
  /** What was measured. */
  readonly metrics: Metrics;
  /**
   * Its model calls, each with its cost if that is known. Their models' names are not masked.
   * @internal
   */
  readonly charges?: readonly Charge[];
  /** Where its `cost_usd` came from. */
  readonly costSources?: readonly CostSource[];
  /** The conversation, in order. */
  readonly messages?: readonly Message[];
  /** What a model wrote that is in no reply: `<think>` blocks, other threads, and unread text. */
  readonly reasoning?: readonly string[];
  /** Every assistant text. */
  readonly replies?: readonly string[];
  /** Every tool call, in order. */
  readonly calls?: readonly ToolCall[];
  /** The agent's other HTTP requests, in order, if `run` listened to them. */
  readonly requests?: readonly HttpRequest[];
  /** One for each call. Without a transcript, each call is taken to have seen those before it. */
  readonly timing?: readonly CallTiming[];
  /** A coding agent's working folder. */
  readonly folder?: string;
  /**
   * The index of a call that is about to be made. The checks on calls then judge that one alone.
   * @internal
   */
  readonly focus?: number;
  /**
   * The indexes of earlier calls that a guard refused, whose faults no longer count.
   * @internal
   */
  readonly refused?: ReadonlySet<number>;
  /**
   * The names of the tools that the model was offered, as far as the recording says.
   * @internal
   */
  readonly offered?: readonly string[];
  /** Why the model last stopped. */
  readonly stop?: Stop;
  /** What its recording is known to leave out, unless the case waives that. */
  readonly gaps?: Gaps;
  /**
   * The output is not from the transcript, whose gaps therefore leave it sure.
   * @internal
   */
  readonly isOutputGiven?: boolean;
  /**
   * What `run` told the agent, for a recording that has no user's message.
   * @internal
   */
  readonly told?: string;
  /** Why the attempt did not complete. */
  readonly error?: string;
  /** `extract` took the output out of a longer text, which `raw` has. */
  readonly extracted?: boolean;
  /** Why no answer could be found in the output. */
  readonly unparsed?: Unparsed;
  /** Why it is no answer to its case as that is today. With `"perhaps"`, it is still judged. */
  readonly stale?: "input" | "other_input" | "target" | "masked" | "missing" | "perhaps";
  /**
   * The input that its record has.
   * @internal
   */
  readonly answered?: Json;
  /**
   * Set if it was read from a cassette.
   * @internal
   */
  readonly envelopes?: readonly Envelope[];
  /**
   * The values that `map` took from under a name such as `api_key`, each under that name.
   * @internal
   */
  readonly labelled?: readonly Json[];
  /** @internal */
  readonly hidden?: Hidden;
  /**
   * Set within a rule or another check. In a rule, `actual` is then the call or value in scope.
   * @internal
   */
  readonly scope?: Scope;
}

/** Why `extract` or `parse` found no answer. */
export interface Unparsed {
  /** Which of the two. */
  readonly rule: "extract" | "parse";
  /** A stable word for it. */
  readonly code: string;
  /** It continues from "the output": `is not a number`. */
  readonly message: string;
}

/**
 * What a check within another is applied to.
 * @internal
 */
export interface Scope {
  /** The whole output. */
  readonly output?: Json;
  /** Where in the trial `actual` is. */
  readonly pointer: Pointer;
  /** The steps that expressions have taken. All that one check does in one trial shares it. */
  readonly work: { steps: number };
  /** The index of the call that `each_call` has put in scope. */
  readonly call?: number;
  /** What the model had seen when it made the call in scope. */
  before?(): Json;
  /** What followed the message that made it. */
  after?(): Json;
  /** The earlier call that the rule picked. */
  readonly earlier?: ToolCall;
}

/** What a path can start from besides the output. */
export const ROOTS: ReadonlyMap<string, (trial: Trial) => Json | undefined> = new Map<
  string,
  (trial: Trial) => Json | undefined
>([
  ["@input", (trial) => trial.input],
  ["@metrics", (trial) => trial.metrics],
  ["@replies", (trial) => trial.replies],
  ["@calls", (trial) => trial.calls],
  ["@requests", (trial) => trial.requests],
  ["@stop", (trial) => trial.stop],
  ["@messages", (trial) => trial.replies && trial.messages],
  ["@output", (trial) => trial.scope ? trial.scope.output : trial.actual],
  ["@raw", (trial) => trial.raw],
  ["@expected", (trial) => trial.expected],
  ["@meta", (trial) => trial.meta],
  ["@before", (trial) => trial.scope?.before?.()],
  ["@after", (trial) => trial.scope?.after?.()],
  ["@earlier", (trial) => trial.scope?.earlier],
]);

/** A trial as a check within another sees it. */
export function scoped(trial: Trial): Trial {
  if (trial.scope) return trial;
  return { ...trial, scope: { output: trial.actual, pointer: [], work: { steps: 0 } } };
}

/** The index of the first call that was made with the result of call `index` in view. */
export function seenFrom({ timing }: Trial, index: number): number {
  return timing?.[index].seenFrom ?? index + 1;
}

/** Calls and messages in which each call has been replaced by the one at its index in `edited`. */
export function withEditedCalls(
  { calls = [], messages }: Pick<Trial, "calls" | "messages">,
  edited: readonly ToolCall[],
): Pick<Trial, "calls" | "messages"> {
  const edits = new Map<ToolCall, ToolCall>();
  calls.forEach((call, at) => call === edited[at] || edits.set(call, edited[at]));
  if (edits.size === 0) return { calls, messages };
  return {
    calls: edited,
    messages: messages?.map((each) =>
      each.calls.length === 0
        ? each
        : { ...each, calls: each.calls.map((call) => edits.get(call) ?? call) }
    ),
  };
}

/** The text of each assistant message that has any. */
export function repliesIn(messages: readonly Message[]): string[] {
  return messages.filter(({ role, text }) => role === "assistant" && text !== "")
    .map(({ text }) => text);
}

/** Whether there is an answer for the suite's checks to judge. */
export function isUsable(trial: Trial): boolean {
  return trial.error === undefined && trial.unparsed === undefined && !isStale(trial);
}

export function isStale({ stale }: Trial): boolean {
  return stale !== undefined && stale !== "perhaps";
}

/** Input plus output tokens, if both were recorded. */
export function totalTokens({ input_tokens, output_tokens }: Metrics): number | undefined {
  if (input_tokens === undefined || output_tokens === undefined) return undefined;
  return input_tokens + output_tokens;
}

/** A call with its recorded parts masked, and none of our own keys. */
export function maskedCall(call: ToolCall, mask: (value: Json) => Masked<Json>): Masked<ToolCall> {
  const { name, args, raw_args, result, failed, thread } = call;
  const masked = <T extends Json | undefined>(value: T) =>
    (value === undefined ? value : mask(value)) as Masked<T>;
  return {
    name: masked(name),
    args: masked(args),
    raw_args: masked(raw_args),
    result: masked(result),
    failed,
    thread,
  };
}

/** The same for a request. */
export function maskedRequest(
  { method, url, body, status }: HttpRequest,
  mask: (value: Json) => Masked<Json>,
): Masked<HttpRequest> {
  return {
    method: mask(method) as Masked,
    url: mask(url) as Masked,
    ...body !== undefined && { body: mask(body) },
    status,
  };
}

/**
 * What `--record` kept out of a record: `credentials`, which are masked in it; those and what
 * `no_pii` or `forbidden` had `found`; or all of an answer that was a `leak`.
 * @internal
 */
export type Hidden = "credentials" | "found" | "leak";
