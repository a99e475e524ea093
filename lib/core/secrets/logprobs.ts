/** Log probabilities spell a text out again, in tokens, bytes and alternatives that no rule can read. */

import { valueEnd } from "../../base/json/locate.ts";

const OPENING = new RegExp(
  String.raw`(?<!\\)"(?:${
    [
      String.raw`(?:\w*logprobs(?:Result|_result)?|completion_probabilities)"\s*:\s*(?=[[{"])`,
      // Other things have these names too, so it goes by what the list opens with.
      String.raw`(?:\w*tokens|prefill)"\s*:\s*(?=[[\s]+\{[^{}]{0,200}"logprob")`,
      String.raw`(?:tokens|context|\w*token_ids|(?:in|out)put_ids)"\s*:\s*(?=[[\s]+\d+\s*,)`,
    ].join("|")
  })`,
  "g",
);

export function hasLogprobs(json: string): boolean {
  return withoutLogprobs(json) !== json;
}

/** JSON text with them and the tokens' ids emptied. It is for JSON in which something is hidden. */
export function withoutLogprobs(json: string): string {
  let [kept, done] = ["", 0];
  for (const { 0: opening, index } of json.matchAll(OPENING)) {
    const start = index + opening.length;
    if (start < done) continue;
    kept += json.slice(done, start) + (json[start] === "[" ? "[]" : "null");
    done = valueEnd(json, start);
  }
  return kept + json.slice(done);
}
