/** An item as the page is sent it, in finished text, and a decision as the page sends it. */

import { tryParseJson } from "../../../base/json/parse.ts";
import { stringify } from "../../../base/json/stringify.ts";
import type { Json } from "../../../base/json/value.ts";
import { object } from "../../../base/shape/combinators.ts";
import { boolean, text, word } from "../../../base/shape/scalars.ts";
import { Reading } from "../../../base/shape/shape.ts";
import { printable } from "../../../base/text/printable.ts";
import { inputError } from "../../../core/results/diagnostic.ts";
import type { Masked } from "../../../core/secrets/masked.ts";
import { type Decision, FAULTS } from "../../journal/decision.ts";
import { answerOf, type Notation, parseCorrection } from "../answer.ts";
import { countCalls, faultOf } from "../fault.ts";
import type { Queue } from "../queue.ts";
import type { Passage } from "../report/passages.ts";
import { decisionPhrase, itemPhrases } from "../report/phrases.ts";
import { decisionPassages, itemSections } from "../report/sections.ts";
import type { ReviewItem } from "../results.ts";
import { keepsCorrection, seenIn } from "../ruling.ts";

export function itemView(item: Masked<ReviewItem>): object {
  const standing = item.decisions.at(-1);
  return {
    id: item.id,
    state: item.state,
    name: printable(item.case),
    phrases: [...itemPhrases(item), item.id].join(" · "),
    sections: itemSections(item).map(({ title, blocks }) => ({
      title,
      blocks: blocks.map(blockView),
    })),
    ...editable(item),
    faults: countCalls(item) === undefined
      ? undefined
      : { plain: faultOf(item), corrected: faultOf(item, true) },
    decisions: item.decisions.length,
    seen: seenIn(item),
    run_id: item.run_id,
    standing: standing && {
      key: decisionKey(item.id, standing),
      phrase: decisionPhrase(standing),
      blocks: decisionPassages(standing).map(blockView),
      keeps: standing.corrected === undefined ? undefined : {
        approved: keepsCorrection(item, "approved"),
        rejected: keepsCorrection(item, "rejected"),
      },
    },
  };
}

/** By this a tab knows the decisions that it made. Two people may share a name. */
export function decisionKey(id: string, { decided_at }: Pick<Decision, "decided_at">): string {
  return `${id} ${decided_at}`;
}

/** All but ASCII, line breaks, tabs, and the marks and isolates of right-to-left text. */
const MAY_BE_UNSEEN = /[^ -~\n\t\u061c\u200e\u200f\u2066-\u2069]+/gu;

/** Text for a page, where line breaks are harmless but an override could still disguise it. */
export function readable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(MAY_BE_UNSEEN, printable);
}

function blockView({ label, text, ...rest }: Passage): Passage {
  return { ...rest, label: label && printable(label), text: readable(text) };
}

/** A correction is usually a small change to the last one, or else to the answer. */
function startOfCorrection(item: ReviewItem): Json | undefined {
  const { corrected = item.actual } = item.decisions.at(-1) ?? {};
  return answerOf({ ...item, actual: corrected }) ?? undefined;
}

function editable(item: ReviewItem): { answer: string; notation?: Notation } {
  const answer = startOfCorrection(item);
  if (answer === undefined) return { answer: "" };
  return typeof answer === "string"
    ? { answer: answer.replace(/\r\n?/g, "\n"), notation: "text" }
    : { answer: stringify(answer, 2), notation: "json" };
}

const submitted = object({
  state: word("approved", "rejected", "undone"),
  note: text,
  corrected: text,
  notation: word("text", "json"),
  drop_correction: boolean,
  reviewer: text,
  wrong: word(...FAULTS),
  seen: text,
}, ["state"]);

export function decideFrom(queue: Queue, id: string, body: string, reviewer?: string): object {
  const reading = new Reading();
  const form = reading.read(submitted, tryParseJson(body) ?? null)!;
  if (reading.mistakes.length > 0) throw inputError("review", reading.mistakes[0].message);
  const by = { reviewer: form.reviewer?.trim() || reviewer, seen: form.seen };
  if (form.state === "undone") return itemView(queue.undo(id, by));
  const item = queue.item(id);
  return itemView(queue.decide(id, {
    state: form.state,
    note: form.note?.trim() || undefined,
    corrected: form.corrected?.trim()
      ? parseCorrection(withLineEndings(form.corrected, item), item, form.notation)
      : undefined,
    dropCorrection: form.drop_correction,
    wrong: form.wrong,
    ...by,
  }));
}

/** A browser's text field turns every line ending into `\n`, and an export compares exactly. */
function withLineEndings(typed: string, item: ReviewItem): string {
  const answer = startOfCorrection(item);
  const hadReturns = typeof answer === "string" && answer.includes("\r\n") &&
    !/(?<!\r)\n/.test(answer);
  return hadReturns ? typed.replace(/\r?\n/g, "\r\n") : typed;
}
