/** One sitting at the terminal: it carries out what the stepper's keys ask for. */

import { InputError } from "../../core/results/diagnostic.ts";
import type { Decision } from "../journal/decision.ts";
import { parseCorrection } from "./answer.ts";
import { type Queue, unlessGone } from "./queue.ts";
import { overruledPhrase } from "./report/phrases.ts";
import { reviewerName, seenIn } from "./ruling.ts";
import type { Screen } from "./screen.ts";
import type { Draft, ReviewStep } from "./step.ts";
import { type Key, press, stepAt } from "./stepper.ts";

/** What a sitting needs of a terminal. */
export interface Console {
  readonly keys: AsyncIterable<Key>;
  size(): Screen;
  show(step: ReviewStep): void;
}

/** Steps through the items that are still pending when they come up, and saves each decision. */
export async function sit(queue: Queue, console: Console, reviewer?: string): Promise<void> {
  const sitting = new Sitting(queue, reviewerName(reviewer));
  let step = sitting.after();
  if (!step) return;
  console.show(step);
  for await (const key of console.keys) {
    const outcome = press(step, key, console.size());
    if (outcome === "quit") return;
    if (typeof outcome === "object") step = outcome;
    else if (outcome === "back") step = sitting.before(step);
    else if (outcome === "undo") step = sitting.undo(step);
    else step = outcome === "next" ? sitting.after(step) : sitting.decide(step, outcome);
    if (!step) return;
    console.show(step);
  }
}

class Sitting {
  readonly #queue: Queue;
  readonly #reviewer: string;
  /** The items that have been shown, in order, with what was typed for each and is not saved. */
  readonly #shown = new Map<string, Draft | undefined>();
  /** This sitting's decisions, by item and time. Two people may share a name. */
  readonly #own = new Set<string>();
  readonly #undoable: { id: string; seen: string; draft: Draft }[] = [];
  readonly #told = new Set<string>();

  constructor(queue: Queue, reviewer: string) {
    this.#queue = queue;
    this.#reviewer = reviewer;
  }

  /** The item after `step`, if there is one. With `pendingOnly`, decided ones are passed over. */
  after(step?: ReviewStep, pendingOnly = false): ReviewStep | undefined {
    const order = this.#leave(step);
    const later = order.slice(step ? order.indexOf(step.item.id) + 1 : 0);
    return this.#open(pendingOnly ? later.filter((id) => !this.#queue.standing(id)) : later, order);
  }

  before(step: ReviewStep): ReviewStep {
    const order = this.#leave(step);
    return this.#open(order.slice(0, order.indexOf(step.item.id)).reverse(), order) ?? step;
  }

  /** Records a decision and moves on, or stays and says why it could not. */
  decide(step: ReviewStep, state: Decision["state"]): ReviewStep | undefined {
    const { item, draft: { note, corrected, notation, dropCorrection, wrong } } = step;
    this.#queue.refresh();
    try {
      if (!this.#queue.has(item.id)) {
        return { ...step, overruling: undefined, message: "Not saved: its logs have been deleted" };
      }
      const decided = this.#queue.decide(item.id, {
        state,
        note: note || undefined,
        corrected: corrected === "" ? undefined : parseCorrection(corrected, item, notation),
        dropCorrection,
        wrong,
        reviewer: this.#reviewer,
        seen: seenIn(item),
      });
      this.#own.add(item.id + seenIn(decided));
      this.#undoable.push({ id: item.id, seen: seenIn(decided), draft: step.draft });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const now = this.#stepFor(item.id, step.index, step.total) ?? step;
      const message = `Not saved: ${error.diagnostics[0].message}`;
      return { ...now, draft: step.draft, scroll: step.scroll, overruling: undefined, message };
    }
    const next = this.after(stepAt(item, step.index, step.total), true);
    return next && { ...next, message: `${item.case} is ${state}. ${next.message ?? ""}`.trim() };
  }

  /** Takes back the latest decision, and returns to its item with what was typed for it. */
  undo(step: ReviewStep): ReviewStep {
    const order = this.#leave(step);
    const last = this.#undoable.pop();
    if (!last) return { ...step, message: "There is nothing to undo." };
    try {
      this.#queue.undo(last.id, { reviewer: this.#reviewer, seen: last.seen });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...step, message: `Not undone: ${error.diagnostics[0].message}` };
    }
    const back = this.#open([last.id], order);
    return back ? { ...back, draft: last.draft, message: "Your decision is undone." } : step;
  }

  /** Keeps the draft, and gives the items that were shown followed by the rest that are pending. */
  #leave(step?: ReviewStep): string[] {
    if (step) this.#shown.set(step.item.id, step.draft);
    const queue = this.#queue;
    queue.refresh();
    return [
      ...[...this.#shown.keys()].filter((id) => queue.has(id) || id === step?.item.id),
      ...queue.ids().filter((id) => !this.#shown.has(id) && !queue.standing(id)),
    ];
  }

  /** The first of `ids` that can be read. */
  #open(ids: readonly string[], order: readonly string[]): ReviewStep | undefined {
    for (const id of ids) {
      const step = this.#stepFor(id, order.indexOf(id), order.length);
      if (step) return { ...step, draft: this.#shown.get(id) ?? step.draft, message: this.#news() };
    }
  }

  #stepFor(id: string, index: number, total: number): ReviewStep | undefined {
    const item = unlessGone(() => this.#queue.item(id));
    const isOwn = this.#isOwn(id, item?.decisions.at(-1));
    return item && { ...stepAt(item, index, total), isOwn };
  }

  #isOwn(id: string, decision?: Decision): boolean {
    return this.#own.has(id + decision?.decided_at);
  }

  /** Which decisions of this sitting have been overruled since the reviewer was last told. */
  #news(): string | undefined {
    const news = this.#queue.overruled((id, one) => this.#isOwn(id, one)).filter((
      { id, standing },
    ) => this.#told.size < this.#told.add(id + standing.decided_at).size);
    return news.map(overruledPhrase).join(" ") || undefined;
  }
}
