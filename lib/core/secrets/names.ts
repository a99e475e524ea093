import { findCredentials, withoutOverlaps } from "./credentials.ts";
import type { Match } from "./match.ts";

/** A path or a ref's name with its credentials hidden, and `others` too. */
export function hideInName(name: string, others: readonly Match[] = []): string {
  // A slash can be part of a token, and can also be what sets one apart.
  const parts = findCredentials(name.replaceAll("/", " "));
  let [shown, from] = ["", 0];
  for (
    const { rule, start, end } of withoutOverlaps([...findCredentials(name), ...parts, ...others])
  ) {
    shown += `${name.slice(from, start)}[masked:${rule}]`;
    from = end;
  }
  return shown + name.slice(from);
}
