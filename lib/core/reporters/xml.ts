/** XML 1.0 in which any text is legal, and inert in a CI log. */

import { printable } from "../../base/text/printable.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

/** The text of an element. Control characters are illegal even as references, so they are spelled out. */
export function xmlText(text: string): string {
  return escaped(text.split("\n").map(printable).join("\n"));
}

/** Attributes, each after a space. Those that are `undefined` are left out. */
export function xmlAttributes(attributes: Record<string, string | number | undefined>): string {
  let written = "";
  for (const name in attributes) {
    const value = attributes[name];
    if (value !== undefined) written += ` ${name}="${escaped(printable(String(value)))}"`;
  }
  return written;
}
