/** What the page is sent and what it sends. Values go as finished text, so it only shows them. */

import { tryParseJson } from "../../json/parse.ts";
import { stringify } from "../../json/stringify.ts";
import { field } from "../../json/value.ts";
import { reviewPhrase } from "../../reporters/history/phrases.ts";
import { itemPhrases, itemSections } from "../../reporters/review/phrases.ts";
import { inputError } from "../../results/diagnostic.ts";
import type { ReviewItem } from "../../results/review.ts";
import { maskCredentials } from "../../secrets/mask.ts";
import { object } from "../../shape/combinators.ts";
import { count, text, word } from "../../shape/scalars.ts";
import { Reading } from "../../shape/shape.ts";
import { printable } from "../../text/printable.ts";
import { formatCount, plural, truncate } from "../../text/wording.ts";
import { hadHarness, parseCorrection } from "../answer.ts";
import { defaultReviewer, type Queue } from "../queue.ts";

/** Of each kind. More pending items come into view as these are decided. */
const MOST_LISTED = 500;

export function queueView(queue: Queue, reviewer: string = defaultReviewer()): object {
  queue.refresh();
  const { summary, items, damaged } = queue.list(true);
  const pending = items.filter(({ state }) => state === "pending");
  const decided = items.filter(({ state }) => state !== "pending");
  const listed = [...pending.slice(0, MOST_LISTED), ...decided.slice(-MOST_LISTED)];
  return {
    reviewer: maskCredentials(reviewer),
    summary: reviewPhrase(summary),
    remark: [
      listed.length < items.length &&
      `${formatCount(items.length - listed.length)} more not listed.`,
      damaged.length > 0 &&
      `${plural(damaged.length, "damaged file")} left out; agentproof review list names them.`,
    ].filter(Boolean).join(" "),
    items: listed.map(({ id, case: name, state, reasons: [reason = ""] }) => ({
      id,
      state,
      name: printable(truncate(name, 200)),
      reason: printable(truncate(reason, 200)),
    })),
  };
}

export function itemView(item: ReviewItem): object {
  const answer = (hadHarness(item) ? field(item.actual, "result") : item.actual) ?? "";
  return {
    id: item.id,
    state: item.state,
    name: printable(item.case),
    phrases: [...itemPhrases(item), item.id].join(" · "),
    sections: itemSections(item),
    // A correction is usually a small change to this.
    answer: typeof answer === "string" ? answer.replace(/\r\n?/g, "\n") : stringify(answer, 2),
    seen: item.decisions.length,
  };
}

const submitted = object(
  { state: word("approved", "rejected"), note: text, corrected: text, reviewer: text, seen: count },
  ["state"],
);

export function decideFrom(queue: Queue, id: string, body: string, reviewer?: string): object {
  const reading = new Reading();
  const form = reading.read(submitted, tryParseJson(body) ?? null);
  if (reading.mistakes.length > 0) throw inputError("review", reading.mistakes[0].message);
  const typed = form!.corrected?.trim();
  return itemView(queue.decide(id, {
    ...form!,
    reviewer: form!.reviewer?.trim() || reviewer,
    corrected: typed ? parseCorrection(typed, queue.item(id)) : undefined,
  }));
}
