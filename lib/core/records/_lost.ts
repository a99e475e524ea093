/** Other tools list what they mean to run, so a run that was stopped halfway can be told. */

import { valueAt } from "../../base/json/path.ts";
import { field, isList } from "../../base/json/value.ts";
import type { Source } from "./source.ts";

/** Inspect's samples, and an errored record for each that the header lists and that never ended. */
export function* withLostSamples(
  samples: Iterable<Source>,
  header: () => Source,
): Generator<Source> {
  const counts = new Map<string, number>();
  for (const sample of samples) {
    const id = String(field(sample.value, "id"));
    counts.set(id, (counts.get(id) ?? 0) + 1);
    yield sample;
  }
  const log = header();
  const at = ["eval", "dataset", "sample_ids"];
  const listed = valueAt(log.value, at);
  const epochs = Number(valueAt(log.value, ["eval", "config", "epochs"]) ?? 1);
  // An evaluation that ran to its end may have stopped some samples early, on purpose.
  const wanted = field(log.value, "status") === "success" ? 1 : epochs;
  for (const [index, id] of isList(listed) ? listed.entries() : []) {
    if ((counts.get(String(id)) ?? 0) >= wanted) continue;
    const value = { id, error: "the log lists this sample, but lacks it in some epoch" };
    yield { value, place: () => log.place([...at, index]) };
  }
}

/** An errored record for each task that tau2's results list and have no simulation of. */
export function lostTasks(tasks: readonly Source[], simulations: readonly Source[]): Source[] {
  const simulated = new Set(simulations.map(({ value }) => String(field(value, "task_id"))));
  const error = 'the results list this task under "tasks", but have no simulation of it';
  return tasks.flatMap((task) => {
    const id = field(task.value, "id") ?? null;
    if (id === null || simulated.has(String(id))) return [];
    return [{ value: { id, error }, place: () => task.place([]) }];
  });
}
