/** Log probabilities spell a text out again, in tokens, bytes and alternatives that no rule can read. */

import { stringEnd } from "../../base/json/locate.ts";
import { type Edit, edited } from "./_splice.ts";

/** The last two are vLLM's and llama.cpp's. */
const KEY = /"(?:logprobs(?:Result|_result)?|prompt_logprobs|completion_probabilities)"/;
const OPENING = new RegExp(String.raw`(?<!\\)${KEY.source}\s*:\s*(?=[[{])`, "g");

export function hasLogprobs(json: string): boolean {
  return KEY.test(json);
}

/** JSON text with all of them emptied. It is for JSON in which something has been replaced. */
export function withoutLogprobs(json: string): string {
  const edits: Edit[] = [];
  for (const { 0: opening, index } of json.matchAll(OPENING)) {
    const start = index + opening.length;
    if (start < (edits.at(-1)?.end ?? 0)) continue;
    const replacement = json[start] === "[" ? "[]" : "null";
    edits.push({ start, end: containerEnd(json, start), replacement });
  }
  return edited(json, edits);
}

function containerEnd(json: string, start: number): number {
  let [at, depth] = [start, 0];
  do {
    if ("[{".includes(json[at])) depth++;
    else if ("]}".includes(json[at])) depth--;
    at = json[at] === '"' ? stringEnd(json, at) : at + 1;
  } while (depth > 0 && at < json.length);
  return at;
}
