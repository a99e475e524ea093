/** The searchable list that ends every page: its tools, and its entries, most pressing first. */

import { formatCount, plural } from "../../../base/text/wording.ts";
import { type Content, element, type Markup, startTag, tag, write } from "./markup.ts";

/** A browser opens this many entries at once, and `--verbose` lifts the limit. */
export const MOST_LISTED = 10_000;
/** How many are laid out until the reader asks for more. */
const PAGE_SIZE = 100;
const MOST_OPEN = 10;

/** What a search may have to say of itself. */
const CAVEATS = {
  masked:
    "Masked text, such as an e-mail address or a key, is not on the page and cannot be found.",
  shared: "The system prompt that several cases share has a match, which is passed over.",
};

/** One row, and what unfolds beneath it. */
export interface Entry {
  /** The filters that it matches. */
  readonly tags: readonly string[];
  readonly badge: Markup;
  readonly name: string;
  /** What the page's address calls it, if its name may not be enough. */
  readonly address?: string;
  readonly note: string;
  readonly figures?: readonly string[];
  readonly body?: readonly Markup[];
  /** It begins unfolded, if it is among the first. */
  readonly pressing?: boolean;
  /** It is printed, and unfolded, wherever it is in the list. */
  readonly failing?: boolean;
}

/** A way to narrow the list to the entries with a tag, which is a word without spaces. */
export interface Filter {
  readonly tag: string;
  readonly label: string;
  readonly count: number;
  /** What the page's address calls it, if not by its label. */
  readonly address?: string;
}

/** Filters of which one can be chosen. */
export interface Menu {
  /** Its key in the page's address. */
  readonly name: string;
  /** The label of the choice that filters nothing. */
  readonly all: string;
  readonly filters: readonly Filter[];
  /** It is left out unless it has so many filters; two by default. */
  readonly fewest?: number;
}

interface List {
  readonly title: string;
  readonly total: number;
  /** Shown as buttons, of which one can be chosen. Those that match nothing are left out. */
  readonly kinds: readonly Filter[];
  readonly menus: readonly Menu[];
  /** What the reader should know of what is not there. */
  readonly notes: readonly (string | undefined)[];
  /** What a search cannot find, because it is not on the page. */
  readonly unsearched?: string;
  readonly entries: Iterable<Entry>;
}

/** Tests by name. A name is the label of a filter and, with hyphens for spaces, its tag. */
export type Kinds<T> = Readonly<Record<string, (item: T) => boolean>>;

const hyphenated = (name: string) => name.replaceAll(" ", "-");

/** The kinds that an item is of. */
export function tagsOf<T>(kinds: Kinds<T>, item: T): string[] {
  return Object.keys(kinds).filter((name) => kinds[name](item)).map(hyphenated);
}

/** A filter for each kind, with the number of items that it matches. */
export function filtersOf<T>(kinds: Kinds<T>, items: Iterable<T>): Filter[] {
  const tests = Object.entries(kinds);
  const filters = tests.map(([name]) => ({ tag: hyphenated(name), label: name, count: 0 }));
  for (const item of items) tests.forEach(([, holds], at) => holds(item) && filters[at].count++);
  return filters;
}

/** Counts the entries under each of some names, for a menu. */
export class Facet {
  readonly #prefix: string;
  readonly #filters = new Map<string, { tag: string; label: string; count: number }>();

  constructor(prefix: string) {
    this.#prefix = prefix;
  }

