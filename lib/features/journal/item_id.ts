/** Decisions are stored under these ids, so a run must keep the id that it has. */

// Web Crypto's digest is asynchronous, and takes 7 s where this takes 0.2 s on 100,000 logs.
import { createHash } from "node:crypto";
import { embeddedIn } from "../../base/json/embedded.ts";
import { jsonEquals } from "../../base/json/equals.ts";
import { canonical, type Writable } from "../../base/json/stringify.ts";
import { stringsIn } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import { hasMask } from "../../core/secrets/masked.ts";
import type { RunLog } from "./run_log.ts";

/**
 * Names what a reviewer judges: this output, for this input, in this case, after these calls,
 * requests and messages. The order of keys makes no difference, nor does what a tool answered.
 */
export function itemId(log: RunLog): string {
  return idOf(log, conductOf(log));
}

export interface ItemIds {
  readonly item: string;
  /** The id that the first releases gave the run, by its output alone, if it was another. */
  readonly former?: string;
}

export function itemIds(log: RunLog): ItemIds {
  const [former, conduct] = [idOf(log, []), conductOf(log)];
  return conduct.length > 0 ? { item: idOf(log, conduct), former } : { item: former };
}

/** What was said besides the input and the output. */
export function otherWords({ actual, messages = [] }: RunLog): string[] {
  const said = (by: string) => messages.flatMap(({ role, text }) => role === by && text || []);
  const [asked, replies] = [said("user"), said("assistant")];
  const last = replies.at(-1) ?? "";
  const isOutput = stringsIn(actual).includes(last) || jsonEquals(embeddedIn(last) ?? last, actual);
  return [...isOutput ? replies.slice(0, -1) : replies, ...asked.length > 1 ? asked : []];
}

function conductOf(log: RunLog): Writable[] {
  const calls = (log.tool_calls ?? []).map(({ name, args, raw_args, failed }) => (
    { name, args, raw_args, failed }
  ));
  const conduct = [...calls, ...log.requests ?? [], ...otherWords(log)];
  // Two runs may differ under a mask, and a hash of what it hides would confirm a guess at that.
  if (hasMask([log.actual, conduct] as Json)) return [...conduct, log.run_id];
  return hasMask(log.input) ? [...conduct, log.task_key ?? log.run_id] : conduct;
}

function idOf(log: RunLog, conduct: readonly Writable[]): string {
  const identity = canonical([log.suite, log.case, log.input, log.actual, ...conduct]);
  return createHash("sha256").update(identity).digest("hex").slice(0, 16);
}
