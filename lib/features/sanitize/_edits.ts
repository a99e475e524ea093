/** Works out what to replace in JSON or in a cell, in place, so that all else stays byte for byte. */

import { offsetsIn, stringEnd } from "../../base/json/locate.ts";
import { parseJson } from "../../base/json/parse.ts";
import type { Json } from "../../base/json/value.ts";
import { getOrInsert } from "../../base/maps.ts";
import type { Pattern } from "../../base/regex/pattern.ts";
import { withoutOverlaps } from "../../core/secrets/credentials.ts";
import { hasLogprobs, withoutLogprobs } from "../../core/secrets/logprobs.ts";
import type { Match } from "../../core/secrets/match.ts";
import {
  findAcrossLines,
  findInAnyForm,
  findSensitive,
  isTelling,
  jsonIn,
  labelAt,
  visitPlaces,
} from "../../core/secrets/places.ts";
import { isServerSent } from "../../core/traffic/events.ts";
import type { Part } from "./_part.ts";
import { OWN_RULE, PLACEHOLDER, type Placeholders } from "./_placeholders.ts";
import { partsOfEvents } from "./_server_sent.ts";
import { type Edit, edited, inLiteral } from "./_splice.ts";
import { withPiecesEdited } from "./_streams.ts";

/** What the place of a string or a number adds to what is known of it, by its offset. */
interface Places {
  /** The label, where it is not simply the value's own key. */
  readonly labels: Map<number, string>;
  /** The line's share of what runs over several lines of a list. */
  readonly pieces: Map<number, Edit[]>;
}

// A long array of strings is searched in stretches of about this many characters.
const LONGEST_STRETCH = 16 * 1024 * 1024;

export class Rewriter {
  constructor(
    readonly patterns: readonly Pattern[],
    readonly placeholders: Placeholders,
    readonly findEchoes: (text: string) => Match[] = () => [],
  ) {}

