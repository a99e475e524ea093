/** Makes today's results the baseline. */

import { listed } from "../../base/text/wording.ts";
import { stampOf, statIfExists } from "../../core/io/files.ts";
import { inputError } from "../../core/results/diagnostic.ts";
import { isFailing } from "../../core/results/report.ts";
import type { Masked } from "../../core/secrets/masked.ts";
import type { Observer } from "../../core/suite/check.ts";
import { isFiltered } from "../../core/suite/selection.ts";
import type { SuiteFile } from "../../core/suite/suite.ts";
import { baselineRedactor, withoutLeaks } from "./_masking.ts";
import { fileOf, takeSnapshots } from "./_snapshots.ts";
import { baselineFile, CaseEncoder, lacksOutputs, readBaseline, writeBaseline } from "./file.ts";
import type { ApproveOptions } from "./options.ts";
import type { Approval } from "./results.ts";
import { knownFailure, type Snapshot } from "./snapshot.ts";

/** Checks a suite and writes its baseline. Throws an `InputError`, and writes nothing, if it cannot. */
export async function approveSuite(
  suite: string | SuiteFile,
  options: ApproveOptions = {},
  observer: Observer = {},
): Promise<Masked<Approval>> {
  const file = baselineFile(fileOf(suite), options.baseline);
  if (statIfExists(file)?.isFile === false) {
    throw inputError("baseline", `${file} is not a file`, { help: "name one with --baseline" });
  }
  const stamp = stampOf(file);
  const existing = readBaseline(file);
  const partial = isFiltered(options);
  // A team that keeps outputs out of its repository must not commit some by approving one case.
  const outputs = options.outputs ?? !(partial && existing && lacksOutputs(existing));

  const approved: Masked<Snapshot>[] = [];
  const encoder = new CaseEncoder(file);
  const redactor = baselineRedactor();
  const { result, gone, retagged } = await takeSnapshots(
    suite,
    { ...options, outputs },
    existing,
    redactor,
    {
      ...observer,
      onSnapshot(snapshot) {
        approved.push(snapshot);
        encoder.add(snapshot);
      },
    },
  );
  const lacking = approved.filter(({ trials, status }) => trials === 0 && status !== "skipped");
  if (
    approved.every(({ trials }) => trials === 0) || (result.from_cassettes && lacking.length > 0)
  ) {
    const message = `there is no recording of ${
      listed(lacking.map(({ id }) => id), "or", 5)
    }, and so nothing to approve`;
    throw inputError("baseline", message, {
      place: { file: result.file },
      help: result.from_cassettes
        ? "record the cassettes first: agentproof run --cassettes update"
        : "record the outputs first, and name them in the suite or with --recordings",
    });
  }
  const kept = new Map(existing?.cases);
  for (const { id } of [...approved, ...gone]) kept.delete(id);
  // A case that has only lost its tag keeps its approved results.
  for (const [id, tags] of retagged) kept.set(id, { ...existing!.cases.get(id)!, tags });
  const cases = [...kept.values(), ...approved].map((each) => withoutLeaks(each, redactor));
  return redactor.names<Approval>({
    suite: result.suite,
    baseline: file,
    from_cassettes: result.from_cassettes,
    written: await writeBaseline(file, result.suite, cases, existing, stamp, encoder),
    outputs,
    cases: approved.length,
    kept: kept.size,
    removed: gone.length - retagged.size,
    known_failures: approved.filter(isFailing).map(knownFailure),
    budgets: result.budgets,
    scores: result.scores,
    warnings: result.warnings,
  });
}
