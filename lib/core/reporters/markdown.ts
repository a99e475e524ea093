/**
 * Lays blocks out for a pull request or a job summary. Users' text stays text: it makes no link,
 * mention, HTML or broken table.
 */

import { printable } from "../../base/text/printable.ts";
import { capitalised, truncate } from "../../base/text/wording.ts";
import type { Block, Item, List, Snippet } from "./blocks.ts";
import { drawDiagnostic } from "./diagnostic.ts";
import { asText, detailsOf } from "./text.ts";

/** Under a limit, no one block may crowd out all the others. */
const LONGEST_BLOCK = 8000;
const LONGEST_PHRASE = 300;

/**
 * Each piece is whole Markdown, so that a reader with a size limit may stop after any. With `most`,
 * the whole has at most that many characters: the list that can overflow gets what the rest leave.
 */
export function* asMarkdown(blocks: Iterable<Block>, most?: number): Generator<string> {
  const parts = most ? [limited([...blocks], most)] : [...blocks].map((each) => piecesOf(each));
  let count = 0;
  for (const part of parts) for (const piece of part) yield count++ ? piece : piece.trimStart();
}

function* limited(blocks: readonly Block[], room: number): Generator<string> {
  const fixed = blocks.map((block) =>
    block.kind === "list" && block.overflow ? "" : fitted(piecesOf(block, LONGEST_PHRASE))
  );
  room -= fixed.join("").length;
  for (const [at, block] of blocks.entries()) {
    if (fixed[at]) yield fixed[at];
    if (block.kind !== "list" || !block.overflow) continue;
    for (const [index, item] of [...block.items].entries()) {
      const section = fitted(sectionOf(item, LONGEST_PHRASE));
      yield (room -= section.length) < 0 ? sentence(block.overflow(index)) : section;
      if (room < 0) break;
    }
  }
}

/** As many pieces as fit. To drop a table whole could drop the one row that fails. */
function fitted(pieces: Iterable<string>): string {
  let text = "";
  for (const piece of pieces) {
    if (text.length + piece.length > LONGEST_BLOCK) {
      return `${text}\nThe rest is too long to show; see the text format.\n`;
    }
    text += piece;
  }
  return text;
}

/** `width` is the most that a name or a cell may take. */
function* piecesOf(block: Block, width = Infinity): Generator<string> {
  switch (block.kind) {
    case "heading": {
      const { level, title, verdict, phrases = [] } = block;
      return yield heading(level, [
        title.replace(/:$/, ""),
        ...verdict ? [verdict.text] : [],
        ...phrases,
      ], width);
    }
    case "paragraph":
      return yield* block.sentences.map(sentence);
    case "figures":
      return yield `\n${
        block.rows.map(([label, text]) => `- **${label}:** ${inert(text)}\n`).join("")
      }`;
    case "table": {
      const { title, columns, rows, omission, isProse } = block;
      if (rows.length === 0) return;
      if (title) yield heading(3, [title], width);
      yield tableHead(columns, isProse ? "---" : "--:", width);
      for (const cells of rows) yield tableRow(cells, width);
      return yield* omission ? [sentence(omission)] : [];
    }
    case "list":
      return yield* listPieces(block, width);
    case "lines":
      return yield codeBlock([...asText([block])].join(""), "text");
    case "snippet":
      return yield* block.lines.length > 0 ? [snippetOf(block)] : [];
    case "diagnostic":
      return yield codeBlock(drawDiagnostic(block.diagnostic), "text");
  }
}

