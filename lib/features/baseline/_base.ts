/** `--base` and `--base-ref`: the other side of a comparison from recordings, in place of a baseline's file. */

import { listed } from "../../base/text/wording.ts";
import { withOwnAssertions } from "../../core/engine/plugins.ts";
import { scratchFolder } from "../../core/io/entries.ts";
import { distinctFiles, STDIN } from "../../core/io/files.ts";
import { Mistakes } from "../../core/records/mistakes.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import type { Problem } from "../../core/results/report.ts";
import type { Redactor } from "../../core/secrets/redactor.ts";
import type { Observer } from "../../core/suite/check.ts";
import { SuiteFile } from "../../core/suite/suite.ts";
import type { Revision } from "./_revision.ts";
import { fileOf, takeSnapshots } from "./_snapshots.ts";
import type { CompareOptions } from "./options.ts";
import type { Sides } from "./results.ts";
import { answered, type Snapshot, standing } from "./snapshot.ts";

const MOST_NAMED = 3;

/** The suite's cases as the base's recordings answer them. */
interface Base {
  readonly cases: ReadonlyMap<string, Snapshot>;
  readonly files: readonly string[];
  readonly revision?: Revision;
}

/** Throws an `InputError` if there is nothing in the base to compare with. */
export async function readBase(
  suite: string | SuiteFile,
  options: CompareOptions,
  redactor: Redactor,
  observer: Observer,
): Promise<Base> {
  checkSources(fileOf(suite), options);
  const mistakes = new Mistakes();
  const own = typeof suite === "string"
    ? await SuiteFile.open(suite, withOwnAssertions(options.assertions), mistakes)
    : suite;
  mistakes.throwIfAny(redactor);
  if (options.baseRef === undefined) return await judgeBase(own!, options, redactor, observer);
  const { path, remove } = scratchFolder();
  try {
    const { readRevision } = await import("./_revision.ts");
    const { files, cassettes, ...revision } = await readRevision(own!, options, path, redactor);
    const earlier = cassettes ? await own!.withCassettesIn(cassettes, mistakes) : own!;
    return {
      ...await judgeBase(earlier, { ...options, base: files }, redactor, observer),
      revision,
    };
  } finally {
    remove();
  }
}

async function judgeBase(
  suite: SuiteFile,
  options: CompareOptions,
  redactor: Redactor,
  { onFiles, onTrial }: Observer,
): Promise<Base> {
  const { strict, assertions, baseRef } = options;
  const { opened, recordings } = await withBaseFiles(suite, options, redactor);
  const cases = new Map<string, Snapshot>();
  // Without the filters, as a baseline is: a selected case may be new today.
  const checking = { recordings, strict, assertions };
  const { files } = await takeSnapshots(opened, checking, undefined, redactor, {
    isOfBase: true,
    onFiles,
    onTrial,
    onSnapshot(snapshot) {
      // A case that the base has no record of is new today, not fixed.
      if (snapshot.trials === 0) return;
      // Nobody approved the base, so its leaks excuse none of today's.
      const failed_checks = snapshot.failed_checks.filter(({ security }) => !security);
      cases.set(snapshot.id, { ...snapshot, failed_checks });
    },
  });
  if (cases.size > 0 && ![...cases.values()].some((each) => answered(standing(each)).trials > 0)) {
    throw inputError("base", `every trial in ${baseRef ?? nameOf(files, redactor)} errored`, {
      help: "record the base again; nothing can regress from no answer",
    });
  }
  return { cases, files };
}

/** The base's files take the place of whichever hold today's trials: recordings, or else rows of cases. */
async function withBaseFiles(
  own: SuiteFile,
  { base = [], recordings = [] }: CompareOptions,
  redactor: Redactor,
): Promise<{ readonly opened: SuiteFile; readonly recordings?: readonly string[] }> {
  const isRecorded = recordings.length > 0 || own.header.recordings || own.header.target?.cassettes;
  if (isRecorded || own.caseFiles.length === 0) return { opened: own, recordings: base };
  const mistakes = new Mistakes();
  const opened = await own.withCaseFiles(base, mistakes);
  mistakes.throwIfAny(redactor);
  return { opened };
}

function checkSources(
  suiteFile: string,
  { base, baseRef, baseline, recordings }: CompareOptions,
): void {
  const given = Object.entries({
    "--base-ref": baseRef,
    "--base": base?.[0],
    "--baseline": baseline,
  })
    .filter(([, value]) => value !== undefined).map(([flag]) => flag);
  if (given.length > 1) {
    throw inputError("usage", `${given[0]} and ${given[1]} both name the other side`, {
      help:
        "keep --base-ref for a revision, --base for recordings, or --baseline for a file that approve wrote",
    });
  }
  if (suiteFile === STDIN || (base?.includes(STDIN) && recordings?.includes(STDIN))) {
    throw inputError("usage", "standard input can be read only once, and there are two sides", {
      help: "name the suite's file, and pipe in the recordings of one side at most",
    });
  }
}

function nameOf(files: readonly string[], redactor: Redactor): string {
  const names = files.map((file) => file === STDIN ? "standard input" : redactor.names(file));
  return listed(names, "and", MOST_NAMED);
}

/** Names the two sides by their files. */
export function sidesOf(base: Base, today: readonly string[], redactor: Redactor): Sides {
  if (base.revision) return { before: redactor.names(base.revision.name), after: "today" };
  return { before: nameOf(base.files, redactor), after: nameOf(today, redactor) };
}

/** Throws an `InputError` unless some case is on both sides, since new cases alone may pass. */
export function requireShared(shared: number, { before, after }: Sides): void {
  if (shared > 0) return;
  throw inputError("base", `no case is in both ${before} and ${after}`, {
    help: "the base needs recordings of the same cases, under the same ids",
  });
}

/** A file that is compared with itself hides every regression, and a glob can easily take it in. */
export function overlapWarnings(
  base: Base,
  today: readonly string[],
  redactor: Redactor,
  strict?: boolean,
): Problem[] {
  const onlyInBase = new Set(distinctFiles([...today, ...base.files]).slice(today.length));
  const shared = base.files.filter((file) => !onlyInBase.has(file));
  return shared.length === 0 ? [] : [{
    rule: "base",
    code: "other",
    severity: strict ? "error" : "warning",
    message: `both sides read ${nameOf(shared, redactor)}`,
    help: "keep the base out of the suite's own files, or name today's with --recordings",
  }];
}
