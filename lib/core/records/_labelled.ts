/** A `map` takes a value from under its name, which may be all that marks it as sensitive. */

import { follow } from "../../base/json/path.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { isTelling, labelAt } from "../secrets/places.ts";
import type { RecordMap } from "./map.ts";

/** Each mapped value that had a name such as `api_key`, under that name, for a mask to learn from. */
export function labelledIn(record: JsonObject, map: RecordMap): Json[] {
  return map.flatMap(([, from]) => follow(record, from)).flatMap(({ pointer, value }) => {
    const label = labelAt(record, pointer);
    return value !== undefined && isTelling(label) ? [{ [label]: value }] : [];
  });
}
