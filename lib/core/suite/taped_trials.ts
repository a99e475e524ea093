/** Takes a suite's cassettes as its recordings. */

import type { Take } from "../cassettes/cassette.ts";
import { Substitution } from "../cassettes/substitution.ts";
import type { Case } from "../engine/case.ts";
import type { Recorded } from "../engine/recorded.ts";
import { makeTrial } from "../engine/trial.ts";
import { folderOf, joinPath } from "../io/paths.ts";
import { readRecord } from "../records/answer.ts";
import type { Mistakes } from "../records/mistakes.ts";
import { recordOfTake } from "../records/takes.ts";
import { CassetteFolder } from "./cassette_folder.ts";
import { foldersAround, workingFolderOf } from "./places.ts";
import type { SuiteFile } from "./suite.ts";
import type { TrialSink } from "./trials.ts";

const NO_ANSWER =
  "the cassette has only the traffic; run with --cassettes update to add the answer";

/** Gives what adds a case's recorded trials to the sink. */
export function tapedTrials<Open extends { readonly subject: Case }>(
  suite: SuiteFile,
  model: string | undefined,
  sink: Pick<TrialSink<Open>, "add" | "onFiles">,
  mistakes: Mistakes,
): (open: Open) => void {
  const folder = cassetteFolderOf(suite);
  const places = new Substitution(foldersAround(workingFolderOf(suite)));
  const circumstances = { prices: suite.prices, model, live: true };
  const recordedIn = (take: Take | undefined, trial: number): Recorded => {
    if (!take) return { error: `the cassette has no recording of trial ${trial}` };
    if (!take.record && !take.leaked) return { error: NO_ANSWER };
    const record = recordOfTake(take, places);
    const read = readRecord(record);
    const { input_hash, script_hash, hidden = take.leaked && "leak" } = take;
    const agentproof = { input_hash, script_hash, hidden };
    return {
      ...typeof read === "string" ? { error: read } : read.recorded,
      input: take.input,
      agentproof,
    };
  };
  return (open) => {
    try {
      const { file, cassette } = folder.open(open.subject.id);
      const takes = cassette?.takes.filter((take) => take.model === model) ?? [];
      if (takes.length === 0 || open.subject.skip !== undefined) return;
      sink.onFiles?.([file]);
      const last = Math.max(suite.header.target!.repeat ?? 1, ...takes.map(({ trial }) => trial));
      for (let trial = 1; trial <= last; trial++) {
        const recorded = recordedIn(takes.find((take) => take.trial === trial), trial);
        sink.add(open, makeTrial(open.subject, recorded, circumstances), {
          value: null,
          place: () => ({ file }),
        });
      }
    } catch (error) {
      mistakes.absorb(error);
    }
  };
}

function cassetteFolderOf(suite: SuiteFile): CassetteFolder {
  return new CassetteFolder(
    suite,
    joinPath(folderOf(suite.file), suite.header.target!.cassettes!.dir),
  );
}
