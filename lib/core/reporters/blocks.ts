/**
 * A report for people, described once. `text.ts` and `markdown.ts` lay it out, and make every string
 * in it safe for their format.
 */

import { formatCount, plural } from "../../base/text/wording.ts";
import type { Diagnostic, Evidence } from "../results/diagnostic.ts";
import type { Style } from "./color.ts";

export type Block =
  & {
    /** A terminal leaves no blank line above it. */
    readonly isAttached?: boolean;
  }
  & (
    | Heading
    | Paragraph
    | Figures
    | (Table & { readonly kind: "table" })
    | List
    | { readonly kind: "lines"; readonly lines: Lines }
    | (Snippet & { readonly kind: "snippet" })
    | { readonly kind: "diagnostic"; readonly diagnostic: Diagnostic }
  );

/** Describes some results. */
export type Describer<Results> = (results: Results, view: View) => Iterable<Block>;

export interface View {
  /** Leave nothing out. */
  readonly verbose?: boolean;
  /** The end of a long report is what stays in view there, and a line may be of any length. */
  readonly isTerminal?: boolean;
}

/** A word or two with a colour, such as `PASS`. */
export interface Badge {
  readonly text: string;
  readonly style: Style;
}

/** `AgentProof refunds · PASS · 3/3 cases passed`. Level 1 is over all suites, and 3 a part of one. */
interface Heading {
  readonly kind: "heading";
  readonly level: 1 | 2 | 3;
  readonly title: string;
  readonly verdict?: Badge;
  readonly phrases?: readonly string[];
}

interface Paragraph {
  readonly kind: "paragraph";
  readonly sentences: readonly string[];
  /** A terminal breaks it into lines. */
  readonly isWrapped?: boolean;
}

interface Figures {
  readonly kind: "figures";
  readonly rows: readonly (readonly [label: string, text: string])[];
}

/** Some items out of many, and a sentence on the rest. */
export interface Shortlist<T> {
  readonly shown: readonly T[];
  readonly omission?: string;
}

/** Names in the first column, and figures in the others. It is not shown if it has no rows. */
export interface Table {
  /** A terminal goes by the columns alone. */
  readonly title?: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly string[])[];
  readonly omission?: string;
  /** Its rows read by themselves, so a terminal sets them left and names no columns. */
  readonly isProse?: boolean;
}

/** Things that each have a verdict, such as cases. */
export interface List {
  readonly kind: "list";
  /** It may be read several times. */
  readonly items: Iterable<Item>;
  /** The headings over badge, name and phrases, where a format also sums the items up in a table. */
  readonly columns?: readonly [string, string, string];
  /** How far a terminal sets the names in; 6 by default. */
  readonly indent?: number;
  readonly omission?: string;
  /** What to say if a format has no room for the items from number `first` on. */
  overflow?(first: number): string;
}

/** Lines of a fixed layout. */
export type Lines = readonly (readonly (string | Badge)[])[];

export interface Item {
  readonly badge: Badge;
  readonly name: string;
  readonly phrases?: readonly string[];
  readonly aside?: string;
  /** It needs no attention, so a format may fold its details away. */
  readonly isCalm?: boolean;
  /** A terminal leaves blank lines around it. */
  readonly isApart?: boolean;
  readonly lines?: Lines;
  readonly evidence?: readonly Evidence[];
  readonly diagnostics?: readonly Diagnostic[];
  readonly snippet?: Snippet;
}

/** Something to copy, and what to do with it. */
export interface Snippet {
  readonly lead: string;
  readonly language: string;
  readonly lines: readonly string[];
}

/** A paragraph of those sentences that there are. */
export function paragraph(...sentences: (string | false | undefined)[]): Paragraph {
  return { kind: "paragraph", sentences: sentences.flatMap((each) => each || []) };
}

export function headline(name: string, phrases: readonly string[], verdict?: Badge): Heading {
  return { kind: "heading", level: 2, title: `AgentProof ${name}`, verdict, phrases };
}

export function subheading(title: string): Block {
  return { kind: "heading", level: 3, title };
}

export function tableBlock(table: Table): Block {
  return { kind: "table", ...table };
}

export function proseTable(
  columns: Table["columns"],
  rows: Table["rows"],
  omission?: string,
): Block {
  return { kind: "table", columns, rows, omission, isProse: true };
}

export function diagnosticBlocks(diagnostics: readonly Diagnostic[]): Block[] {
  return diagnostics.map((diagnostic) => ({ kind: "diagnostic", diagnostic }));
}

/** `3 more cases not listed, 1 of them failing; --verbose lists them all.` */
export function notListed(count: number, noun: Noun, remark = ""): string {
  const what = typeof noun === "string" ? plural(count, noun) : plural(count, ...noun);
  return `${what} not listed${remark}; --verbose lists them all.`;
}

type Noun = string | readonly [one: string, many: string];

/** The first `most` items, or all of them. */
export function firstFew<T>(
  items: readonly T[],
  most: number,
  noun: Noun,
  verbose?: boolean,
): Shortlist<T> {
  if (verbose || items.length <= most) return { shown: items };
  return { shown: items.slice(0, most), omission: notListed(items.length - most, noun) };
}

/** About a screenful. */
export const MOST_ROWS = 20;

/** How to choose among too many rows. */
interface Choice<T> {
  readonly noun: Noun;
  /** The lowest is the worst. */
  rank(item: T): number;
  /** Whether the suite sets a limit on it, so that it is always shown. */
  isLimited(item: T): boolean;
  readonly verbose?: boolean;
}

/** All the items in their order or, of too many, those with a limit and then the worst. */
export function worstFew<T>(
  items: readonly T[],
  { noun, rank, isLimited, verbose }: Choice<T>,
): Shortlist<T> {
  const limited = items.filter(isLimited).length;
  if (verbose || items.length <= limited + MOST_ROWS) return { shown: items };
  const ranked = items.map((item) => ({ item, rank: rank(item), isLimited: isLimited(item) }))
    .sort((a, b) => Number(b.isLimited) - Number(a.isLimited) || a.rank - b.rank);
  return firstFew(ranked.map(({ item }) => item), limited + MOST_ROWS, noun);
}

/** Faults for a terminal, the commonest first, each after its count. */
export function countedList(
  rows: readonly (readonly [count: number, name: string, aside: string])[],
  omission: string | undefined,
): Block {
  const width = formatCount(rows[0][0]).length + 2;
  const items = rows.map(([count, name, aside]): Item => (
    { badge: { text: formatCount(count).padStart(width), style: "red" }, name, aside }
  ));
  return { kind: "list", items, omission, indent: width + 2, isAttached: true };
}
