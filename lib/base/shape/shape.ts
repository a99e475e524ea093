/**
 * A shape describes one piece of configuration. The description gives its parser, its type, its
 * entry in the editor schema and its spelling help.
 */

import { describeType, type Json, type JsonObject, type Pointer } from "../json/value.ts";
import type { Pattern } from "../regex/pattern.ts";

/** Something wrong in a piece of configuration. */
export interface Mistake {
  readonly message: string;
  readonly help?: string;
  readonly at: Pointer;
  /** The key is at fault, not its value. */
  readonly onKey?: boolean;
}

/** Configuration that may be meant as it is, but is probably a slip. */
export interface Slip {
  readonly code: string;
  readonly message: string;
  readonly help?: string;
}

/**
 * What to hide besides credentials, which are always hidden.
 * @internal
 */
export interface Concealment {
  /** Whatever these match. */
  readonly patterns?: readonly Pattern[];
  /** Personal data. */
  readonly personal?: boolean;
  /** Secrets known by their value, such as the key that a run was given. */
  readonly secrets?: readonly string[];
  /** What the patterns have matched elsewhere. */
  readonly matched?: readonly string[];
  /** Values from the suite, which a failure may show without the keys that give them away. */
  readonly written?: readonly Json[];
}

/**
 * Something that a piece of configuration says of itself while it is read. Whatever holds the piece
 * gets its notes too, which is how a check made of others knows what they read and conceal.
 */
export type Remark =
  | ({ readonly kind: "slip" } & Slip)
  /** A text such as `/admin/`, which may be a path, or a pattern as JavaScript writes it. */
  | { readonly kind: "slashed"; readonly text: string }
  /** `surely` if the name cannot be meant as a key of the output. */
  | { readonly kind: "root"; readonly name: string; readonly surely?: boolean }
  /** `silent` if nothing would fail for the name being misspelt. */
  | { readonly kind: "tool"; readonly name: string; readonly silent: boolean }
  /** The suite defines a tool of this name. */
  | { readonly kind: "definition"; readonly name: string }
  | { readonly kind: "security" | "plugin" | "reference" }
  | { readonly kind: "conceals"; readonly concealment: Concealment };

/** A remark, and where it was made. */
export type Note = Remark & { readonly at: Pointer };

/** A description of a piece of configuration that reads as a `T`. */
export interface Shape<T> {
  /** What is expected, as a message says it: `a list of paths`. */
  readonly expects: string;
  /** The JSON Schema for editors. */
  readonly schema: JsonObject;
  /** Whether a value is of the right JSON type, which is how alternatives are told apart. */
  fits(value: Json): boolean;
  /** Reads a value that fits. Once it has noted a mistake, its result is incomplete. */
  read(value: Json, reading: Reading): T | undefined;
  /** What is left of a default beside a case's `own` value. Without this, nothing is. */
  inherit?(base: Json, own: Json): Json | undefined;
}

/** The type that a shape reads. */
export type Infer<S> = S extends Shape<infer T> ? T : never;

/**
 * One walk through a piece of configuration, which notes every mistake and carries on.
 * @internal
 */
export class Reading {
  /** The mistakes so far. */
  readonly mistakes: Mistake[] = [];
  /** The notes so far. */
  readonly notes: Note[] = [];
  readonly #pointer: (string | number)[];

  /** Begins at `pointer` within a document. */
  constructor(pointer: Pointer = []) {
    this.#pointer = pointer.slice();
  }

  /** Reads the value at the current place. */
  read<T>(shape: Shape<T>, value: Json): T | undefined {
    return shape.fits(value) ? shape.read(value, this) : this.mustBe(shape.expects, value);
  }

  /** Reads the value one step down. */
  child<T>(step: string | number, shape: Shape<T>, value: Json): T | undefined {
    this.#pointer.push(step);
    const result = this.read(shape, value);
    this.#pointer.pop();
    return result;
  }

  /** The current place as a message names it: `"required"`, `item 2 of "required"`. */
  get subject(): string {
    const [parent, last] = [this.#pointer.at(-2), this.#pointer.at(-1)];
    if (last === undefined) return "the value";
    if (typeof last === "string") return `"${last}"`;
    return typeof parent === "string" ? `item ${last + 1} of "${parent}"` : `item ${last + 1}`;
  }

  /** Notes a mistake at the current place, or at `below` it. */
  reject(message: string, help?: string, below: Pointer = []): undefined {
    this.mistakes.push({ message, help, at: [...this.#pointer, ...below] });
  }

  /** Makes a note at the current place, or at `below` it. */
  note(remark: Remark, below: Pointer = []): void {
    this.notes.push({ ...remark, at: [...this.#pointer, ...below] });
  }

  /** Notes a probable slip, if there is one. */
  doubt(slip: Slip | undefined, below?: Pointer): void {
    if (slip) this.note({ kind: "slip", ...slip }, below);
  }

  /** The current place. */
  get pointer(): Pointer {
    return [...this.#pointer];
  }

  /** Notes a mistake in one key of the object at the current place. */
  rejectKey(key: string, message: string, help?: string): undefined {
    this.mistakes.push({ message, help, at: [...this.#pointer, key], onKey: true });
  }

  /** Notes that the value here is not what was expected. Text is never quoted: it may be secret. */
  mustBe(expects: string, value: Json): undefined {
    const found = typeof value === "object" || typeof value === "string"
      ? describeType(value)
      : String(value);
    const quoted = typeof value === "string" && /number|true/.test(expects) &&
      /^(-?[\d.]+|true|false)$/.test(value);
    const help = quoted ? "remove the quotes" : undefined;
    return this.reject(`${this.subject} must be ${expects}, not ${found}`, help);
  }
}
