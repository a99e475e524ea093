/** The queue as one tab sees it: searched, filtered and in pages. */

import { printable } from "../../../base/text/printable.ts";
import { formatCount, plural, truncate } from "../../../base/text/wording.ts";
import { lossTo } from "../../journal/decision.ts";
import { reviewPhrase } from "../../journal/report/phrases.ts";
import type { Queue } from "../queue.ts";
import { outputPhrase, overruledPhrase } from "../report/phrases.ts";
import type { ReviewEntry } from "../results.ts";
import { reviewerName } from "../ruling.ts";
import { decisionKey, readable } from "./_item.ts";

/** What a tab says of itself in the query of a request. */
export interface Outlook {
  readonly search?: string;
  readonly state?: string;
  /** `newest`, or else the oldest come first. */
  readonly order?: string;
  /** When the tab was opened. */
  readonly since?: string;
  /** The item that is open. */
  readonly item?: string;
  /** The page of the list, from 0, if not the one with that item. */
  readonly page?: string;
  readonly reviewer?: string;
  /** `next`, `previous`, or else on to the next item that awaits the reviewer. */
  readonly move?: string;
}

const ROWS_IN_A_PAGE = 100;

const stateOf = (queue: Queue, id: string) => queue.standing(id)?.state ?? "pending";

/** Pending items come first. One that is decided keeps its place for as long as the tab is open. */
function inOrder(queue: Queue, { search = "", order, since }: Outlook): string[] {
  const ids = queue.ids(search, order === "newest");
  if (search.trim() !== "") return ids;
  const isOld = (id: string) => {
    const standing = queue.standing(id);
    return standing !== undefined && (!since || standing.decided_at < since);
  };
  return [...ids.filter((id) => !isOld(id)), ...ids.filter(isOld)];
}

/** The id of the item that a move leads to, going by the queue as it is now. */
export function destination(queue: Queue, outlook: Outlook): string | undefined {
  const { item = "", state, move } = outlook;
  const ids = inOrder(queue, outlook);
  const at = ids.indexOf(item);
  const [before, after] = [ids.slice(0, Math.max(at, 0)), ids.slice(at + 1)];
  const isListed = (id: string) => !state || stateOf(queue, id) === state;
  if (move === "next") return after.find(isListed);
  if (move === "previous") return before.findLast(isListed);
  return [...after, ...before].find((id) => stateOf(queue, id) === (state || "pending"));
}

export function listView(queue: Queue, outlook: Outlook, offered?: string): object {
  const { item = "", state } = outlook;
  const ids = inOrder(queue, outlook).filter((id) => !state || stateOf(queue, id) === state);
  const pages = Math.max(1, Math.ceil(ids.length / ROWS_IN_A_PAGE));
  const asked = outlook.page ? parseInt(outlook.page) || 0 : ids.indexOf(item) / ROWS_IN_A_PAGE;
  const page = Math.max(0, Math.min(Math.floor(asked), pages - 1));
  const from = page * ROWS_IN_A_PAGE;
  const listed = ids.slice(from, from + ROWS_IN_A_PAGE);
  const [first, last, all] = [from + 1, from + listed.length, ids.length].map(formatCount);
  const [standing, damaged] = [queue.standing(item), queue.damaged.length];
  const reviewer = reviewerName(outlook.reviewer?.trim() || offered);
  return {
    reviewer: reviewerName(offered),
    summary: reviewPhrase(queue.summary),
    remark: damaged === 0
      ? ""
      : `${plural(damaged, "damaged file")} left out; agentproof review list names them.`,
    now: new Date().toISOString(),
    items: listed.map((id) => rowView(queue.entry(id))),
    page,
    pages,
    range: ids.length === 0 ? "No item matches" : `${first}–${last} of ${all}`,
    awaits: ids.some((id) => stateOf(queue, id) === (state || "pending")),
    open: queue.has(item)
      ? { run_id: queue.entry(item).run_id, standing: standing && decisionKey(item, standing) }
      : null,
    // Only the tab knows which of them it made.
    redecided: queue.redecided().map(({ decisions, ...item }) => ({
      id: item.id,
      decisions: decisions.map((was) => {
        const standing = decisions.at(-1)!;
        return {
          key: decisionKey(item.id, was),
          is_named: was.reviewer === reviewer,
          loss: lossTo(was, standing) && overruledPhrase({ ...item, was, standing }),
        };
      }),
    })),
  };
}

function rowView(entry: ReviewEntry): object {
  const { id, state, case: name, reasons: [reason = ""], output } = entry;
  return {
    id,
    state,
    name: printable(truncate(name, 200)),
    reason: printable(truncate(reason, 200)),
    which: outputPhrase(entry),
    preview: readable(output.preview),
  };
}
