/** Compiles a suite's JSON Schemas, each once, and resolves their references without a network. */

import { standardSchemaOf } from "../../base/json/from_js.ts";
import { formatPointer } from "../../base/json/path.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, isObject, type Json, type Pointer, typeOf } from "../../base/json/value.ts";
import { Memo } from "../../base/memo.ts";
import type { Mistake } from "../../base/shape/shape.ts";
import type { Files, Violation } from "../assertions/assertion.ts";
import { SCHEMA_COMPILER, SCHEMA_KEYS } from "../assertions/schema_config.ts";
import { slipAt } from "../assertions/violation.ts";
import { formatPlace, InputError, inputError, type Place } from "../results/diagnostic.ts";
import { standardValidator } from "./_standard_schema.ts";
import type * as Compiler from "../assertions/jsonschema/compile.ts";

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

export class Schemas implements Files {
  /** The suite's `schemas`: an inline schema or a file name by URI. */
  named: ReadonlyMap<string, Json> = new Map();
  assertFormats = true;
  readonly #files: LocalFiles;
  readonly #compiled = new Memo<string, ReturnType<Files["schema"]>>(1000);

  constructor(files: LocalFiles) {
    this.#files = files;
  }

  file(name: string): ReturnType<Files["file"]> {
    try {
      return { value: this.#files.read(this.#files.uriOf(name)).value };
    } catch (error) {
      return { mistakes: fileMistakes(error) };
    }
  }

  schema(schema: Json): ReturnType<Files["schema"]> {
    const standard = standardSchemaOf(schema);
    if (standard) return { validate: standardValidator(standard), slips: [] };
    const key = stringify(schema);
    return this.#compiled.get(key) ?? this.#compiled.keep(key, this.#compile(schema));
  }

  #compile(written: Json): ReturnType<Files["schema"]> {
    const { compileSchema, hasNoKeyword, passesAnything, presumedType, SchemaError } =
      SCHEMA_COMPILER.code;
    const file = typeof written === "string" ? this.#files.uriOf(written) : undefined;
    let within: Pointer = [];
    const located = ({ message, help, at, document }: Compiler.SchemaMistake): Mistake => {
      if (document === undefined) [document, at] = [file, [...within, ...at]];
      if (document === undefined) return { message, help, at };
      return { message: `${this.#describe(document, at)}: ${message}`, help, at: [] };
    };
    try {
      let schema: Json;
      [schema, within] = unwrapped(file ? this.#files.read(file).value : written);
      if (hasNoKeyword(schema)) return { mistakes: [located(NO_KEYWORD)] };
      const faultsOf = compileSchema(schema, {
        base: file ?? this.#files.uriOf("inline"),
        resolve: (uri) => this.#resolve(uri),
        formats: this.assertFormats,
      });
      const presumed = presumedType(schema);
      return {
        slips: faultsOf.slips.length === 0 && passesAnything(schema)
          ? [{ ...located(PASSES_ANYTHING), code: "empty_schema" }]
          : faultsOf.slips.map((slip) => ({ ...located(slip), code: "ignored_keyword" })),
        validate(value) {
          const faults = faultsOf(value).map((fault) => violationOf(fault, file, within));
          if (faultsOf.turnsOnType(value)) {
            return (faults.length > 0 ? faults : [{ ...MISTYPED, actual: value }])
              .map((fault) => ({ ...fault, undecidable: true }));
          }
          const isOther = presumed && typeOf(value) !== presumed;
          return isOther ? [...faults, slipAt([], PASSES_OTHER_TYPES)] : faults;
        },
      };
    } catch (error) {
      const isInSchema = error instanceof SchemaError;
      return { mistakes: isInSchema ? error.mistakes.map(located) : fileMistakes(error) };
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

const NO_KEYWORD = {
  message: "the schema has no keyword, so it would pass anything",
  help: 'describe fields under "properties", with "type": "object" beside it',
  at: [],
};

const PASSES_ANYTHING = {
  message: "the schema passes anything",
  help: "describe the value, or remove the check",
  at: [],
};

const PASSES_OTHER_TYPES = {
  code: "untyped_schema",
  message: "the schema describes an object or a list, and passes a value of any other type",
  help: 'give it a "type", and add "parse": "json" if the output is JSON in text',
};

const MISTYPED: Violation = {
  code: "wrong_type",
  path: [],
  message: "is valid only because a number or a boolean differs from its own text",
  note: 'write the value in the schema as it is recorded, or give the field a "type"',
};

/** Where providers keep the schema within a response format or a tool's definition. */
const WRAPPER_KEYS = ["json_schema", "function", "schema", ...SCHEMA_KEYS];

/** The schema itself, and the way to it. A wrapper is no schema, and would pass anything. */
function unwrapped(value: Json, at: Pointer = []): [Json, Pointer] {
  const { constrains } = SCHEMA_COMPILER.code;
  const key = WRAPPER_KEYS.find((key) => isObject(field(value, key)));
  const isTag = (key: string) =>
    key === "type" && /^(json_schema|function|custom)$/.test(`${field(value, key)}`);
  const isWrapper = key !== undefined &&
    Object.keys(value!).every((own) => !constrains(own) || isTag(own));
  return isWrapper ? unwrapped(field(value, key)!, [...at, key]) : [value, at];
}

function violationOf(
  fault: Compiler.SchemaViolation,
  file: string | undefined,
  within: Pointer,
): Violation {
  const { path, message, actual, notes, at, document = file } = fault;
  const written = document === undefined ? [...within, ...at] : [];
  return { code: "invalid", path, message, actual, note: notes?.join("; "), at: written };
}

function fileMistakes(error: unknown): Mistake[] {
  if (!(error instanceof InputError)) throw error;
  return error.diagnostics.map(({ place, message, help }) => ({
    message: place ? `${formatPlace(place)}: ${message}` : message,
    help,
    at: [],
  }));
}