  /** Rewrites the parts of one file or stream. */
  *rewriteAll(parts: Iterable<Part>): Generator<string> {
    const whole = withPiecesEdited(parts, (text) => this.#editText(text, ""));
    for (const { text, kind, rewrite } of withScalarsJoined(whole)) {
      if (rewrite) yield rewrite((cells, columns) => this.#rewriteCells(cells, columns));
      else if (kind === "item") yield this.#rewriteJson(`[${text}]`).slice(1, -1);
      else if (kind === "document") yield this.#rewriteJson(text);
      else yield kind === "text" ? edited(text, this.#editPlain(text, "")) : text;
    }
  }

  #rewriteCells(cells: readonly string[], columns: readonly string[]): string[] {
    const row = Object.fromEntries(columns.map((column, index) => [column, cells[index]]));
    return cells.map((cell, index) =>
      edited(cell, this.#editText(cell, labelAt(row, columns.slice(index, index + 1))))
    );
  }

  #rewriteJson(json: string, label = ""): string {
    const edits = this.#editJson(json, parseJson(json, () => {}), label);
    return edits.length === 0 ? json : withoutLogprobs(edited(json, edits));
  }

  /** Goes through the text and not the `value` that it spells, which lacks any repeated key. */
  #editJson(json: string, value: Json, outerLabel: string): Edit[] {
    const { labels, pieces } = this.#placesIn(json, value, outerLabel);
    const edits: Edit[] = [];
    const opening = /"|-?\d[\d.eE+-]*/g;
    const colon = /\s*:\s*/y;
    let key = { text: "", valueAt: -1 };
    for (let token; (token = opening.exec(json));) {
      const start = token.index;
      const label = labels.get(start) ?? (start === key.valueAt ? key.text : "");
      if (token[0] !== '"') {
        const placeholder = this.#placeholderForNumber(token[0], label);
        const end = opening.lastIndex;
        if (placeholder) edits.push({ start, end, replacement: `"${placeholder}"` });
        continue;
      }
      colon.lastIndex = opening.lastIndex = stringEnd(json, start);
      const literal = json.slice(start, opening.lastIndex);
      const text: string = literal.includes("\\") ? JSON.parse(literal) : literal.slice(1, -1);
      if (colon.test(json)) key = { text, valueAt: colon.lastIndex };
      const rest = pieces.has(start) ? edited(text, pieces.get(start)!) : undefined;
      const found = rest === undefined
        ? this.#editText(text, label)
        : whole(text, edited(rest, this.#editText(rest, label)));
      if (found.length > 0) { for (const edit of inLiteral(json, start, found)) edits.push(edit); }
    }
    return edits;
  }

  #placesIn(json: string, value: Json, outerLabel: string): Places {
    const places: Places = { labels: new Map(), pieces: new Map() };
    const offsetsOf = offsetsIn(json);
    visitPlaces(value, outerLabel, {
      scalar(value, label, pointer) {
        // The label of a list of headers tells nothing until the JSON within the string is read.
        const matters = label !== pointer.at(-1) &&
          (isTelling(label) ||
            (label !== "" && typeof value === "string" && /^\s*[[{]/.test(value)));
        if (matters) places.labels.set(offsetsOf(pointer).value, label);
      },
      lines: (lines, pointer) => {
        for (const { rule, secret, pieces } of findAcrossLines(lines, findSensitive)) {
          // As in a stream, the placeholder goes where the secret began.
          let replacement = this.placeholders.for(rule, secret);
          for (const { index, start, end } of pieces) {
            const offset = offsetsOf([...pointer, index]).value;
            getOrInsert(places.pieces, offset, () => []).push({ start, end, replacement });
            replacement = "";
          }
        }
      },
    });
    return places;
  }

  #editText(text: string, label: string): Edit[] {
    // A tool call's arguments are JSON inside a string, and must still be JSON afterwards.
    const inner = jsonIn(text);
    if (inner) {
      const [part] = withPiecesEdited(
        [{ text, kind: "document" }],
        (joined) => this.#editText(joined, ""),
      );
      return part.text === text && !hasLogprobs(text)
        ? this.#editJson(text, inner.value, label)
        : whole(text, this.#rewriteJson(part.text, label));
    }
    if (!text.includes("data:") || !isServerSent(text)) return this.#editPlain(text, label);
    return whole(text, [...this.rewriteAll(partsOfEvents(text))].join(""));
  }

  #editPlain(text: string, label: string): Edit[] {
    const matches = [
      ...findInAnyForm(text, findSensitive, label),
      ...findInAnyForm(text, (form) => [...this.#findOwn(form), ...this.findEchoes(form)]),
    ];
    return withoutOverlaps(matches).map(({ rule, start, end }) => {
      return { start, end, replacement: this.placeholders.for(rule, text.slice(start, end)) };
    });
  }

  /** A pattern must match all of a number, since most would match some digits of any. */
  #placeholderForNumber(number: string, label: string): string | undefined {
    // A table with gaps in a column is often saved with `.0` after every whole number.
    const digits = number.replace(/\.0+$/, "");
    const match = findSensitive(digits, label)[0] ??
      this.findEchoes(digits).find(({ start, end }) => end - start === digits.length) ??
      this.#findOwn(number).find(({ start, end }) => end - start === number.length);
    return match && this.placeholders.for(match.rule, number);
  }

  #findOwn(text: string): Match[] {
    if (this.patterns.length === 0) return [];
    // Blanked, so that sanitizing a file twice does not replace its placeholders.
    const blanked = text.replace(PLACEHOLDER, (placeholder) => "\0".repeat(placeholder.length));
    return this.patterns.flatMap((pattern) => pattern.spans(text))
      .filter(({ start, end }) => /[^\0]/.test(blanked.slice(start, end)))
      .map((span) => ({ ...span, rule: OWN_RULE }));
  }
}

function whole(text: string, replacement: string): Edit[] {
  return replacement === text ? [] : [{ start: 0, end: text.length, replacement }];
}

/** The strings and numbers that follow one another in an array become one item, as they may be lines. */
function* withScalarsJoined(parts: Iterable<Part>): Generator<Part> {
  let held = "";
  for (const part of parts) {
    const isScalar = part.kind === "item" && /^\s*["\d-]/.test(part.text);
    if ((isScalar && held.length < LONGEST_STRETCH) || (held !== "" && part.text === ",")) {
      held += part.text;
      continue;
    }
    if (held !== "") yield { text: held.replace(/,$/, ""), kind: "item" };
    if (held.endsWith(",")) yield { text: "," };
    held = isScalar ? part.text : "";
    if (!isScalar) yield part;
  }
}
