/** Tells apart the conversations in a log that has several, of which only the last would be judged. */

import type { Json } from "../../base/json/value.ts";
import type { Node } from "./_node.ts";

const ID_KEYS = ["conversation_id", "session_id", "thread_id", "chat_id"]
  .flatMap((key) => [key, key.replace("_id", "Id")]);

/** The entries of each conversation, by its id. One that names none goes with those before it. */
export function tasksOfEntries(entries: readonly Node[]): Map<string, Json[]> {
  const byLine = new Map<Json | undefined, string>();
  const named = entries.map((entry) => {
    // A session that is resumed under a new id repeats earlier lines, or goes on from them.
    const earlier = ["uuid", "parentUuid", "logicalParentUuid"]
      .map((key) => entry.has(key) && byLine.get(entry.get(key).value)).find(Boolean);
    const id = earlier || idOf(entry);
    if (id !== undefined && entry.has("uuid")) byLine.set(entry.get("uuid").value, id);
    return id;
  });
  let task = named.find(Boolean) ?? "";
  const grouped = Map.groupBy(entries, (_, at) => task = named[at] ?? task);
  return new Map([...grouped].map(([id, own]) => [id, own.map(({ value = null }) => value)]));
}

function idOf(entry: Node): string | undefined {
  const { value } = entry.type === "session_meta"
    ? entry.get("payload").get("forked_from_id", "id")
    : entry.has("events")
    ? entry.get("id")
    : entry.get(...ID_KEYS);
  return typeof value === "string" || typeof value === "number"
    ? String(value) || undefined
    : undefined;
}
