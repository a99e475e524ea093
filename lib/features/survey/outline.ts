/** What was seen at one position in the outputs. Its size does not grow with their number. */

import { isEmpty, isList, isObject, type Json, typeOf } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import { mayBeLabel } from "./copying.ts";

/** With more different values than this, a field is no classification. */
const MOST_LABELS = 12;
/** With more different keys than this, an object is a table; the rest are outlined together. */
const MOST_FIELDS = 200;
/** Below this depth only the type is noted. */
const DEEPEST = 12;

/** Tells whether something was met in more than one case. Trials of one case repeat its data. */
class Recurrence {
  recurs = false;
  #first?: string;

  add(id: string): void {
    this.#first ??= id;
    this.recurs ||= id !== this.#first;
  }

  absorb(other: Recurrence): void {
    if (other.#first !== undefined) this.add(other.#first);
    this.recurs ||= other.recurs;
  }
}

export class Outline {
  count = 0;
  objects = 0;
  empties = 0;
  readonly cases = new Recurrence();
  readonly types = new Set<ReturnType<typeof typeOf>>();
  readonly fields = new Map<string, Outline>();
  /** The values of the keys that there was no room for in `fields`. */
  overflow?: Outline;
  items?: Outline;
  /** Every text seen, until there are too many or one is too long. */
  texts?: Map<string, Recurrence> = new Map();

  /** Takes in a value from the case with this `id`. */
  add(value: Json, id: string, depth = 0): void {
    this.count++;
    this.cases.add(id);
    this.types.add(typeOf(value));
    if (isEmpty(value)) this.empties++;
    if (typeof value === "string") this.#addText(value, id);
    if (depth === DEEPEST) return;
    if (isList(value)) {
      for (const item of value) (this.items ??= new Outline()).add(item, id, depth + 1);
    } else if (isObject(value)) {
      this.objects++;
      for (const key of Object.keys(value)) this.#field(key).add(value[key], id, depth + 1);
    }
  }

  /** Takes in all that another outline saw, but for its texts, which are then never labels. */
  absorb(other: Outline): this {
    this.count += other.count;
    this.objects += other.objects;
    this.empties += other.empties;
    this.texts = undefined;
    this.cases.absorb(other.cases);
    for (const type of other.types) this.types.add(type);
    for (const [key, field] of other.fields) this.#field(key).absorb(field);
    if (other.overflow) (this.overflow ??= new Outline()).absorb(other.overflow);
    if (other.items) (this.items ??= new Outline()).absorb(other.items);
    return this;
  }

  /** Whether nothing but this type was seen. */
  isAlways(type: ReturnType<typeof typeOf>): boolean {
    return this.types.size === 1 && this.types.has(type);
  }

  #addText(text: string, id: string): void {
    if (!this.texts) return;
    getOrInsert(this.texts, text, () => new Recurrence()).add(id);
    if (!mayBeLabel(text) || this.texts.size > MOST_LABELS) this.texts = undefined;
  }

  #field(key: string): Outline {
    if (!this.fields.has(key)) {
      if (this.fields.size === MOST_FIELDS) return this.overflow ??= new Outline();
      this.fields.set(key, new Outline());
    }
    return this.fields.get(key)!;
  }
}
