/** Builds HTML in which a string is always text. Only an element can be markup. */

import { xmlAttributes, xmlText } from "../syntax/xml.ts";

/** HTML that this module wrote. */
class Markup {
  constructor(readonly html: string) {}
}

export type { Markup };

/** What an element may hold. `false` and `undefined` are nothing, so that parts can be optional. */
export type Content = Markup | string | false | undefined | readonly Content[];

/** Attributes that are `undefined` are left out; write a boolean one as `""`. */
export type Attributes = Record<string, string | number | undefined>;

/** Content as HTML. */
export function write(content: Content): string {
  if (content instanceof Markup) return content.html;
  let html = "";
  // Neighbouring texts are escaped as one, or two halves could meet and make a runner's command.
  let text = "";
  for (const part of ([content] as unknown[]).flat(Infinity)) {
    if (typeof part === "string") text += part;
    if (!(part instanceof Markup)) continue;
    html += xmlText(text) + part.html;
    text = "";
  }
  return html + xmlText(text);
}

/** The start tag for `name.class.class`, for elements whose content comes in pieces. */
export function startTag(selector: string, attributes: Attributes = {}): string {
  const [name, ...classes] = selector.split(".");
  return `<${name}${xmlAttributes({ class: classes.join(" ") || undefined, ...attributes })}>`;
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
