/** The sources in which `found_in` looks for a value. */

import { embeddedIn } from "../../base/json/embedded.ts";
import { canonical } from "../../base/json/stringify.ts";
import { mapTexts } from "../../base/json/texts.ts";
import { isList, isNumber, type Json } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import { plainForm } from "../../base/text/forms.ts";
import type { Trial } from "../results/trial.ts";
import { bareAddress, hasAddress, hasQuote, hasWord, isAddress, isWord } from "./_occurrences.ts";
import { Passages } from "./_passages.ts";

/** Printable ASCII with no spaces is an id, which must match whole: `doc-1` is not in `doc-10`. */
const ID = /^[!-~]*$/;

/** All that is in some values, at any depth. */
export class Index {
  readonly texts = new Set<string>();
  readonly prose = new Passages();
  /** JSON in text, as it is written. It can be quoted, but an id in it must match a whole value. */
  readonly json = new Passages();
  /** The texts that have a number such as `1,200.00`, with each written plainly. */
  readonly amounts = new Passages();
  /** The values that are no text, until a search needs their keys. */
  readonly #others: Json[] = [];
  #keys?: Set<string>;

  add(source: Json): this {
    this.#add(source);
    return this;
  }

  #add(value: Json, inText = false): void {
    if (typeof value !== "string") {
      this.#others.push(value);
      if (typeof value === "object" && value !== null) {
        for (const item of Object.values(value)) this.#add(item, inText);
        if (inText && !isList(value)) Object.keys(value).forEach((key) => this.#add(key));
      }
      return;
    }
    const text = plainForm(value);
    const inner = embeddedIn(value);
    // A user may answer with an id and a full stop.
    this.texts.add(text).add(text.replace(/^#|[.,!?]$/g, "") || text);
    if (inner !== undefined) {
      this.json.add(text);
      this.#add(inner, true);
    } else if (!ID.test(text)) this.prose.add(text);
    const plain = inner === undefined ? text.replace(AMOUNT, plainAmount) : text;
    if (plain !== text) this.amounts.add(plain);
  }

  hasOther(key: string): boolean {
    const keys = this.#keys ??= new Set();
    while (this.#others.length > 0) keys.add(keyOf(this.#others.pop()!));
    return keys.has(key);
  }
}

const AMOUNT = /(?<![\d.,])(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d*0)(?![\d]|[.,]\d)/g;

function plainAmount(amount: string): string {
  return amount.replaceAll(",", "").replace(/(\.\d*?)0+$/, "$1").replace(/\.$/, "");
}

function keyOf(value: Json): string {
  return canonical(mapTexts(value, plainForm));
}

/** In a rule every call or item looks at the same sources, so each is indexed once in a trial. */
const indexed = new WeakMap<object, Map<Json, Index>>();

export class Haystack {
  readonly #sources: readonly Json[];
  readonly #known: Map<Json, Index>;
  /** The lists of `@before` are new for each call, but their items are not. */
  readonly #grows: boolean;
  readonly #indexes: readonly Index[];

  /** `indexes` are further sources. */
  constructor(sources: readonly Json[], { scope, calls }: Trial, indexes: readonly Index[]) {
    this.#indexes = indexes;
    const isInRule = scope !== undefined && scope.pointer.length > 0;
    this.#sources = isInRule ? sources : [sources];
    // The calls are the same list for all of a trial's rules, each of which has its own `work`.
    const holder = isInRule ? calls ?? scope.work : undefined;
    this.#known = holder ? getOrInsert(indexed, holder, () => new Map()) : new Map();
    this.#grows = scope?.before !== undefined;
  }

  /** The latest source is the likeliest. */
  #some(test: (index: Index) => boolean): boolean {
    const isIn = (source: Json) =>
      test(getOrInsert(this.#known, source, () => new Index().add(source)));
    return this.#indexes.some(test) ||
      this.#sources.findLastIndex((source) =>
          this.#grows && isList(source) ? source.findLastIndex(isIn) !== -1 : isIn(source)
        ) !== -1;
  }

  holds(value: Json): boolean {
    if (typeof value === "string") {
      const text = plainForm(value);
      if (isAddress(text)) {
        const bare = bareAddress(text);
        return this.#some(({ texts, prose }) =>
          texts.has(text) || texts.has(bare) ||
          prose.mayHold(bare, true).some((each) => hasAddress(each, bare))
        );
      }
      const isId = isWord(text.trim());
      const isIn = (each: string) =>
        isId ? each.includes(text) && hasWord(each, text.trim()) : hasQuote(each, text);
      return this.#some(({ texts, prose, json, amounts }) =>
        texts.has(text) || prose.mayHold(text, isId).some(isIn) ||
        (isId
          ? /^[\d.]+$/.test(text) && amounts.mayHold(text, true).some(isIn)
          : json.mayHold(text, false).some(isIn))
      );
    }
    const key = keyOf(value);
    return this.#some((index) =>
      index.hasOther(key) ||
      (isNumber(value) &&
        (index.texts.has(key) ||
          [index.prose, index.amounts].some((texts) =>
            texts.mayHold(key, /^\d+$/.test(key)).some((each) => hasWord(each, key))
          )))
    );
  }
}
