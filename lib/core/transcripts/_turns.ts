/**
 * Reads what `run` makes of an agent that it asked once for each turn, and that answered each time
 * in a form of its own.
 *
 * ```json
 * { "agentproof_turns": [{ "told": [{ "role": "user", "content": "Hi" }], "reply": "Hello" }] }
 * ```
 *
 * `told` is what the agent was sent, and `stop` how its reply ended. A turn may have a `transcript`
 * beside its `reply`, or in its place, and a list of `calls`. In a turn that was `heard`, the
 * transcript is the agent's traffic with its models, the agent's own is under `reported`, and `ran`
 * has the calls that its recorded tools were given.
 */

import { jsonEquals } from "../../base/json/equals.ts";
import { canonical } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import { repliesIn, whyUnfinished } from "../results/trial.ts";
import type { CallTiming, Gaps, Message, Stop, ToolCall } from "../results/trial.ts";
import type { Usage } from "../results/usage.ts";
import { withCalls } from "./_more_calls.ts";
import type { Node } from "./_node.ts";
import { type Course, type Transcript, TranscriptError, TURNS } from "./transcript.ts";

const STOPS: readonly Stop[] = ["finished", "cut_off", "refused", "other"];

interface Turn {
  readonly told: readonly Message[];
  readonly reply?: string;
  readonly stop?: Stop;
  readonly isHeard: boolean;
  readonly heard?: Transcript;
  readonly reported?: Transcript;
  readonly listed?: readonly ToolCall[];
  readonly ran: readonly ToolCall[];
}

export function readTurns(root: Node, read: (value: Json) => Transcript): Transcript {
  const turns = root.get(TURNS).items().map((turn) => turnOf(turn, read));
  const last = turns.at(-1);
  if (!last) throw root.get(TURNS).expected("a list of turns");
  const [messages, timing]: [Message[], CallTiming[]] = [[], []];
  for (const turn of turns) {
    const added = courseOf(turn, messages);
    const [message, call] = [messages.length, timing.length];
    for (const each of added.timing) {
      timing.push({ message: message + each.message, seenFrom: call + each.seenFrom });
    }
    messages.push(...added.messages);
  }
  const [final, replies] = [last.reported ?? last.heard, repliesIn(messages)];
  const usages = turns.map((turn, at) => usageOf(turn, turns[at - 1]));
  const isSilent = ({ isHeard, reported, listed }: Turn) => !isHeard && !reported && !listed;
  const isSilentOnCalls = turns.every(isSilent);
  const gaps: Gaps = Object.assign(
    turns.some(isSilent) && !isSilentOnCalls ? { calls: "a turn does not say what it called" } : {},
    usages.includes(undefined) && usages.some(Boolean) && { usage: "a turn has no count of them" },
    ...turns.map((turn) => gapsOf(turn, turn === last)).reverse(),
  );
  return {
    messages,
    text: last.reply ?? final?.text,
    replies,
    calls: messages.flatMap(({ calls }) => calls),
    timing,
    reasoning: turns.flatMap(({ heard, reported }) => [
      ...new Set([...reported?.reasoning ?? [], ...heard?.reasoning ?? []]),
      ...heard?.replies.filter((reply) => !replies.includes(reply)) ?? [],
    ]),
    stop: last.stop ?? (whyUnfinished(last.heard?.stop) ? last.heard : final)?.stop ?? "finished",
    folder: final?.folder,
    usage: usages.flatMap((usage) => usage ?? []),
    offered: turns.flatMap(({ heard, reported }) =>
      [heard?.offered ?? [], reported?.offered ?? []].flat()
    ),
    error: final?.error ?? last.heard?.error,
    gaps: Object.keys(gaps).length > 0 ? gaps : undefined,
    isSilentOnCalls,
  };
}

function turnOf(turn: Node, read: (value: Json) => Transcript): Turn {
  const isHeard = turn.has("heard");
  const transcript = (key: string) => {
    try {
      return turn.has(key) ? read(turn.get(key).value!) : undefined;
    } catch (error) {
      throw error instanceof TranscriptError
        ? turn.get(key).error(error.message, error.help)
        : error;
    }
  };
  return {
    // Earlier calls show in the traffic, or in the agent's own transcript.
    told: turn.get("told").items().filter((each) => each.get("role").value !== "tool").map(
      toldMessage,
    ),
    reply: turn.get("reply").string,
    stop: STOPS.find((stop) => stop === turn.get("stop").string),
    isHeard,
    heard: isHeard ? transcript("transcript") : undefined,
    reported: transcript(isHeard ? "reported" : "transcript"),
    listed: turn.has("calls") ? turn.get("calls").items().map(listedCall) : undefined,
    ran: turn.get("ran").items().map(listedCall),
  };
}

function toldMessage(message: Node): Message {
  const role = message.get("role");
  if (!["system", "user", "assistant"].includes(role.text())) throw role.expected("a role");
  return { role: role.text() as Message["role"], text: message.get("content").text(), calls: [] };
}

