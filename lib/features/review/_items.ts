/** Gathers routed runs into items. Of each run only a line's worth is held. */

import { getOrInsert } from "../../base/maps.ts";
import { truncate } from "../../base/text/wording.ts";
import { type ItemIds, itemIds } from "../journal/item_id.ts";
import type { RunLog } from "../journal/run_log.ts";
import { OPENING_WIDTH, outputLine } from "./_preview.ts";

export interface RoutedRun extends ItemIds {
  readonly suite: string;
  readonly case: string;
  readonly reasons: readonly string[];
  readonly run_id: string;
  readonly started_at: string;
  readonly file: string;
  /** How its output begins, masked. */
  readonly opening: string;
}

/** The routed runs with one item's id. */
export interface Item {
  readonly id: string;
  latest: RoutedRun;
  runs: number;
  /** When the first of them began. */
  readonly queued_at: string;
  /** Every item of its case, oldest first. They share the list. */
  readonly ofCase: readonly Item[];
  /** Its place in that list, from 0. */
  readonly place: number;
}

export function routedRun(log: RunLog, file: string): RoutedRun | undefined {
  if (!log.routed_to_human) return undefined;
  const { suite, routing_reasons: reasons, run_id, started_at } = log;
  // A slice would keep the whole output alive.
  const opening = structuredClone(truncate(outputLine(log), OPENING_WIDTH));
  return { ...itemIds(log), suite, case: log.case, reasons, run_id, started_at, file, opening };
}

/** The items by id, oldest first, and by the ids of their runs. Copies of a run count once. */
export function gather(
  runs: readonly RoutedRun[],
): { byId: Map<string, Item>; byRun: Map<string, Item> } {
  const [byId, byRun] = [new Map<string, Item>(), new Map<string, Item>()];
  const cases = new Map<string, Item[]>();
  const order = ({ started_at, run_id }: RoutedRun) => started_at + run_id;
  for (const run of runs.toSorted((a, b) => order(a) < order(b) ? -1 : 1)) {
    if (byRun.has(run.run_id)) continue;
    let item = byId.get(run.item);
    if (item === undefined) {
      const ofCase = getOrInsert(cases, JSON.stringify([run.suite, run.case]), () => []);
      const { item: id, started_at: queued_at } = run;
      item = { id, latest: run, runs: 0, queued_at, ofCase, place: ofCase.length };
      ofCase.push(item);
      byId.set(id, item);
    }
    item.latest = run;
    item.runs++;
    byRun.set(run.run_id, item);
  }
  return { byId, byRun };
}
