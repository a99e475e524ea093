/** The keys of a suite and of a case. The editor schema is generated from these shapes. */

import { isList, type Json } from "../../base/json/value.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import {
  described,
  either,
  entriesOf,
  listOf,
  nonEmptyListOf,
  object,
  oneOrMore,
  refine,
} from "../../base/shape/combinators.ts";
import {
  amount,
  anything,
  boolean,
  name,
  numberFrom,
  share,
  text,
} from "../../base/shape/scalars.ts";
import type { Infer, Shape } from "../../base/shape/shape.ts";
import { shellTools } from "../assertions/acting.ts";
import type { ShellTool } from "../assertions/actions/actions.ts";
import type { Catalogue, Files } from "../assertions/assertion.ts";
import type { Check } from "../assertions/check.ts";
import { checksShape } from "../assertions/compile.ts";
import { schemaOrFile } from "../assertions/schema_config.ts";
import { limitsShape } from "../engine/budgets.ts";
import type { Script } from "../engine/case.ts";
import { harnessShape } from "../engine/harness.ts";
import { type Recorded, toolErrors, TRIAL_FIELDS } from "../engine/recorded.ts";
import { scoresShape } from "../engine/scores/score.ts";
import { waivers } from "../engine/waivers.ts";
import { columnTypes } from "../records/columns.ts";
import { recordMap } from "../records/map.ts";
import { idShape } from "../records/record.ts";
import { type Finder, FINDER_FIELDS } from "../results/answer.ts";
import type { Severity } from "../results/diagnostic.ts";
import { RESULT_FIELDS, SCRIPT_FIELDS } from "./_script.ts";
import { mutationShape } from "./mutation.ts";
import { targetShape } from "./target.ts";

/** The version of the suite format. A suite need not state it. */
const FORMAT_VERSION = 1;

const version = refine(
  numberFrom(1, Infinity, true),
  (version, reading) =>
    version <= FORMAT_VERSION
      ? version
      : reading.reject(`the suite is in format version ${version}`, "upgrade AgentProof"),
);

/** YAML 1.2 reads `no` as text, which would be a reason like any other. */
const reasonToSkip = refine(
  { ...name, expects: "a reason, as text" },
  (reason, reading) =>
    /^(no|n|false|off|0|none|null|never)$/i.test(reason.trim())
      ? reading.reject(
        `"skip" is a reason, so "${reason}" would skip the case`,
        'to check it, remove "skip"',
      )
      : reason,
);

const price = object({
  input: amount,
  output: amount,
  cache_read: amount,
  cache_write: amount,
  cache_write_1h: amount,
  input_audio: amount,
  output_audio: amount,
  output_image: amount,
  web_searches: amount,
}, [
  "input",
  "output",
]);

/** Read later, once the keys that they depend on are known. */
const unreadCases: Shape<readonly Json[]> = {
  expects: "a list",
  schema: { type: "array", items: { $ref: "#/definitions/case" } },
  fits: isList,
  read: (value) => value as Json[],
};
const unreadDefaults: Shape<Json> = { ...anything, schema: { $ref: "#/definitions/defaults" } };

/** How `cases` and `recordings` name files of records. */
const FILE_FIELDS = {
  files: described(
    "JSON, JSON Lines, CSV or TSV files or globs, relative to the suite.",
    oneOrMore(name),
  ),
  map: described('Where our keys are in a foreign record or row: {"id": "task_id"}.', recordMap),
  types: described("The columns of CSV or TSV whose cells are not text.", columnTypes),
};

const caseFiles = object(FILE_FIELDS, ["files"]);

/** `cases`, where it names files. */
export type CaseFiles = Infer<typeof caseFiles>;

const header = object({
  $schema: described("Where editors find this schema.", text),
  version: described("The version of the suite format; 1 if it is left out.", version),
  suite: described("The suite's name; the file's name if it is left out.", name),
  description: described("Free text.", text),
  meta: described("Free data.", anything),
  cases: described(
    "The cases, or files with one in each row. With recordings and defaults they may be left out.",
    either(unreadCases, caseFiles),
  ),
  defaults: described("What applies to every case.", unreadDefaults),
  recordings: described(
    "Outputs kept apart from the contract. They replace all inline trials.",
    object(FILE_FIELDS),
  ),
  budgets: described("Limits over the whole suite.", limitsShape),
  scores: described(
    "Measures over all trials, such as accuracy, which gate the suite as budgets do.",
    scoresShape,
  ),
  mutation: described("Settings for agentproof mutate.", mutationShape),
  schemas: described(
    "Schemas for $ref by URI, inline or as file names.",
    entriesOf(name, schemaOrFile),
  ),
  schema_formats: described('false stops "format" being asserted in schemas.', boolean),
  target: described("The agent that run sends tasks to.", targetShape),
  harness: described("Holds answers to the seven result and confidence rules.", harnessShape),
  prices: described(
    "USD per million tokens, by model, in place of the built-in list.",
    entriesOf(name, price),
  ),
});

/** A suite's own keys, once read. */
export type Header = Infer<typeof header>;
export const headerShape: Shape<Header> = header;

/** The keys that a case shares with `defaults`. */
export interface Terms extends Finder, Pick<Script, "tool_results" | "http_results"> {
  readonly assert?: Check[];
  readonly warn?: Check[];
  readonly min_pass_rate?: number;
  readonly tool_errors?: Pattern[];
  readonly shell_tools?: ShellTool[];
  readonly waive?: string[];
}

/** A case's keys, once read. */
export interface WrittenCase extends Terms, Recorded, Script {
  readonly id?: string;
  readonly tags?: string[];
  readonly skip?: string;
  readonly input?: Json;
  readonly trials?: Recorded[];
}

/** The shapes that depend on which checks there are and on the files beside the suite. */
export interface CaseShapes {
  readonly checks: Readonly<Record<Severity, Shape<Check[]>>>;
  readonly defaults: Shape<Terms>;
  readonly case: Shape<WrittenCase>;
}

export function caseShapes(
  assertions: Catalogue,
  files: Files,
): CaseShapes {
  const checks = {
    error: checksShape(assertions, "error", files),
    warning: checksShape(assertions, "warning", files),
  };
  const terms = {
    assert: described("Checks that fail the case.", checks.error),
    warn: described("Checks that only warn, unless --strict is given.", checks.warning),
    ...FINDER_FIELDS,
    min_pass_rate: described("The share of trials that must pass; 1 by default.", share),
    ...RESULT_FIELDS,
    tool_errors: toolErrors,
  };
  return {
    checks,
    defaults: object({ ...terms, shell_tools: shellTools, waive: waivers }),
    case: object({
      id: described("A unique id, by which records join the case.", idShape),
      description: described("Free text.", text),
      tags: described("Labels for --tag.", oneOrMore(name, listOf(name))),
      meta: described("Free data, for @meta.", anything),
      expected: described("The right answer, for @expected: any JSON value.", anything),
      skip: described("Why the case is not checked.", reasonToSkip),
      input: described("The task: any JSON value.", anything),
      ...SCRIPT_FIELDS,
      ...TRIAL_FIELDS,
      trials: described(
        "Several recorded trials of this case.",
        nonEmptyListOf(object(TRIAL_FIELDS)),
      ),
      ...terms,
      waive: described(
        "Default checks and rules that do not apply here, gaps that are accepted and slips that are meant.",
        oneOrMore(name, listOf(name)),
      ),
    }),
  };
}