function listedCall(call: Node): ToolCall {
  const [failed, thread] = [call.get("failed").value === true, call.get("thread").count() ?? 0];
  return { ...call.object, name: call.get("name").text(), failed, thread };
}

/** What a turn adds to the `earlier` messages. */
function courseOf(
  { told, reply, heard, reported, listed, ran }: Turn,
  earlier: readonly Message[],
): Course {
  const own = reported ?? heard;
  const known = knownOpening(own?.messages ?? [], earlier, !reported);
  const said = own?.messages.filter((message) => !known.has(message)) ?? [];
  // What the model was really told, such as a template around the task, says more than we know.
  const opening = said.some(({ role }) => role === "user") ? [] : told;
  const isSaid = reply === undefined ||
    said.some(({ role, text }) => role === "assistant" && text.trim() === reply.trim());
  let course: Course = {
    messages: [
      ...opening,
      ...said,
      ...isSaid ? [] : [{ role: "assistant" as const, text: reply, calls: [] }],
    ],
    calls: said.flatMap(({ calls }) => calls),
    timing: own ? timingOf(own, known, opening.length) : [],
  };
  if (reported && heard) course = withCalls(course, heard);
  if (listed) course = withCalls(course, { calls: listed });
  const named = ran.map((call) => ({ ...call, name: nameAmong(course.calls, call.name) }));
  return ran.length > 0 ? withCalls(course, { calls: named }) : course;
}

/** A model knows an MCP server's tool by a longer name, such as `mcp__files__read`. */
function nameAmong(calls: readonly ToolCall[], own: string): string {
  const names = calls.map(({ name }) => name);
  if (names.includes(own)) return own;
  return names.find((name) => ["__", "."].some((mark) => name.endsWith(mark + own))) ?? own;
}

/** The larger of two counts, since either account may lack a model call. Unknown if none has one. */
function usageOf({ isHeard, heard, reported }: Turn, before?: Turn): readonly Usage[] | undefined {
  const [own, earlier] = [reported?.usage ?? [], before?.reported?.usage ?? []];
  const repeats = earlier.length < own.length &&
    jsonEquals(earlier as unknown as Json, own.slice(0, earlier.length) as unknown as Json) &&
    reported!.messages.filter(({ role }) => role === "user").length > 1;
  const total = (usage: readonly Usage[]) =>
    usage.reduce((sum, each) => sum + each.input + each.output, 0);
  const [usage] = [heard?.usage ?? [], own.slice(repeats ? earlier.length : 0)].sort((a, b) =>
    total(b) - total(a)
  );
  // An agent that asked no model spent nothing.
  return usage.length > 0 || (isHeard && !heard && !reported) ? usage : undefined;
}

/** Traffic that has every call which the agent reports also has those that the report leaves out. */
function gapsOf({ heard, reported }: Turn, isLast: boolean): Gaps {
  const { calls, usage, ...words } = (reported ?? heard)?.gaps ?? {};
  const counted = heard && heard.calls.length >= (reported?.calls.length ?? 0)
    ? heard.gaps
    : { calls, usage };
  const gaps = { ...words, calls: counted?.calls, usage: counted?.usage };
  // What the agent was told then stands for the user's words.
  if (!(reported ?? heard)?.messages.some(({ role }) => role === "user")) gaps.user = undefined;
  if (!isLast) gaps.output = undefined;
  return Object.fromEntries(Object.entries(gaps).filter(([, reason]) => reason));
}

/** The messages with which a turn only repeats the earlier ones, before the user says anything new. */
function knownOpening(
  own: readonly Message[],
  earlier: readonly Message[],
  hasOnlyNewCalls: boolean,
): Set<Message> {
  const gist = ({ role, text, calls }: Message) =>
    canonical([role, text.trim(), calls.map(({ name, args = null }) => [name, args])]);
  const unmatched = earlier.map(gist);
  const known = new Set<Message>();
  for (
    const message of own.slice(
      0,
      Math.max(0, own.findLastIndex(({ role }) => role === "user")),
    )
  ) {
    const index = unmatched.indexOf(gist(message));
    if (index === -1 ? message.role === "user" : hasOnlyNewCalls && message.calls.length > 0) break;
    if (index === -1) continue;
    unmatched.splice(index, 1);
    known.add(message);
  }
  return known;
}

/** The timing of a turn's new calls, after so many `messages`. */
function timingOf(
  own: Transcript,
  known: ReadonlySet<Message>,
  messages: number,
): CallTiming[] {
  const repeated = new Set<ToolCall>([...known].flatMap(({ calls }) => calls));
  const newAmong = <T>(all: readonly T[], old: ReadonlySet<T>, first: number) =>
    all.slice(0, first).filter((each) => !old.has(each)).length;
  return own.timing.filter((_, index) => !repeated.has(own.calls[index])).map((timing) => ({
    message: messages + newAmong(own.messages, known, timing.message),
    seenFrom: newAmong(own.calls, repeated, timing.seenFrom),
  }));
}
