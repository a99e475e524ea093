/** Finds items by their words. It looks at masked text only, so no search can spell out a key. */

import { visitTexts } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import type { Decision } from "../journal/decision.ts";
import type { RoutedRun } from "./_items.ts";
import type { ReviewItem } from "./results.ts";

/** Pages ask again every few seconds, and each may have a search of its own. */
const MOST_REMEMBERED = 8;

const folded = (text: string) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

/** The words of a query, in which double quotes make one of a phrase. */
function termsOf(query: string): string[] {
  return Array.from(
    folded(query).matchAll(/"([^"]*)"?|[^ "]+/g),
    ([word, phrase]) => phrase ?? word,
  )
    .filter(Boolean);
}

function missingFrom(values: readonly unknown[], terms: readonly string[]): readonly string[] {
  if (terms.length === 0) return terms;
  const texts: string[] = [];
  visitTexts(values as Json, (text) => texts.push(folded(text)));
  return terms.filter((term) => !texts.some((text) => text.includes(term)));
}

function wordsOf(item: ReviewItem): unknown[] {
  const { suite, model, reasons, input, actual, error, tool_calls = [], messages = [] } = item;
  const calls = [...tool_calls, ...messages.flatMap(({ calls }) => calls)]
    .flatMap(({ name, args, raw_args, result }) => [name, args, raw_args, result]);
  const sent = item.requests?.map(({ method, url, body = null }) => [method, url, body]);
  const said = messages.map(({ text }) => text);
  return [item.case, suite, model, reasons, input, actual, error, ...calls, sent, ...said]
    .filter((value) => value !== undefined && value !== null);
}

export class Search {
  /** For each recent query, the terms that each run lacks. A log is then read once for a query. */
  readonly #missing = new Memo<string, WeakMap<RoutedRun, readonly string[]>>(MOST_REMEMBERED);
  readonly #read: (id: string) => ReviewItem | undefined;

  constructor(read: (id: string) => ReviewItem | undefined) {
    this.#read = read;
  }

  /** A test of whether an item holds every term of `query`, in its latest run or its decisions. */
  matcher(query: string): (run: RoutedRun, decisions: readonly Decision[]) => boolean {
    const terms = termsOf(query);
    if (terms.length === 0) return () => true;
    const missing = this.#missing.get(query) ?? this.#missing.keep(query, new WeakMap());
    return (run, decisions) => {
      if (!missing.has(run)) {
        // A few letters such as "bad" would begin some id by chance.
        const names = (term: string) =>
          term.length >= 4 && run.item.startsWith(term) || term === run.run_id.toLowerCase();
        const item = this.#read(run.item);
        missing.set(run, missingFrom(item ? wordsOf(item) : [], terms.filter((t) => !names(t))));
      }
      const written = decisions.flatMap(({ reviewer, note = "", corrected = "" }) => [
        reviewer,
        note,
        corrected,
      ]);
      return missingFrom(written, missing.get(run)!).length === 0;
    };
  }
}
