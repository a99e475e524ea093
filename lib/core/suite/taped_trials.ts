/** Takes a suite's cassettes as its recordings. */

import type { Take } from "../cassettes/cassette.ts";
import { Substitution } from "../cassettes/substitution.ts";
import type { Case } from "../engine/case.ts";
import type { Recorded } from "../engine/recorded.ts";
import { folderOf, joinPath } from "../io/paths.ts";
import { foldersAround } from "../io/places.ts";
import { Mistakes } from "../records/mistakes.ts";
import type { Source } from "../records/source.ts";
import { recordedIn } from "../records/takes.ts";
import { type InputError, inputError } from "../results/diagnostic.ts";
import { CassetteFolder } from "./cassette_folder.ts";
import { type SuiteFile, workingFolderOf } from "./suite.ts";

interface Taped {
  readonly file: string;
  readonly source: Source;
  /** One that was asked for and not recorded is `undefined`. */
  readonly trials: readonly (Recorded | undefined)[];
}

/**
 * Gives what reads a case's trials on a model, if it has any. Where the suite has other recordings
 * too, the cassettes of every model are taken, as far as they have answers.
 */
export async function tapedTrials(
  suite: SuiteFile,
  model: string | undefined,
  mistakes: Mistakes,
): Promise<(subject: Case) => Taped | undefined> {
  const folder = cassetteFolderOf(suite);
  const places = new Substitution(foldersAround(workingFolderOf(suite)));
  const isEarlier = suite.earlierCassettes !== undefined;
  const areExtra = !await suite.isOnCassettes();
  // The hashes of a masked take's checks cover the schema files of every case, so all must be read.
  if (suite.header.recordings) await suite.forEachCase(new Mistakes(), () => {});
  const trialOf = (take: Take): Recorded => {
    const recorded = recordedIn(take, places);
    const { agentproof: mark } = recorded;
    // The case and the target may have been others then, which is what a comparison is to show.
    if (isEarlier) return { ...recorded, input: undefined, agentproof: { hidden: mark!.hidden } };
    const target_hash = take.record && (take.target_hash ?? "");
    return { ...recorded, agentproof: { ...mark, target_hash } };
  };
  return ({ id, skip, contract }) => {
    try {
      const { file, cassette } = folder.open(id);
      const all = skip === undefined ? cassette?.takes ?? [] : [];
      const isAnswered = ({ record, leaked }: Take) => Boolean(record ?? leaked);
      const source = { value: null, place: () => ({ file }) };
      if (areExtra) {
        const isAveraged = contract.minPassRate < 1 || suite.scores.length > 0;
        if (isAveraged && all.some((take) => take.model !== all[0].model)) throw pooling(suite);
        return { file, source, trials: all.filter(isAnswered).map(trialOf) };
      }
      const takes = takesOn(
        all,
        model,
        isEarlier ? suite.header.target!.model ?? [undefined] : undefined,
      );
      if (takes.length === 0) return undefined;
      if (!takes.every(isAnswered)) {
        const help = `add the answers${
          isEarlier ? " there" : ""
        }: agentproof run --cassettes update`;
        throw inputError(
          "cassette",
          `the cassette of ${id} is of version 1, and has only the traffic`,
          { place: isEarlier ? undefined : { file }, help },
        );
      }
      const wanted = isEarlier ? 1 : suite.header.target!.repeat ?? 1;
      const length = Math.max(wanted, ...takes.map(({ trial }) => trial));
      const trials = Array.from({ length }, (_, at) => takes.find(({ trial }) => trial === at + 1))
        .map((take) => take && trialOf(take));
      return { file, source, trials };
    } catch (error) {
      mistakes.absorb(error);
    }
  };
}

function pooling(suite: SuiteFile): InputError {
  return inputError(
    "cassette",
    "beside other recordings, one model's trials could hide another's",
    {
      place: suite.place(["target", "model"]),
      help: "move the other recordings and trials to a suite of their own",
    },
  );
}

/** Where `today`'s models are given, the one that they have replaced stands for a model with no takes. */
function takesOn(
  all: readonly Take[],
  model: string | undefined,
  today?: readonly (string | undefined)[],
): Take[] {
  const own = all.filter((take) => take.model === model);
  const replaced = all.filter((take) => today && !today.includes(take.model));
  return own.length > 0 || replaced.some((take) => take.model !== replaced[0].model)
    ? own
    : replaced;
}

export function cassetteFolderOf(suite: SuiteFile): CassetteFolder {
  const own = joinPath(folderOf(suite.file), suite.header.target!.cassettes!.dir);
  return new CassetteFolder(suite, own, { copy: suite.earlierCassettes });
}
