/** Tells whether a name in a suite, which does not match a tool, was probably meant to. */

import { misspelt } from "../../base/text/spelling.ts";
import { wildcard } from "../../base/text/wildcard.ts";

/** Whether they differ only in letter case, punctuation or a server's name. */
export function namesOtherwise(name: string, tool: string): boolean {
  const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}*]/gu, "");
  // Clients put the name of a server before a tool's, and permission lists put arguments after it.
  const bare = (text: string) => text.replace(/\(.*/, "").replace(/.*(__|[.:/])(?!\*$)/, "");
  const written = [name, bare(name), ...name.split(" ")].map(plain).filter((each) =>
    /[^*]/.test(each)
  );
  const fits = (pattern: string, text: string) => wildcard(pattern)(plain(text));
  return fits(plain(name), bare(tool)) || written.some((each) => fits(each, tool)) ||
    tool.startsWith(`${name}__`);
}

/** The same, or they differ by a typo. */
export function nearlyNames(name: string, tool: string): boolean {
  if (namesOtherwise(name, tool)) return true;
  // Of `delte_*`, the part before the star is held to as many words of the tool's name.
  const stem = /^(\w+)_\*$/.exec(name)?.[1];
  const words = stem === undefined
    ? tool
    : tool.split("_").slice(0, stem.split("_").length).join("_");
  return misspelt(stem ?? name, [words]) !== undefined;
}
