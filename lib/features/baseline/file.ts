/** The baseline file: where it is, and its format. */

import { canonical, inline } from "../../base/json/stringify.ts";
import { field, type Json, MAX_DEPTH } from "../../base/json/value.ts";
import { either, listOf, object, refine } from "../../base/shape/combinators.ts";
import { amount, anything, boolean, count, number, text, word } from "../../base/shape/scalars.ts";
import type { Shape } from "../../base/shape/shape.ts";
import { positionsIn } from "../../base/text/lines.ts";
import { printable } from "../../base/text/printable.ts";
import { scoreKind } from "../../core/engine/scores/score.ts";
import { noteFile, statIfExists, STDIN } from "../../core/io/files.ts";
import { folderOf, joinPath } from "../../core/io/paths.ts";
import { MAX_DOCUMENT_LENGTH, readText } from "../../core/io/text.ts";
import { streamAtomically } from "../../core/io/write.ts";
import { parseStored } from "../../core/records/stored.ts";
import { jsonList } from "../../core/reporters/json.ts";
import { type InputError, inputError, type Place } from "../../core/results/diagnostic.ts";
import { CASE_METRICS } from "../../core/results/report.ts";
import type { Metrics } from "../../core/results/trial.ts";
import { maskCredentials } from "../../core/secrets/mask.ts";
import { laidOut, type Masked, vouchedFor } from "../../core/secrets/masked.ts";
import { suiteNameOf } from "../../core/suite/files.ts";
import { byText, type Snapshot } from "./snapshot.ts";

/** Version 2 adds `scores`. */
const VERSION = 2;

/** A baseline as it was read. */
export interface Baseline {
  readonly cases: ReadonlyMap<string, Masked<Snapshot>>;
  readonly text: string;
}

/** The file that was asked for, or `evals/refunds.baseline.json` for `evals/refunds.suite.yaml`. */
export function baselineFile(suiteFile: string, given?: string): string {
  if (suiteFile === STDIN || given === STDIN) {
    throw inputError("usage", "a suite and its baseline cannot come from standard input", {
      help: "name their files; only recordings can be piped in",
    });
  }
  return given ?? joinPath(folderOf(suiteFile), `${suiteNameOf(suiteFile)}.baseline.json`);
}

/** Whether the baseline was approved with `--no-outputs`. */
export function lacksOutputs({ cases }: Baseline): boolean {
  for (const { outputs } of cases.values()) if (outputs) return false;
  return cases.size > 0;
}

const failure = object(
  { rule: text, subject: listOf(text), security: boolean, trials: count, key: text },
  ["rule", "trials", "key"],
);
const call = object({ name: text, args: anything, raw_args: text, failed: boolean }, ["name"]);

const mark = object({
  expected: text,
  actual: either(text, refine(number, Number)),
  unlabelled: boolean,
});
const scored = refine(
  object({ name: text, by: scoreKind, marks: listOf(mark) }, ["name", "by", "marks"]),
  (scored, reading) => scored.marks.length > 0 ? scored : reading.reject("a score has no marks"),
);

const snapshot: Shape<Snapshot> = refine(
  object({
    id: text,
    tags: listOf(text),
    status: word("passed", "failed", "errored", "skipped"),
    trials: count,
    trials_passed: count,
    failed_checks: listOf(failure),
    metrics: object(Object.fromEntries(CASE_METRICS.map((name) => [name, amount]))),
    scores: listOf(scored),
    outputs: listOf(
      object({ actual: anything, tool_calls: listOf(call), requests: listOf(anything) }),
    ),
  }, ["id", "status", "trials", "trials_passed"]),
  ({ tags = [], failed_checks = [], metrics = {}, ...rest }, reading) =>
    rest.trials_passed > rest.trials
      ? reading.reject("more trials passed than there were")
      : { ...rest, tags, failed_checks, metrics: metrics as Metrics },
);

const document = refine(
  object({ agentproof: text, version: anything, suite: text, cases: listOf(snapshot) }, ["cases"]),
  ({ cases }, reading) => {
    const byId = new Map<string, Snapshot>();
    cases.forEach((each, index) => {
      if (byId.has(each.id)) reading.reject("an id is repeated", undefined, ["cases", index]);
      byId.set(each.id, each);
    });
    return byId;
  },
);

