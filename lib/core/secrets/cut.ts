/** Cuts text in which personal data may still be masked later, as it is on a page. */

import { truncate } from "../../base/text/wording.ts";
import { findPersonalData } from "./personal.ts";
import { findInAnyForm } from "./places.ts";

/** No personal data is longer: an e-mail address has at most 254 characters. */
const LONGEST = 300;

/** Like `truncate`, but it cuts before any personal data that it would split. No detector knows half. */
export function cutSafely(text: string, width: number): string {
  if (text.length <= width) return text;
  // A path escapes the dots of a key. A letter for each backslash keeps the offsets.
  const searched = text.slice(0, width + LONGEST).replaceAll("\\.", "x.");
  const starts = findInAnyForm(searched, findPersonalData)
    .filter(({ end }) => end >= width).map(({ start }) => start + 1);
  return truncate(text, Math.min(width, ...starts));
}
