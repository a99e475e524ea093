/** What a rule is applied to: each of some calls, each value at a path, or the whole trial once. */

import { formatPointer } from "../../base/json/path.ts";
import type { Json, Pointer } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import { listed } from "../../base/text/wording.ts";
import { repliesIn, scoped, seenFrom, USERS_WORDS } from "../results/trial.ts";
import type { CallTiming, Message, ToolCall, Trial } from "../results/trial.ts";
import {
  callsInFocus,
  isAmong,
  noCalls,
  type ToolName,
  toolOf,
  unreadableArguments,
} from "./_calls.ts";
import { earlierCalls, SameArguments } from "./_earlier_calls.ts";
import { missing } from "./_paths.ts";
import type { Fact, IdentityPart, Violation } from "./assertion.ts";
import type { Path } from "./path.ts";
import { slipAt } from "./violation.ts";

/** The lists of so few calls cost less than the getters that would put them off. */
const FEW_CALLS = 50;

/** One application of a rule. */
export interface Subject {
  /** The trial as the rule's checks see it. */
  readonly trial: Trial;
  /** The index of the call, if that is what is in scope. */
  readonly call?: number;
  readonly identity: readonly IdentityPart[];
  /** The same with another `@earlier`, which it would have if "1" were 1. */
  readonly rival?: Subject;
  /** Why `@earlier` could not be looked for, if that is so. */
  readonly doubt?: Violation;
  /** What a failure shows of it. */
  context(): Fact[];
}

/** The subjects in a trial, and a violation for each place where they could not be looked for. */
export type Subjects = (trial: Trial) => (Subject | Violation)[];

export const wholeTrial: Subjects = (
  trial,
) => [{ trial: scoped(trial), identity: [], context: () => [] }];

export function eachValue(path: Path): Subjects {
  return (outer) => {
    const trial = scoped(outer);
    return path.follow(trial).map((reached) => {
      const { value } = reached;
      const pointer = absolute(path.pointerTo(reached), trial, path.origin.length > 0);
      if (value === undefined) return { ...missing(reached), path: pointer, at: ["each"] };
      const [root, index] = [pointer[0], Number(pointer[1])];
      const message = root === "@calls"
        ? trial.timing?.[index]?.message
        : root === "@messages"
        ? index
        : undefined;
      return {
        trial: { ...trial, actual: value, scope: { ...trial.scope!, pointer } },
        identity: [],
        context: () => [...saidBefore(trial, message), {
          label: "item",
          text: formatPointer(pointer),
          value,
          aside: true,
        }],
      };
    });
  };
}

/** A place within the value in scope, as a place in the trial. */
export function absolute(pointer: Pointer, { scope }: Trial, hasRoot: boolean): Pointer {
  return hasRoot ? pointer : [...scope!.pointer, ...pointer];
}

export interface EarlierCall {
  readonly call: readonly ToolName[];
  readonly same_args?: SameArguments;
}

export function eachCall(tools: readonly ToolName[], wanted?: EarlierCall): Subjects {
  const same = wanted?.same_args ?? new SameArguments();
  return (outer) => {
    const trial = scoped(outer);
    const { calls } = trial;
    if (!calls) return [{ ...noCalls(), at: ["each_call"] }];
    let earlierOf: ReturnType<typeof earlierCalls> | undefined;
    const [before, after] = [seenBy, followed].map((make) => keepingLast((at) => make(trial, at)));
    const subjectOf = (index: number, seen: number | undefined): Subject => {
      const call = calls[index];
      const scope = {
        ...trial.scope!,
        pointer: ["@calls", index],
        call: index,
        before: () => before(index),
        after: () => after(index),
        earlier: seen === undefined ? undefined : calls[seen],
      };
      const earlier = (): Fact[] =>
        !wanted ? [] : seen !== undefined ? [callFact("earlier", calls[seen], seen)] : [{
          label: "earlier",
          text: `the model had seen no result of ${
            listed(wanted.call.map(({ text }) => text), "or")
          }${same.phrase}`,
        }];
      return {
        trial: { ...trial, actual: call, scope, focus: undefined },
        call: index,
        identity: [toolOf(call)],
        context: () => [
          ...saidBefore(trial, trial.timing?.[index].message),
          callFact("call", call, index),
          ...earlier(),
        ],
      };
    };
    return callsInFocus(trial).flatMap(([index, call]): Subject | Subject[] => {
      if (!isAmong(tools, call.name)) return [];
      if (!wanted) return subjectOf(index, undefined);
      const { seen, mistyped } = (earlierOf ??= earlierCalls(trial, wanted.call, same))(index);
      const slip = same.slipIn(call);
      return {
        ...subjectOf(index, seen),
        rival: mistyped === undefined ? undefined : subjectOf(index, mistyped),
        doubt: call.args === undefined && same.names.length > 0
          ? unreadableArguments(call, index)
          : slip && slipAt([], slip),
      };
    });
  };
}

