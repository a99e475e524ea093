/** The document around every HTML report: one file, whose policy lets it load nothing. */

import { VERSION } from "../../../version.ts";
import { STATUS_WORDS } from "../check/phrases.ts";
import { enhance } from "./_script.js";
import { searching } from "./_search.js";
import { BASE_STYLE } from "./_style_base.ts";
import { CASE_STYLE } from "./_style_case.ts";
import { LIST_STYLE } from "./_style_list.ts";
import { OVERVIEW_STYLE } from "./_style_overview.ts";
import { PRINT_STYLE } from "./_style_print.ts";
import { SCORES_STYLE } from "./_style_scores.ts";
import { type Content, startTag, tag, write } from "./markup.ts";
import { PALETTE } from "./palette.ts";

const STYLE = [
  PALETTE,
  BASE_STYLE,
  OVERVIEW_STYLE,
  SCORES_STYLE,
  LIST_STYLE,
  CASE_STYLE,
  PRINT_STYLE,
]
  .join("").replace(/\s+/g, " ");

// The functions' own text is the page's script, because JSR refuses a text import.
// A browser hashes it with line feeds only, however it was checked out.
const SCRIPT = `(${enhance})(${searching});`.replaceAll("\r\n", "\n");

async function hashOf(source: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(source));
  return `'sha256-${btoa(String.fromCharCode(...new Uint8Array(digest)))}'`;
}

const POLICY = [
  "default-src 'none'",
  `style-src ${await hashOf(STYLE)}`,
  `script-src ${await hashOf(SCRIPT)}`,
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** What the top of a page says. */
interface Heading {
  /** What kind of report it is. */
  readonly kind: string;
  readonly name: string;
  /** Absent where there is no verdict to give. */
  readonly status?: "passed" | "failed";
  readonly phrases: readonly string[];
}

/** A whole page: the heading, the `overview`, the pieces of the `list`, and the `closing`. */
export function* page(
  { kind, name, status, phrases }: Heading,
  overview: readonly Content[],
  list: Iterable<string>,
  closing: readonly Content[] = [],
): Generator<string> {
  const word = status && STATUS_WORDS[status];
  const title = [`AgentProof ${name}`, word, phrases[0]].filter(Boolean).join(" · ");
  const header = tag(
    "header",
    tag("p.product", tag("b", "AgentProof"), ` ${kind}`),
    tag("h1", tag("span", name), " ", word && tag(`span.verdict.${status}`, word)),
    tag("p.phrases", phrases.join(" · ")),
  );
  yield [
    "<!doctype html>",
    '<html lang="en">',
    '<meta charset="utf-8">',
    startTag("meta", { "http-equiv": "Content-Security-Policy", content: POLICY }),
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    write(tag("title", title)),
    `<style>${STYLE}</style>`,
    write(header),
    "<main>\n",
  ].join("\n");
  for (const part of overview) if (part) yield `${write(part)}\n`;
  yield* list;
  for (const part of closing) if (part) yield `${write(part)}\n`;
  const footer = tag("footer", `AgentProof ${VERSION}`);
  yield `</main>\n${write(footer)}\n<script>${SCRIPT}</script>\n</html>\n`;
}
