/** The wording and the tables that the formats of an overview share. */

import {
  formatCount,
  formatPercent,
  listed,
  plural,
  roundUsd,
} from "../../../base/text/wording.ts";
import {
  firstFew,
  type Shortlist,
  type Snippet,
  type Table,
} from "../../../core/reporters/blocks.ts";
import { costSourcePhrase } from "../../../core/reporters/check/phrases.ts";
import { examplesPhrase } from "../../../core/reporters/check/reasons.ts";
import { NO_FIGURE } from "../../../core/reporters/check/scores.ts";
import type { CommonError, Conversation, Group, Overview, Spending, Trouble } from "../results.ts";

export const TROUBLE_LABELS: Readonly<Record<Trouble, string>> = {
  errored: "Errored",
  looping: "Looping",
  cut_off: "Cut off",
  refused: "Refused",
  incomplete: "Incomplete",
};

export function nameOf({ logs, summary }: Overview): string {
  return logs.length === 1 ? logs[0] : plural(summary.files, "file");
}

export function headlinePhrases({ summary, unread }: Overview): string[] {
  return [
    plural(summary.conversations, "conversation"),
    callsPhrase(summary),
    ...summary.conversations_with_cost > 0 ? [costPhrase(summary)] : [],
    ...unread.length > 0 ? [`${plural(unread.length, "file")} not read in full`] : [],
  ];
}

function callsPhrase(
  { calls, failed_calls }: Pick<Conversation, "calls" | "failed_calls">,
): string {
  return plural(calls, "call") + (failed_calls > 0 ? `, ${formatCount(failed_calls)} failed` : "");
}

/** A part of a cost must not pass for all of it. */
function costPhrase({ cost_usd, known_cost_usd }: Spending): string {
  if (cost_usd !== null) return roundUsd(cost_usd);
  return known_cost_usd > 0 ? `over ${roundUsd(known_cost_usd)}` : "unknown";
}

export function groupExamples({ examples, conversations }: Group): string {
  return examplesPhrase({ examples, cases: conversations });
}

/** The overall figures, each with its label. */
export function figures({ summary, troubles }: Overview): [label: string, text: string][] {
  const { conversations, conversations_with_cost, input_tokens, output_tokens } = summary;
  const unknown = conversations - conversations_with_cost;
  const gap = unknown > 0 && unknown < conversations
    ? `; not known for ${plural(unknown, "conversation")}`
    : "";
  const spending: [string, string][] = input_tokens + output_tokens + conversations_with_cost === 0
    ? [["Tokens", "not recorded"]]
    : [["Tokens", tokensPhrase(summary) ?? "not recorded"], ["Cost", costPhrase(summary) + gap]];
  return [
    ...spending,
    ...Object.entries(troubles).flatMap(([name, group]): [string, string][] =>
      group.conversations === 0 ? [] : [[
        TROUBLE_LABELS[name as Trouble],
        `${plural(group.conversations, "conversation")} (${groupExamples(group)})`,
      ]]
    ),
  ];
}

function tokensPhrase(
  { input_tokens = 0, output_tokens = 0 }: Partial<Spending>,
): string | undefined {
  if (input_tokens + output_tokens === 0) return undefined;
  return `${formatCount(input_tokens)} in · ${formatCount(output_tokens)} out`;
}

/** What there is to say of a conversation in a line, but for its cost. */
export function conversationPhrases(conversation: Conversation): string[] {
  const { messages, calls, threads, loops, stop, error, gaps } = conversation;
  return [
    messages > 0 && plural(messages, "message"),
    calls > 0 && callsPhrase(conversation),
    threads > 1 && plural(threads, "thread"),
    loops.length > 0 && `loops on ${listed([...new Set(loops.map(({ tool }) => tool))], "and", 3)}`,
    stop === "cut_off" && "cut off",
    stop === "refused" && "refused",
    error !== undefined && "errored",
    gaps.length > 0 && "incomplete",
  ].filter((phrase) => phrase !== false);
}

/** Its tokens and its cost, as far as they are known. */
export function spendingPhrases({ input_tokens, output_tokens, cost_usd }: Conversation): string[] {
  const tokens = tokensPhrase({ input_tokens, output_tokens });
  return [...tokens ? [tokens] : [], ...cost_usd === undefined ? [] : [roundUsd(cost_usd)]];
}

/** `most` is how many rows there is room for. The tools that fail are never left out for others. */
export function toolTable({ tools }: Overview, most: number): Table {
  const ranked = tools.toSorted((a, b) => Number(b.failed > 0) - Number(a.failed > 0));
  const { shown, omission } = firstFew(ranked, most, "more tool");
  return {
    title: "Tools",
    columns: ["Tool", "Calls", "Failed", "Conversations"],
    rows: shown.toSorted((a, b) => b.calls - a.calls).map((
      { name, calls, failed, conversations },
    ) => [
      name,
      formatCount(calls),
      failed === 0 ? "0" : `${formatCount(failed)} (${formatPercent(failed / calls)})`,
      formatCount(conversations),
    ]),
    omission,
  };
}

export function commonestErrors({ errors }: Overview, most: number): Shortlist<CommonError> {
  return firstFew(errors.toSorted((a, b) => b.count - a.count), most, "rarer error");
}

export function errorLine({ tool, message }: CommonError): string {
  return tool === undefined ? message : `${tool} · ${message}`;
}

export function modelTable({ models, cost_sources }: Overview, most: number): Table {
  const named = models.some(({ model }) => model !== null) ? models : [];
  const { shown, omission } = firstFew(named, most, "more model");
  return {
    title: "Models",
    columns: ["Model", "Conversations", "Input tokens", "Output tokens", "Cost"],
    rows: shown.map((each) => [
      each.model ?? "(not named)",
      formatCount(each.conversations),
      ...[each.input_tokens, each.output_tokens].map((count) =>
        tokensPhrase(each) ? formatCount(count) : NO_FIGURE
      ),
      costPhrase(each),
    ]),
    omission: [omission, costSourcePhrase(cost_sources)].filter(Boolean).join(" ") || undefined,
  };
}

/** The dearest conversations (with no cost, the largest) and the longest, unless there is one. */
export function leaderTables({ dearest, longest, summary }: Overview): Table[] {
  const hasSpending = dearest.length > 0;
  const rowOf = (
    { id, messages, calls, input_tokens, output_tokens = 0, cost_usd }: Conversation,
  ) => [
    id,
    formatCount(messages),
    formatCount(calls),
    ...!hasSpending ? [] : [
      input_tokens === undefined ? NO_FIGURE : formatCount(input_tokens + output_tokens),
      cost_usd === undefined ? NO_FIGURE : roundUsd(cost_usd),
    ],
  ];
  const greatest = summary.conversations_with_cost > 0 ? "Dearest" : "Largest";
  const leaders = summary.conversations > 1 ? { [greatest]: dearest, Longest: longest } : {};
  return Object.entries(leaders).filter(([, all]) => all.length > 0).map(([name, all]) => ({
    title: `${name} conversations`,
    columns: [name, "Messages", "Calls", ...hasSpending ? ["Tokens", "Cost"] : []],
    rows: all.map(rowOf),
  }));
}

/** It has no lines if there is no such command. */
export function initSnippet({ init, summary }: Overview): Snippet {
  const isPart = init && init.files < summary.files;
  const what = isPart ? `${formatCount(init.files)} of these files` : "this";
  return {
    lead: `To hold the agent to ${what}`,
    language: "sh",
    lines: init ? [init.command] : [],
  };
}
