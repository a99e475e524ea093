/** Changes a trial's output, and with it the reply that the output came from. */

import { embeddedIn } from "../../base/json/embedded.ts";
import { jsonEquals } from "../../base/json/equals.ts";
import { isClosed } from "../../base/json/locate.ts";
import { tryParseJson } from "../../base/json/parse.ts";
import { stringify, textOf } from "../../base/json/stringify.ts";
import type { Json } from "../../base/json/value.ts";
import type { Case } from "../../core/engine/case.ts";
import { makeTrial } from "../../core/engine/trial.ts";
import { type Message, repliesIn, type Trial } from "../../core/results/trial.ts";

const NO_PRICES = { prices: new Map() };
const NUMBER = /\d+(?:,\d{3})*(?:\.\d+)?/g;
/** How many brackets in prose are tried as the start, and as the end, of its JSON. */
const MOST_BRACKETS = 20;

/** The trial with other messages. An output that was the agent's last words still is. */
export function withMessages(subject: Case, trial: Trial, messages: readonly Message[]): Trial {
  const last = messages.findLast(isFromAgent);
  const edited: Trial = {
    ...trial,
    messages,
    replies: repliesIn(messages),
    stop: trial.stop === "tool_call" && !last?.calls.length ? "finished" : trial.stop,
  };
  const [before, text] = [trial.messages!.findLast(isFromAgent)?.text ?? "", last?.text ?? ""];
  return text !== before && isSpoken(trial) ? reread(subject, edited, text) : edited;
}

/** The trial with another output, as it was before `extract` and `parse`. */
export function withRaw(subject: Case, trial: Trial, raw: Json): Trial {
  const index = isSpoken(trial) ? trial.messages!.findLastIndex(isFromAgent) : -1;
  if (index === -1) return reread(subject, trial, raw);
  const messages = trial.messages!.with(index, { ...trial.messages![index], text: textOf(raw) });
  return reread(subject, withMessages(subject, trial, messages), raw);
}

/** The trial in which `extract` and `parse` find `answer`, if it can be written so that they do. */
export function withAnswer(subject: Case, trial: Trial, answer: Json): Trial | undefined {
  for (const raw of writingsOf(answer, trial)) {
    const edited = withRaw(subject, trial, raw);
    if (!edited.unparsed && jsonEquals(edited.actual!, answer)) return edited;
  }
}

export function isFromAgent({ role }: Message): boolean {
  return role === "assistant";
}

/** Whether the output is the agent's last message, or the JSON in it. */
export function isSpoken({ messages, raw }: Trial): boolean {
  const text = messages?.findLast(isFromAgent)?.text;
  if (text === undefined || raw === undefined) return false;
  return text === textOf(raw) || jsonEquals(embeddedIn(text) ?? text, raw);
}

function reread(subject: Case, trial: Trial, raw: Json): Trial {
  const { actual, extracted, unparsed } = makeTrial(subject, { actual: raw }, NO_PRICES);
  return { ...trial, raw, actual, extracted, unparsed };
}

/** The prose around an extracted answer is kept, since checks of `@raw` and `@replies` read it. */
function* writingsOf(answer: Json, { raw, actual, extracted }: Trial): Generator<Json> {
  if (typeof raw !== "string" || raw === actual) return yield answer;
  const text = textOf(answer);
  for (const [start, end] of spansOf(actual!, raw)) {
    yield raw.slice(0, start) + text + raw.slice(end);
  }
  if (!extracted) yield stringify(answer);
}

/** The places in `raw` that the answer may have been taken from. */
function* spansOf(answer: Json, raw: string): Generator<readonly [number, number]> {
  const offsets = (pattern: RegExp) => Array.from(raw.matchAll(pattern), ({ index }) => index);
  if (typeof answer === "object" && answer !== null) {
    const ends = offsets(/[\]}]/g).slice(-MOST_BRACKETS).reverse();
    for (const start of offsets(/[[{]/g).slice(0, MOST_BRACKETS)) {
      for (const end of ends) {
        const text = raw.slice(start, end + 1);
        const value = isClosed(text) ? tryParseJson(text) : undefined;
        if (value !== undefined && jsonEquals(value, answer)) yield [start, end + 1];
      }
    }
    return;
  }
  const written = String(answer);
  for (const start of new Set([raw.lastIndexOf(written), raw.indexOf(written)])) {
    if (start !== -1) yield [start, start + written.length];
  }
  // It may be written another way, as `1,200.50` is.
  const last = [...raw.matchAll(NUMBER)].at(-1);
  if (last && typeof answer !== "string") yield [last.index, last.index + last[0].length];
}
