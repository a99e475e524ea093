/** The scan's own file: findings and paths to ignore, each with a reason, and the user's rules. */

import { stringify } from "../../base/json/stringify.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { listOf, object, refine } from "../../base/shape/combinators.ts";
import { anything, boolean, name, surePattern, text } from "../../base/shape/scalars.ts";
import type { Infer } from "../../base/shape/shape.ts";
import { stampOf, statIfExists } from "../../core/io/files.ts";
import { readText } from "../../core/io/text.ts";
import { streamAtomically } from "../../core/io/write.ts";
import { parseStored } from "../../core/records/stored.ts";
import { InputError } from "../../core/results/diagnostic.ts";
import { credentialTitles } from "../../core/secrets/formats.ts";
import { vouchedFor } from "../../core/secrets/masked.ts";
import { NAME_TITLES } from "./_names.ts";
import type { Finding } from "./results.ts";

/** Where the file is looked for, from the top of what is scanned. */
export const CONFIG_NAME = ".agentproof-scan.json";

const VERSION = 1;

/** The file, as read. */
export interface ScanConfig {
  readonly ignore: readonly Infer<typeof ignore>[];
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

/** One finding to ignore, or all those under a glob. A `rule` limits it to that rule. */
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

/** What a rule with `password` matches could be guessed, so the fingerprint must not come from it. */
const ownRule = object({ id: ruleId, pattern: surePattern, title: name, password: boolean }, [
  "id",
  "pattern",
]);

export type OwnRule = Infer<typeof ownRule>;

const CONFIG = object({ version: anything, ignore: listOf(ignore), rules: listOf(ownRule) });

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
  const { value, newer, read, mistakes } = parseStored(file, readText(file), CONFIG, VERSION);
  if (read) return { value: value as JsonObject, config: read };
  const tooNew = `the file has version ${newer}, and this release reads ${VERSION}`;
  const all = newer ? [{ message: tooNew, help: "upgrade AgentProof", place: { file } }] : mistakes;
  throw new InputError(
    all.map(({ message, help, place }) => ({
      rule: "config",
      severity: "error",
      message,
      help,
      place,
    })),
  );
}