/** Reads a baseline, or gives `undefined` if there is none yet. Any other file is refused. */
export function readBaseline(file: string): Baseline | undefined {
  noteFile(file);
  const text = statIfExists(file) ? readText(file) : "";
  if (text.trim() === "") return undefined;
  const { value, newer, read, mistakes: [mistake] } = parseStored(file, text, document, VERSION);
  const refusal = (message: string, help: string, place: Place = { file }) =>
    inputError("baseline", message, { place, help });
  if (
    value === undefined
      ? !/"agentproof"\s*:\s*"baseline"/.test(text)
      : field(value, "agentproof") !== "baseline"
  ) {
    const help = "name another with --baseline, or move it away and run agentproof approve";
    throw refusal("the file is not a baseline, or is damaged", help);
  }
  if (read) return { cases: vouchedFor(read), text };
  if (newer) {
    const help = "upgrade AgentProof to the release that wrote it";
    throw refusal(`the baseline is of version ${newer}, newer than ${VERSION}`, help);
  }
  const conflict = text.search(/^<{7} /m);
  const [reason, place] = conflict === -1
    ? [mistake.onKey ? "a key is unknown" : mistake.message, mistake.place]
    : ["it has a merge conflict", { file, ...positionsIn(text)(conflict) }];
  const help = "restore it from version control, or delete it and run agentproof approve";
  throw refusal(`the baseline is damaged: ${reason}`, help, place);
}

/** Encodes cases as they come, so that a baseline which would be too large is refused at once. */
export class CaseEncoder {
  readonly #file: string;
  readonly #encoded = new Map<Snapshot, string>();
  #length = 0;

  constructor(file: string) {
    this.#file = file;
  }

  /** Throws an `InputError` if the baseline could not be read again. */
  add(snapshot: Snapshot): void {
    const text = this.textOf(snapshot);
    this.#encoded.set(snapshot, text);
    if ((this.#length += text.length) > MAX_DOCUMENT_LENGTH) throw tooLarge(this.#file);
  }

  textOf(snapshot: Snapshot): string {
    return this.#encoded.get(snapshot) ?? encodeCase(snapshot);
  }
}

/**
 * Writes a baseline whole, unless the `existing` one already says the same. Tells whether it did.
 * `stamp` is the file's from before that was read, so that another approval is never undone.
 */
export async function writeBaseline(
  file: string,
  suite: Masked,
  cases: Masked<Snapshot[]>,
  existing: Baseline | undefined,
  stamp: string,
  encoder: CaseEncoder,
): Promise<boolean> {
  const text = laidOut(
    baselineText,
    maskCredentials(file),
    suite,
    cases,
    (each) => encoder.textOf(each),
  );
  // Git may have checked the file out with other line endings.
  if (existing?.text.replaceAll("\r\n", "\n") === text) return false;
  await streamAtomically(file, text, stamp);
  return true;
}

function baselineText(
  file: string,
  suite: string,
  cases: readonly Snapshot[],
  encode: (each: Snapshot) => string,
): string {
  let text = `{\n  "agentproof": "baseline",\n  "version": ${VERSION},\n`;
  text += `  "suite": ${printable(inline(suite))},\n  "cases": `;
  const sorted = cases.toSorted((a, b) => byText(a.id, b.id));
  for (const piece of jsonList(sorted, "  ", encode)) {
    text += piece;
    if (text.length > MAX_DOCUMENT_LENGTH - CLOSING.length) throw tooLarge(file);
    if (piece.length > TOO_DEEP.length && piece.split("\n").some(opensTooDeep)) {
      throw unreadable(file, "would be nested too deeply to be read again");
    }
  }
  return text + CLOSING;
}

const CLOSING = "\n}\n";
const TOO_DEEP = "  ".repeat(MAX_DEPTH);

function opensTooDeep(line: string): boolean {
  return line.startsWith(TOO_DEEP) && /[[\]{}],?$/.test(line);
}

function tooLarge(file: string): InputError {
  return unreadable(file, "would be over the limit of 256 MiB");
}

function unreadable(file: string, reason: string): InputError {
  return inputError("baseline", `the baseline ${reason}`, {
    place: { file },
    help: "approve with --no-outputs",
  });
}

/** One fact a line, so that a pull request shows just what moved. */
function encodeCase(snapshot: Snapshot): string {
  const { id, tags, status, trials, trials_passed, failed_checks, metrics, outputs } = snapshot;
  const failures = failed_checks.map(({ rule, subject, security, trials, key }) =>
    inline({ rule, subject, security, trials, key } as Json)
  );
  const scores = snapshot.scores?.map(({ name, by, marks }) => inline({ name, by, marks } as Json));
  const fields = [
    `"id": ${inline(id)}`,
    tags.length > 0 && `"tags": ${inline(tags)}`,
    `"status": "${status}"`,
    `"trials": ${trials}`,
    `"trials_passed": ${trials_passed}`,
    failures.length > 0 && `"failed_checks": [\n  ${failures.join(",\n  ")}\n]`,
    Object.keys(metrics).length > 0 && `"metrics": ${inline(metrics)}`,
    scores && `"scores": [\n  ${scores.join(",\n  ")}\n]`,
    outputs && `"outputs": ${canonical(outputs, 2)}`,
  ];
  const lines = fields.filter(Boolean).join(",\n").split("\n").map(printable);
  return `{\n      ${lines.join("\n      ")}\n    }`;
}
