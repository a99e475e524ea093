/** Makes the trial that checks judge out of what was recorded. Every command comes this way. */

import { stringify } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { UndecidedPattern } from "../../base/regex/pattern.ts";
import { ACTION_FIELDS, ACTIONS } from "../assertions/acting.ts";
import { findAnswer, type Found, splitThinking } from "../results/answer.ts";
import { inputError } from "../results/diagnostic.ts";
import { totalTokens, whyUnfinished, withEditedCalls } from "../results/trial.ts";
import type { Message, Trial } from "../results/trial.ts";
import {
  type Charge,
  chargeFor,
  countedOnce,
  type Pricing,
  usageMetrics,
} from "../results/usage.ts";
import type { Mask } from "../secrets/mask.ts";
import type { Course, Transcript } from "../transcripts/transcript.ts";
import type { Case } from "./case.ts";
import { type Contract, reads } from "./contract.ts";
import { withFailures } from "./failed_calls.ts";
import { callInText, unwaived } from "./gaps.ts";
import { type Recorded, TRANSCRIPT_READERS } from "./recorded.ts";
import { staleness, type TargetHashes } from "./staleness.ts";

/** What is known of how a trial came about, beyond what was recorded. */
export interface Circumstances extends Pricing, TargetHashes {
  /** The ids of the model calls that other trials have counted. */
  readonly counted?: Set<string>;
  /** It has just been answered, so an unfinished answer is none, and is worth asking for again. */
  readonly live?: boolean;
}

/** What was given outright wins over what the transcript says, but hides none of its calls. */
export function makeTrial(subject: Case, recorded: Recorded, circumstances: Circumstances): Trial {
  const { contract, input = recorded.input, expected = recorded.expected, meta = recorded.meta } =
    subject;
  const { transcript } = recorded;
  const raw = recorded.actual === undefined ? transcript?.text : recorded.actual;
  const spoken = typeof raw === "string" ? splitThinking(raw) : undefined;
  const { value: actual, unparsed } = answerIn(subject, spoken?.text ?? raw);
  const course = withActionsIfRead(courseOf(recorded), contract, transcript);
  const { calls, messages } = course.calls ? markFailures(subject, course) : course;
  const gaps = (transcript ?? calls) && unwaived({
    ...transcript?.gaps,
    ...recorded.metrics && totalTokens(recorded.metrics) !== undefined && { usage: undefined },
    written: callInText({ messages, raw, calls }),
  }, contract.waivers);
  const unfinished = circumstances.live && !reads(contract, "@stop")
    ? whyUnfinished(transcript?.stop)
    : undefined;
  const { metrics, charges, costSources } = spendingOf(recorded, circumstances, contract);
  return {
    input,
    actual,
    raw,
    expected,
    meta,
    metrics,
    charges,
    costSources,
    messages,
    reasoning: transcript?.reasoning,
    replies: transcript?.replies,
    calls,
    requests: transcript?.requests,
    timing: course.timing,
    folder: transcript?.folder,
    offered: transcript?.offered,
    stop: transcript?.stop,
    gaps,
    isOutputGiven: gaps && recorded.actual !== undefined,
    told: calls && (circumstances.live || recorded.agentproof)
      ? toldOf(subject, messages)
      : undefined,
    error: recorded.error ?? transcript?.error ?? unfinished,
    extracted: (contract.extract ?? spoken) !== undefined && actual !== raw,
    unparsed,
    stale: staleness(subject, recorded, circumstances),
    answered: recorded.input,
    envelopes: recorded.envelopes,
    labelled: subject.labelled?.concat(recorded.labelled ?? []) ?? recorded.labelled,
    hidden: recorded.agentproof?.hidden,
  };
}

/** The trial of a case that was never sent or recorded. */
export function unanswered({ input, expected, meta, labelled }: Case): Trial {
  return { input, expected, meta, labelled, metrics: {} };
}

/** Calls that are listed beside a transcript that has none have no known place in it. */
function courseOf({ tool_calls: calls, transcript }: Recorded): Partial<Course> {
  const { messages, isSilentOnCalls } = transcript ?? {};
  if (!calls) return transcript && !isSilentOnCalls ? transcript : { messages };
  if (!transcript?.calls.length) return { messages, calls };
  return TRANSCRIPT_READERS.code.withCalls(transcript, { calls });
}

