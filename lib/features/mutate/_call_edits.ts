/** Changes a trial's calls, and with them its messages, and what the model had seen at each call. */

import type { Case } from "../../core/engine/case.ts";
import type { Message, ToolCall, Trial } from "../../core/results/trial.ts";
import { isFromAgent, withMessages } from "./_answer_edits.ts";

/** What takes the place of the call at each index. `undefined` is nothing. */
type Changes = ReadonlyMap<number, ToolCall | undefined>;

/** The trial with some calls replaced or removed. A message that is left empty goes too. */
export function withCalls(subject: Case, trial: Trial, changes: Changes): Trial {
  const changed = trial.calls!.map((call, index) => changes.has(index) ? changes.get(index) : call);
  const calls = changed.filter((call) => call !== undefined);
  if (!trial.messages || !trial.timing) return { ...trial, calls };

  const made = callsByMessage(trial);
  const messages = trial.messages.map((message, at): Message | undefined => {
    const indexes = made.get(at);
    if (!indexes?.some((index) => changes.has(index))) return message;
    const calls = indexes.flatMap((index) => changed[index] ?? []);
    return calls.length > 0 || message.text !== "" ? { ...message, calls } : undefined;
  });
  const callsBefore = keptBefore(changed);
  const timing = trial.timing.filter((_, index) => changed[index])
    .map(({ message, seenFrom }) => ({ message, seenFrom: callsBefore[seenFrom] }));
  return withMessagesLeft(subject, { ...trial, calls, timing }, messages);
}

/** The trial without the messages that are `undefined`, none of which may have made a call. */
export function withMessagesLeft(
  subject: Case,
  trial: Trial,
  messages: readonly (Message | undefined)[],
): Trial {
  const before = keptBefore(messages);
  const timing = trial.timing!.map((each) => ({ ...each, message: before[each.message] }));
  const left = messages.filter((message) => message !== undefined);
  return withMessages(subject, { ...trial, timing }, left);
}

/** The trial with the calls of message `at` made in the one before, and so without its results. */
export function withCallsBatched(subject: Case, trial: Trial, at: number): Trial {
  const [first, second] = trial.messages!.slice(at - 1);
  const end = trial.timing!.findLastIndex(({ message }) => message === at) + 1;
  const timing = trial.timing!.map((each) =>
    each.message === at || each.message === at - 1
      ? { message: at - 1, seenFrom: Math.max(each.seenFrom, end) }
      : each
  );
  const merged = { ...first, calls: [...first.calls, ...second.calls] };
  const messages = trial.messages!.map((each, index) =>
    index === at ? undefined : index === at - 1 ? merged : each
  );
  return withMessagesLeft(subject, { ...trial, timing }, messages);
}

/**
 * The trial with one more call, in a message of its own before the one that made call `index`, or
 * else before the agent's last. The conversation so ends as it did.
 */
export function withCallBefore(subject: Case, trial: Trial, call: ToolCall, index?: number): Trial {
  const { calls = [], messages } = trial;
  // Calls that were listed beside a transcript with none of its own have no place in it.
  if (!messages || !trial.timing) {
    return { ...trial, calls: calls.toSpliced(index ?? calls.length, 0, call) };
  }
  const last = messages.findLastIndex(isFromAgent);
  const closing = last === -1 ? messages.length : last;
  const at = Math.min(closing, index === undefined ? closing : trial.timing[index].message);
  const position = trial.timing.filter(({ message }) => message < at).length;
  const timing = trial.timing.map(({ message, seenFrom }) => ({
    message: message < at ? message : message + 1,
    seenFrom: seenFrom > position ? seenFrom + 1 : seenFrom,
  })).toSpliced(position, 0, { message: at, seenFrom: position + 1 });
  return withMessages(
    subject,
    { ...trial, calls: calls.toSpliced(position, 0, call), timing },
    messages.toSpliced(at, 0, { role: "assistant", text: "", calls: [call] }),
  );
}

/** The indexes of each message's calls. */
function callsByMessage({ timing }: Trial): Map<number, number[]> {
  return Map.groupBy(timing!.keys(), (index) => timing![index].message);
}

/** For each index up to the length, how many of the items before it are still there. */
function keptBefore(items: readonly unknown[]): number[] {
  let kept = 0;
  return [0, ...items.map((item) => item === undefined ? kept : ++kept)];
}