/** What is wrong is spelled out first, the worst leading. With a table, other details follow that. */
function* listPieces({ items, columns, omission }: List, width: number): Generator<string> {
  function* sections(isWanted: (item: Item) => unknown): Generator<string> {
    for (const item of items) if (isWanted(item)) yield [...sectionOf(item, width)].join("");
  }
  if (!columns) yield* sections(() => true);
  else {
    for (const isRed of [true, false]) {
      yield* sections(({ badge, diagnostics }) =>
        diagnostics?.length && (badge.style === "red") === isRed
      );
    }
    let head = tableHead(columns, "---", width);
    for (const { badge, name, phrases = [], diagnostics = [] } of items) {
      const notes = [...phrases, ...new Set(diagnostics.map(({ rule }) => rule))];
      yield head + tableRow([badge.text, name, notes.join(" · ")], width);
      head = "";
    }
    yield* sections(({ lines, diagnostics }) => lines?.length && !diagnostics?.length);
  }
  if (omission) yield sentence(omission);
}

function* sectionOf(item: Item, width: number): Generator<string> {
  const { badge, name, phrases = [], isCalm, evidence, snippet } = item;
  // A word in capitals stands out from the name by itself.
  const title = /^[A-Z]+$/.test(badge.text) ? [`${badge.text} ${name}`] : [badge.text, name];
  yield heading(3, [...title, ...phrases], width);
  const details = detailsOf(item);
  // A `diff` block is coloured by the first character of each line.
  const code = evidence?.length
    ? codeBlock(details.replace(/^( {5})([-+])/gm, "$2$1"), "diff")
    : details && codeBlock(details, "text");
  if (code) yield isCalm ? `\n<details><summary>Details</summary>\n${code}\n</details>\n` : code;
  if (snippet) yield snippetOf(snippet);
}

function snippetOf({ lead, language, lines }: Snippet): string {
  const code = lines.map((line) => `${printable(line)}\n`).join("");
  return sentence(`${capitalised(lead)}:`) + codeBlock(code, language);
}

function heading(level: number, parts: readonly string[], width: number): string {
  return `\n${"#".repeat(level)} ${
    parts.map((part) => inert(truncate(part, width))).join(" · ")
  }\n`;
}

/** Its opening could otherwise begin a list, a quotation or a block of code. */
function sentence(text: string): string {
  return `\n${inert(text.trim()).replace(/^(\d*)([-+=>]|(?<=\d)[.)](?= |$))/, "$1\\$2")}\n`;
}

function tableHead(columns: readonly string[], rest: "---" | "--:", width: number): string {
  return `\n${tableRow(columns, width)}| ${
    columns.map((_, at) => at ? rest : "---").join(" | ")
  } |\n`;
}

function tableRow(cells: readonly string[], width: number): string {
  return `| ${cells.map((cell) => inert(truncate(cell, width))).join(" | ")} |\n`;
}

/** A word, or text that a phrase has set apart in backticks. */
const WORD = /`[^`|]+`(?=[,.:]?(?: |$))|[^ ]+/g;

/** Letters, underscores only between them, and punctuation that means nothing to Markdown. */
const INERT =
  /^(?!.*(?:www\.|:\D))(?:[\p{L}\p{N}\p{M},.%/'"():;?+^=·→–…-]|(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}])|[<>$](?=\d|=?$))+$/iu;

/** Text in which each word that Markdown could act on is in a code span. */
function inert(text: string): string {
  return printable(text).replace(WORD, (word) => {
    if (/^`[^`|]+`$/.test(word)) return word;
    // Two dollar signs on a line would be set as mathematics.
    if (word.length < 500 && INERT.test(word)) return word.replaceAll("$", "\\$");
    // A table splits at a bar even within a code span, and renderers disagree on `\\|`.
    const shown = word.replaceAll("|", "\\u007c");
    const fence = longerFence(shown, 1);
    const padding = fence.length > 1 ? " " : "";
    return fence + padding + shown + padding + fence;
  });
}

/** A fenced block that its contents, which are printable lines, cannot close. */
function codeBlock(lines: string, language: string): string {
  const fence = longerFence(lines, 3);
  return `\n${fence}${language}\n${lines}${fence}\n`;
}

function longerFence(text: string, shortest: number): string {
  let length = shortest;
  for (const [run] of text.matchAll(/`+/g)) length = Math.max(length, run.length + 1);
  return "`".repeat(length);
}
