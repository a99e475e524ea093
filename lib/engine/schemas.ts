/** Compiles a suite's JSON Schemas, each once, and resolves their references without a network. */

import type { Resources, Violation } from "../assertions/assertion.ts";
import { formatPointer } from "../json/path.ts";
import { stringify } from "../json/stringify.ts";
import type { Json, Pointer } from "../json/value.ts";
import type * as Compiler from "../jsonschema/compile.ts";
import { formatPlace, InputError, inputError, type Place } from "../results/diagnostic.ts";
import type { Mistake } from "../shape/shape.ts";

/** The files that a suite may name. Looking at one may throw an `InputError`. */
export interface LocalFiles {
  /** The `file:` URL of a name that is relative to the suite. */
  uriOf(name: string): string;
  exists(uri: string): boolean;
  read(uri: string): { readonly value: Json; place(pointer: Pointer): Place };
}

/** For contracts that come from a program and have no folder. */
export const NO_FILES: LocalFiles = {
  uriOf: (name) => `file:///${encodeURI(name)}`,
  exists: () => false,
  read() {
    throw inputError("contract", "a contract in a program cannot name files", {
      help: "import the file, and pass its contents",
    });
  },
};

const MOST_REMEMBERED = 1000;

export class Schemas implements Resources {
  /** Set before any schema is asked for. It is loaded only for suites that have one. */
  compiler?: typeof Compiler;
  /** The suite's `schemas`: an inline schema or a file name by URI. */
  named: ReadonlyMap<string, Json> = new Map();
  assertFormats = true;
  readonly #files: LocalFiles;
  readonly #compiled = new Map<string, ReturnType<Resources["schema"]>>();

  constructor(files: LocalFiles) {
    this.#files = files;
  }

  file(name: string): ReturnType<Resources["file"]> {
    try {
      return { value: this.#files.read(this.#files.uriOf(name)).value };
    } catch (error) {
      return { mistakes: fileMistakes(error) };
    }
  }

  schema(schema: Json): ReturnType<Resources["schema"]> {
    const key = stringify(schema);
    if (!this.#compiled.has(key)) {
      if (this.#compiled.size >= MOST_REMEMBERED) this.#compiled.clear();
      this.#compiled.set(key, this.#compile(schema));
    }
    return this.#compiled.get(key)!;
  }

  #compile(schema: Json): ReturnType<Resources["schema"]> {
    const { compileSchema, SchemaError } = this.compiler!;
    const file = typeof schema === "string" ? this.#files.uriOf(schema) : undefined;
    try {
      const validate = compileSchema(file ? this.#files.read(file).value : schema, {
        base: file ?? this.#files.uriOf("inline"),
        resolve: (uri) => this.#resolve(uri),
        formats: this.assertFormats,
      });
      return { validate: (value) => validate(value).map((fault) => violationOf(fault, file)) };
    } catch (error) {
      if (!(error instanceof SchemaError)) return { mistakes: fileMistakes(error) };
      return {
        mistakes: error.mistakes.map(({ message, help, at, document = file }) =>
          document === undefined
            ? { message, help, at }
            : { message: `${this.#describe(document, at)}: ${message}`, help, at: [] }
        ),
      };
    }
  }

  /** What `schemas` lists for a URI. A key may be relative, like a `$ref` in an inline schema. */
  #entry(uri: string): Json | undefined {
    for (const [key, entry] of this.named) {
      const bare = key.replace(/#$/, "");
      if (bare === uri || this.#files.uriOf(bare) === uri) return entry;
    }
  }

  #fileAt(uri: string): string | undefined {
    const entry = this.#entry(uri);
    if (typeof entry === "string") return this.#files.uriOf(entry);
    // A `file:` URL with a host would be a network share.
    return entry === undefined && /^file:\/\/\/(?!\/)/.test(uri) ? uri : undefined;
  }

  #resolve(uri: string): Json | undefined {
    const file = this.#fileAt(uri);
    if (file === undefined) return this.#entry(uri);
    // A reference that looks like a file may yet turn out to be the `$id` of another schema.
    return file === uri && !this.#files.exists(file) ? undefined : this.#files.read(file).value;
  }

  #describe(document: string, at: Pointer): string {
    const file = this.#fileAt(document);
    return file
      ? formatPlace(this.#files.read(file).place(at))
      : `${document} at ${formatPointer(at)}`;
  }
}

function violationOf(fault: Compiler.SchemaFault, file: string | undefined): Violation {
  const { path, message, actual, notes, at, document = file } = fault;
  return { path, message, actual, note: notes?.join("; "), at: document === undefined ? at : [] };
}

function fileMistakes(error: unknown): Mistake[] {
  if (!(error instanceof InputError)) throw error;
  return error.diagnostics.map(({ place, message, help }) => ({
    message: place ? `${formatPlace(place)}: ${message}` : message,
    help,
    at: [],
  }));
}
