/**
 * Reads what `run` makes of an agent that it asked once for each turn, and that answered each time
 * in a form of its own.
 *
 * ```json
 * { "agentproof_turns": [{ "told": [{ "role": "user", "content": "Hi" }], "reply": "Hello" }] }
 * ```
 *
 * `told` is what the agent was sent, and `stop` is how its reply ended. A turn may have a
 * `transcript` beside its `reply`, or in its place. `heard` marks a transcript that was made from
 * the agent's traffic with its model, and so repeats no call of an earlier turn.
 */

import { jsonEquals } from "../../base/json/equals.ts";
import { canonical } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { CallTiming, Message, Stop, ToolCall } from "../results/trial.ts";
import type { Usage } from "../results/usage.ts";
import type { Node } from "./_node.ts";
import { type Transcript, TranscriptError, TURNS } from "./transcript.ts";

const STOPS: readonly Stop[] = ["finished", "cut_off", "refused", "other"];

export function readTurns(root: Node, read: (value: Json) => Transcript): Transcript {
  const messages: Message[] = [];
  const timing: CallTiming[] = [];
  const usage: Usage[] = [];
  const turns = root.get(TURNS).items().map((turn) => ({
    told: turn.get("told").items().map(toldMessage),
    reply: turn.get("reply").string,
    isHeard: turn.has("heard"),
    stop: STOPS.find((stop) => stop === turn.get("stop").string),
    own: turn.has("transcript") ? within(turn.get("transcript"), read) : undefined,
  }));
  turns.forEach(({ told, reply, own, isHeard }, index) => {
    const known = knownOpening(own?.messages ?? [], messages, isHeard);
    const said = own?.messages.filter((message) => !known.has(message)) ?? [];
    // What the model was really told, such as a template around the task, says more than we know.
    if (!said.some(({ role }) => role === "user")) messages.push(...told);
    if (own) timing.push(...timingOf(own, known, messages.length, timing.length));
    messages.push(...said);
    if (
      reply !== undefined &&
      !said.some(({ role, text }) => role === "assistant" && text.trim() === reply.trim())
    ) {
      messages.push({ role: "assistant", text: reply, calls: [] });
    }
    const before = turns[index - 1]?.own?.usage ?? [];
    const repeatsUsage = !isHeard && known.size > 0 && before.length < (own?.usage.length ?? 0) &&
      jsonEquals(before as unknown as Json, own!.usage.slice(0, before.length) as unknown as Json);
    usage.push(...own?.usage.slice(repeatsUsage ? before.length : 0) ?? []);
  });
  const last = turns.at(-1);
  if (!last) throw root.get(TURNS).expected("a list of turns");
  const gaps = turns.flatMap(({ own }) => own?.gaps ?? []);
  return {
    messages,
    text: last.reply ?? last.own?.text,
    replies: messages.filter(({ role, text }) => role === "assistant" && text !== "")
      .map(({ text }) => text),
    calls: messages.flatMap(({ calls }) => calls),
    timing,
    reasoning: turns.flatMap(({ own }) => own?.reasoning ?? []),
    stop: last.stop ?? last.own?.stop ?? "finished",
    usage,
    error: last.own?.error,
    gaps: gaps.length > 0 ? Object.assign({}, ...gaps.toReversed()) : undefined,
    isSilentOnCalls: turns.every(({ own }) => !own),
  };
}

function toldMessage(message: Node): Message {
  const role = message.get("role");
  if (!["system", "user", "assistant"].includes(role.text())) throw role.expected("a role");
  return { role: role.text() as Message["role"], text: message.get("content").text(), calls: [] };
}

function within(transcript: Node, read: (value: Json) => Transcript): Transcript {
  try {
    return read(transcript.value!);
  } catch (error) {
    throw error instanceof TranscriptError ? transcript.error(error.message, error.help) : error;
  }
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

/** The timing of a turn's new calls, after so many `messages` and `calls`. */
function timingOf(
  own: Transcript,
  known: ReadonlySet<Message>,
  messages: number,
  calls: number,
): CallTiming[] {
  const repeated = new Set<ToolCall>([...known].flatMap(({ calls }) => calls));
  const newAmong = <T>(all: readonly T[], old: ReadonlySet<T>, first: number) =>
    all.slice(0, first).filter((each) => !old.has(each)).length;
  return own.timing.filter((_, index) => !repeated.has(own.calls[index])).map((timing) => ({
    message: messages + newAmong(own.messages, known, timing.message),
    seenFrom: calls + newAmong(own.calls, repeated, timing.seenFrom),
  }));
}
