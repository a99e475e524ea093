/** A reviewer's decision, as it is stored. Fields may be added, but never changed. */

import { jsonEquals } from "../../base/json/equals.ts";
import type { Json } from "../../base/json/value.ts";
import { listOf } from "../../base/shape/combinators.ts";
import { anything, name, text, word } from "../../base/shape/scalars.ts";
import type { Infer } from "../../base/shape/shape.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { decode, encode, moment, openObject, type StoredFormat } from "./_stored.ts";
import type { ItemIds } from "./item_id.ts";
import type { ReviewTotals } from "./results.ts";

/** What a rejection is of: the output, the tool calls, or each of them. */
export type Fault = "output" | "calls" | "both";

export const FAULTS: readonly Fault[] = ["output", "calls", "both"];

/** What a reviewer made of an item. */
export interface Decision {
  /** The verdict. */
  readonly state: "approved" | "rejected";
  /** Who decided. */
  readonly reviewer: string;
  /** When, in ISO 8601 and UTC. */
  readonly decided_at: string;
  /** Why, in the reviewer's words. */
  readonly note?: string;
  /** The output that the agent should have given. */
  readonly corrected?: Json;
  /** What a rejection is of, if the reviewer said. */
  readonly wrong?: Fault;
}

/** What part of a decision no longer holds once `later` stands, if any does not. */
export function lossTo(
  was: Decision,
  later: Decision,
): "approval" | "rejection" | "correction" | "note" | undefined {
  const verdict = was.state === "approved" ? "approval" : "rejection";
  if (later.state !== was.state || (was.wrong && later.wrong !== was.wrong)) return verdict;
  if (was.corrected === undefined) {
    // An approval with a correction accepts the correction in place of the output.
    if (later.corrected !== undefined && was.state === "approved") return verdict;
  } else if (later.corrected === undefined || !jsonEquals(later.corrected, was.corrected)) {
    return "correction";
  }
  return was.note !== undefined && later.note !== was.note ? "note" : undefined;
}

const stored = openObject({
  decision_id: name,
  item: name,
  // The run that the reviewer saw.
  run_id: name,
  // The first releases lack it: their `item` went by the output alone.
  covers: word("conduct"),
  // An `undone` file is no decision: it takes back those that it replaces.
  state: word("approved", "rejected", "undone"),
  reviewer: text,
  decided_at: moment,
  note: text,
  corrected: anything,
  wrong: word(...FAULTS),
  // The earlier decisions that the reviewer overruled.
  replaces: listOf(name),
}, ["decision_id", "item", "run_id", "state", "reviewer", "decided_at", "replaces"]);

export type StoredDecision = Readonly<Infer<typeof stored>>;

/** A stored decision that has a verdict. */
export type KeptDecision = StoredDecision & Decision;

const DECISION: StoredFormat<StoredDecision> = { noun: "decision", version: 1, shape: stored };

export function encodeDecision(decision: Masked<StoredDecision>): Masked {
  return encode(DECISION, decision);
}

/** Reads the text of a decision's file, or throws an `InputError` that names `file`. */
export function decodeDecision(content: string, file: string): StoredDecision {
  return decode(DECISION, content, file);
}

/** Decisions by item. Their order makes no difference, and a copy of one counts once. */
export class Decisions {
  readonly #byItem = new Map<string, KeptDecision[]>();

  /**
   * `runs` are the routed runs by id. A decision under a former id goes to the item of the run that
   * its reviewer saw, and not to others that had the same output. If that run is gone, nobody can
   * tell what was seen, so it lapses, and so does what it overruled, unless it was renewed in time.
   */
  constructor(all: Iterable<StoredDecision>, runs: ReadonlyMap<string, ItemIds> = new Map()) {
    const stored = [...all];
    const renewed = new Set(stored.flatMap(({ covers, decision_id }) => covers ? decision_id : []));
    const files = stored.filter(({ covers, decision_id }) => covers || !renewed.has(decision_id));
    const undone = new Set(
      files.flatMap(({ state, covers, run_id, decision_id, replaces }) =>
        state === "undone" ? replaces : covers || runs.has(run_id) ? [] : [decision_id, ...replaces]
      ),
    );
    for (const decision of files.filter((one): one is KeptDecision => one.state !== "undone")) {
      if (undone.has(decision.decision_id)) continue;
      const seen = runs.get(decision.run_id);
      const item = seen?.former === decision.item ? seen.item : decision.item;
      const others = this.#byItem.get(item) ?? [];
      if (others.some(({ decision_id }) => decision_id === decision.decision_id)) continue;
      this.#byItem.set(item, [...others, decision]);
    }
  }

  /**
   * An item's decisions, the one that stands last. That is the newest that no other replaces:
   * clocks differ between machines, so time alone would not do.
   */
  on(item: string): KeptDecision[] {
    const decisions = this.#byItem.get(item) ?? [];
    if (decisions.length < 2) return decisions;
    const replaced = new Set(decisions.flatMap(({ replaces }) => replaces));
    const rank = ({ decision_id, decided_at }: StoredDecision) =>
      `${replaced.has(decision_id) ? 0 : 1} ${decided_at} ${decision_id}`;
    return decisions.toSorted((a, b) => rank(a) < rank(b) ? -1 : 1);
  }

  totals(items: Iterable<string>): ReviewTotals {
    const totals = { items: 0, pending: 0, approved: 0, rejected: 0, corrected: 0 };
    for (const item of items) {
      const standing = this.on(item).at(-1);
      totals.items++;
      totals[standing?.state ?? "pending"]++;
      if (standing?.corrected !== undefined) totals.corrected++;
    }
    return totals;
  }
}