/** The calls with their `commands` and `writes`, if the contract reads those. */
export function withActionsIfRead(
  course: Partial<Course>,
  contract: Contract,
  { folder, current }: Pick<Transcript, "folder" | "current"> = {},
): Partial<Course> {
  if (!course.calls || !reads(contract, ACTION_FIELDS)) return course;
  const calls = ACTIONS.code.withActions(course.calls, folder, contract.shellTools, current);
  return { timing: course.timing, ...withEditedCalls(course, calls) };
}

function markFailures(subject: Case, course: Partial<Course>): Partial<Course> {
  return deciding(subject, "tool_errors", () => withFailures(course, subject.contract.toolErrors));
}

function toldOf({ input, script }: Case, messages: readonly Message[] = []): string | undefined {
  const isSingle = input !== undefined && !script?.messages && !script?.follow_ups?.length;
  if (!isSingle || messages.some(({ role }) => role === "user")) return undefined;
  return typeof input === "string" ? input : stringify(input);
}

function answerIn(subject: Case, raw: Json | undefined): Partial<Found> {
  const { contract } = subject;
  if (raw === undefined || (contract.extract ?? contract.parse) === undefined) {
    return { value: raw };
  }
  return deciding(subject, "extract", () => findAnswer(raw, contract));
}

/** Runs the patterns that a case has under `key`. */
function deciding<T>(subject: Case, key: string, run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof UndecidedPattern)) throw error;
    throw inputError(key, `the pattern ${error.message} in case ${subject.id}`, {
      place: subject.place([key]),
      help: "simplify its back-references or its nested counts",
    });
  }
}

const RECORDED = ["recorded"] as const;

function spendingOf(
  { metrics: given = {}, transcript }: Recorded,
  circumstances: Circumstances,
  { waivers }: Contract,
): Pick<Trial, "metrics" | "charges" | "costSources"> {
  const { model, live, counted } = circumstances;
  const own = { metrics: given, costSources: given.cost_usd === undefined ? undefined : RECORDED };
  if (!transcript && model === undefined) return own;
  const { input_tokens: input, output_tokens: output } = given;
  const totals = input === undefined || output === undefined
    ? []
    : [{ input, output, isSum: true }];
  const usage = (transcript?.usage.length ? transcript.usage : totals)
    .map((call) => counted ? countedOnce(call, counted) : call);
  // A part of the cost would pass for all of it, and so would the tokens in a record that `run` writes.
  const isPartial = unwaived({ usage: transcript?.gaps?.usage }, waivers);
  if (isPartial && live) return own;
  const charges: Charge[] = isPartial ? usage : usage.map((call) => chargeFor(call, circumstances));
  const metrics = { ...usageMetrics(charges), ...given };
  const costSources = metrics.cost_usd === undefined
    ? undefined
    : own.costSources ?? [...new Set(charges.map(({ source }) => source!))];
  return { metrics, charges, costSources };
}

/** The mask, having learnt whether `extract` took the output out of something that it hides. */
export function withAnswerTraced(mask: Mask, { extracted, actual, raw }: Trial): Mask {
  if (extracted && typeof actual !== "object") mask.trace(actual!, raw!);
  return mask;
}

/** All of a trial's recorded text, for a mask to learn from. */
export function textsOf(trial: Trial): Json {
  const { input = null, actual = null, reasoning = [], error = null } = trial;
  const { raw = null, expected = null, meta = null } = trial;
  const said = trial.messages?.map(({ text }) => text) ?? [];
  const exchanged = trial.calls?.map((
    { name, args = null, raw_args, result = null },
  ) => [name, raw_args ?? args, result]) ?? [];
  return [
    actual,
    trial.extracted ? raw : null,
    said,
    reasoning,
    exchanged,
    trial.requests ?? [],
    error,
    input,
    expected,
    meta,
    ...trial.labelled ?? [],
    // Not the lists of cookies, whose values are often as common as "true".
    ...trial.envelopes?.map(({ value: { headers = null } }) => ({ headers })) ?? [],
  ];
}
