/** The wording of the review queue, the same in the terminal and on the page. */

import { printable } from "../../../base/text/printable.ts";
import { formatMs, formatUsd, plural } from "../../../base/text/wording.ts";
import { STATUS_WORDS } from "../../../core/reporters/check/phrases.ts";
import { type Decision, type Fault, lossTo } from "../../journal/decision.ts";
import { formatTime } from "../../journal/report/phrases.ts";
import type { Overruling, ReviewEntry, ReviewItem } from "../results.ts";

/** `output 2 of 3`, if the case has several. */
export function outputPhrase({ output: { number, of } }: ReviewEntry): string | undefined {
  return of > 1 ? `output ${number} of ${of}` : undefined;
}

/** Where an item came from, and how its run went. */
export function itemPhrases(item: ReviewItem): string[] {
  const { suite, model, status, metrics: { latency_ms, cost_usd }, runs, queued_at } = item;
  return [
    suite,
    outputPhrase(item),
    model,
    STATUS_WORDS[status],
    latency_ms !== undefined && formatMs(latency_ms),
    cost_usd !== undefined && formatUsd(cost_usd),
    runs > 1 ? `${plural(runs, "run")} since ${formatTime(queued_at)}` : formatTime(queued_at),
  ].flatMap((phrase) => phrase ? printable(phrase) : []);
}

/** `rejected by ana, 2026-01-31 09:00 UTC`. */
export function decisionPhrase({ state, reviewer, decided_at }: Decision): string {
  return printable(`${state} by ${reviewer}, ${formatTime(decided_at)}`);
}

/** A sentence for the reviewer who was overruled. */
export function overruledPhrase({ case: name, was, standing }: Overruling): string {
  const loss = lossTo(was, standing);
  const what = `${loss} ${loss === "note" ? "on" : "of"} ${printable(name)}`;
  const how = standing.corrected === undefined ? "" : ", with a correction";
  return `Your ${what} was overruled: it is ${decisionPhrase(standing)}${how}.`;
}

export const FAULT_PHRASES: Readonly<Record<Fault, string>> = {
  output: "its output",
  calls: "its calls",
  both: "its output and its calls",
};
