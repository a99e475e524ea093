/** Reads the logs that `run` wrote: the review queue, and the report over all runs. */

import type { Json } from "../base/json/value.ts";
import type { RenderOptions } from "../core/reporters/reporter.ts";
import type { HistoryFormat } from "../features/journal/report/formats.ts";
import type { History } from "../features/journal/results.ts";
import type { ReviewExport } from "../features/review/export.ts";
import type { ReviewItem, ReviewList } from "../features/review/results.ts";
import { known } from "./_options.ts";

/** What may go with a decision. */
export interface DecisionOptions {
  /** Why. */
  readonly note?: string;
  /** The output that the agent should have given. Under the harness, the result alone will do. */
  readonly corrected?: Json;
  /** With `reject`: what an export is to fail. By default it is inferred from the run. */
  readonly wrong?: "output" | "calls" | "both";
  /** Who decides; `AGENTPROOF_REVIEWER` or the login name by default. */
  readonly reviewer?: string;
  /** Drop the correction that stands, which a decision that brings none otherwise keeps. */
  readonly dropCorrection?: boolean;
  /** Throw an `InputError` if the item has been decided, instead of overruling that decision. */
  readonly ifPending?: boolean;
}

/** The review queue of a logs folder. An `id` may be a unique beginning of one, or a run's id. */
export interface Reviews {
  /** The pending items as they are now, or all of them. */
  list(options?: {
    /** Decided items too. */
    readonly all?: boolean;
    /** Only the items that hold all of these words. Double quotes mark a phrase. */
    readonly search?: string;
    /** Whose overruled decisions to list; `AGENTPROOF_REVIEWER` or the login name by default. */
    readonly reviewer?: string;
  }): ReviewList;
  /** One item in full. */
  show(id: string): ReviewItem;
  /** Records that an item's output and calls are right. */
  approve(id: string, options?: DecisionOptions): ReviewItem;
  /** Records that they are not. */
  reject(id: string, options?: DecisionOptions): ReviewItem;
  /** Takes back the decision that stands on an item, which must be the reviewer's own. */
  undo(id: string, options?: Pick<DecisionOptions, "reviewer">): ReviewItem;
  /** The decisions as a suite. Given the file of the suite that was run, it has the same target. */
  export(suite?: string): Promise<ReviewExport>;
}

/**
 * Opens the queue that `agentproof review` works through. `logs` is the folder, `logs` by default.
 *
 * @example
 * ```ts
 * import { loadSuite, openReviews, run } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const suite = await loadSuite({ harness: true, cases: [{ id: "sum", input: "2 + 2" }] });
 * const logs = await Deno.makeTempDir();
 * await run(suite, { target: () => ({ result: 5, confidence: 0.5 }), logs });
 *
 * const reviews = await openReviews(logs);
 * const [{ id }] = reviews.list().items;
 *
 * assert.equal(reviews.reject(id, { corrected: 4 }).state, "rejected");
 * await Deno.remove(logs, { recursive: true });
 * ```
 */
export async function openReviews(logs?: string): Promise<Reviews> {
  const { Journal } = await import("../features/journal/journal.ts");
  const { toJson } = await import("../base/json/from_js.ts");
  const { asOutput } = await import("../features/review/answer.ts");
  const queue = new (await import("../features/review/queue.ts")).Queue(Journal.open(logs));
  const current = () => (queue.refresh(), queue);
  const deciding =
    (state: "approved" | "rejected") => (id: string, options: DecisionOptions = {}) => {
      const { note, reviewer, corrected, wrong, dropCorrection, ifPending } = known(options, [
        "note",
        "reviewer",
        "corrected",
        "wrong",
        "dropCorrection",
        "ifPending",
      ]);
      const item = current().item(id);
      return queue.decide(item.id, {
        state,
        note,
        reviewer,
        corrected: corrected === undefined
          ? undefined
          : asOutput(toJson(corrected, ["corrected"]), item),
        wrong,
        dropCorrection,
        seen: ifPending ? "" : undefined,
      });
    };
  return {
    list: (options = {}) => current().list(known(options, ["all", "search", "reviewer"])),
    show: (id) => current().item(id),
    approve: deciding("approved"),
    reject: deciding("rejected"),
    undo: (id, options = {}) => current().undo(id, known(options, ["reviewer"])),
    export: async (suite) =>
      (await import("../features/review/export.ts")).exportDecisions(current(), suite),
  };
}

/** Which runs to sum up. */
export interface HistoryOptions {
  /** The folder of run logs; `logs` by default. */
  readonly logs?: string;
  /** Only runs that began since then: a time, a date as text, or an age such as `7d`. */
  readonly since?: Date | string;
}

/**
 * Sums up the logged runs, as `agentproof report` does. Throws an `InputError` if there are none.
 *
 * @example
 * ```ts
 * import { loadSuite, readHistory, run } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const suite = await loadSuite({ harness: true, cases: [{ id: "sum", input: "2 + 2" }] });
 * const logs = await Deno.makeTempDir();
 * await run(suite, { target: () => ({ result: 5, confidence: 0.5 }), logs });
 *
 * const { summary } = await readHistory({ logs, since: "7d" });
 *
 * assert.equal(summary.routed_to_human, 1);
 * await Deno.remove(logs, { recursive: true });
 * ```
 */
export async function readHistory(options: HistoryOptions = {}): Promise<History> {
  const { logs, since } = known(options, ["logs", "since"]);
  const { Journal } = await import("../features/journal/journal.ts");
  const { parseSince } = await import("../features/journal/time.ts");
  const { summariseJournal } = await import("../features/journal/history.ts");
  const from = typeof since === "string" ? parseSince(since, new Date()) : since;
  return summariseJournal(Journal.open(logs), from);
}

/**
 * A history as text in any of `report`'s formats.
 *
 * @example
 * ```ts
 * import { loadSuite, readHistory, renderHistory, run } from "@agentproof/cli";
 * import assert from "node:assert/strict";
 *
 * const suite = await loadSuite({ harness: true, cases: [{ id: "sum", input: "2 + 2" }] });
 * const logs = await Deno.makeTempDir();
 * await run(suite, { target: () => ({ result: 5, confidence: 0.5 }), logs });
 *
 * const markdown = await renderHistory(await readHistory({ logs }), "markdown");
 *
 * assert.match(markdown, /### By rule/);
 * await Deno.remove(logs, { recursive: true });
 * ```
 */
export async function renderHistory(
  history: History,
  format: HistoryFormat = "text",
  options: RenderOptions = {},
): Promise<string> {
  const { HISTORY_FORMATS } = await import("../features/journal/report/formats.ts");
  const { renderIn } = await import("../core/reporters/reporter.ts");
  return await renderIn(HISTORY_FORMATS, format, history, options);
}
