/**
 * What a recording is known to lack. A check that holds on the part that there is, but could not be
 * decided without that part, might be broken by the rest.
 */

import { HOLDS, type Violation } from "../assertions/assertion.ts";
import type { Check } from "../assertions/check.ts";
import { identity, named, outcomeOf } from "../assertions/violation.ts";
import type { Gaps, Metrics, Trial } from "../results/trial.ts";

interface Kind {
  readonly code: string;
  /** What a suite waives to accept it, if not its code. */
  readonly waiver?: string;
  readonly message: string;
  /** What it puts in doubt. */
  readonly doubts: readonly (keyof Trial)[];
}

const KINDS: Readonly<Record<keyof Gaps, Kind>> = {
  calls: { code: "partial_calls", message: "calls are missing", doubts: ["calls", "messages"] },
  written: {
    code: "call_in_text",
    waiver: "partial_calls",
    message: "a call was not read",
    doubts: ["calls", "messages"],
  },
  usage: { code: "partial_usage", message: "tokens are missing", doubts: ["metrics"] },
  ending: {
    code: "partial_calls",
    message: "the end is missing",
    doubts: ["actual", "raw", "replies", "calls", "messages"],
  },
  replies: { code: "partial_text", message: "a reply may be missing", doubts: ["replies"] },
  output: { code: "partial_text", message: "the output is in doubt", doubts: ["actual", "raw"] },
  thread: {
    code: "unknown_thread",
    message: "the replies may be another thread's",
    doubts: ["actual", "raw", "replies", "stop"],
  },
  user: { code: "unknown_thread", message: "the user's words are in doubt", doubts: ["messages"] },
};

const waiverOf = ({ code, waiver = code }: Kind) => waiver;

export const GAP_WAIVERS: readonly string[] = [...new Set(Object.values(KINDS).map(waiverOf))];

export function waiversOf(gaps: Gaps): string[] {
  return Object.keys(gaps).map((kind) => waiverOf(KINDS[kind as keyof Gaps]));
}

/** The gaps that a suite has not accepted, if there are any. */
export function unwaived(gaps: Gaps, waived: readonly string[] = []): Gaps | undefined {
  const left = Object.entries(gaps).filter(([kind, reason]) =>
    reason !== undefined && !waived.includes(waiverOf(KINDS[kind as keyof Gaps]))
  );
  return left.length > 0 ? Object.fromEntries(left) : undefined;
}

/** Why a check that holds on a trial with gaps is undecidable after all, if it is. */
export function gapsUnder({ judge, security }: Check, trial: Trial): readonly Violation[] {
  const { calls, focus } = trial;
  if (focus !== undefined && !judge.looksBack!(calls![focus].name, trial)) return HOLDS;
  for (const [name, reason] of Object.entries(trial.gaps!)) {
    const kind = KINDS[name as keyof Gaps];
    // Before a call is made, the turn has of course not ended.
    if (
      (judge.holdsOfMoreCalls && kind.doubts.includes("calls")) ||
      (name === "ending" && focus !== undefined)
    ) continue;
    const { actual, raw, metrics, isOutputGiven } = trial;
    const sure: Partial<Trial> = {
      metrics: withoutTokens(metrics),
      ...isOutputGiven && { actual, raw },
    };
    const blanks = Object.fromEntries(kind.doubts.map((part) => [part, sure[part]]));
    if (outcomeOf(judge({ ...trial, ...blanks })) === "holds") continue;
    return [{
      code: kind.code,
      message: `${kind.message}: ${reason}`,
      note: focus === undefined
        ? `docs/transcripts.md says what to save; to accept this, waive ${waiverOf(kind)}`
        : `no other arguments will help; ask the user to start a new conversation or, if the part that can be read will do, to waive ${
          waiverOf(kind)
        } in the policy`,
      identities: identity(named(kind.code)),
      undecidable: true,
      security,
    }];
  }
  return HOLDS;
}

export function withoutTokens(
  { input_tokens: _in, output_tokens: _out, ...rest }: Metrics,
): Metrics {
  return rest;
}

/** A call that is only text: in a model's own tags, as Python prints it, as ReAct, or as JSON. */
const CALL_IN_TEXT = new RegExp(
  [
    /<tool_(?:call|use)>(?:\s*(?:<function=|\{\s*"name"))?|<function=|<invoke name=/,
    /\[TOOL_CALLS\]|<\|(?:python_tag|tool_call_begin)\|>|<｜tool▁call▁begin|\bto=functions\./,
    /Tool(?:Call|UseBlock)\((?:arguments|id)='/,
    /```tool_code|\bAction\W{0,3}:.*\s+\W{0,3}Action Input\W{0,3}:/,
    /\{\s*"(?:name|tool|action)":\s*"[^"]+",\s*"(?:arg(?:ument)?s|parameters|\w*input)":/,
  ].map(({ source }) => source).join("|"),
  "g",
);

/** Says so if a model wrote more calls as text than were read. */
export function callInText({ messages, raw, calls }: Partial<Trial>): string | undefined {
  const isUnread = (text: unknown, made: readonly unknown[]) =>
    typeof text === "string" && text !== "" &&
    (text.match(CALL_IN_TEXT)?.length ?? 0) > made.length;
  const listed = (calls?.length ?? 0) > 0 && !messages?.some(({ calls }) => calls.length > 0);
  const isWritten = messages && !listed
    ? messages.some(({ role, text, calls }) => role === "assistant" && isUnread(text, calls))
    : calls && isUnread(messages?.map(({ text }) => text).join("\n") ?? raw, calls);
  return isWritten ? "the model wrote it as text, so turn on the server's tool parsing" : undefined;
}
