/**
 * Each command has one redactor. It knows the keys that the command was given and what `forbidden`
 * has found so far, and all that the command shows or stores of a trial passes through it.
 */

import { mapTexts } from "../../base/json/texts.ts";
import type { Json } from "../../base/json/value.ts";
import type { Concealment } from "../../base/shape/shape.ts";
import { plainForm } from "../../base/text/forms.ts";
import type { Span } from "../../base/text/span.ts";
import { KnownTexts } from "./_known.ts";
import { findCredentials } from "./credentials.ts";
import { aroundPlaceholders, hide, Mask } from "./mask.ts";

/** What people give a server that wants no key. Hiding these would blot ordinary words out. */
const NO_KEY =
  /^(sk-)?(x+|key|none|empty|test|dummy|placeholder|ollama|lm-studio|no(t|.key)?.(needed|required|used))$/i;

/**
 * The fields of results that hold our own words, or the suite's names for things, by which programs
 * and baselines know them. Any other field is taken to hold recorded text.
 */
const NAMING_FIELDS = new Set([
  ...["id", "suite", "case", "tags", "model", "file", "baseline", "approve_command", "unchanged"],
  ...["rule", "code", "severity", "status", "change", "verdict", "stop", "unit", "waived", "role"],
  ...["run_id", "task_key", "started_at", "key", "movements", "limits", "budgets"],
]);

export class Redactor {
  readonly #keys = new KnownTexts();
  readonly #leaks = new KnownTexts({ anyCase: true });
  readonly #personal: boolean;

  /** `keys` are secrets known by their value. With `personal`, personal data is always hidden. */
  constructor(
    { keys = [], personal = false }: { keys?: readonly string[]; personal?: boolean } = {},
  ) {
    this.#personal = personal;
    this.addKeys(keys);
  }

  addKeys(keys: readonly string[]): void {
    for (const key of keys.filter((key) => !NO_KEY.test(key))) {
      for (const spelling of [key, encodeURIComponent(key)]) this.#keys.add(spelling, "secret");
    }
  }

  /** The mask for a trial whose texts are in `source`, under a contract's `concealments`. */
  mask(concealments: readonly Concealment[] = [], source: Json = null): Mask {
    return new Mask(this.#joined(concealments), source, this.#keys, this.#leaks);
  }

  /** The same but for other trials' leaks, so that it does not depend on the order of the trials. */
  steadyMask(concealments: readonly Concealment[] = [], source: Json = null): Mask {
    return new Mask(this.#joined(concealments), source, this.#keys);
  }

  #joined(all: readonly Concealment[]): Concealment {
    return {
      patterns: all.flatMap(({ patterns = [] }) => patterns),
      personal: this.#personal || all.some(({ personal }) => personal),
      secrets: all.flatMap(({ secrets = [] }) => secrets),
      matched: all.flatMap(({ matched = [] }) => matched),
      written: all.flatMap(({ written = [] }) => written),
    };
  }

  /** Takes in what `forbidden` found, to hide it in other trials too, whose patterns may miss it. */
  learn(leaks: readonly string[]): void {
    for (const leak of leaks) {
      if (this.#leaks.rules.has(leak.toLowerCase())) continue;
      // A diff shows it line by line, and a path escapes its dots.
      const spellings = [leak, plainForm(leak), leak.replaceAll(".", "\\."), ...leak.split("\n")];
      for (const spelling of spellings.filter((text) => text.trim() !== "")) {
        // A slice would keep the whole output alive.
        this.#leaks.add(structuredClone(spelling), "forbidden");
      }
    }
  }

  get hasLeaks(): boolean {
    return this.#leaks.rules.size > 0;
  }

  /** A suite's name for something. Under a contract's mask, two cases could come to share one. */
  name(text: string): string {
    return hide(text, (form) => {
      const found = findCredentials(form);
      return this.#keys.rules.size === 0 ? found : [...found, ...this.#keys.find(form)];
    });
  }

  /** A copy with the keys hidden and nothing else, for a recording that is to be replayed. */
  withoutKeys<T extends Json>(value: T): T {
    return mapTexts(value, (text) => hide(text, (form) => this.#keys.find(form))) as T;
  }

  /** Hides the leaks in text that is masked already, and may have been cut to size. */
  withoutLeaks(text: string, counts: (form: string, leak: Span) => boolean = () => true): string {
    const find = (form: string) =>
      [...this.#leaks.find(form), ...this.#leaks.findCut(form, "forbidden")]
        .filter((leak) => counts(form, leak));
    return this.hasLeaks ? aroundPlaceholders(text, (text) => hide(text, find)) : text;
  }

  /** A leak may be the last thing read, so every finished result goes through this. */
  finished<T>(result: T): T {
    if (!this.hasLeaks) return result;
    if (typeof result === "string") return this.withoutLeaks(result) as T;
    if (Array.isArray(result)) return result.map((item) => this.finished(item)) as T;
    if (typeof result !== "object" || result === null) return result;
    return Object.fromEntries(
      Object.entries(result).map(([key, value]) => {
        if (NAMING_FIELDS.has(key) || (key === "label" && /^\w+$/.test(value))) return [key, value];
        if (key !== "message") return [key, this.finished(value)];
        // The path that opens a message is made of recorded keys.
        const { path = "" } = result as { path?: string };
        const opening = value.startsWith(path) ? path : "";
        const rest = this.withoutLeaks(value.slice(opening.length), standsOut);
        return [key, this.withoutLeaks(opening) + rest];
      }),
    ) as T;
  }
}

/** A leak of "word" is not in our own "2 words", and a blot there would tell what it was. */
function standsOut(sentence: string, { start, end }: Span): boolean {
  const neighbours = sentence.charAt(start - 1) + sentence.charAt(end);
  return !/^[a-z]{1,6}$/.test(sentence.slice(start, end)) || !/[a-z]/.test(neighbours);
}