/** Kept for each of 10,000 calls, the lists of the other calls would fill the memory. */
function keepingLast(make: (index: number) => Json): (index: number) => Json {
  let last: { index: number; value: Json } | undefined;
  return (index) => (last = last?.index === index ? last : { index, value: make(index) }).value;
}

/**
 * `@before`. What was not recorded is left out, so that a check of it is undecidable. In a long trial
 * a list is made only if it is read, since to make them all for every call takes quadratic time.
 */
function seenBy(trial: Trial, index: number): Json {
  const { messages = [], timing, told } = trial;
  const before: Record<string, Json> = {};
  // A guard judges one call, and a getter would keep each of its trials alive for too long.
  const isEager = trial.focus !== undefined || index < FEW_CALLS;
  const offer = (key: string, make: () => Json, list?: Json) =>
    isEager
      ? before[key] = make()
      : Object.defineProperty(before, key, { enumerable: true, get: () => list ??= make() });
  const said = (key: keyof Said) => {
    if (isEager) {
      const earlier = messages.slice(0, timing![index].message);
      if (key === "replies") return repliesIn(earlier);
      const words: string[] = [];
      for (const message of earlier) {
        if (message.role === "user") words.push(...usersWords(message));
      }
      return words;
    }
    const { words, counts } = saidIn(messages)[key];
    return words.slice(0, counts[timing![index].message]);
  };
  if (told !== undefined) offer("user", () => [told]);
  else if (timing && messages.some(({ role }) => role === "user")) {
    offer("user", () => said("user"));
  }
  if (timing && trial.replies) offer("replies", () => said("replies"));
  offer("calls", () => trial.calls!.filter((_, earlier) => seenFrom(trial, earlier) <= index));
  offer("pending", () => trial.calls!.slice(timing ? firstOfMessage(timing, index) : index, index));
  return before;
}

/** All that each side said, and how many of those texts come before each message. */
type Said = Record<"user" | "replies", { words: string[]; counts: number[] }>;

const known = new WeakMap<readonly Message[], Said>();

function saidIn(messages: readonly Message[]): Said {
  const gathered = (wordsOf: (message: Message) => readonly string[]) => {
    const words: string[] = [];
    return { words, counts: [0, ...messages.map((message) => words.push(...wordsOf(message)))] };
  };
  return getOrInsert(known, messages, () => ({
    user: gathered(usersWords),
    replies: gathered((one) => repliesIn([one])),
  }));
}

function firstOfMessage(timing: readonly CallTiming[], index: number): number {
  let first = index;
  while (timing[first - 1]?.message === timing[index].message) first--;
  return first;
}

/** `@after`, which leaves out the same. */
function followed({ calls, messages, replies, timing }: Trial, index: number): Json {
  const later = timing && messages?.slice(timing[index].message + 1);
  return {
    ...later && messages!.some(({ role }) => role === "user") &&
      { user: later.flatMap(usersWords) },
    ...later && replies && { replies: repliesIn(later) },
    calls: calls!.filter((_, at) =>
      timing ? timing[at].message > timing[index].message : at > index
    ),
  };
}

function usersWords(message: Message): readonly string[] {
  return message.role === "user" ? USERS_WORDS.get(message) ?? [message.text] : [];
}

function callFact(label: string, { name, args, raw_args, thread }: ToolCall, index: number): Fact {
  const text = `${index + 1}  ${name} ${thread > 0 ? `(thread ${thread}) ` : ""}`;
  return { label, text, value: raw_args ?? args };
}

/** The last words of the user and of the agent before a message, in the order that they were said. */
function saidBefore({ messages = [] }: Trial, message: number | undefined): Fact[] {
  const last = new Map<string, string>();
  for (let at = Math.min(message ?? 0, messages.length) - 1; at >= 0 && last.size < 2; at--) {
    const { role, text } = messages[at];
    const words = role === "user" ? usersWords(messages[at]).at(-1) : role === "assistant" && text;
    const label = role === "user" ? "user said" : "agent said";
    if (words && !last.has(label)) last.set(label, words);
  }
  return Array.from(last, ([label, value]) => ({ label, value, aside: true, ending: true }))
    .reverse();
}
