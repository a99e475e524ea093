/**
 * The review queue. It is not stored: it is what the routed runs and the decisions in a logs
 * folder add up to. Of each item only a line's worth is held, and the rest is read when asked for.
 */

import { getOrInsert } from "../../base/maps.ts";
import { listed } from "../../base/text/wording.ts";
import { baseName } from "../../core/io/paths.ts";
import { type Diagnostic, InputError, inputError } from "../../core/results/diagnostic.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import {
  type Decision,
  Decisions,
  type KeptDecision,
  lossTo,
  type StoredDecision,
} from "../journal/decision.ts";
import { type FolderIndex, type Journal, newId } from "../journal/journal.ts";
import type { ReviewTotals } from "../journal/results.ts";
import { type RunLog, withoutCredentials } from "../journal/run_log.ts";
import { gather, type Item, type RoutedRun, routedRun } from "./_items.ts";
import { OPENING_WIDTH, outputLine, previewsOf } from "./_preview.ts";
import { Search } from "./_search.ts";
import type { Overruling, ReviewEntry, ReviewItem, ReviewList } from "./results.ts";
import { decisionPhrase } from "./report/phrases.ts";
import { decisionOf, masked, refuseIfUnseen, reviewerName, type Ruling } from "./ruling.ts";

export interface ListOptions {
  /** Decided items too. */
  readonly all?: boolean;
  readonly search?: string;
  /** Whose overruled decisions to list. */
  readonly reviewer?: string;
}

export class Queue {
  readonly #journal: Journal;
  readonly #runFiles: FolderIndex<RoutedRun>;
  readonly #decisionFiles: FolderIndex<StoredDecision>;
  readonly #search = new Search((id) => unlessGone(() => this.item(id)));
  /** For the items of each case. */
  readonly #previews = new WeakMap<readonly Item[], string[]>();
  readonly #masked = new WeakMap<KeptDecision, Masked<Decision>>();
  #items = gather([]);
  #runs = new Map<string, RoutedRun>();
  #decisions = new Decisions([]);

  constructor(journal: Journal) {
    this.#journal = journal;
    this.#runFiles = journal.indexLogs(routedRun);
    this.#decisionFiles = journal.indexDecisions();
    this.refresh();
  }

  /** Takes in what has been logged, decided and deleted since the folder was last read. */
  refresh(): void {
    const hasChanged = this.#runFiles.refresh();
    if (hasChanged) {
      const runs = this.#runFiles.kept;
      this.#items = gather(runs);
      this.#runs = new Map(runs.map((run) => [run.run_id, run]));
    }
    this.#refreshDecisions(hasChanged);
  }

