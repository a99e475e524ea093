/** A few words of an output, by which a list tells it from the other outputs of its case. */

import { inline } from "../../base/json/stringify.ts";
import { field, type Json } from "../../base/json/value.ts";
import { commonPrefix } from "../../base/text/diff.ts";
import { truncate } from "../../base/text/wording.ts";
import { Mask } from "../../core/secrets/mask.ts";
import { otherWords } from "../journal/item_id.ts";
import type { RunLog } from "../journal/run_log.ts";
import { answerOf } from "./answer.ts";

/** How much of each output is held in memory. Outputs that agree so far are read again. */
export const OPENING_WIDTH = 200;
const PREVIEW_WIDTH = 80;
/** How much is kept before a difference. A row of the page has room for about twice as much. */
const LEAD = 16;

/** All that makes an item on one line, its answer first. It is masked before anything cuts it. */
export function outputLine(log: RunLog): string {
  const mask = new Mask({}, log as unknown as Json);
  const calls = (log.tool_calls ?? []).map(({ name, args = null, raw_args, failed }) =>
    `${mask.value(name)} ${oneLine(mask.value(raw_args ?? args))}${failed ? " failed" : ""}`
  );
  const requests = (log.requests ?? []).map(({ method, url, body = null, status }) =>
    mask.value([method, url, ...body === null ? [] : [body], status]).map(oneLine).join(" ")
  );
  return [answerLine(log, mask), ...calls, ...requests, ...mask.value(otherWords(log))].join(" · ");
}

function answerLine(log: RunLog, mask: Mask): string {
  if (log.actual === null && log.error !== undefined) return oneLine(mask.value(log.error));
  const actual = mask.value(log.actual);
  const answer = answerOf({ ...log, actual }) ?? actual;
  const confidence = answer === actual ? undefined : field(actual, "confidence");
  return oneLine(answer) + (confidence === undefined ? "" : ` (confidence ${inline(confidence)})`);
}

function oneLine(value: Json): string {
  return typeof value === "string" && value.trim() || inline(value);
}

/** Each line, cut around the place where it parts from the one that is most like it. */
export function previewsOf(lines: readonly string[]): string[] {
  const sorted = [...new Set(lines)].sort();
  const previews = new Map(sorted.map((line, at) => {
    const shared = Math.max(...[-1, 1].map((by) => commonPrefix(line, sorted[at + by] ?? "")));
    if (shared <= LEAD) return [line, line];
    const lead = line.slice(shared - LEAD, shared).replace(/^\S*\s|^[\udc00-\udfff]/, "");
    return [line, `…${lead}${line.slice(shared)}`];
  }));
  return lines.map((line) => truncate(previews.get(line)!.replace(/\s+/g, " "), PREVIEW_WIDTH));
}
