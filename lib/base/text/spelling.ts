/** Finds the name that a misspelt one was meant to be. */

import { listed } from "./wording.ts";

/** The closest of `names`, if it is close enough to be the intended one. */
export function nearest(typed: string, names: Iterable<string>): string | undefined {
  const wanted = simplified(typed);
  let best: string | undefined;
  // One slip in three letters still reads as the same word; more suggests nonsense.
  let bestDistance = Math.max(1, Math.floor(wanted.length / 3)) + 1;
  let related: string | undefined;
  for (const name of names) {
    const candidate = simplified(name);
    if (Math.abs(candidate.length - wanted.length) < bestDistance) {
      const distance = editDistance(wanted, candidate);
      if (distance < bestDistance) [best, bestDistance] = [name, distance];
    }
    const shorter = Math.min(candidate.length, wanted.length);
    if (shorter >= 4 && (candidate.includes(wanted) || wanted.includes(candidate))) {
      related ??= name;
    }
  }
  return best ?? related;
}

/**
 * The one of `names` that differs from `typed` only in letter case, separators or one keystroke.
 * It is stricter than {@linkcode nearest}, for where `typed` may well be right as it is.
 */
export function misspelt(typed: string, names: Iterable<string>): string | undefined {
  const wanted = simplified(typed);
  // Short words, and those that differ in a digit or their first letter, are as likely to be two words.
  const allowed = wanted.length < 5 ? 0 : 1;
  const digits = (name: string) => name.replace(/\D/g, "");
  for (const name of names) {
    const candidate = simplified(name);
    if (name === typed || candidate[0] !== wanted[0]) continue;
    if (Math.abs(candidate.length - wanted.length) > allowed) continue;
    if (editDistance(wanted, candidate) <= allowed && digits(name) === digits(typed)) return name;
  }
}

/** Advice for an unknown name: the nearest real one, or else all of them. */
export function suggest(typed: string, names: readonly string[]): string {
  const name = nearest(typed, names);
  return name === undefined ? `use one of ${listed(names, "or", 40)}` : `did you mean "${name}"?`;
}

function simplified(name: string): string {
  return name.slice(0, 200).toLowerCase().replace(/[-_ ]/g, "");
}

/** Insertions, deletions, replacements and swaps of neighbours each count as one edit. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replaced = previous[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? older[j - 2] + 1 : Infinity;
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, replaced, swapped);
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length];
}