  /** A warning for each file that could not be read. */
  get damaged(): Masked<Diagnostic[]> {
    return maskCredentials([...this.#runFiles.damaged, ...this.#decisionFiles.damaged]);
  }

  get summary(): ReviewTotals {
    return this.#decisions.totals(this.#items.byId.keys());
  }

  has(id: string): boolean {
    return this.#items.byId.has(id);
  }

  /** The verdict that stands on an item, and its time. */
  standing(id: string): Pick<Decision, "state" | "decided_at"> | undefined {
    return this.#decisions.on(id).at(-1);
  }

  /** The ids of the items, oldest first, or of those that `search` finds, exact ids first. */
  ids(search = "", newestFirst = false): string[] {
    const [query, items] = [search.trim(), [...this.#items.byId.values()]];
    if (newestFirst) items.reverse();
    if (query === "") return items.map(({ id }) => id);
    const matches = this.#search.matcher(query);
    const rank = ({ id, latest }: Item) => id === query || latest.case === query ? 0 : 1;
    return items
      .filter(({ id, latest }) => matches(latest, this.#decisionsOn(id)))
      .sort((a, b) => rank(a) - rank(b))
      .map(({ id }) => id);
  }

  list({ all, search, reviewer }: ListOptions = {}): Masked<ReviewList> {
    const ids = this.ids(search).filter((id) => all || !this.standing(id));
    const name = reviewerName(reviewer);
    return {
      summary: this.summary,
      items: ids.map((id) => this.entry(id)),
      overruled: this.overruled((_, decision) => decision.reviewer === name),
      damaged: this.damaged,
    };
  }

  /** The items that have been decided more than once, the latest first. */
  redecided(): { id: Masked; case: Masked; decisions: Masked<Decision>[] }[] {
    return this.ids().filter((id) => this.#decisions.on(id).length > 1)
      .sort((a, b) => this.standing(a)!.decided_at < this.standing(b)!.decided_at ? 1 : -1)
      .map((id) => ({
        ...maskCredentials({ id, case: this.#find(id).latest.case }),
        decisions: this.#decisionsOn(id),
      }));
  }

  /** A reviewer's last decision on each item, if the one that stands says otherwise. */
  overruled(isOwn: (id: string, decision: Decision) => boolean): Masked<Overruling>[] {
    return this.redecided().flatMap(({ decisions, ...item }) => {
      const [was, standing] = [decisions.findLast((one) => isOwn(item.id, one)), decisions.at(-1)!];
      return was && lossTo(was, standing) ? { ...item, was, standing } : [];
    });
  }

  /** An item in brief. `reference` is its id, the beginning of its id, or one of its runs. */
  entry(reference: string): Masked<ReviewEntry> {
    const { id, latest, runs, queued_at, ofCase, place } = this.#find(reference);
    const previews = getOrInsert(this.#previews, ofCase, () => this.#previewsOf(ofCase));
    return maskCredentials<ReviewEntry>({
      id,
      suite: latest.suite,
      case: latest.case,
      state: this.standing(id)?.state ?? "pending",
      reasons: latest.reasons,
      runs,
      run_id: latest.run_id,
      queued_at,
      output: { number: place + 1, of: ofCase.length, preview: previews[place] },
    });
  }

  /** The same in full. */
  item(reference: string): Masked<ReviewItem> {
    const item = this.#find(reference);
    const { resume: _, ...stored } = this.#logOf(item);
    const log = withoutCredentials(stored);
    const { model, input, actual, tool_calls, requests, messages, error } = log;
    const { metrics, status, problems, validations, failed_on_calls } = log;
    return {
      ...this.entry(item.id),
      ...{ model, input, actual, tool_calls, requests, messages, error },
      ...{ metrics, status, problems, validations, failed_on_calls },
      decisions: this.#decisionsOn(item.id),
    };
  }

  /** Records a decision, and gives the item as it then stands. */
  decide(reference: string, ruling: Ruling): Masked<ReviewItem> {
    this.#refreshDecisions();
    const item = this.item(reference);
    const now = new Date();
    return this.#record(item, now, decisionOf(ruling, item, now), this.#decisions.on(item.id));
  }

  /** Takes back the reviewer's decision that stands, so that the item is as it was before. */
  undo(
    reference: string,
    { reviewer, seen }: Pick<Ruling, "reviewer" | "seen">,
  ): Masked<ReviewItem> {
    this.#refreshDecisions();
    const item = this.item(reference);
    refuseIfUnseen(item, seen);
    const [standing, name, now] = [item.decisions.at(-1), reviewerName(reviewer), new Date()];
    if (standing?.reviewer !== name) {
      const how = standing ? decisionPhrase(standing) : "pending";
      throw inputError("review", `${name} has no decision to undo on this item: it is ${how}`, {
        help: "only the reviewer who made the decision that stands can undo it",
      });
    }
    const decided_at = maskCredentials(now.toISOString());
    const undoing = { state: "undone" as const, reviewer: name, decided_at };
    return this.#record(item, now, undoing, this.#decisions.on(item.id).slice(-1));
  }

  #record(
    item: Masked<ReviewItem>,
    now: Date,
    fields: Masked<Omit<StoredDecision, "decision_id" | "item" | "run_id" | "replaces">>,
    replaced: readonly KeptDecision[],
  ): Masked<ReviewItem> {
    this.#journal.writeDecision({
      decision_id: maskCredentials(newId(now)),
      item: item.id,
      run_id: item.run_id,
      covers: "conduct",
      ...fields,
      replaces: replaced.map(({ decision_id }) => maskCredentials(decision_id)),
    });
    this.#refreshDecisions();
    return { ...item, ...this.entry(item.id), decisions: this.#decisionsOn(item.id) };
  }

  #refreshDecisions(haveRunsChanged = false): void {
    if (!this.#decisionFiles.refresh() && !haveRunsChanged) return;
    this.#decisions = new Decisions(this.#decisionFiles.kept, this.#runs);
  }

  #decisionsOn(id: string): Masked<Decision>[] {
    return this.#decisions.on(id).map((stored) =>
      getOrInsert(this.#masked, stored, () => masked(stored))
    );
  }

  #logOf({ latest }: Item): RunLog {
    try {
      return this.#journal.read(latest.file);
    } catch (error) {
      this.#runFiles.distrust();
      throw error;
    }
  }

  #previewsOf(items: readonly Item[]): string[] {
    const alike = Map.groupBy(items, ({ latest }) => latest.opening);
    return previewsOf(items.map((item) => {
      const { opening } = item.latest;
      const isEnough = opening.length < OPENING_WIDTH - 1 || alike.get(opening)!.length === 1;
      return isEnough ? opening : unlessGone(() => outputLine(this.#logOf(item))) ?? opening;
    }));
  }

  #find(reference: string): Item {
    const { byId, byRun } = this.#items;
    const exact = byId.get(reference) ?? byRun.get(baseName(reference).replace(/\.json$/, ""));
    if (exact) return exact;
    // A script whose variable is unset must not decide the only item there is.
    const prefix = reference.toLowerCase();
    const ids = this.ids().filter((id) =>
      prefix !== "" && id.startsWith(prefix) || byId.get(id)!.latest.former === reference
    );
    if (ids.length === 1) return byId.get(ids[0])!;
    throw ids.length > 1
      ? inputError("review", `"${reference}" could be ${listed(ids.sort(), "or", 4)}`, {
        help: "give more of the id",
      })
      : inputError("review", `"${reference}" is neither an item nor a routed run`, {
        help: "agentproof review list --all shows the ids",
      });
  }
}

/** A log may be deleted at any moment, even just after a refresh. */
export function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}
