/** The scan's own file: findings and paths to ignore, each with a reason, and the user's rules. */

import { offsetsIn } from "../../base/json/locate.ts";
import { JsonError, parseJson } from "../../base/json/parse.ts";
import { stringify } from "../../base/json/stringify.ts";
import { field, isNumber, type Json, type JsonObject } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { listOf, object, refine } from "../../base/shape/combinators.ts";
import { boolean, name, numberFrom, pattern, text } from "../../base/shape/scalars.ts";
import { Reading } from "../../base/shape/shape.ts";
import { positionsIn } from "../../base/text/lines.ts";
import { stampOf, statIfExists } from "../../core/io/files.ts";
import { readText } from "../../core/io/text.ts";
import { streamAtomically } from "../../core/io/write.ts";
import { InputError, inputError } from "../../core/results/diagnostic.ts";
import { credentialTitles } from "../../core/secrets/formats.ts";
import { vouchedFor } from "../../core/secrets/masked.ts";
import { NAME_TITLES } from "./_names.ts";
import type { Finding } from "./results.ts";

/** Where the file is looked for, from the top of what is scanned. */
export const CONFIG_NAME = ".agentproof-scan.json";

const VERSION = 1;

/** A rule of the user's own. */
export interface OwnRule {
  readonly id: string;
  readonly pattern: Pattern;
  readonly title?: string;
  /** What it matches could be guessed, so the fingerprint must not come from it. */
  readonly password?: boolean;
}

/** One finding to ignore, or all those under a glob. */
export interface Ignore {
  readonly fingerprint?: string;
  readonly path?: string;
  /** Limits the entry to one rule. */
  readonly rule?: string;
  readonly reason: string;
}

/** The file, as read. */
export interface ScanConfig {
  readonly ignore: readonly Ignore[];
  readonly rules: readonly OwnRule[];
}

/** What every built-in rule finds, as a message says it. */
export function builtInTitles(): Map<string, string> {
  return new Map([...credentialTitles(), ...NAME_TITLES]);
}

const reason = refine(
  text,
  (words, reading) => words.trim() ? words : reading.reject('"reason" must not be blank'),
);

const fingerprint = refine(
  text,
  (written, reading) =>
    /^[\da-f]{32}$/.test(written)
      ? written
      : reading.reject("a fingerprint is 32 hexadecimal digits", "copy it from the scan's report"),
);

const ignore = refine(
  object({ fingerprint, path: name, rule: name, reason }, ["reason"]),
  (entry, reading) =>
    (entry.fingerprint === undefined) === (entry.path === undefined)
      ? reading.reject(`${reading.subject} must have either "fingerprint" or "path"`)
      : entry,
);

const ruleId = refine(name, (id, reading) => {
  if (builtInTitles().has(id)) return reading.reject(`"${id}" is a built-in rule`, "rename yours");
  if (/^[A-Za-z][\w.-]{0,63}$/.test(id)) return id;
  return reading.reject("a rule's id is a short name of letters, digits and dashes");
});

const CONFIG = object({
  version: numberFrom(1, VERSION, true),
  ignore: listOf(ignore),
  rules: listOf(object({ id: ruleId, pattern, title: name, password: boolean }, ["id", "pattern"])),
}, ["version"]);

/** Reads the file, or throws all its mistakes at once. */
export function readScanConfig(file: string): ScanConfig {
  const { ignore = [], rules = [] } = readDocument(file).config;
  return { ignore, rules };
}

/** Adds findings to the file's ignore list, making the file if need be. */
export async function addToIgnoreList(
  file: string,
  findings: readonly Finding[],
  why: string,
): Promise<void> {
  const stamp = stampOf(file);
  const document = statIfExists(file) ? readDocument(file).value : { version: VERSION };
  const added = new Map(
    findings.map(({ fingerprint, rule }) => [fingerprint, { fingerprint, rule, reason: why }]),
  );
  const ignore = [...document.ignore as Json[] ?? [], ...added.values()];
  // The file is the user's own, and a mask could change the patterns of their rules.
  await streamAtomically(file, vouchedFor(`${stringify({ ...document, ignore }, 2)}\n`), stamp);
}

function readDocument(file: string): { value: JsonObject; config: Partial<ScanConfig> } {
  const written = readText(file);
  const positionOf = positionsIn(written);
  const placeAt = (offset: number) => ({ file, ...positionOf(offset) });
  let value: Json;
  try {
    value = parseJson(written);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw inputError("config", error.message, { place: placeAt(error.offset), help: error.help });
  }
  const version = field(value, "version");
  if (isNumber(version) && version > VERSION) {
    throw inputError(
      "config",
      `the file has version ${version}, and this release reads ${VERSION}`,
      {
        place: { file },
        help: "upgrade AgentProof",
      },
    );
  }
  const reading = new Reading();
  const config = reading.read(CONFIG, value);
  if (config && reading.mistakes.length === 0) return { value: value as JsonObject, config };
  const offsetsOf = offsetsIn(written);
  throw new InputError(reading.mistakes.map(({ message, help, at, onKey }) => {
    const place = placeAt(offsetsOf(at)[onKey ? "key" : "value"]);
    return { rule: "config", severity: "error", message, help, place };
  }));
}
