/** One sitting at the terminal: it carries out what the stepper's keys ask for. */

import { InputError } from "../../core/results/diagnostic.ts";
import type { Decision } from "../journal/decision.ts";
import { parseCorrection } from "./answer.ts";
import { type Queue, unlessGone } from "./queue.ts";
import { overruledPhrase } from "./report/phrases.ts";
import { reviewerName } from "./ruling.ts";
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
  /** The time of this sitting's latest decision on each item. Two people may share a name. */
  readonly #own = new Map<string, string>();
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
    const { item, draft: { note, corrected, notation, dropCorrection } } = step;
    this.#queue.refresh();
    try {
      if (!this.#queue.has(item.id)) {
        return { ...step, overruling: undefined, message: "Not saved: its logs have been deleted" };
      }
      const { decisions } = this.#queue.decide(item.id, {
        state,
        note: note || undefined,
        corrected: corrected === "" ? undefined : parseCorrection(corrected, item, notation),
        dropCorrection,
        reviewer: this.#reviewer,
        seen: item.decisions.length,
      });
      this.#own.set(item.id, decisions.at(-1)!.decided_at);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const now = this.#stepFor(item.id, step.index, step.total) ?? step;
      const message = `Not saved: ${error.diagnostics[0].message}`;
      return { ...now, draft: step.draft, scroll: step.scroll, overruling: undefined, message };
    }
    const next = this.after(stepAt(item, step.index, step.total), true);
    return next && { ...next, message: `${item.case} is ${state}. ${next.message ?? ""}`.trim() };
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
    return decision !== undefined && this.#own.get(id) === decision.decided_at;
  }

  /** Which decisions of this sitting have been overruled since the reviewer was last told. */
  #news(): string | undefined {
    const news = this.#queue.overruled(this.#reviewer).filter(({ id, standing }) =>
      this.#own.has(id) && !this.#isOwn(id, standing) &&
      this.#told.size < this.#told.add(id + standing.decided_at).size
    );
    return news.map(overruledPhrase).join(" ") || undefined;
  }
}
