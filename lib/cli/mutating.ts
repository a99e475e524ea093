/** The progress line of the commands that mutate. */

import { formatCount, plural } from "../base/text/wording.ts";
import { Progress } from "../core/io/terminal.ts";
import type { MutationProgress } from "../features/mutate/mutate.ts";

/** Runs `work` with a listener that counts the mutants on a terminal. */
export async function withMutantCount<T>(
  work: (onProgress: (progress: MutationProgress) => void) => Promise<T>,
): Promise<T> {
  const progress = new Progress();
  try {
    return await work(({ done, planned }) =>
      progress.update(() => `Judged ${formatCount(done)} of ${plural(planned, "mutant")}…`)
    );
  } finally {
    progress.clear();
  }
}
