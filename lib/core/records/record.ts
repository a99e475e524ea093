/** The keys of a record: an id, one trial, and what it says of its case. */

import { stringify } from "../../base/json/stringify.ts";
import { field, isEmpty, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import { either, listOf, object, oneOrMore, refine } from "../../base/shape/combinators.ts";
import { anything, boolean, name, number, text } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { type Recorded, TRIAL_FIELDS } from "../engine/recorded.ts";
import { applyMap, type RecordMap } from "./map.ts";

/** A case's id. A number is read as text. */
export const idShape: Shape<string> = either(name, refine(number, String));

const tag = refine(either(text, number, boolean), (value) => String(value).trim());
const tags = refine(oneOrMore(tag, listOf(tag)), (all) => all.filter(Boolean));

const HASHES = ["input_hash", "script_hash", "target_hash", "models_hash", "held"];

/** Another program may use the key for something of its own. */
const mark = refine(anything, (value): Recorded["agentproof"] => {
  const hashes = HASHES.map((key) => [key, field(value, key)])
    .filter(([, hash]) => typeof hash === "string");
  const hidden = (["credentials", "found", "leak"] as const).find((kind) =>
    kind === field(value, "hidden")
  );
  return { ...Object.fromEntries(hashes), hidden };
});

/** Our keys of a record. */
export const recordShape: Shape<Partial<TrialRecord>> = object({
  id: idShape,
  input: anything,
  expected: anything,
  tags,
  meta: anything,
  agentproof: mark,
  ...TRIAL_FIELDS,
});

/** One trial of the case with this `id`. */
export type TrialRecord = Recorded & { readonly id: string; readonly tags?: string[] };

/** Our keys of a record, still unread. */
export function ourKeys(record: JsonObject, map: RecordMap): JsonObject {
  return withoutGaps(applyMap(record, map));
}

/** Other programs write `null` for what they lack, and errors in shapes of their own. */
function withoutGaps(mapped: JsonObject): JsonObject {
  const record = mapped as Record<string, Json>;
  for (const key of ["metrics", "transcript", "tool_calls", "error", "tags"]) {
    if (record[key] === null) delete record[key];
  }
  if (isObject(record.metrics) && Object.values(record.metrics).includes(null)) {
    record.metrics = Object.fromEntries(
      Object.entries(record.metrics).filter(([, n]) => n !== null),
    );
  }
  if (record.error === false || (record.error !== undefined && isEmpty(record.error))) {
    delete record.error;
  }
  if (record.error !== undefined && typeof record.error !== "string") {
    record.error = stringify(record.error);
  }
  return record;
}
