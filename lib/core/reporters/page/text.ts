/** Recorded text on a page. */

import { plural } from "../../../base/text/wording.ts";
import { FORBIDDEN } from "../../secrets/mask.ts";
import { type Content, element, masked, tag } from "./markup.ts";

/** Less than this is not worth a click. */
const LEAST_HIDDEN = 80;
const MOST_LINES = 12;

/** Samples withhold a value that has forbidden text. A leak that was found later is only masked. */
export function isWithheld(text: string): boolean {
  return text.includes(FORBIDDEN);
}

/** A text of which about `width` characters are shown, until the reader asks for the rest. */
export function expandable(written: string, width: number): Content {
  const text = isWithheld(written) ? FORBIDDEN : masked(written);
  const lines = text.slice(0, width).split("\n", MOST_LINES).join("\n");
  const head = lines.replace(/[\ud800-\udbff]$|\[[\w:-]*$/, "");
  const rest = text.slice(head.length);
  if (rest.length < LEAST_HIDDEN) return text;
  // The style sheet writes the button's label, which keeps it out of searches and copies.
  const more = plural(rest.length, "more character");
  return [
    head,
    tag("span.rest", rest),
    element("button.more", { "data-more": more, "aria-expanded": "false" }),
  ];
}