  add(name: string, count = 1): void {
    const filters = this.#filters;
    if (!filters.has(name)) {
      filters.set(name, { tag: this.#prefix + filters.size, label: name, count: 0 });
    }
    filters.get(name)!.count += count;
  }

  has(name: string): boolean {
    return this.#filters.has(name);
  }

  /** The tag of a name that was added. */
  tagOf(name: string): string {
    return this.#filters.get(name)!.tag;
  }

  /** The most frequent first. */
  get filters(): Filter[] {
    return [...this.#filters.values()].sort((a, b) => b.count - a.count);
  }
}

/** A button that narrows the list by the filter of a menu that has this tag. */
export function filterButton(value: string, ...content: Content[]): Markup {
  return element("button.filter", { value, "aria-pressed": "false", disabled: "" }, content);
}

/** A sentence on the cases past the first `listed`, of which the `failing` come first. */
export function omission(total: number, failing: number, listed: number): string | undefined {
  if (total <= listed) return undefined;
  const unseen = failing > listed ? `, ${formatCount(failing - listed)} of them failing` : "";
  const omitted = plural(total - listed, "more case");
  return `${omitted} counted but not listed${unseen}; --verbose lists them all.`;
}

/** What a search cannot find: the cases that are not listed, and the outputs that were not kept. */
export function unsearchedPhrase(unlisted: number, withoutOutputs = 0): string | undefined {
  const gaps = [
    withoutOutputs > 0 &&
    `the outputs and conversations of ${plural(withoutOutputs, "case")}, which were not all kept`,
    unlisted > 0 && `${plural(unlisted, "case")} that the page does not list`,
  ].filter(Boolean);
  return gaps.length > 0 ? `Not searched: ${gaps.join(", and ")}.` : undefined;
}

/** The list, an entry a piece. */
export function* listPieces(list: List): Generator<string> {
  const heading = tag(
    "div.heading",
    tag("h2", list.title),
    element("span", { id: "count", role: "status" }),
    element("button", { id: "expand", hidden: "" }),
  );
  const notes = list.notes.filter(Boolean).join(" ");
  const caveats = Object.entries({ unsearched: list.unsearched, ...CAVEATS })
    .map(([id, text]) => element("p.note.caveat", { id, hidden: "" }, text));
  const top = [heading, notes !== "" && tag("p.note", notes), tools(list), caveats];
  yield `<section>${write(top)}\n`;
  yield `${startTag("div.entries", { "data-page": PAGE_SIZE })}\n`;
  let index = 0;
  for (const entry of list.entries) yield `${write(row(entry, index++))}\n`;
  const more = element("button", { id: "more", hidden: "" }, "Show more");
  yield `</div>${write(more)}</section>\n`;
}

function tools({ title, total, kinds, menus }: List): Markup {
  const search = `Search ${title.toLowerCase()}`;
  const choices = [{ tag: "", label: "All", count: total }, ...kinds.filter(({ count }) => count)];
  return element(
    "div",
    { id: "tools", role: "search", hidden: "" },
    element("input", {
      id: "search",
      type: "search",
      placeholder: `${search}  ( / )`,
      "aria-label": search,
      autocomplete: "off",
    }),
    element("div.kinds", { role: "radiogroup", "aria-label": "Show" }, choices.map(choice)),
    menus.filter(({ filters, fewest = 2 }) => filters.length >= fewest).map(menu),
  );
}

function choice({ tag: value, label, count }: Filter): Markup {
  const checked = value === "" ? "" : undefined;
  const input = element("input", {
    type: "radio",
    name: "kind",
    value,
    checked,
    autocomplete: "off",
  });
  return tag("label", input, `${label} `, tag("small", formatCount(count)));
}

function menu({ name, all, filters }: Menu): Markup {
  return element(
    "select",
    { name, "aria-label": all, autocomplete: "off" },
    element("option", { value: "" }, all),
    filters.map(({ tag: value, label, count, address = label }) =>
      element("option", { value, "data-address": address }, `${label} (${formatCount(count)})`)
    ),
  );
}

function row(entry: Entry, index: number): Markup {
  const { tags, badge, name, address, note, figures = [], body = [], pressing, failing } = entry;
  // The spaces keep words apart for the search, and for whoever copies a row.
  const line: Content = [
    badge,
    tag("span.what", " ", tag("b", name), " ", note !== "" && tag("span", note, " ")),
    figures.map((figure) => tag("span.figure", figure, " ")),
  ];
  const classes = `.entry${failing ? ".failing" : ""}${index < PAGE_SIZE ? "" : ".out"}`;
  const attributes = { "data-tags": tags.join(" "), "data-address": address };
  if (body.length === 0) {
    return element(`div${classes}`, attributes, element("div.row", { tabindex: -1 }, line));
  }
  return element(
    `details${classes}`,
    { ...attributes, open: pressing && index < MOST_OPEN ? "" : undefined },
    tag("summary.row", line),
    tag("div.body", body),
  );
}
