/** The mutation of a whole suite: one case goes missing. Each is lost on its own. */

import { displayName } from "../../core/io/files.ts";
import type { Gates } from "./_gates.ts";
import type { Kept } from "./_sample.ts";

/** What decides whether the loss of a case shows. */
interface CaseSources {
  /** The files that the trials were read from, if they are not in the cases. */
  readonly recordings?: readonly string[];
  /** No case of the suite is left out. */
  readonly isWhole: boolean;
}

/** The cases that could be lost unseen, and the gates that see the loss of others. */
export function lostUnseen(
  cases: readonly Kept[],
  gates: Gates,
  { recordings, isWhole }: CaseSources,
): { readonly unseen: readonly Kept[]; readonly broken: readonly string[] } {
  const files = new Set(recordings?.map(displayName));
  const broken: string[] = [];
  const unseen = cases.filter((kept) => {
    // A case that is listed apart from its record stays, with no trial, which nothing forgives.
    if (recordings && !files.has(kept.subject.place([])!.file)) return false;
    const counts = gates.withoutCase(kept, isWhole);
    broken.push(...counts);
    return counts.length === 0;
  });
  return { unseen, broken };
}
