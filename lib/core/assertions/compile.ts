/** Reads the checks of a contract, and compiles each once. */

import { jsonEquals } from "../../base/json/equals.ts";
import { isEmpty, isList, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { Lazy } from "../../base/lazy.ts";
import { described, entriesOf, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Note, Reading, Shape } from "../../base/shape/shape.ts";
import { suggest } from "../../base/text/spelling.ts";
import type { Severity } from "../results/diagnostic.ts";
import { nestedShape } from "./_nested.ts";
import { resolvingJudge } from "./_resolving.ts";
import type { Assertion, Files, Nested, Resources } from "./assertion.ts";
import { type Check, type Compiled, RULE_ROOTS } from "./check.ts";

/** The shape of one check. Within another check it leaves its notes in the reading, for that one. */
function checkShape(
  assertion: Assertion,
  severity: Severity,
  resources: Resources,
  nested: boolean,
): Shape<Compiled> {
  const { key } = assertion;
  const own = [key];
  // A generated suite compiles a check for every case, and most have the same notes each time.
  const isUsual = !nested && !assertion.security && !assertion.conceals;
  const usualNotes = (assertion.reads ?? []).map((name): Note => ({ kind: "root", name, at: [] }));
  return {
    ...described(assertion.description, assertion.config),
    read(written, reading) {
      const [mistakes, earlier] = [reading.mistakes.length, reading.notes.length];
      const config = assertion.config.read(written, reading);
      if (reading.mistakes.length > mistakes) return undefined;
      const refers = reading.notes.length > earlier &&
        reading.notes.slice(earlier).some(({ kind }) => kind === "reference");
      const judge = refers
        ? resolvingJudge(assertion, config, resources, written, reading.pointer.length)
        : assertion.compile(config, reading, resources, written);
      if (reading.mistakes.length > mistakes) return undefined;
      const isPlain = isUsual && reading.notes.length === earlier;
      if (!isPlain) noteTraits(assertion, config, reading);
      const notes = isPlain
        ? usualNotes
        : nested
        ? reading.notes.slice(earlier)
        : takeNotes(reading, earlier);
      const name = assertion.named ? String(reading.pointer.at(-1)) : key;
      return {
        name,
        severity,
        judge,
        notes: nested || typeof written !== "object" ? notes : [...notes, concealing(written)],
        security: !isPlain && notes.some(({ kind }) => kind === "security"),
        source: { assertion, written, at: assertion.named ? [key, name] : own },
        config: nested ? config : undefined,
      };
    },
  };
}

/** A failure shows an expected value without its key, which may be all that says it is a secret. */
function concealing(written: Json): Note {
  return { kind: "conceals", concealment: { written: [written] }, at: [] };
}

/** Takes the notes of a whole check out of the reading, and makes their places its own. */
function takeNotes(reading: Reading, from: number): Note[] {
  const depth = reading.pointer.length;
  return reading.notes.splice(from).map((note): Note => {
    const at = note.at.slice(depth);
    if (note.kind !== "root" || !RULE_ROOTS.has(note.name)) return { ...note, at };
    const message = `${note.name} has a meaning only in a rule with "${RULE_ROOTS.get(note.name)}"`;
    if (note.surely) reading.reject(message, "add that to the rule, or put the check in one", at);
    return {
      kind: "slip",
      code: "doubtful_path",
      message,
      help: `if it is a key, write "\\${note.name}"`,
      at,
    };
  });
}

/** Reads one key of a contract, and reuses the result while its configuration stays the same. */
class KeyReader {
  readonly shape: Shape<Compiled[]>;
  readonly isNamed: boolean;
  readonly #reuses: boolean;
  #last?: { readonly written: Json; readonly checks: Compiled[] };

  constructor(assertion: Assertion, severity: Severity, resources: Resources, nested: boolean) {
    const one = checkShape(assertion, severity, resources, nested);
    this.#reuses = !nested;
    this.isNamed = assertion.named ?? false;
    this.shape = assertion.named
      ? described(
        assertion.description,
        refine(entriesOf(name, one), (entries) => entries.map(([, check]) => check)),
      )
      : refine(one, (check) => checksSomething(check) ? [check] : []);
  }

  read(key: string, written: Json, reading: Reading): readonly Compiled[] {
    if (this.#last && jsonEquals(this.#last.written, written)) return this.#last.checks;
    const checks = reading.child(key, this.shape, written);
    if (checks && this.#reuses) this.#last = { written, checks };
    return checks ?? [];
  }
}

function noteTraits(assertion: Assertion, config: unknown, reading: Reading): void {
  const concealment = assertion.conceals?.(config);
  if (concealment) reading.note({ kind: "conceals", concealment });
  if (assertion.security) reading.note({ kind: "security" });
  for (const name of assertion.reads ?? []) reading.note({ kind: "root", name });
}

/** `"required": []` is allowed beside real checks, but it does not count as one. */
function checksSomething({ source }: Check): boolean {
  const { assertion, written } = source!;
  return assertion.whole || typeof written !== "object" || written === null || !isEmpty(written);
}

/** The shape of `assert` (for errors) or of `warn`. */
export function checksShape(
  assertions: readonly Assertion[],
  severity: Severity,
  files: Files,
): Shape<Check[]> {
  let contract: Shape<Nested> | undefined;
  const resources: Resources = {
    file: (name) => files.file(name),
    schema: (schema) => files.schema(schema),
    get contract() {
      return contract ??= nestedShape(contractShape(assertions, severity, resources, true));
    },
  };
  return contractShape(assertions, severity, resources, false);
}

function contractShape(
  assertions: readonly Assertion[],
  severity: Severity,
  resources: Resources,
  nested: boolean,
): Shape<Compiled[]> {
  const readers = new Map(
    assertions.map((each) => [each.key, new KeyReader(each, severity, resources, nested)]),
  );
  const properties = Object.fromEntries(
    [...readers].map(([key, { shape }]) => [key, shape.schema]),
  );
  const securityKeys = assertions.filter(({ security }) => security).map(({ key }) => key);
  // YAML aliases and JSON Lines hand over the very same object for a contract that recurs.
  let last = { value: null as Json, checks: [] as Compiled[] };
  return {
    expects: "an object of checks",
    schema: { type: "object", properties, additionalProperties: false },
    fits: isObject,
    read(value, reading) {
      if (value === last.value) return last.checks;
      const mistakes = reading.mistakes.length;
      const checks: Compiled[] = [];
      for (const key in value as JsonObject) {
        const reader = readers.get(key);
        if (!reader) {
          reading.rejectKey(key, `unknown check "${key}"`, suggest(key, [...readers.keys()]));
          continue;
        }
        for (const check of reader.read(key, (value as JsonObject)[key], reading)) {
          checks.push(check);
          // Waiving the rule would waive the check too.
          if (!reader.isNamed || !securityKeys.includes(check.name)) continue;
          const { at } = check.source!;
          reading.reject("a rule has the name of a security check", "give it another", at);
        }
      }
      if (reading.mistakes.length === mistakes && !nested) last = { value, checks };
      return checks;
    },
  };
}

/**
 * Gives the code that a contract's checks need and that is not loaded yet. Checks nest, so a key at
 * any depth counts, at the price of a needless load for `equals: {"schema": 1}`.
 */
export function unloadedFinder(
  assertions: readonly Assertion[],
): (contract: Json) => Lazy<unknown>[] {
  const needy = new Map(assertions.flatMap(({ key, needs }) => needs ? [[key, needs]] : []));
  const find = (value: Json, found: Lazy<unknown>[]) => {
    if (isList(value)) { for (const item of value) find(item, found); }
    else if (isObject(value)) {
      for (const key in value) {
        if (needy.has(key)) found.push(...needy.get(key)!.filter((part) => !part.isLoaded));
        find(value[key], found);
      }
    }
    return found;
  };
  return (contract) => find(contract, []);
}
