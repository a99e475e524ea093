/** Stepping through the queue on a terminal, as a state and a key handler. It is pure. */

import { type Decision, FAULTS } from "../journal/decision.ts";
import { countCalls, draftedFault } from "./fault.ts";
import type { ReviewItem } from "./results.ts";
import { layout, type Screen } from "./screen.ts";
import type { ReviewStep } from "./step.ts";

/**
 * A character, the name of a key such as `enter` or `up`, pasted text, or a character that was
 * typed before the item could be seen or as part of a word.
 */
export type Key = string | { readonly pasted: string } | { readonly early: string };

/** What a key asks of the world. */
export type Effect = Decision["state"] | "undo" | "next" | "back" | "quit";

const EFFECTS = new Map<Key, Effect>([
  ["a", "approved"],
  ["r", "rejected"],
  ["u", "undo"],
  ["s", "next"],
  ["right", "next"],
  ["b", "back"],
  ["left", "back"],
  ["q", "quit"],
]);

export function stepAt(item: ReviewItem, index: number, total: number): ReviewStep {
  return { item, index, total, scroll: 0, draft: { note: "", corrected: "" } };
}

export function press(current: ReviewStep, pressed: Key, screen: Screen): ReviewStep | Effect {
  const step = { ...current, message: undefined, isStray: false };
  const isEarly = typeof pressed === "object" && "early" in pressed;
  const typed = isEarly ? pressed.early : pressed;
  if (typed === "interrupt") return "quit";
  if (step.editing) return type(step, typed);
  // Caps Lock makes no difference.
  const key = typeof typed === "string" ? typed.toLowerCase() : typed;
  const scrolled = scroll(step, key, screen);
  if (scrolled) return scrolled;
  if (isEarly) {
    return {
      ...step,
      message: "That came too soon to be meant for this item. Pause, then press a key.",
    };
  }
  // It is a capital, because a word such as "road" begins with both keys.
  if (step.overruling) return typed === "O" ? step.overruling : { ...step, overruling: undefined };
  const effect = EFFECTS.get(key);
  const decides = effect === "approved" || effect === "rejected";
  // The decisions are at the end.
  if (decides && step.item.state !== "pending" && !step.isOwn) {
    return { ...step, overruling: effect, scroll: Infinity };
  }
  return effect ?? redraft(step, key);
}

function scroll(step: ReviewStep, key: Key, screen: Screen): ReviewStep | undefined {
  const { body, room } = layout(step, screen);
  const moves = { up: -1, k: -1, down: 1, j: 1, page_up: -room, page_down: room, " ": room };
  const move = new Map<Key, number>(Object.entries(moves)).get(key);
  if (move === undefined) return undefined;
  const within = (line: number) => Math.max(0, Math.min(line, body.length - room));
  return { ...step, scroll: within(within(step.scroll) + move) };
}

function redraft(step: ReviewStep, key: Key): ReviewStep {
  const { draft } = step;
  const field = key === "n" ? "note" : key === "c" ? "corrected" : undefined;
  if (field) return { ...step, editing: { field, text: draft[field] } };
  if (key === "t" && draft.corrected !== "") {
    return { ...step, draft: { ...draft, notation: draft.notation === "text" ? "json" : "text" } };
  }
  if (key === "w" && countCalls(step.item) !== undefined) {
    const next = FAULTS.indexOf(draftedFault(step)) + 1;
    return { ...step, draft: { ...draft, wrong: FAULTS[next % FAULTS.length] } };
  }
  if (key === "d" && step.item.decisions.at(-1)?.corrected !== undefined) {
    return { ...step, draft: { ...draft, dropCorrection: !draft.dropCorrection } };
  }
  return { ...step, isStray: true };
}

function type(step: ReviewStep, key: string | { readonly pasted: string }): ReviewStep {
  const { field, text } = step.editing!;
  const withText = (text: string) => ({ ...step, editing: { field, text } });
  if (typeof key !== "string") return withText(text + key.pasted.replace(/\r\n?/g, "\n"));
  if (key === "enter") {
    return { ...step, draft: { ...step.draft, [field]: text.trim() }, editing: undefined };
  }
  if (key === "escape") return { ...step, editing: undefined };
  if (key === "backspace") return withText(text.replace(/.$/su, ""));
  if (key === "clear") return withText("");
  return [...key].length === 1 ? withText(text + key) : step;
}
