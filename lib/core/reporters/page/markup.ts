/** Builds HTML in which a string is always text. Only an element can be markup. */

import { Mask } from "../../secrets/mask.ts";
import { xmlAttributes, xmlText } from "../xml.ts";

/** HTML that this module wrote. */
class Markup {
  constructor(readonly html: string) {}
}

export type { Markup };

/** What an element may hold. `false` and `undefined` are nothing, so that parts can be optional. */
export type Content = Markup | string | false | undefined | readonly Content[];

/** Attributes that are `undefined` are left out; write a boolean one as `""`. */
type Attributes = Record<string, string | number | undefined>;

/** The attributes that may hold a user's words. */
const WORDED = ["title", "data-address"];
const PERSONAL = new Mask({ personal: true });

/**
 * Every text on a page passes through this, so that personal data is masked alike in an id, a label
 * and an output. A text that is to be split between elements must pass through it first.
 */
export function masked(text: string): string {
  const safe = PERSONAL.again(text);
  if (!safe.includes("\\.")) return safe;
  // A path escapes the dots of a key, which would hide an e-mail address from the search for it.
  const unescaped = safe.replaceAll("\\.", ".");
  const safer = PERSONAL.again(unescaped);
  return safer === unescaped ? safe : safer;
}

/** Content as HTML. */
export function write(content: Content): string {
  if (content instanceof Markup) return content.html;
  let html = "";
  // Neighbouring texts are escaped as one, or two halves could meet and make a runner's command.
  let text = "";
  for (const part of ([content] as unknown[]).flat(Infinity)) {
    if (typeof part === "string") text += part;
    if (!(part instanceof Markup)) continue;
    html += xmlText(masked(text)) + part.html;
    text = "";
  }
  return html + xmlText(masked(text));
}

/** The start tag for `name.class.class`, for elements whose content comes in pieces. */
export function startTag(selector: string, attributes: Attributes = {}): string {
  const [name, ...classes] = selector.split(".");
  const all: Attributes = { class: classes.join(" ") || undefined, ...attributes };
  for (const key of WORDED) if (typeof all[key] === "string") all[key] = masked(all[key]);
  return `<${name}${xmlAttributes(all)}>`;
}

/** An element with attributes. */
export function element(selector: string, attributes: Attributes, ...content: Content[]): Markup {
  const [name] = selector.split(".", 1);
  const rest = name === "input" ? "" : `${write(content)}</${name}>`;
  return new Markup(startTag(selector, attributes) + rest);
}

/** An element without attributes, such as `tag("p.note", "text")`. */
export function tag(selector: string, ...content: Content[]): Markup {
  return element(selector, {}, content);
}

/** Tells the formatter and editors that a text is a style sheet. */
export const css: typeof String.raw = String.raw;
