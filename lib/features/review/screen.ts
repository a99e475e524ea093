/** What the terminal shows of a step. It is pure. */

import { wrapLine } from "../../base/text/columns.ts";
import { printable } from "../../base/text/printable.ts";
import { capitalised } from "../../base/text/wording.ts";
import type { Paint, Style } from "../../core/reporters/color.ts";
import { InputError } from "../../core/results/diagnostic.ts";
import type { Decision } from "../journal/decision.ts";
import { changeOfType, parseCorrection } from "./answer.ts";
import { countCalls, draftedFault } from "./fault.ts";
import { STATE_STYLES } from "./report/blocks.ts";
import { linesOf } from "./report/passages.ts";
import { decisionPhrase, FAULT_PHRASES, itemPhrases } from "./report/phrases.ts";
import { itemSections } from "./report/sections.ts";
import { keepsCorrection } from "./ruling.ts";
import type { ReviewStep } from "./step.ts";

export interface Screen {
  readonly columns: number;
  readonly rows: number;
}

interface Line {
  readonly text: string;
  readonly style?: Style;
}

const KEYS = "a approve · r reject · u undo · n note · c correct · s skip · b back · q quit";
const TYPING_KEYS = "enter keep · esc cancel · ctrl-u clear";
const OVERRULING_KEYS = "shift-o overrule · ↑↓ scroll · any other key leaves it";
const LABELS = { note: "Note", corrected: "Corrected output" };
const MOST_DRAFT_LINES = 4;

/** The lines of the screen, none wider than it is. */
export function view(step: ReviewStep, screen: Screen, paint: Paint): string[] {
  const { head, body, foot, room } = layout(step, screen);
  const top = Math.max(0, Math.min(step.scroll, body.length - room));
  const below = body.length - room - top;
  const more: Line = { text: below > 0 ? `↓ ${below} more below` : "", style: "yellow" };
  return [...head, ...body.slice(top, top + room), more, ...foot].slice(-screen.rows)
    .map(({ text, style }) => style && text ? paint(style, text) : text);
}

export function layout(
  step: ReviewStep,
  { columns, rows }: Screen,
): { head: Line[]; body: Line[]; foot: Line[]; room: number } {
  const { item, index, total, editing, overruling, draft, message } = step;
  const lines = (text: string, style?: Style) =>
    wrapLine(text, columns).map((text) => ({ text, style }));
  const title = `${index + 1}/${total} · ${printable(item.case)} · ${item.state} · ${item.id}`;
  const head = lines(title, item.state === "pending" ? "bold" : STATE_STYLES[item.state]);
  const body = [
    ...lines(itemPhrases(item).join(" · "), "dim"),
    ...itemSections(item).flatMap(({ title, blocks }) => [
      { text: "" },
      ...lines(title, "cyan"),
      ...blocks.flatMap(linesOf).flatMap((line) => lines(`  ${line}`)),
    ]),
  ];
  const foot = [
    ...(["note", "corrected"] as const).flatMap((field) => {
      const text = editing?.field === field ? `${editing.text}█` : draft[field];
      return text ? lines(printable(`${LABELS[field]}: ${text}`)).slice(-MOST_DRAFT_LINES) : [];
    }),
    ...[message, typeRemark(step), faultRemark(step), standingRemark(step)]
      .flatMap((remark) => remark ? lines(printable(remark), "yellow") : []),
    ...lines(editing ? TYPING_KEYS : overruling ? OVERRULING_KEYS : KEYS, "dim"),
  ];
  return { head, body, foot, room: Math.max(1, rows - head.length - foot.length - 1) };
}

/** How the correction will be read, where that may come as a surprise. */
function typeRemark(
  { item, editing, draft: { corrected, notation } }: ReviewStep,
): string | undefined {
  if (editing || corrected === "") return undefined;
  if (notation) return `The correction is read as ${notation === "text" ? "text" : "JSON"} (t).`;
  try {
    const change = changeOfType(parseCorrection(corrected, item), item);
    return change && `${capitalised(change)}; t reads it as text, or as JSON.`;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return "The correction is not valid JSON; t reads it as text.";
  }
}

function faultRemark(step: ReviewStep): string | undefined {
  const fault = draftedFault(step);
  if (!countCalls(step.item) && fault === "output" && !step.draft.wrong) return undefined;
  return `To reject it is to reject ${FAULT_PHRASES[fault]}; w changes that.`;
}

/** The decision that stands, and what is to become of its correction. */
function standingRemark({ item, overruling, draft }: ReviewStep): string | undefined {
  const standing = item.decisions.at(-1);
  if (!standing) return undefined;
  const remark = `It is ${decisionPhrase(standing)}.`;
  if (standing.corrected === undefined) return remark;
  if (draft.corrected !== "") return `${remark} Your correction will replace the one that it has.`;
  const fate = (state: Decision["state"]) =>
    !draft.dropCorrection && keepsCorrection(item, state) ? "keeps" : "drops";
  return overruling
    ? `${remark} Overruling ${fate(overruling)} its correction.`
    : `${remark} To approve ${fate("approved")} its correction, and to reject ${
      fate("rejected")
    } it; d changes that.`;
}
