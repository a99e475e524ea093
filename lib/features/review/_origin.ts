/** What an exported suite takes from the suite that was run, in order to reach the same agent. */

import { jsonEquals } from "../../base/json/equals.ts";
import { field, isEmpty, isList, isObject } from "../../base/json/value.ts";
import type { Json, JsonObject } from "../../base/json/value.ts";
import { WAIVERS } from "../../core/engine/waivers.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { type Diagnostic, inputError } from "../../core/results/diagnostic.ts";
import { Redactor } from "../../core/secrets/redactor.ts";
import { namesASecret, secretsInVariable } from "../../core/secrets/variables.ts";
import { suiteFormatOf, suiteNameOf } from "../../core/suite/files.ts";
import { parseSuite } from "../../core/suite/suite.ts";

export interface Origin {
  readonly name: string;
  /** As they are written, with their variables unfilled, but masked. */
  readonly keys: JsonObject;
  /** What a case says besides its input, and how its answer is read. */
  termsOf(id: string): JsonObject;
  readonly warnings: readonly Diagnostic[];
}

const CARRIED = ["target", "harness", "prices"];
const SCRIPT = ["messages", "follow_ups", "tool_results", "http_results"];
const READING = ["extract", "parse", "tool_errors"];

export async function readOrigin(file: string): Promise<Origin> {
  const mistakes = new Mistakes();
  const written = suiteFormatOf(file) === "JSON Lines"
    ? {}
    : (await parseSuite(file, mistakes))?.value;
  mistakes.throwIfAny();
  if (!isObject(written)) {
    throw inputError("suite", "a suite must be an object", { place: { file } });
  }
  const name = field(written, "suite");
  const defaults = picked(written.defaults, SCRIPT);
  const carried: JsonObject = {
    ...picked(written, CARRIED),
    ...!isEmpty(defaults) && { defaults },
  };
  const redactor = new Redactor({ keys: writtenKeys(carried.target) });
  const keys = redactor.mask().value(carried) as JsonObject;
  const cases = new Map(
    (isList(written.cases) ? written.cases : []).map((each) => [String(field(each, "id")), each]),
  );
  return {
    name: redactor.names(typeof name === "string" ? name : suiteNameOf(file)),
    keys,
    termsOf(id) {
      // A case may also waive default checks, which are not carried.
      const waive = [written.defaults, cases.get(id)].flatMap((each) => field(each, "waive") ?? [])
        .filter((code) => WAIVERS.includes(code as string));
      return redactor.mask().value({
        ...picked(written.defaults, READING),
        ...picked(cases.get(id), [...SCRIPT, ...READING]),
        ...waive.length > 0 && { waive },
      }) as JsonObject;
    },
    warnings: jsonEquals(keys, carried) ? [] : [{
      rule: "export",
      severity: "warning",
      message: "a key that is written in the target is left out",
      help: "put ${NAME} in its place, and set that variable",
    }],
  };
}

function picked(holder: Json | undefined, keys: readonly string[]): JsonObject {
  return Object.fromEntries(
    Object.entries(isObject(holder) ? holder : {}).filter(([key]) => keys.includes(key)),
  );
}

/** The values in a target's headers, query and variables that are keys, to go by their names. */
function writtenKeys(target: Json | undefined): string[] {
  const url = field(target, "url");
  const query = typeof url === "string" ? [...url.matchAll(/[?&]([^=&#]+)=([^&#]*)/g)] : [];
  const pairsIn = (key: string) =>
    Object.entries(field(target, key) ?? {}).map(([name, value]) => [name, String(value)]);
  return [
    ...[...query.map((match) => match.slice(1)), ...pairsIn("headers")]
      .flatMap(([name, value]) => namesASecret(name) ? value : []),
    ...pairsIn("env").flatMap(([name, value]) => secretsInVariable(name, value)),
  ].filter((value) => !value.includes("${"));
}
