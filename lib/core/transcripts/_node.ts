/** A value that knows its place in the transcript, so that any complaint can point at it. */

import { describeType, isList, isObject } from "../../base/json/value.ts";
import type { Json, JsonObject, Pointer } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import { TranscriptError } from "./transcript.ts";

/** One place in a transcript, which may hold nothing. `null` is nothing: SDKs dump unset fields so. */
export class Node {
  readonly value: Exclude<Json, null> | undefined;
  readonly #parent?: Node;
  readonly #key?: string | number;

  constructor(value: Json | undefined, parent?: Node, key?: string | number) {
    this.value = value ?? undefined;
    this.#parent = parent;
    this.#key = key;
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  /** The value, if it is text. */
  get string(): string | undefined {
    return typeof this.value === "string" ? this.value : undefined;
  }

  /** The `type` tag, or `""`. */
  get type(): string {
    const type = this.#field("type");
    return typeof type === "string" ? type : "";
  }

  /** The keys of an object; none for anything else. */
  get keys(): string[] {
    return isObject(this.value) ? Object.keys(this.value) : [];
  }

  /** The value if it is an object, and otherwise an empty one. */
  get object(): JsonObject {
    return isObject(this.value) ? this.value : {};
  }

  /** The next item of the list that holds this one. */
  get next(): Node {
    if (this.#parent === undefined || typeof this.#key !== "number") return new Node(null);
    return this.#parent.item(this.#key + 1);
  }

  /** The first of these fields that is set. */
  get(...keys: readonly string[]): Node {
    for (const key of keys) {
      const value = this.#field(key);
      if (value !== null) return new Node(value, this, key);
    }
    return new Node(null, this, keys[0]);
  }

  /** A field that Python's SDKs spell in snake_case. */
  spelt(camelCase: string): Node {
    return this.get(camelCase, snakeCase(camelCase));
  }

  /** Whether any of these fields is set. */
  has(...keys: readonly string[]): boolean {
    for (const key of keys) if (this.#field(key) !== null) return true;
    return false;
  }

  /** Quicker than `Object.hasOwn`. All that an object inherits is functions and `__proto__`. */
  #field(key: string): Json {
    const value = isObject(this.value) ? this.value[key] ?? null : null;
    return typeof value === "function" || value === Object.prototype ? null : value;
  }

  /** Whether this is a list, and one of its items passes `test`. */
  some(test: (item: Node) => boolean): boolean {
    return isList(this.value) && this.items().some(test);
  }

  item(index: number): Node {
    return new Node(isList(this.value) ? this.value[index] : null, this, index);
  }

  /** The items of a list that may be absent. */
  items(): Node[] {
    if (this.value === undefined) return [];
    if (!isList(this.value)) throw this.expected("a list");
    return this.value.map((item, index) => new Node(item, this, index));
  }

  /** The fields of an object; none for anything else. */
  fields(): [string, Node][] {
    return this.keys.map((key) => [key, this.get(key)]);
  }

  /** Text that must be there. */
  text(): string {
    if (typeof this.value !== "string") throw this.expected("text");
    return this.value;
  }

  /** A token count that may be absent. */
  count(): number | undefined {
    if (this.value === undefined) return undefined;
    const count = Number(this.string?.match(/^\d+$/)?.[0] ?? NaN);
    if (Number.isSafeInteger(count)) return count;
    if (Number.isSafeInteger(this.value) && Number(this.value) >= 0) return Number(this.value);
    throw this.error("a token count must be a whole number from 0 up");
  }

  /** A value decoded from this one. Complaints about any part of it point here. */
  decoded(value: Json | undefined): Node {
    return new Node(value, this);
  }

  error(message: string, help?: string): TranscriptError {
    return new TranscriptError(message, this.#place(), help);
  }

  expected(wanted: string): TranscriptError {
    const subject = typeof this.#key === "string" ? quoted(this.#key) : "this value";
    return this.error(
      this.value === undefined
        ? `${subject} is missing from the transcript`
        : `${subject} must be ${wanted}, not ${describeType(this.value)}`,
    );
  }

  /** The nearest place that the saved file really has. */
  #place(): Pointer {
    const keys: (string | number)[] = [];
    if (this.exists && this.#key !== undefined) keys.push(this.#key);
    for (let node = this.#parent; node !== undefined; node = node.#parent) {
      // A decoded value has a parent but no key, and the file has no places inside it.
      if (node.#key === undefined && node.#parent !== undefined) keys.length = 0;
      else if (node.exists && node.#key !== undefined) keys.push(node.#key);
    }
    return keys.reverse();
  }
}

const SNAKE_CASE = new Memo<string, string>(1000);

export function snakeCase(key: string): string {
  return SNAKE_CASE.get(key) ?? SNAKE_CASE.keep(key, key.replace(/[A-Z]/g, "_$&").toLowerCase());
}

/** Whether text is safe to show: tags and keys are short words, and a credential has digits. */
export function isTag(text: string): boolean {
  return /^[a-z][a-z_.-]{0,47}$/i.test(text);
}

/** A tag or key as a message names it. */
export function quoted(tag: string): string {
  return isTag(tag) ? `"${tag}"` : "(not shown)";
}
