/** Takes a suite's cassettes as its recordings. */

import type { Take } from "../cassettes/cassette.ts";
import { Substitution } from "../cassettes/substitution.ts";
import type { Case } from "../engine/case.ts";
import type { Recorded } from "../engine/recorded.ts";
import { folderOf, joinPath } from "../io/paths.ts";
import { foldersAround } from "../io/places.ts";
import { readRecord } from "../records/answer.ts";
import type { Mistakes } from "../records/mistakes.ts";
import type { Source } from "../records/source.ts";
import { recordOfTake } from "../records/takes.ts";
import { CassetteFolder } from "./cassette_folder.ts";
import { type SuiteFile, workingFolderOf } from "./suite.ts";

const NO_ANSWER =
  "the cassette has only the traffic; run with --cassettes update to add the answer";

interface Taped {
  readonly file: string;
  readonly source: Source;
  readonly trials: readonly Recorded[];
}

/** Gives what reads a case's trials on a model, if it has any. */
export function tapedTrials(
  suite: SuiteFile,
  model: string | undefined,
  mistakes: Mistakes,
): (subject: Case) => Taped | undefined {
  const folder = cassetteFolderOf(suite);
  const places = new Substitution(foldersAround(workingFolderOf(suite)));
  const isEarlier = suite.earlierCassettes !== undefined;
  const recordedIn = (take: Take | undefined, trial: number): Recorded => {
    if (!take) return { error: `the cassette has no recording of trial ${trial}` };
    if (!take.record && !take.leaked) return { error: NO_ANSWER };
    const read = readRecord(recordOfTake(take, places));
    const { input, input_hash, script_hash, hidden = take.leaked && "leak" } = take;
    const recorded = typeof read === "string" ? { error: read } : read.recorded;
    // A case may have had another input then, which is what a comparison is to show.
    return isEarlier
      ? { ...recorded, agentproof: { hidden } }
      : { ...recorded, input, agentproof: { input_hash, script_hash, hidden } };
  };
  return ({ id, skip }) => {
    try {
      const { file, cassette } = folder.open(id);
      const takes = cassette?.takes.filter((take) => take.model === model) ?? [];
      if (takes.length === 0 || skip !== undefined) return undefined;
      const wanted = isEarlier ? 1 : suite.header.target!.repeat ?? 1;
      const length = Math.max(wanted, ...takes.map(({ trial }) => trial));
      const trials = Array.from(
        { length },
        (_, at) => recordedIn(takes.find(({ trial }) => trial === at + 1), at + 1),
      );
      return { file, source: { value: null, place: () => ({ file }) }, trials };
    } catch (error) {
      mistakes.absorb(error);
    }
  };
}

export function cassetteFolderOf(suite: SuiteFile): CassetteFolder {
  const own = joinPath(folderOf(suite.file), suite.header.target!.cassettes!.dir);
  return new CassetteFolder(suite, own, { copy: suite.earlierCassettes });
}
