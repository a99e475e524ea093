/** Turns decisions into a suite, so that each reviewed mistake becomes a regression test. */

import { canonical } from "../../base/json/stringify.ts";
import { field, isObject, type JsonObject } from "../../base/json/value.ts";
import { hadHarness } from "../../core/engine/harness.ts";
import { type Diagnostic, InputError } from "../../core/results/diagnostic.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import { type Origin, readOrigin } from "./_origin.ts";
import { type Regression, regressionOf } from "./_regression.ts";
import type { Queue } from "./queue.ts";
import type { ReviewItem } from "./results.ts";

/** A suite made of decisions. */
export interface ReviewExport {
  /** The suite, as it would be written to a file. */
  readonly suite: JsonObject;
  /** The ids of the cases with no accepted run. What is recorded in them fails them. */
  readonly unresolved: readonly string[];
  /** How many items are not in it because they await a decision. */
  readonly pending: number;
  /** A warning for each decided item that is not in it, and for a key taken out of its target. */
  readonly left_out: readonly Diagnostic[];
}

/** With `source`, the file of the suite that was run, only its items are taken, and its target. */
export async function exportDecisions(
  queue: Queue,
  source?: string,
): Promise<Masked<ReviewExport>> {
  const origin = source === undefined ? undefined : await readOrigin(source);
  const entries = queue.list({ all: true }).items.filter(({ suite }) =>
    !origin || suite === origin.name
  );
  const decided = entries.filter(({ state }) => state !== "pending").map(({ id }) =>
    queue.item(id)
  );
  const harness = origin ? Boolean(origin.keys.harness) : decided.every(hadHarness);

  const left_out = [...origin?.warnings ?? []];
  const leaveOut = ({ id, case: name }: ReviewItem, reason: string) => {
    const message = `${name} (${id}) is left out: ${reason}`;
    left_out.push({ rule: "export", severity: "warning", message });
  };
  const regressions = byTask(decided).flatMap((items) => {
    const { extract, parse } = origin?.termsOf(items[0].case) ?? {};
    const isNumeric = extract === "number" || parse === "number";
    const reading = { harness: harness || items.every(hadHarness), isNumeric };
    return regressionOf(items, reading, leaveOut) ?? [];
  });
  if (regressions.length === 0) {
    const whose = origin ? ` of the suite ${origin.name}` : "";
    throw new InputError([...left_out, {
      rule: "export",
      severity: "error",
      message: `there is no decision${whose} to make a case of`,
      help: "agentproof review list --all shows the items",
    }]);
  }

  const ids = uniqueIds(regressions);
  const [name, ...others] = new Set(decided.map(({ suite }) => suite));
  return maskCredentials<ReviewExport>({
    suite: {
      suite: name === "" || others.length > 0 ? "reviewed" : `${name}-reviewed`,
      ...origin?.keys ?? (harness && { harness }),
      cases: regressions.map((regression, index) => caseOf(ids[index], regression, origin)),
    },
    unresolved: ids.filter((_, index) => regressions[index].open),
    pending: entries.length - decided.length,
    left_out,
  });
}

/** The items of each task, in the order in which they were decided. */
function byTask(items: readonly ReviewItem[]): ReviewItem[][] {
  const tasks = Map.groupBy(items, (item) => canonical([item.suite, item.case, item.input]));
  const time = ({ decisions }: ReviewItem) => Date.parse(decisions.at(-1)!.decided_at);
  return [...tasks.values()].map((task) => task.sort((a, b) => time(a) - time(b)));
}

/** A case keeps its id, so that the same recordings join it, unless an earlier one has that id. */
function uniqueIds(regressions: readonly Regression[]): string[] {
  const taken = new Set([""]);
  return regressions.map(({ items: [item] }) => {
    const id = taken.has(item.case) ? `${item.case}-${item.id}` : item.case;
    taken.add(id);
    return id;
  });
}

function caseOf(
  id: string,
  { items, recorded, terms, open }: Regression,
  origin?: Origin,
): JsonObject {
  const reviews = items.map(({ id: item, decisions }) => {
    const { state, reviewer, decided_at, note } = decisions.at(-1)!;
    return { item, state, reviewer, decided_at, ...note !== undefined && { note } };
  });
  const original = origin?.termsOf(items[0].case);
  // Beside a cassette, a rejected run would stay a trial of the case once the agent is mended.
  const isReplaced = open && field(origin?.keys.target, "cassettes") !== undefined;
  return {
    id,
    input: items[0].input,
    // A log has only what a pattern took from the output, which that pattern would not match again.
    ...!isObject(original?.extract) && !isReplaced && recorded,
    ...terms,
    ...original,
    meta: { reviews },
  };
}
