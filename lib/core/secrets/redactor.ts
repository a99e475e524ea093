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
import { SHORTEST_TEXT } from "./credentials.ts";
import { aroundPlaceholders, hide, Mask } from "./mask.ts";
import type { Masked } from "./masked.ts";

/** What people give a server that wants no key. Hiding these would blot ordinary words out. */
const NO_KEY =
  /^(sk-)?(x+|key|none|empty|test|dummy|placeholder|ollama|lm-studio|no(t|.key)?.(needed|required|used))$/i;

/**
 * The fields of a result in which a late leak is not hidden, or only in part. Programs and baselines
 * know a thing by its `name`; a `sentence` and a `label` are mostly our own words.
 */
export type OwnFields<T> = {
  readonly [Key in keyof T]?:
    | "name"
    | "sentence"
    | "label"
    | OwnFields<NonNullable<T[Key]> extends Iterable<infer Item> ? Item : NonNullable<T[Key]>>;
};

const SHORT_NAME = new RegExp(`^[\\w -]{0,${SHORTEST_TEXT - 1}}$`);

export class Redactor {
  readonly #keys = new KnownTexts({ anyEncoding: true });
  readonly #leaks = new KnownTexts({ anyCase: true });
  readonly #names = new Mask({}, null, this.#keys);
  readonly #personal: boolean;

  /** `keys` are secrets known by their value. With `personal`, personal data is always hidden. */
  constructor(
    { keys = [], personal = false }: { keys?: readonly string[]; personal?: boolean } = {},
  ) {
    this.#personal = personal;
    this.addKeys(keys);
  }

  addKeys(keys: readonly string[]): void {
    for (const key of keys) if (!NO_KEY.test(key)) this.#keys.add(key, "secret");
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

  /** Masks a suite's names for things. Under a contract's mask, two cases could come to share one. */
  names<T>(own: T): Masked<T> {
    // Every case has an id, and most are too short to hold a credential.
    const isPlain = typeof own === "string" && this.#keys.rules.size === 0 && SHORT_NAME.test(own);
    return isPlain ? own as Masked<T> : this.#names.wording(own);
  }

  /** A copy with the keys hidden and nothing else, for a recording that is to be replayed. */
  withoutKeys<T extends Json>(value: T): T {
    return mapTexts(value, (text) => hide(text, (form) => this.#keys.find(form))) as T;
  }

  /**
   * A leak may be the last thing read, so every finished result comes through here. Its text is
   * masked already, and may have been cut to size.
   */
  withoutLeaks<T>(
    result: T,
    own: NoInfer<OwnFields<T extends readonly (infer Item)[] ? Item : T>> = {},
  ): T {
    return this.hasLeaks ? this.#withoutLeaks(result, own) as T : result;
  }

  #withoutLeaks(value: unknown, own: Readonly<Record<string, unknown>>): unknown {
    if (typeof value === "string") return this.#hideLeaks(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.#withoutLeaks(item, own));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        const kind = own[key] ?? {};
        if (kind === "name" || (kind === "label" && /^\w+$/.test(item))) return [key, item];
        if (kind !== "sentence") return [key, this.#withoutLeaks(item, kind as typeof own)];
        // The path that opens a message is made of recorded keys.
        const { path = "" } = value as { path?: string };
        const opening = item.startsWith(path) ? path : "";
        return [
          key,
          this.#hideLeaks(opening) + this.#hideLeaks(item.slice(opening.length), standsOut),
        ];
      }),
    );
  }

  #hideLeaks(text: string, counts: (form: string, leak: Span) => boolean = () => true): string {
    const find = (form: string) =>
      [...this.#leaks.find(form), ...this.#leaks.findCut(form, "forbidden")]
        .filter((leak) => counts(form, leak));
    return aroundPlaceholders(text, (text) => hide(text, find));
  }
}

/** A leak of "word" is not in our own "2 words", and a blot there would tell what it was. */
function standsOut(sentence: string, { start, end }: Span): boolean {
  const neighbours = sentence.charAt(start - 1) + sentence.charAt(end);
  return !/^[a-z]{1,6}$/.test(sentence.slice(start, end)) || !/[a-z]/.test(neighbours);
}
