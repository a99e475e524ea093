/** Reads the checks of a contract, and compiles them. */

import { EVERY } from "../../base/json/path.ts";
import { isEmpty, isObject, type Json, type JsonObject } from "../../base/json/value.ts";
import type { Lazy } from "../../base/lazy.ts";
import { entriesOf, refine } from "../../base/shape/combinators.ts";
import { name } from "../../base/shape/scalars.ts";
import type { Note, Reading, Shape } from "../../base/shape/shape.ts";
import { suggest } from "../../base/text/spelling.ts";
import type { Severity } from "../results/diagnostic.ts";
import { nestedShape, unreadContract } from "./_nested.ts";
import { resolvingJudge } from "./_resolving.ts";
import { doubtingSlashes } from "./_slashes.ts";
import { selfReferences } from "./_slips.ts";
import { ContractTable } from "./_table.ts";
import type { Assertion, Catalogue, Files, Nested, Resources } from "./assertion.ts";
import type { Check, Compiled } from "./check.ts";
import { Path } from "./path.ts";

/** The `@` names that only a rule gives, and the key of the rule that gives each. */
const RULE_ROOTS = new Map([
  ["@before", "each_call"],
  ["@after", "each_call"],
  ["@earlier", "earlier"],
]);

/** The shape of one key of a contract. Within another check it leaves its notes for that one. */
function checkShape(
  assertion: Assertion,
  severity: Severity,
  resources: Resources,
  nested: boolean,
): Shape<Compiled[]> {
  const { key } = assertion;
  const one: Shape<Compiled> = {
    ...assertion.config,
    read(written, reading) {
      const [mistakes, earlier] = [reading.mistakes.length, reading.notes.length];
      const config = assertion.config.read(written, reading);
      if (reading.mistakes.length > mistakes) return undefined;
      const own = reading.notes.length > earlier ? reading.notes.slice(earlier) : undefined;
      const refers = own?.some(({ kind }) => kind === "reference");
      const paths = keyPaths(config);
      for (const path of refers && paths.length > 0 ? selfReferences(written as JsonObject) : []) {
        const help = 'name where the right value is, such as "@expected"';
        reading.reject(`"${path}" is compared with itself`, help, [path]);
      }
      const starred = paths.filter((path) => path.isInOutput && path.steps.includes(EVERY));
      const judge = refers
        ? resolvingJudge(assertion, config, resources, written, reading.pointer.length)
        : assertion.compile(config, reading, resources, written);
      if (reading.mistakes.length > mistakes) return undefined;
      noteTraits(assertion, config, reading);
      const notes = nested ? reading.notes.slice(earlier) : takeNotes(reading, earlier);
      const name = assertion.named ? String(reading.pointer.at(-1)) : key;
      return {
        name,
        severity,
        judge: own ? doubtingSlashes(judge, own, one, written) : judge,
        notes: nested || typeof written !== "object" ? notes : [...notes, concealing(written)],
        security: notes.some(({ kind }) => kind === "security"),
        source: { assertion, written, at: assertion.named ? [key, name] : [key] },
        starred: starred.length > 0 ? starred : undefined,
        config: nested ? config : undefined,
      };
    },
  };
  if (!assertion.named) return refine(one, (check) => checksSomething(check) ? [check] : []);
  return refine(entriesOf(name, one), (all) => all.map(([, check]) => check));
}

/** The paths of a configuration in the form `{P: ...}`. */
function keyPaths(config: unknown): Path[] {
  return Array.isArray(config) && config[0]?.[0] instanceof Path
    ? config.map(([path]) => path)
    : [];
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
      help: `for a key, write "\\${note.name}"`,
      at,
    };
  });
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

/** The shape of `assert` (for errors) or of `warn`. Load what a contract needs before reading it. */
export function checksShape(
  catalogue: Catalogue,
  severity: Severity,
  files: Files,
): Shape<Check[]> {
  let contract: Shape<Nested> | undefined;
  const resources: Resources = {
    file: (name) => files.file(name),
    schema: (schema) => files.schema(schema),
    get contract() {
      return contract ??= nestedShape(contractShape(catalogue, severity, resources, true));
    },
  };
  return contractShape(catalogue, severity, resources, false);
}

function contractShape(
  catalogue: Catalogue,
  severity: Severity,
  resources: Resources,
  nested: boolean,
): Shape<Compiled[]> {
  const shapes = new Map<string, Shape<Compiled[]>>();
  // A nested contract leaves notes for the check that holds it, so it is read each time.
  const table = nested ? undefined : new ContractTable();

  function readKey(key: string, written: Json, reading: Reading): Compiled[] | undefined {
    const assertion = catalogue.get(key)?.code;
    if (!assertion) {
      return reading.rejectKey(key, `unknown check "${key}"`, suggest(key, [...catalogue.keys()]));
    }
    if (!shapes.has(key)) shapes.set(key, checkShape(assertion, severity, resources, nested));
    const mistakes = reading.mistakes.length;
    const checks = reading.child(key, shapes.get(key)!, written);
    if (reading.mistakes.length > mistakes) return undefined;
    // Waiving the rule would waive the check too.
    const clash = assertion.named && checks?.find(({ name }) => catalogue.get(name)?.code.security);
    if (clash) {
      return reading.reject(
        "a rule has the name of a security check",
        "give it another",
        clash.source!.at,
      );
    }
    return checks;
  }

  return {
    ...unreadContract,
    read(value, reading) {
      const contract = value as JsonObject;
      const compile = (key: string) => readKey(key, contract[key], reading);
      return table?.checksOf(contract, compile) ??
        Object.keys(contract).flatMap((key) => compile(key) ?? []);
    },
  };
}

/** The code that a contract needs, and that is not loaded. Once it is, a check may ask for more. */
export function unloadedFor(contract: Json | undefined, catalogue: Catalogue): Lazy<unknown>[] {
  const parts: Lazy<unknown>[] = [];
  if (!isObject(contract)) return parts;
  for (const key in contract) {
    const check = catalogue.get(key);
    if (!check?.isLoaded) {
      if (check) parts.push(check);
      continue;
    }
    const { needs, nests } = check.code;
    if (needs) parts.push(...needs.filter((part) => !part.isLoaded));
    if (nests) parts.push(...nests(contract[key]).flatMap((each) => unloadedFor(each, catalogue)));
  }
  return parts;
}
